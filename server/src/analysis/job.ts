// An action's place in the graph, from what the compiler and the resolver found.
import type { Column, ColumnRef, Gap, Job, OpenStar, Output } from "../graph/model";
import { definesTable, targetId, UNRESOLVED_DATASET, type CompiledAction } from "../project/action";
import type { Resolution, WrittenTable } from "../resolve/resolution";
import { sortedUnique, sortedUniqueBy } from "../text/order";

export function jobOf(action: CompiledAction, resolution: Resolution): Job {
  const { reads = [], writes = [] } = action.statedTables ?? {};
  const addedColumns = resolution.columnChanges.flatMap(({ table, added }) =>
    added ? { table, column: added.name } : [],
  );
  const job: Job = {
    id: action.id,
    origin: "dataform",
    ...(action.linked && { project: action.linked.name }),
    file: action.file,
    dependencies: action.dependencies,
    reads: sortedUnique([...resolution.reads.map(({ table }) => table), ...reads.map(targetId)]),
    writes: sortedUnique([...resolution.writes.map(({ table }) => table), ...writes.map(targetId)]),
    own: definesTable(action) ? outputOf(action.id, resolution) : undefined,
    outputs: resolution.outputs,
    uses: resolution.uses,
    gaps: gapsOf(action, resolution),
    ...(addedColumns.length > 0 && { addedColumns }),
    ...(action.type === "notebook" && { opaque: true }),
  };
  return [...job.reads, ...job.writes].some(isUnresolved) ? withoutUnresolved(job) : job;
}

/** Whether this stands in the SQL for a `ref()` that failed. */
export function isUnresolved(table: string): boolean {
  return table.startsWith(`${UNRESOLVED_DATASET}.`);
}

function outputOf(table: string, { columns, stars, influences, candidates }: WrittenTable): Output {
  return { table, columns, stars, influences, candidates };
}

function gapsOf(action: CompiledAction, resolution: Resolution): Gap[] {
  const failed = action.refs.filter(({ matches }) => matches.length !== 1);
  const failedRefs = failed.map(({ written }) => refGap(targetId(written)));
  const failedNames = new Set(failed.map(({ written }) => written.name));
  const withoutOutput = [...resolution.reads, ...resolution.writes]
    .filter(({ table }) => isUnresolved(table))
    .map(({ table }) => table.slice(UNRESOLVED_DATASET.length + 1))
    .filter((name) => !failedNames.has(name));
  const gaps = [
    ...(action.failure ? [action.failure] : []),
    ...failedRefs,
    ...withoutOutput.map(refGap),
    ...resolution.gaps,
  ];
  return sortedUniqueBy(gaps, ({ reason, message }) => reason + message).map(({ reason, message }) => ({
    reason,
    message,
  }));
}

function refGap(name: string): Gap {
  return { reason: "compile", message: `The reference to "${name}" does not name exactly one table of the project.` };
}

const BEHIND_FAILED_REF = "It is read through a reference that does not resolve.";

/** The stand-in for a failed `ref()` is no table, so what comes from it is unknown. */
function withoutUnresolved(job: Job): Job {
  const isReal = (table: string): boolean => !isUnresolved(table);
  return {
    ...job,
    reads: job.reads.filter(isReal),
    writes: job.writes.filter(isReal),
    own: job.own && realOutput(job.own),
    outputs: job.outputs.filter(({ table }) => isReal(table)).map(realOutput),
    uses: real(job.uses),
  };
}

function real<T extends ColumnRef>(refs: readonly T[]): T[] {
  return refs.filter(({ table }) => !isUnresolved(table));
}

function realOutput({ table, columns, stars, influences, candidates = [] }: Output): Output {
  return {
    table,
    columns: columns.map(realColumn),
    stars: stars.map(realStar),
    influences: real(influences),
    candidates: real(candidates),
  };
}

function realColumn(column: Column): Column {
  const sources = real(column.sources);
  return {
    ...column,
    sources,
    ...(column.fields && { fields: column.fields.map(realColumn) }),
    ...(column.candidates && { candidates: real(column.candidates) }),
    ...((sources.length < column.sources.length || column.unknown?.includes(UNRESOLVED_DATASET)) && {
      unknown: BEHIND_FAILED_REF,
    }),
  };
}

function realStar(star: OpenStar): OpenStar {
  const from = real(star.from);
  const pairedWith = star.pairedWith && real(star.pairedWith);
  const isWhole = from.length === star.from.length && pairedWith?.length === star.pairedWith?.length;
  return isWhole ? star : { ...star, from, pairedWith, unknown: BEHIND_FAILED_REF };
}
