// What still names something that is gone.
import { columnKey, findColumn, pathBelow, sameName } from "../graph/column-path";
import type { ColumnRef, Job } from "../graph/model";
import { definesTable, type Target } from "../project/action";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { sqlTextAt } from "../semantics/locate";
import type { Snapshot } from "../analysis/snapshot";
import { canonicalTokens } from "./canonical-tokens";
import type { Comparison } from "./compare-actions";

/** The jobs that still refer to an action's old name. */
export function brokenByLossOf(old: AnalyzedAction, comparison: Comparison): string[] {
  const { after } = comparison;
  const byRef = after.actions.filter(({ compiled }) =>
    compiled.refs.some(({ written, matches, via }) => {
      const [match] = matches.map((id) => after.action(id)?.compiled);
      const isUsable = match !== undefined && (via === "dependency" || definesTable(match));
      return !isUsable && refersTo(written, old.compiled.refTarget);
    }),
  );
  // The table of a declaration lives on without it, and an operation without `hasOutput` may still make its own.
  const isStillMade = old.compiled.type === "declaration" || after.graph.jobs.writersOf(old.id).length > 0;
  const byName = definesTable(old.compiled) && !isStillMade ? after.graph.jobs.readersOf(old.id) : [];
  const byWildcard = isStillMade ? [] : readersOfLastShard(old.id, comparison);
  return [...byRef, ...byName, ...byWildcard, ...statedReadersOf(old, comparison)].map(({ id }) => id);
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

function stillCalls({ compiled, resolution }: AnalyzedAction, routine: string): boolean {
  if (resolution.calls.some((id) => leafOf(id) === leafOf(routine))) return false;
  const call = ` ${routine.split(".").slice(-2).join(" . ").toUpperCase()} (`;
  const wordsOf = (sql: string): string[] => canonicalTokens(sql).map(({ text }) => text);
  return compiled.sql.some(({ text }) => wordsOf(text).join(" ").includes(call));
}

function refersTo(written: Target, target: Target): boolean {
  return (["database", "schema", "name"] as const).every((part) => !written[part] || written[part] === target[part]);
}

/** The jobs that still name a column, in its table or in one that had it only through a star. Ids are the newer ones. */
export function brokenByLossOfColumn(lost: ColumnRef, comparison: Comparison): string[] {
  const { before, after } = comparison;
  const broken = new Set<string>();
  const lostAt = new Map([[columnKey(lost), lost]]);
  for (const ref of lostAt.values()) {
    const owner = after.definerOf(ref.table);
    if (owner && configNames(owner, ref.column)) broken.add(owner.id);
    for (const job of after.graph.jobs.touching(ref.table)) if (stillNames(job, ref, comparison)) broken.add(job.id);

    for (const { from, to, job } of before.graph.edgesFrom({ ...ref, table: comparison.renames.oldIdOf(ref.table) })) {
      const table = comparison.renames.newIdOf(to.table);
      if (to.column === undefined || from.type !== "DIRECT" || !sameName(leafOf(to.column), leafOf(ref.column)))
        continue;
      const found = findColumn(after.definerOf(table)?.job.own?.columns ?? [], to.column);
      const isPassedOn = !found || (found.rest !== "" && from.subtype === "IDENTITY");
      const stillReads = after.graph.jobs.get(comparison.renames.newIdOf(job))?.reads.includes(ref.table);
      if (isPassedOn && stillReads) lostAt.set(columnKey({ table, column: to.column }), { table, column: to.column });
    }
  }
  return [...broken];
}

function stillNames(job: Job, { table, column }: ColumnRef, comparison: Comparison): boolean {
  const names = (uses: readonly ColumnRef[], id: string): boolean =>
    uses.some((use) => use.table === id && pathBelow(column, use.column) !== undefined);
  if (names(job.uses, table)) return true;
  const now = comparison.after.action(job.id);
  if (!now) return false;
  // Any shard may be the newest, whose columns the wildcard has.
  if (job.shards?.get(table)?.wildcards.some((wildcard) => names(job.uses, wildcard))) return true;

  // In a closed table the name now resolves to nothing, or by chance to a column of some open table.
  const old = comparison.before.action(comparison.renames.oldIdOf(job.id));
  const namedIt = old && names(old.job.uses, comparison.renames.oldIdOf(table));
  if (namedIt && (comparison.isUnedited(job.id) || fallsToOpenTable(column, old, now, comparison.after))) return true;
  return now.resolution.problems.some(
    ({ kind, at }) => kind === "unknown-column" && sameName(sqlTextAt(now, at).replaceAll("`", ""), leafOf(column)),
  );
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

function configNames({ compiled: { config } }: AnalyzedAction, column: string): boolean {
  const { uniqueKey = [], clusterBy = [], partitionBy = "" } = config;
  // The column of `partitionBy` is its first word that is not a function's name.
  const partition = /[\p{L}\p{N}_]+(?![\p{L}\p{N}_]|\s*\()/u.exec(partitionBy) ?? [];
  return [...uniqueKey, ...clusterBy, ...partition].some((name) => sameName(name.replaceAll("`", ""), column));
}

function leafOf(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1);
}
