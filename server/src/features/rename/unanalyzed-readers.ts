// Readers that a rename cannot look into: actions with gaps, files that fail, production tables, and jobs outside the project.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { lastPart } from "../../graph/column-path";
import type { Job } from "../../graph/model";
import { targetId } from "../../project/action";
import { actionsTouching, tableUsesIn } from "../../semantics/actions";
import { locate, locateAction } from "../../semantics/locate";
import type { TextEdit } from "../../text/edit";
import { START_OF_FILE } from "../../text/span";
import { notice, type Notice, type Renaming } from "./plan";
import { wordsIn } from "./sql-text";

/** One for each action with a gap that may read any of the tables: where it spells the old name, or else at its head. */
export function unreadMentions(renaming: Renaming, tables: ReadonlySet<string>, edits: readonly TextEdit[]): Notice[] {
  const { snapshot, oldName } = renaming;
  const edited = new Set(edits.map(({ file, span }) => `${file} ${span.start}`));
  const names = [...tables].map((table) => snapshot.anyAction(table)?.compiled.refTarget.name ?? lastPart(table));
  const mayRead = ({ job, file }: AnalyzedAction): boolean =>
    [job.id, ...job.reads, ...job.writes, ...job.dependencies].some((table) => tables.has(table)) ||
    names.some((name) => wordsIn(file, name).length > 0);
  const inActions = snapshot.allActions.flatMap((action) => {
    const { type, linked } = action.compiled;
    const isLinkedTest = linked && type === "test" && wordsIn(action.file, oldName).length > 0;
    const [gap] = isLinkedTest ? [{ message: "It is a unit test of a linked project." }] : action.job.gaps;
    if (!gap || action.compiled.parent !== undefined || !(isLinkedTest || mayRead(action))) return [];
    const left = wordsIn(action.file, oldName).find(({ file, span }) => !edited.has(`${file} ${span.start}`));
    const message = `Part of ${action.id} could not be analysed, and may use ${oldName}. ${gap.message}`;
    return [notice("uncertain", left ?? locateAction(action), message)];
  });
  const failing = new Set([...snapshot.compiled.problems, ...snapshot.compiled.linkedProblems].map(({ file }) => file));
  const inFailing = [...failing].flatMap((path) => {
    const file = snapshot.files.get(path);
    const left = file && wordsIn(file, oldName).find(({ span }) => !edited.has(`${path} ${span.start}`));
    const isListed = inActions.some((each) => each.file === path);
    // An action that compiled in spite of the fault has been searched.
    const isSearched = path.endsWith(".sqlx") && snapshot.actionsIn(path).length > 0;
    return left && !isListed && !isSearched ? notice("uncertain", left, `This file does not compile.`) : [];
  });
  const unreadable = [...snapshot.files.unreadable]
    .filter(([file]) => /^(definitions|includes)\//.test(file))
    .map(([file, cause]) =>
      notice("uncertain", { file, span: START_OF_FILE }, `This file may use ${oldName}, and cannot be read: ${cause}.`),
    );
  const unlinked = snapshot.compiled.linkProblems.map((problem) => notice("warning", problem, problem.message));
  return [...inActions, ...inFailing, ...unreadable, ...unlinked];
}

/** Under a suffix or a prefix, SQL that spells the table's plain name reads another table than the action's. */
export function productionReaders({ snapshot, oldName }: Renaming, id: string): Notice[] {
  const target = snapshot.anyDefinerOf(id)?.compiled.refTarget;
  const table = target && targetId(target);
  if (table === undefined || table === id) return [];
  const message = `This is ${table} without the suffix or prefix of the settings, and so uses ${oldName} in production.`;
  return actionsTouching(snapshot, table).flatMap((action) => {
    const mentions = tableUsesIn(action).filter((each) => each.table === table);
    return mentions.map(({ at }) => notice("uncertain", locate(action, at), message));
  });
}

/** Those of the jobs that were imported or stated by hand. */
export function outsideReaders(snapshot: Snapshot, table: string, jobs: readonly Job[]): Notice[] {
  const ids = jobs.filter(({ origin }) => origin !== "dataform").map(({ id }) => id);
  const owner = snapshot.anyAction(table) ?? snapshot.anyAction(snapshot.graph.jobs.writersOf(table)[0]?.id ?? "");
  if (ids.length === 0 || !owner) return [];
  return [notice("warning", locateAction(owner), `Outside this project, ${table} is read by ${ids.join(", ")}.`)];
}
