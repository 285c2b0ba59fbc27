// What still names something that is gone, where no rule can tell from the newer version alone: a job outside the
// project, a written-out name, a routine, or a column of a table that may have others.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { schemaColumnAt } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, findColumn, lastPart, pathBelow, sameName } from "../graph/column-path";
import type { ColumnLink } from "../graph/links";
import type { ColumnRef, Job } from "../graph/model";
import { isWildcard } from "../graph/wildcards";
import { definesTable } from "../project/action";
import { configuredColumns } from "../semantics/config-columns";
import { walk } from "../semantics/flow";
import { statementsIn } from "../semantics/syntax";
import { findAll } from "../sql/visit";
import type { Comparison } from "./compare-actions";

/** The jobs that still refer to an action's old name. */
export function brokenByLossOf(old: AnalyzedAction, comparison: Comparison): string[] {
  const { after } = comparison;
  // The table of a declaration lives on without it, and an operation without `hasOutput` may still make its own.
  const isStillMade = old.compiled.type === "declaration" || after.graph.jobs.writersOf(old.id).length > 0;
  const byName = definesTable(old.compiled) && !isStillMade ? after.graph.jobs.readersOf(old.id) : [];
  const byWildcard = isStillMade ? [] : readersOfLastShard(old.id, comparison);
  return [...byName, ...byWildcard, ...statedReadersOf(old, comparison)].map(({ id }) => id);
}

/** The jobs that still read a wildcard which matched the table, and which matches none of the project's now. */
function readersOfLastShard(table: string, { before, after }: Comparison): Job[] {
  const matchesNone = (wildcard: string, { shards }: Job): boolean =>
    ![...(shards?.values() ?? [])].some(({ wildcards }) => wildcards.includes(wildcard));
  return before.graph.jobs
    .wildcardsOver(table)
    .flatMap((wildcard) => after.graph.jobs.readersOf(wildcard).filter((job) => matchesNone(wildcard, job)));
}

/** The jobs and consumers that are stated by hand with a name that now leads to no table. */
function statedReadersOf({ id, compiled }: AnalyzedAction, { before, after, renames }: Comparison): Job[] {
  const { jobs, consumers } = after.config.values.lineage ?? {};
  return before.graph.jobs.readersOf(id).filter((reader) => {
    if (reader.origin !== "stated" || after.graph.jobs.get(reader.id)?.reads.includes(renames.newIdOf(id)))
      return false;
    const name = reader.id.slice(reader.id.indexOf(":") + 1);
    const entries = JSON.stringify([jobs?.[name], consumers?.[name]]);
    return [compiled.refTarget.name, compiled.target.name].some((table) => entries.split(/[".]/).includes(table));
  });
}

/** The actions that still call a routine which this action defined, and which none defines now. */
export function brokenByLossOfRoutines(old: AnalyzedAction, { before, after, renames }: Comparison): string[] {
  if (old.resolution.routines.length === 0 || after.action(old.id)?.job.gaps.length) return [];
  const kept = new Set(after.actions.flatMap(({ resolution }) => resolution.routines.map(({ id }) => id)));
  return old.resolution.routines
    .filter(({ id }) => !kept.has(id))
    .flatMap(({ id: routine }) =>
      before.actions
        .filter(({ resolution }) => resolution.calls.includes(routine))
        .flatMap(({ id }) => after.action(renames.newIdOf(id)) ?? [])
        .filter((caller) => stillCalls(caller, routine))
        .map(({ id }) => id),
    );
}

function stillCalls(action: AnalyzedAction, routine: string): boolean {
  if (action.resolution.calls.some((id) => lastPart(id) === lastPart(routine))) return false;
  const tail = (parts: string[]): string => parts.slice(-2).join(".").toUpperCase();
  return findAll(statementsIn(action), "call").some(
    ({ name }) => tail(name.parts.map((part) => part.name)) === tail(routine.split(".")),
  );
}

/** The jobs that still name a column, in its table or in one that had it only through a star. Ids are the newer ones. */
export function brokenByLossOfColumn(lost: ColumnRef, comparison: Comparison): string[] {
  const { before, after, renames } = comparison;
  const newRef = ({ table, column }: ColumnRef): ColumnRef => ({ table: renames.newIdOf(table), column });
  const passesLossOn = ({ from, to, job }: ColumnLink): boolean => {
    const { table, column } = newRef(to);
    const found = findColumn(after.anyDefinerOf(table)?.job.own?.columns ?? [], column);
    const isGone = !found || (found.rest !== "" && !schemaColumnAt(after.schemaOf(table), column));
    const stillReads = after.graph.jobs.get(renames.newIdOf(job))?.reads.includes(newRef(from).table);
    return isWildcard(table) || (isGone && stillReads === true);
  };
  const start = { ...lost, table: renames.oldIdOf(lost.table) };
  return [...walk(before, [start], { direction: "downstream", along: "names", follows: passesLossOn })].flatMap(
    ({ node }) => {
      const ref = newRef(node);
      const owner = after.definerOf(ref.table);
      const users = after.graph.jobs.touching(ref.table).filter((job) => stillNames(job, ref, comparison));
      return [...(owner && configNames(owner, ref.column) ? [owner] : []), ...users].map(({ id }) => id);
    },
  );
}

function stillNames(job: Job, { table, column }: ColumnRef, comparison: Comparison): boolean {
  const names = (uses: readonly ColumnRef[], id: string): boolean =>
    uses.some((use) => use.table === id && pathBelow(column, use.column) !== undefined);
  if (names(job.uses, table)) return true;
  // In a closed table the name now resolves to nothing, or by chance to a column of some open table.
  const now = comparison.after.anyAction(job.id);
  const old = comparison.before.anyAction(comparison.renames.oldIdOf(job.id));
  if (!now || !old || !names(old.job.uses, comparison.renames.oldIdOf(table))) return false;
  return comparison.isUnedited(job.id) || fallsToOpenTable(column, old, now, comparison.after);
}

/** Whether the bare name is now taken for a column of another table, which nothing shows that table to have. */
function fallsToOpenTable(column: string, old: AnalyzedAction, now: AnalyzedAction, after: Snapshot): boolean {
  const isSupposed = (ref: ColumnRef): boolean =>
    old.job.reads.includes(ref.table) &&
    !old.job.uses.some((use) => columnKey(use) === columnKey(ref)) &&
    !after.schemaOf(ref.table).columns.some(({ name }) => sameName(name, ref.column));
  return after
    .detailOf(now)
    .names.some(
      ({ name, at, symbols }) =>
        sameName(name, column) &&
        now.compiled.sql[at.piece]?.text[at.start - 1] !== "." &&
        symbols.some((symbol) => symbol.kind === "table" && isSupposed(symbol)),
    );
}

/** `columns` is left out: in a table that may have other columns, it is what says that they exist. */
function configNames({ compiled }: AnalyzedAction, column: string): boolean {
  return configuredColumns(compiled).some(
    ({ key, path }) => key !== "columns" && pathBelow(column, path.join(".")) !== undefined,
  );
}
