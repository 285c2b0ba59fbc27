// Root cause and impact: all that a column or a table comes from, or has a part in.
import { Snapshot } from "../analysis/snapshot";
import { nodeKey, type Link, type Node } from "../graph/links";
import { compareText } from "../text/order";
import type { Direction } from "./flow";
import { walk } from "./flow";

export interface Hop extends Node {
  readonly depth: number;
}

export interface Trace {
  /** By depth, then by name. */
  readonly sure: readonly Hop[];
  /** What is reached only through an unknown or a gap. */
  readonly possible: readonly (Hop & { readonly reason: string })[];
  /** The sure links that were followed. One may stand more than once. */
  readonly links: readonly Link[];
}

export interface TraceOptions {
  readonly maxDepth?: number;
  /** Also follow dependencies along which no data flows, such as the wait for an assertion. */
  readonly declared?: boolean;
  /** Leave out what a column only filters, joins, orders or chooses. */
  readonly valuesOnly?: boolean;
}

export function trace(
  snapshot: Snapshot,
  starts: readonly Node[],
  direction: Direction,
  { maxDepth, declared, valuesOnly }: TraceOptions = {},
): Trace {
  const follows = ({ edge }: Link): boolean => !valuesOnly || edge?.from.type !== "INDIRECT";
  // A value that has gone into columns without names may be in any reader of that table.
  const doubtOf = ({ doubt, from }: Link): string | undefined =>
    doubt ?? (valuesOnly && from.column === undefined ? "It reads a table that has the value somewhere." : undefined);
  const options = { direction, maxDepth, along: declared ? "dependencies" : "data", follows } as const;
  const all = [...walk(snapshot, starts, options)];
  const sure = all.some(({ links }) => links.some(doubtOf))
    ? [...walk(snapshot, starts, { ...options, follows: (link) => follows(link) && !doubtOf(link) })]
    : all;
  const sureKeys = new Set(sure.map(({ node }) => nodeKey(node)));
  const reasons = new Map<object | undefined, string | undefined>();
  const possible = (sure === all ? [] : all).flatMap((visit) => {
    const { node, depth, link, previous } = visit;
    const reason = reasons.get(previous) ?? (link && doubtOf(link) && `${link.job}: ${doubtOf(link)}`);
    reasons.set(visit, reason);
    const isSure = sureKeys.has(nodeKey(node)) || sureKeys.has(nodeKey({ table: node.table }));
    return reason && !isSure ? { ...node, depth, reason } : [];
  });
  return {
    sure: sure.flatMap(({ node, depth }) => (depth > 0 ? { ...node, depth } : [])).sort(compareHops),
    possible: possible.sort(compareHops),
    links: sure.flatMap(({ links }) => links),
  };
}

function compareHops(a: Hop, b: Hop): number {
  return a.depth - b.depth || compareText(a.table, b.table) || compareText(a.column ?? "", b.column ?? "");
}
