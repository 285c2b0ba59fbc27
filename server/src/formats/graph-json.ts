// `graph --format json`. Programs rely on this shape: add to it, but rename and remove nothing.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { schemaColumnNamed } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, columnNamed } from "../graph/column-path";
import type { Column, Job, OpenStar, Output } from "../graph/model";
import type { TableSchema } from "../resolve/catalog";
import { jobOfAction } from "../semantics/actions";
import { selectedActions, selectedExternals, selectedLinkedActions, type Selection } from "../semantics/selectors";
import { sortedUnique, sortedUniqueBy } from "../text/order";
import { exactTypeName } from "../types/spelling";
import { fieldsIn, UNKNOWN } from "../types/type";

interface Passthrough {
  readonly table: string;
  readonly path?: string;
  readonly except: readonly string[];
  readonly position: number;
}

/** One action a line, which is plain to diff. It comes in pieces, so that the whole is never in memory. */
export function* graphJson(snapshot: Snapshot, selection?: Selection): Iterable<string> {
  function* list<T>(key: string, items: readonly T[], json: (snapshot: Snapshot, item: T) => object): Iterable<string> {
    yield `,"${key}":[`;
    for (const [at, item] of items.entries()) yield `${at > 0 ? "," : ""}\n${JSON.stringify(json(snapshot, item))}`;
    yield "\n]";
  }
  const jobs = snapshot.outsideJobs.filter(({ id }) => selection?.has(id) ?? true);
  const linked = selectedLinkedActions(snapshot, selection);
  yield '{"version":1';
  yield* list("actions", selectedActions(snapshot, selection), actionJson);
  yield* list("externals", selectedExternals(snapshot, selection), externalJson);
  if (jobs.length > 0) yield* list("jobs", jobs, jobJson);
  if (linked.length > 0) yield* list("linked", linked, actionJson);
  yield "}\n";
}

function externalJson(snapshot: Snapshot, id: string): object {
  return { id, columns: withTypes(filledColumns(snapshot, id), snapshot.schemaOf(id)) };
}

function actionJson(snapshot: Snapshot, action: AnalyzedAction): object {
  const { id, compiled } = action;
  const job = jobOfAction(snapshot, action);
  return {
    id,
    project: snapshot.anyAction(id)?.compiled.linked?.name,
    type: compiled.type,
    file: compiled.file,
    dependencies: job.dependencies,
    reads: job.reads,
    writes: job.writes,
    columns: withTypes(
      compiled.type === "declaration" ? filledColumns(snapshot, id) : job.own ? snapshot.graph.columnsOf(id) : [],
      snapshot.schemaOf(id),
    ),
    passthrough: passthroughOf(job.own?.stars ?? []),
    influences: job.own?.influences ?? [],
    outputs: job.outputs.map((output) => outputJson(snapshot, output)),
    uses: job.uses,
    gaps: job.gaps,
    stated: job.stated,
  };
}

function jobJson(snapshot: Snapshot, { id, origin, file, reads, writes, outputs, uses }: Job): object {
  return { id, origin, file, reads, writes, outputs: outputs.map((output) => outputJson(snapshot, output)), uses };
}

function outputJson(snapshot: Snapshot, { table, columns, influences, stars }: Output): object {
  return {
    table,
    columns: withTypes(columns, snapshot.schemaOf(table)),
    influences,
    ...(stars.length > 0 && { passthrough: passthroughOf(stars) }),
  };
}

function withTypes(columns: readonly Column[], schema: TableSchema | undefined): object[] {
  return columns.map(({ name, fields, ...rest }) => {
    const { type = UNKNOWN } = (schema && schemaColumnNamed(schema, name)) ?? {};
    return { name, type: exactTypeName(type), ...rest, fields: fields && withTypes(fields, fieldsIn(type)) };
  });
}

/** The columns of a table that the project's SQL does not define, with what imported and stated jobs put into them. */
function filledColumns({ graph }: Snapshot, table: string): readonly Column[] {
  const outputs = graph
    .outputsInto(table)
    .flatMap(({ job, output }) => (job.origin !== "dataform" || job.stated ? output : []));
  if (outputs.length === 0) return graph.columnsOf(table);
  return graph.columnsOf(table).map((column) => {
    const written = outputs.flatMap((output) => columnNamed(output.columns, column.name) ?? []);
    const sources = sortedUniqueBy(
      [column, ...written].flatMap((each) => each.sources),
      (source) => `${columnKey(source)}\0${source.subtype}`,
    );
    const unknown = written.find((each) => each.unknown)?.unknown;
    return { ...column, sources, ...(written.length === 1 && { fields: written[0]?.fields }), unknown };
  });
}

function passthroughOf(stars: readonly OpenStar[]): Passthrough[] {
  const entries = stars.flatMap(({ from, pairedWith = [], except, position }) =>
    [...from.filter(({ type }) => type === "DIRECT"), ...pairedWith].map(({ table, column }) => ({
      table,
      ...(column && { path: column }),
      except: sortedUnique(except),
      position,
    })),
  );
  return sortedUniqueBy(entries, (entry) => [entry.table, entry.path, entry.position, ...entry.except].join("\0"));
}
