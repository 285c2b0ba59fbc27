// One hop of a trace: the column edges, and what holds where columns are not known or not meant.
import { getOrCreate } from "../text/maps";
import { memoize, memoizeWithin } from "../text/memoize";
import { columnKey, columnNamed, findColumn, pathsOverlap, withFields } from "./column-path";
import { outputsOf } from "./job-index";
import type { LineageGraph } from "./lineage-graph";
import type { ColumnEdge, ColumnRef, Job, Output } from "./model";
import { namesColumn } from "./uses";

/** A column or, without one, a whole table or job. */
export interface Node {
  readonly table: string;
  readonly column?: string;
}

export interface Link {
  readonly from: Node;
  readonly to: Node;
  /** The job that makes the link. */
  readonly job: string;
  readonly edge?: ColumnEdge;
  /** Why the link is possible rather than sure. */
  readonly doubt?: string;
  /** A dependency that no data is seen to flow along. */
  readonly declaredOnly?: true;
}

export interface ColumnLink extends Link {
  readonly from: ColumnRef;
  readonly to: ColumnRef;
  readonly edge: ColumnEdge;
}

export function nodeKey({ table, column = "" }: Node): string {
  return columnKey({ table, column });
}

const linksOut = memoize<LineageGraph, Map<string, readonly Link[]>>(() => new Map());

/** Kept, since the traces of many changes pass through the same columns. */
export function linksOutOf(graph: LineageGraph, { table, column }: Node): readonly Link[] {
  const node = column === undefined ? { table } : { table, column };
  return getOrCreate(linksOut(graph), column === undefined ? table : `${table}\0${column}`, () =>
    findLinksOut(graph, node),
  );
}

function findLinksOut(graph: LineageGraph, node: Node): Link[] {
  const { table, column } = node;
  if (column === undefined) return tableLinksOutOf(graph, table);
  return [
    ...graph.edgesFrom({ table, column }).map(linkOfEdge),
    ...partlySeenReaders(graph, table).flatMap((job) => unseenUses(graph, job, table, column)),
    ...dependentsThatRead(graph, table).map((job) => doubted(node, { table: job.id }, job, whyUnseen(job))),
  ];
}

export function linksInto(graph: LineageGraph, node: Node): Link[] {
  const { table, column } = node;
  if (column === undefined) return tableLinksInto(graph, table);
  const unseen = graph.outputsInto(table).flatMap(({ job, output }) => {
    const doubt =
      job.gaps[0]?.message ?? unexplained(output).find(({ path }) => !path || pathsOverlap(path, column))?.why;
    if (doubt === undefined) return [];
    const inputs = job.gaps.length > 0 ? [...job.reads, ...job.dependencies] : job.reads;
    return inputs.map((input) => doubted({ table: input }, node, job, doubt));
  });
  // A job that was imported without this column may still fill it.
  const covers = (output: Output): boolean =>
    output.table === table && (output.stars.length > 0 || findColumn(output.columns, column) !== undefined);
  const blind = graph.jobs
    .writersOf(table)
    .filter((job) => job.origin !== "dataform" && !outputsOf(job).some(covers))
    .map((job) => doubted({ table: job.id }, node, job, NO_COLUMNS));
  return [...[...graph.edgesInto(table, column), ...graph.edgesInto(table)].map(linkOfEdge), ...unseen, ...blind];
}

const NO_COLUMNS = "Its columns are not known.";

export function linkOfEdge(edge: ColumnEdge): Link & Omit<ColumnLink, "to"> {
  const from = { table: edge.from.table, column: edge.from.column };
  const link = { from, to: edge.to, job: edge.job, edge };
  return edge.possible ? { ...link, doubt: "A table of unknown schema leaves open where the name belongs." } : link;
}

function doubted(from: Node, to: Node, job: Job, doubt: string): Link {
  return { from, to, job: job.id, doubt };
}

/** Found once, since a trace may pass through every column. Of a job with columns, the same holds for any of them. */
const partlySeenReaders = memoizeWithin((graph: LineageGraph, table: string) =>
  graph.jobs
    .readersOf(table)
    .filter((job) => !outputsOf(job).some(hasColumns) || unseenUses(graph, job, table, "").length > 0),
);

