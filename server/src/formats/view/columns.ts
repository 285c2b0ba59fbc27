// The rows of a card and the edges between them.
import type { Snapshot } from "../../analysis/snapshot";
import { joinPath } from "../../graph/column-path";
import { outputsOf } from "../../graph/job-index";
import type { Column, ColumnEdge, Job, Output } from "../../graph/model";
import { ROWS, STAR, type Direction, type ViewColumn, type ViewColumnRef, type ViewEdge } from "../../protocol/view";
import type { SchemaColumn, TableSchema } from "../../resolve/catalog";
import { descriptionOn } from "../../semantics/column-notes";
import { exactTypeName, shortTypeName } from "../../types/spelling";
import { elementOf, fieldsIn } from "../../types/type";

export function listColumns(snapshot: Snapshot, table: string): ViewColumn[] {
  const { graph } = snapshot;
  const job = graph.jobs.get(table);
  if (job && !job.own && graph.jobs.touching(table).length === 0)
    return job.uses.length > 0 ? [{ path: ROWS, label: "columns it reads" }] : [];

  const schema = snapshot.schemaOf(table);
  const outputs = graph.outputsInto(table).map(({ output }) => output);
  const stars = outputs.flatMap((output) => output.stars);
  const star = { path: STAR, unknown: stars.find(({ unknown }) => unknown)?.unknown };
  return [
    ...flatten(graph.columnsOf(table), schema, "", (column) => descriptionOn(snapshot, { table, column })),
    ...(schema.open ? [star] : []),
    ...(outputs.some(({ influences }) => influences.length > 0) ? [{ path: ROWS }] : []),
  ];
}

type Shape = Pick<Column, "name" | "inferred" | "unknown" | "fields">;

/** A struct that the SQL builds lists its own fields. One that is passed on whole has those of its schema. */
function flatten(
  columns: readonly Shape[],
  schema: TableSchema | undefined,
  parent: string,
  descriptionOf: (path: string) => string | undefined,
): ViewColumn[] {
  const typed = new Map(schema?.columns.map((column) => [column.name.toLowerCase(), column]));
  return columns.flatMap(({ name, inferred, unknown, fields }) => {
    const path = joinPath(parent, name);
    const known = typed.get(name.toLowerCase());
    const inner = known && fieldsIn(known.type);
    const below = fields ?? inner?.columns.map((field) => ({ name: field.name })) ?? [];
    const column = {
      path,
      type: typeOf(known),
      exactType: known && exactTypeName(known.type),
      description: descriptionOf(path),
      inferred,
      unknown,
    };
    return [column, ...flatten(below, inner, path, descriptionOf)];
  });
}

function typeOf(column: SchemaColumn | undefined): string | undefined {
  const element = column && shortTypeName(elementOf(column.type));
  return column?.type.kind === "array" ? `${element ?? ""}[]` : element;
}

export function listEdges({ graph }: Snapshot, ref: ViewColumnRef, direction: Direction): ViewEdge[] {
  const { table, column } = ref;
  if (direction === "upstream") {
    if (column === STAR) return graph.outputsInto(table).flatMap(({ job, output }) => starEdges(job, output));
    const edges = graph.edgesInto(table, column === ROWS ? undefined : column).map(toViewEdge);
    return column === ROWS ? [...edges, ...consumerEdges(graph.jobs.get(table))] : edges;
  }
  if (column === ROWS) return [];
  if (column !== STAR) {
    const consumed = graph.jobsNaming(ref).filter(isConsumer);
    return [...graph.edgesFrom(ref).map(toViewEdge), ...consumed.map((job) => consumerEdge(job, ref))];
  }
  return graph.jobs
    .readersOf(table)
    .flatMap((job) => outputsOf(job).flatMap((output) => starEdges(job, output)))
    .filter(({ from }) => from.table === table && from.column === STAR);
}

function toViewEdge({ from, to, job, possible }: ColumnEdge): ViewEdge {
  const direct = from.type === "DIRECT";
  return {
    from: { table: from.table, column: from.column || STAR },
    // A value that reaches no named column goes into those behind a star.
    to: { table: to.table, column: to.column ?? (direct ? STAR : ROWS) },
    job,
    kind: possible ? "possible" : direct ? "direct" : "indirect",
    how: from.subtype,
    ...(from.keys && { keys: from.keys }),
  };
}

function starEdges(job: Job, { table, stars }: Output): ViewEdge[] {
  return stars.flatMap(({ from }) =>
    from.map((source) => toViewEdge({ from: source, to: { table, column: STAR }, job: job.id })),
  );
}

/** It names columns but makes no table, as a dashboard or an EXPORT DATA does. */
function isConsumer(job: Job): boolean {
  return outputsOf(job).length === 0;
}

function consumerEdges(job: Job | undefined): ViewEdge[] {
  return job && isConsumer(job) ? job.uses.map((use) => consumerEdge(job, use)) : [];
}

function consumerEdge({ id }: Job, { table, column }: ViewColumnRef): ViewEdge {
  return { from: { table, column }, to: { table: id, column: ROWS }, job: id, kind: "direct", how: "USE" };
}
