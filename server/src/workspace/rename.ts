// Plans a rename and tries it, so that whatever it would break is refused or listed.
import { isDeepStrictEqual } from "node:util";
import { notice, type RenamePlan } from "../features/rename/plan";
import { planRename, type RenameOptions } from "../features/rename/rename";
import { reasonNotToRewrite } from "../host/disk";
import type { Cursor } from "../semantics/cursor";
import { describePlace } from "../semantics/display-names";
import { spanBeforeEdits } from "../text/edit";
import { UserError } from "../text/errors";
import type { Location } from "../text/span";
import type { Project } from "./project";

export async function checkedRename(
  project: Project,
  cursor: Cursor,
  newName: string,
  options?: RenameOptions,
): Promise<RenamePlan> {
  const { snapshot } = cursor;
  const plan = await planRename(cursor, newName, options);
  const refusal = reasonNotToRewrite(project.root, snapshot.files, plan.edits);
  if (refusal) throw new UserError(refusal);

  const { snapshot: outcome, gained } = await project.tryChanges(snapshot, plan);
  const isAsExpected = [...(plan.expectedSql ?? [])].every(([id, texts]) =>
    isDeepStrictEqual(
      outcome.anyAction(id)?.compiled.sql.map(({ text }) => text),
      texts,
    ),
  );
  if (!isAsExpected) return checkedRename(project, cursor, newName, { ...options, editsLiterals: false });
  const breaks = gained
    .filter(({ severity, missingNames }) => severity === "error" || missingNames)
    .map((finding) => notice("uncertain", placeBefore(plan, finding), finding.message));
  const left = plan.notices.filter(({ kind }) => kind !== "warning");
  const [first] = breaks;
  if (first && left.length === 0)
    throw new UserError(`The rename would break ${describePlace(snapshot, first)}: ${first.message}`);
  // What is left to change by hand accounts for the findings in its own file.
  const unlisted = breaks.filter((each) => !left.some(({ file }) => file === each.file));
  return { ...plan, notices: [...plan.notices, ...unlisted] };
}

function placeBefore({ edits, move }: RenamePlan, place: Location): Location {
  const file = place.file === move?.to ? move.from : place.file;
  const inFile = edits.filter((edit) => edit.file === file);
  return { file, span: spanBeforeEdits(place.span, inFile) };
}
