// What flows into or out of a column or a table. Every feature that follows lineage does so through `walk`, and so
// knows fields, open stars, wildcards, and stated and imported lineage.
import type { Snapshot } from "../analysis/snapshot";
import { findColumn, topLevelName } from "../graph/column-path";
import { FieldQuota } from "../graph/field-quota";
import { linkOfEdge, linksInto, linksOutOf, nodeKey, type ColumnLink, type Link } from "../graph/links";
import type { ColumnRef } from "../graph/model";
import { breadthFirst, type Visit } from "../text/breadth-first";
import { nameLinks } from "./name-links";

/** BigQuery's limit on nesting. It also ends a cycle that goes one field deeper each time round. */
const MAX_PATH_PARTS = 15;

export type Direction = "upstream" | "downstream";

/** The kinds of link to follow, from the narrowest to the widest. */
interface LinksAlong {
  /** The column is named after its source: no alias comes between. */
  names: ColumnLink;
  /** The value is untouched. Upstream, that must hold for every source of the column. */
  copies: ColumnLink;
  /** The source has any part in the column's value, surely or possibly. */
  values: ColumnLink;
  /** Also what chooses rows, whole tables, and what unknown columns and gaps leave possible. */
  data: Link;
  /** Also dependencies along which no data flows, such as the wait for an assertion. */
  dependencies: Link;
}

export type Along = keyof LinksAlong;
type NodeAlong<A extends Along> = LinksAlong[A]["from"];

export interface WalkOptions<A extends Along> {
  readonly direction: Direction;
  readonly along: A;
  readonly follows?: (link: LinksAlong[A]) => boolean;
  readonly maxDepth?: number;
  readonly maxVisits?: number;
}

export function walk<A extends Along>(
  snapshot: Snapshot,
  starts: readonly NodeAlong<A>[],
  { direction, along, follows = () => true, ...limits }: WalkOptions<A>,
): Generator<Visit<NodeAlong<A>, LinksAlong[A]>> {
  const endOf = (link: LinksAlong[A]): NodeAlong<A> => (direction === "upstream" ? link.from : link.to);
  const leadsOn = (link: LinksAlong[A]): boolean =>
    nodeKey(link.from) !== nodeKey(link.to) && (endOf(link).column?.split(".").length ?? 0) <= MAX_PATH_PARTS;
  const quota = new FieldQuota();
  // A field past the quota counts as its whole column, which has the value but is neither its copy nor its namesake.
  const bounded = (link: LinksAlong[A]): LinksAlong[A] | [] => {
    const { table, column = "" } = endOf(link);
    if (quota.admits({ table, column })) return link;
    if (along === "names" || along === "copies") return [];
    return { ...link, [direction === "upstream" ? "from" : "to"]: { table, column: topLevelName(column) } };
  };
  const linksOf = (node: NodeAlong<A>): LinksAlong[A][] =>
    linksAt(snapshot, node, direction, along).flatMap((link) => (leadsOn(link) && follows(link) ? bounded(link) : []));
  return breadthFirst(starts, { keyOf: nodeKey, linksOf, endOf, ...limits });
}

/** One hop of a walk. */
export function linksAt<A extends Along>(
  snapshot: Snapshot,
  node: NodeAlong<A>,
  direction: Direction,
  along: A,
): readonly LinksAlong[A][] {
  return LINKS[along](snapshot, node, direction);
}

const LINKS: {
  [A in Along]: (snapshot: Snapshot, node: NodeAlong<A>, direction: Direction) => readonly LinksAlong[A][];
} = {
  names: nameLinks,
  copies(snapshot, column, direction) {
    const links = valueLinks(snapshot, column, direction);
    const copies = links.filter(({ edge, doubt }) => edge.from.subtype === "IDENTITY" && !doubt);
    return direction === "upstream" && (copies.length < links.length || isBuiltStruct(snapshot, column)) ? [] : copies;
  },
  values: valueLinks,
  data: (snapshot, node, direction) =>
    LINKS.dependencies(snapshot, node, direction).filter(({ declaredOnly }) => !declaredOnly),
  dependencies: ({ graph }, node, direction) => (direction === "upstream" ? linksInto : linksOutOf)(graph, node),
};

/** Those that give the value come before those that only choose it. */
function valueLinks({ graph }: Snapshot, column: ColumnRef, direction: Direction): ColumnLink[] {
  const edges = direction === "upstream" ? graph.edgesInto(column.table, column.column) : graph.edgesFrom(column);
  return edges
    .flatMap((edge) => {
      const { table, column } = edge.to;
      return column === undefined ? [] : { ...linkOfEdge(edge), to: { table, column } };
    })
    .sort((a, b) => Number(b.edge.from.type === "DIRECT") - Number(a.edge.from.type === "DIRECT"));
}

/** Its sources are those of its fields, and it is a copy of none of them. */
function isBuiltStruct({ graph }: Snapshot, { table, column }: ColumnRef): boolean {
  return graph.outputsInto(table).some(({ output }) => {
    const found = findColumn(output.columns, column);
    return found?.rest === "" && found.column.fields !== undefined;
  });
}
