// Root cause and impact: all that a column or a table comes from, or has a part in.
import { getOrCreate } from "../text/maps";
import { compareText, sortedUniqueBy } from "../text/order";
import { columnKey } from "../graph/column-path";
import type { LineageGraph } from "../graph/lineage-graph";
import { linksInto, linksOutOf, type Link, type Node } from "../graph/links";

/** BigQuery's limit on nesting. It also ends a cycle that goes one field deeper each time round. */
const MAX_PATH_PARTS = 15;

export type Direction = "upstream" | "downstream";

export interface Hop extends Node {
  readonly depth: number;
}

export interface Trace {
  /** By depth, then by name. */
  readonly sure: readonly Hop[];
  /** What is reached only through an unknown or a gap. */
  readonly possible: readonly (Hop & { readonly reason: string })[];
  /** The sure links that were followed. */
  readonly links: readonly Link[];
}

export interface TraceOptions {
  readonly maxDepth?: number;
  /** Also follow dependencies along which no data flows, such as the wait for an assertion. */
  readonly declared?: boolean;
}

export function trace(
  graph: LineageGraph,
  starts: readonly Node[],
  direction: Direction,
  { maxDepth = Infinity, declared = false }: TraceOptions = {},
): Trace {
  const known = new Map<string, Link[]>();
  const linksAt = direction === "upstream" ? linksInto : linksOutOf;
  const linksOf = (node: Node): Link[] =>
    getOrCreate(known, nodeKey(node), () =>
      linksAt(graph, node).filter(
        (link) => (declared || !link.declaredOnly) && nodeKey(link.from) !== nodeKey(link.to),
      ),
    );
  const farEnd = (link: Link): Node => (direction === "upstream" ? link.from : link.to);

  const walk = (follows: (link: Link) => boolean): Map<string, Hop & { reason?: string }> => {
    const reached = new Map<string, Hop & { reason?: string }>(
      starts.map((node) => [nodeKey(node), { ...node, depth: 0 }]),
    );
    for (const hop of reached.values()) {
      if (hop.depth >= maxDepth) break;
      for (const link of linksOf(hop).filter(follows)) {
        const next = farEnd(link);
        if (reached.has(nodeKey(next)) || (next.column?.split(".").length ?? 0) > MAX_PATH_PARTS) continue;
        const reason = hop.reason ?? (link.doubt && `${link.job}: ${link.doubt}`);
        reached.set(nodeKey(next), { ...next, depth: hop.depth + 1, ...(reason && { reason }) });
      }
    }
    return reached;
  };

  const isSure = (link: Link): boolean => link.doubt === undefined;
  const sure = walk(isSure);
  const links = [...sure.values()]
    .filter(({ depth }) => depth < maxDepth)
    .flatMap((hop) => linksOf(hop).filter(isSure));
  const possible = [...walk(() => true)].flatMap(([key, { reason, ...hop }]) =>
    reason && !sure.has(key) && !sure.has(nodeKey({ table: hop.table })) ? { ...hop, reason } : [],
  );
  return {
    sure: [...sure.values()].filter(({ depth }) => depth > 0).sort(compareHops),
    possible: possible.sort(compareHops),
    links: sortedUniqueBy(links, ({ from, to, job, edge }) =>
      [nodeKey(to), nodeKey(from), job, edge?.from.subtype].join("\n"),
    ),
  };
}

export function nodeKey({ table, column = "" }: Node): string {
  return columnKey({ table, column });
}

function compareHops(a: Hop, b: Hop): number {
  return a.depth - b.depth || compareText(a.table, b.table) || compareText(a.column ?? "", b.column ?? "");
}