/** What a reader may do with a column besides what its edges show. */
function unseenUses(graph: LineageGraph, job: Job, table: string, column: string): Link[] {
  const from = { table, column };
  const everything = (doubt: string): Link[] =>
    [...new Set([job.id, ...job.writes])].map((id) => doubted(from, { table: id }, job, doubt));
  const outputs = outputsOf(job).filter(hasColumns);

  // A dashboard or an export has no columns to lead to, so the job itself is what is affected.
  if (outputs.length === 0 && namesColumn(job, from)) {
    return [{ from, to: { table: job.id }, job: job.id }, ...(job.writes.length > 0 ? everything(NO_COLUMNS) : [])];
  }
  if (job.gaps.length > 0) return everything(whyUnseen(job));
  // SQL can take a column by a star, while a stated list of columns is taken to be whole.
  if (outputs.length === 0) {
    const listsColumns = job.origin !== "dataform" && job.uses.some((use) => use.table === table);
    return listsColumns ? [] : everything(NO_COLUMNS);
  }
  return outputs.flatMap((output) =>
    [...unexplained(output), ...leftOutOfImport(graph, job, output)].map(({ path, why }) =>
      doubted(from, { table: output.table, ...(path && { column: path }) }, job, why),
    ),
  );
}

/** The columns of a table that an imported job fills, of which the import says nothing. */
function leftOutOfImport(graph: LineageGraph, { origin }: Job, output: Output): { path: string; why: string }[] {
  if (origin === "dataform" || origin === "stated" || output.stars.length > 0) return [];
  return graph
    .columnsOf(output.table)
    .filter(({ name }) => !columnNamed(output.columns, name))
    .map(({ name }) => ({ path: name, why: "Its import does not cover this column." }));
}

function hasColumns({ columns, stars, influences }: Output): boolean {
  return columns.length + stars.length + influences.length > 0;
}

/** The unknown columns that have no candidates, and the unknown stars, which have no path. */
const unexplained = memoize((output: Output): { path: string; why: string }[] => [
  ...[...withFields(output.columns)].flatMap(({ column: { unknown, candidates, fields }, path }) =>
    unknown && !candidates?.length && !fields?.some((field) => field.unknown) ? { path, why: unknown } : [],
  ),
  ...output.stars.flatMap(({ unknown }) => (unknown ? { path: "", why: unknown } : [])),
]);

/** Those that depend on a table and may well read it, in code that cannot be analysed. */
const dependentsThatRead = memoizeWithin((graph: LineageGraph, table: string): readonly Job[] =>
  graph.jobs.dependentsOf(table).filter((job) => (job.opaque || job.gaps.length > 0) && !job.reads.includes(table)),
);

function whyUnseen(job: Job): string {
  return job.gaps[0]?.message ?? "Its code is not analysed.";
}

function tableLinksOutOf(graph: LineageGraph, table: string): Link[] {
  const { jobs } = graph;
  const link = (to: string, job: string): Link => ({ from: { table }, to: { table: to }, job });
  return [
    ...jobs.readersOf(table).map(({ id }) => link(id, id)),
    ...(jobs.get(table)?.writes ?? []).map((written) => link(written, table)),
    ...jobs.dependentsOf(table).flatMap((job) => (job.reads.includes(table) ? [] : declaredOnly(link(job.id, job.id)))),
    ...dependentsThatRead(graph, table).map((job) => doubted({ table }, { table: job.id }, job, whyUnseen(job))),
    ...jobs.dependentsOf(table).flatMap((job) => throughUnseenWrites(jobs.get(table), job)),
  ];
}

/** A notebook or dynamic SQL may write tables that cannot be seen, and a job that waits for it may read them. */
function throughUnseenWrites(awaited: Job | undefined, job: Job): Link[] {
  if (!awaited || job.reads.includes(awaited.id)) return [];
  const mayWrite = awaited.opaque || awaited.gaps.some(({ reason }) => reason === "dynamic_sql");
  return mayWrite ? [doubted({ table: awaited.id }, { table: job.id }, awaited, whyUnseen(awaited))] : [];
}

function tableLinksInto({ jobs }: LineageGraph, table: string): Link[] {
  const link = (from: string, job: string): Link => ({ from: { table: from }, to: { table }, job });
  const job = jobs.get(table);
  const { reads = [], dependencies = [] } = job ?? {};
  return [
    ...reads.map((read) => link(read, table)),
    ...jobs.writersOf(table).map(({ id }) => link(id, id)),
    ...dependencies.flatMap((id) => (reads.includes(id) ? [] : declaredOnly(link(id, table)))),
    ...(job ? dependencies.flatMap((id) => throughUnseenWrites(jobs.get(id), job)) : []),
  ];
}

function declaredOnly(link: Link): Link {
  return { ...link, declaredOnly: true };
}
