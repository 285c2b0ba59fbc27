// The column edges of one output, looked up from either end.
import { pathsDownTo } from "../text/dotted-path";
import { getOrCreate, groupBy } from "../text/maps";
import { shortlist, type Shortlist } from "../text/shortlist";
import {
  columnKey,
  columnNamed,
  findColumn,
  joinPath,
  pathBelow,
  pathsOverlap,
  topLevelKey,
  topLevelName,
  withFields,
} from "./column-path";
import type { Column, ColumnEdge, ColumnRef, Job, Output, Source } from "./model";
import { columnBehindStars, starsThatMayHave } from "./stars";

export function edgesInto(job: Job, output: Output, path: string): ColumnEdge[] {
  const name = topLevelName(path);
  const found = findColumn(output.columns, path) ?? {
    column: columnBehindStars(job, output, name),
    path: name,
    rest: path.slice(name.length + 1),
  };
  // An import may list only some fields of a struct, and the others do not share their sources.
  if (job.origin !== "dataform" && found.column.fields && found.rest !== "") return [];
  const to = { table: output.table, column: joinPath(found.path, found.rest) };
  // A field that is not listed comes from a star among the fields, and not from those beside it.
  const edges = found.rest === "" ? edgesOf(job, found.column, to) : edgesApartFromFields(job, found.column, to);
  return edges.map((edge) =>
    keepsFields(edge.from) ? { ...edge, from: { ...edge.from, column: joinPath(edge.from.column, found.rest) } } : edge,
  );
}

export function influenceEdges(job: Job, output: Output): ColumnEdge[] {
  return edgesOf(job, { sources: output.influences, candidates: output.candidates }, { table: output.table });
}

/** The edges that start at the column, at one of its fields, or at a struct that holds it. */
export function listedEdgesFrom(job: Job, output: Output, { table, column }: ColumnRef): ColumnEdge[] {
  const keys = (): string[] => [...pathKeys({ table, column }), `below ${columnKey({ table, column })}`];
  const edges = edgesBySource(job, output).get(topLevelKey({ table, column }))?.(keys) ?? [];
  return edges.flatMap((edge) => {
    if (pathBelow(column, edge.from.column) !== undefined) return edge;
    const rest = pathBelow(edge.from.column, column);
    if (rest === undefined) return [];
    if (edge.from.keys ?? edge.from.subdocument) return edgesOfKey(edge, rest);
    if (!keepsFields(edge.from) || edge.to.column === undefined) return edge;
    return { ...edge, from: { ...edge.from, column }, to: { ...edge.to, column: joinPath(edge.to.column, rest) } };
  });
}

/** What the edge makes of one key of a JSON column: nothing, if it reads only others. */
function edgesOfKey(edge: ColumnEdge, path: string): ColumnEdge[] {
  const { keys = [""], subdocument } = edge.from;
  const { table, column } = edge.to;
  const read = keys.filter((key) => pathsOverlap(key, path));
  if (!subdocument || column === undefined) return read.length > 0 ? [edge] : [];
  return read.map((key) => ({ ...edge, to: { table, column: joinPath(column, pathBelow(key, path) ?? "") } }));
}

/** Where open stars take a column that the SQL could not list. */
export function starEdgesFrom(job: Job, output: Output, { table, column }: ColumnRef): ColumnEdge[] {
  const edges: ColumnEdge[] = [];
  for (const star of output.stars) {
    for (const source of star.from.filter((from) => from.table === table)) {
      const rest = pathBelow(source.column, column);
      if (rest) {
        const name = topLevelName(rest);
        if (columnNamed(output.columns, name) || !starsThatMayHave(output, name).includes(star)) continue;
        edges.push({ from: { ...source, column }, to: { table: output.table, column: rest }, job: job.id });
      } else if (pathBelow(column, source.column) !== undefined) {
        // The whole struct is spread into columns that have no names here.
        edges.push({ from: source, to: { table: output.table }, job: job.id });
      }
    }
    if (star.pairedWith?.some((pair) => pair.table === table && pathBelow(pair.column, column) !== undefined)) {
      const from: Source = { table, column, type: "DIRECT", subtype: "IDENTITY" };
      edges.push({ from, to: { table: output.table }, job: job.id, possible: true });
    }
  }
  return edges;
}

/** Only an untouched value is sure to have the fields of its source. */
function keepsFields(source: Source): boolean {
  return source.subtype === "IDENTITY";
}

function edgesOf(job: Job, column: Pick<Column, "sources" | "candidates">, to: ColumnEdge["to"]): ColumnEdge[] {
  return [
    ...column.sources.map((from): ColumnEdge => ({ from, to, job: job.id })),
    ...(column.candidates ?? []).map((from): ColumnEdge => ({ from, to, job: job.id, possible: true })),
  ];
}

function edgesApartFromFields(job: Job, column: Column, to: ColumnEdge["to"]): ColumnEdge[] {
  const inFields = new Set(
    column.fields?.flatMap((field) => [...field.sources, ...(field.candidates ?? [])].map(columnKey)),
  );
  return edgesOf(job, column, to).filter(({ from }) => !inFields.has(columnKey(from)));
}

const indexes = new WeakMap<Output, Map<string, Shortlist<ColumnEdge>>>();

/** By the top-level column that each edge starts at. A built struct's edges end at its fields. */
function edgesBySource(job: Job, output: Output): Map<string, Shortlist<ColumnEdge>> {
  return getOrCreate(indexes, output, () => {
    const edges = [...withFields(output.columns)].flatMap(({ column, path }) =>
      edgesApartFromFields(job, column, { table: output.table, column: path }),
    );
    const groups = groupBy([...edges, ...influenceEdges(job, output)], ({ from }) => topLevelKey(from));
    const keysOf = ({ from }: ColumnEdge): string[] => [
      columnKey(from),
      ...pathKeys(from).map((key) => `below ${key}`),
    ];
    return new Map([...groups].map(([key, group]) => [key, shortlist(group, keysOf)]));
  });
}

function pathKeys({ table, column }: ColumnRef): string[] {
  return pathsDownTo(column).map((path) => columnKey({ table, column: path }));
}
