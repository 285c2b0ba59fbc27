// The links along which a column keeps its name, so that renaming or removing it at one end does so at the other.
import { schemaColumnAt } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { findColumn, joinPath, lastPart, pathBelow, sameName } from "../graph/column-path";
import { edgesInto } from "../graph/edges";
import { outputsOf } from "../graph/job-index";
import { linkOfEdge, type ColumnLink } from "../graph/links";
import type { ColumnEdge, ColumnRef } from "../graph/model";
import type { Direction } from "./flow";

export function nameLinks(snapshot: Snapshot, column: ColumnRef, direction: Direction): ColumnLink[] {
  const links = direction === "upstream" ? linksInto(snapshot, column) : linksOutOf(snapshot, column);
  return links.filter(
    ({ edge, from, to }) => edge.from.type === "DIRECT" && sameName(lastPart(from.column), lastPart(to.column)),
  );
}

/** `ANY_VALUE(address)` has one edge for the whole struct, but its result is known to have `address.city` too. */
function linksOutOf(snapshot: Snapshot, from: ColumnRef): ColumnLink[] {
  const isReadInSql = (job: string, to: ColumnRef): boolean =>
    sqlEdgesOf(snapshot, job, to).some((each) => each.from.table === from.table);
  const throughEdges = snapshot.graph.edgesFrom(from).flatMap((edge) => {
    const field = pathBelow(edge.from.column, from.column);
    if (edge.to.column === undefined || field === undefined) return [];
    const to = { table: edge.to.table, column: joinPath(edge.to.column, field) };
    if (field && !isKnown(snapshot, to)) return [];
    return isReadInSql(edge.job, to) ? { ...linkOfEdge(edge), from, to } : [];
  });
  // The other tables that a wildcard matches have their own say in its columns.
  const toWildcards = snapshot.graph.jobs.wildcardsOver(from.table).map((table) => {
    const to = { table, column: from.column };
    const source = { ...from, type: "DIRECT", subtype: "IDENTITY" } as const;
    return { ...linkOfEdge({ from: source, to, job: from.table, possible: true }), to };
  });
  return [...throughEdges, ...toWildcards];
}

function linksInto(snapshot: Snapshot, to: ColumnRef): ColumnLink[] {
  const field = findColumn(snapshot.graph.columnsOf(to.table), to.column)?.rest ?? "";
  const edges = snapshot.graph.outputsInto(to.table).flatMap(({ job }) => sqlEdgesOf(snapshot, job.id, to));
  return edges.flatMap((edge) => {
    const link = { ...linkOfEdge(edge), to };
    if (edge.from.subtype === "IDENTITY") return link;
    const from = { table: edge.from.table, column: joinPath(edge.from.column, field) };
    return field && isKnown(snapshot, from) ? { ...link, from } : [];
  });
}

function isKnown(snapshot: Snapshot, { table, column }: ColumnRef): boolean {
  return schemaColumnAt(snapshot.schemaOf(table), column) !== undefined;
}

/** Lineage that is stated or imported tells where a value comes from, but not how the column gets its name. */
function sqlEdgesOf(snapshot: Snapshot, action: string, { table, column }: ColumnRef): ColumnEdge[] {
  const job = snapshot.anyAction(action)?.job;
  const output = job && outputsOf(job).find((each) => each.table === table);
  return output ? edgesInto(job, output, column) : [];
}
