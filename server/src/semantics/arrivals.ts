// In what state a column's value arrives at each column that takes it.
import type { Snapshot } from "../analysis/snapshot";
import { nodeKey, type ColumnLink } from "../graph/links";
import type { ColumnRef } from "../graph/model";
import { getOrCreate } from "../text/maps";
import { walk, type Direction } from "./flow";

export type Arrival = "plain" | "transformed" | "masked";

/** From the most exposed to the least: what every hop of a way must be. */
const WAYS: readonly (readonly [Arrival, (link: ColumnLink) => boolean])[] = [
  ["plain", ({ edge: { from } }) => from.subtype === "IDENTITY" && !from.masking],
  ["transformed", ({ edge: { from } }) => !from.masking],
  ["masked", () => true],
];

/** By `nodeKey`. Of several ways, the one that exposes most counts. */
export function arrivalsFrom(snapshot: Snapshot, start: ColumnRef, direction: Direction): Map<string, Arrival> {
  const arrivals = new Map<string, Arrival>();
  for (const [arrival, keepsIt] of WAYS) {
    const follows = (link: ColumnLink): boolean => link.edge.from.type === "DIRECT" && !link.doubt && keepsIt(link);
    for (const { node } of walk(snapshot, [start], { direction, along: "values", follows }))
      getOrCreate(arrivals, nodeKey(node), () => arrival);
  }
  return arrivals;
}
