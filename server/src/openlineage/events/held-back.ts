// What must not be sent. A catalog retires the links that an event lacks, so lineage that a fault has cut short would
// replace the true lineage.
import { Pacer } from "../../analysis/pacer";
import type { Snapshot } from "../../analysis/snapshot";
import { withFields } from "../../graph/column-path";
import { outputsOf } from "../../graph/job-index";
import type { Job } from "../../graph/model";
import { CONFIG_FILE } from "../../project/config";
import { faultsInSettings, Linter } from "../../rules/linter";
import { SCHEMAS_FOLDER } from "../../sources/schema-file";
import type { FileProblem } from "../../text/errors";

/** Faults that can misname any table, or lose the columns of any. Nothing is sent while there is one. */
export function settingsFaults(snapshot: Snapshot): FileProblem[] {
  return [
    ...faultsInSettings(snapshot),
    ...snapshot.fileProblems.filter(({ file }) => file === CONFIG_FILE || file.startsWith(SCHEMAS_FOLDER)),
  ];
}

/** The files that failed before they could define their actions, so that no action can be named for the fault. */
export function failedFiles({ compiled, actions }: Snapshot): FileProblem[] {
  if (!compiled.mayLackActions) return [];
  const named = new Set(actions.flatMap(({ compiled: { failure, file } }) => (failure ? file : [])));
  return compiled.problems.filter(({ kind, file }) => kind !== "ignored_key" && !named.has(file));
}

/** Why each faulty action is held back, by its id. `withColumns` is false where only table links are sent. */
export async function heldBackActions(snapshot: Snapshot, withColumns: boolean): Promise<Map<string, string>> {
  const errors = await columnErrors(snapshot);
  const causes = new Map<string, string>();
  const isMisnamed = (table: string): boolean =>
    snapshot.compiled.mayLackActions && causes.has(table) && snapshot.action(table)?.compiled.failure !== undefined;
  const lacksColumns = (table: string): boolean => withColumns && causes.has(table) && snapshot.schemaOf(table).open;

  for (const { id, compiled, job, resolution } of snapshot.actionsInOrder) {
    const fault =
      (compiled.failure?.reason === "limit" ? compiled.failure : undefined) ??
      job.gaps.find(({ reason }) => reason === "compile" || reason === "syntax") ??
      resolution.problems.find(({ kind }) => errors.has(`${kind} ${compiled.file}`));
    const source = causes.size > 0 && (job.reads.find(isMisnamed) ?? schemasNeededBy(job).find(lacksColumns));
    if (fault) causes.set(id, fault.message);
    else if (source) causes.set(id, `Its lineage depends on ${source}, which has a fault.`);
  }
  return causes;
}

/** The rule and file of each error. The rules know which of the resolver's problems are sure, and which are ignored. */
async function columnErrors(snapshot: Snapshot): Promise<Set<string>> {
  if (snapshot.actions.every(({ resolution }) => resolution.problems.length === 0)) return new Set();
  const diagnostics = [...(await new Linter().lint(snapshot, new Pacer())).values()].flat();
  return new Set(diagnostics.filter(({ severity }) => severity === "error").map(({ rule, file }) => `${rule} ${file}`));
}

/** The tables whose columns would have to be known to expand a `*`, or to tell whose a bare name is. */
function schemasNeededBy(job: Job): string[] {
  return outputsOf(job)
    .flatMap(({ stars, columns }) => [
      ...stars.flatMap(({ from }) => from),
      ...[...withFields(columns)].flatMap(({ column }) => column.candidates ?? []),
    ])
    .map(({ table }) => table);
}
