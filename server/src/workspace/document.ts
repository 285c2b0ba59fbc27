// Hands descriptions down, and tries the edits first: they may change nothing but descriptions.
import { isDeepStrictEqual } from "node:util";
import type { Snapshot } from "../analysis/snapshot";
import { planDescriptions, type DescriptionPlan } from "../features/descriptions";
import { reasonNotToRewrite } from "../host/disk";
import type { Selection } from "../semantics/selectors";
import { UserError } from "../text/errors";
import type { Project } from "./project";
import { saveChanges } from "./save";

export function descriptionsOf(snapshot: Snapshot, selection?: Selection): DescriptionPlan {
  return planDescriptions(
    snapshot,
    snapshot.actionsInOrder.filter(({ id }) => selection?.has(id) ?? true),
  );
}

/** Writes all the files or none, and gives their paths. */
export async function writeDescriptions(project: Project, before: Snapshot, plan: DescriptionPlan): Promise<string[]> {
  const edits = plan.actions.flatMap((each) => each.edits);
  const refusal = reasonNotToRewrite(project.root, before.files, edits);
  if (refusal) throw new UserError(refusal);
  const after = await project.analyze(before.files.edited({ edits }), { full: true });
  const essence = (version: Snapshot, id: string): unknown => {
    const { sql, failure, dependencies } = version.action(id)?.compiled ?? {};
    return [sql?.map(({ text }) => text), failure, dependencies];
  };
  const harmed = before.actions.find(({ id }) => !isDeepStrictEqual(essence(before, id), essence(after, id)));
  if (harmed)
    throw new UserError(`With the descriptions, ${harmed.file.path} would compile otherwise, so nothing was written.`);
  return saveChanges(project.root, before.files, after.files);
}
