// Readers that a rename cannot look into: actions with gaps, and jobs outside the project.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { lastPart } from "../../graph/column-path";
import type { Job } from "../../graph/model";
import { locateAction } from "../../semantics/locate";
import type { TextEdit } from "../../text/edit";
import { notice, type Notice, type Renaming } from "./plan";
import { wordsIn } from "./sql-text";

/** One for each action with a gap that may read any of the tables: where it spells the old name, or else at its head. */
export function unreadMentions(renaming: Renaming, tables: ReadonlySet<string>, edits: readonly TextEdit[]): Notice[] {
  const { snapshot, oldName } = renaming;
  const edited = new Set(edits.map(({ file, span }) => `${file} ${span.start}`));
  const names = [...tables].map((table) => snapshot.action(table)?.compiled.refTarget.name ?? lastPart(table));
  const mayRead = ({ job, file }: AnalyzedAction): boolean =>
    [job.id, ...job.reads, ...job.writes, ...job.dependencies].some((table) => tables.has(table)) ||
    names.some((name) => wordsIn(file, name).length > 0);
  return snapshot.actions.flatMap((action) => {
    const [gap] = action.job.gaps;
    if (!gap || action.compiled.parent !== undefined || !mayRead(action)) return [];
    const left = wordsIn(action.file, oldName).find(({ file, span }) => !edited.has(`${file} ${span.start}`));
    const message = `Part of ${action.id} could not be analysed, and may use ${oldName}. ${gap.message}`;
    return [notice("uncertain", left ?? locateAction(action), message)];
  });
}

/** Those of the jobs that were imported or stated by hand. */
export function outsideReaders(snapshot: Snapshot, table: string, jobs: readonly Job[]): Notice[] {
  const ids = jobs.filter(({ origin }) => origin !== "dataform").map(({ id }) => id);
  const owner = snapshot.action(table) ?? snapshot.action(snapshot.graph.jobs.writersOf(table)[0]?.id ?? "");
  if (ids.length === 0 || !owner) return [];
  return [notice("warning", locateAction(owner), `Outside this project, ${table} is read by ${ids.join(", ")}.`)];
}
