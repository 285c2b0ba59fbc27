// How much a first picture gives up to fit a small panel. Names go last.
import type { FocusQuery } from "../../../server/src/protocol/view";

export interface Density {
  readonly hops: number;
  /** In place of `near`, the default. */
  readonly columns: FocusQuery["columns"];
  /** Narrow cards and gaps, with all the direct neighbours of a side in one column. */
  readonly isCompact: boolean;
}

export const ROOMY: Density = { hops: 2, columns: "near", isCompact: false };

/** Tried in this order, until the action and its direct neighbours fit. */
export const DENSITIES: readonly Density[] = [
  ROOMY,
  { hops: 1, columns: "near", isCompact: true },
  { hops: 1, columns: "center", isCompact: true },
];
