// How a value reaches an output, as one small number.
import type { Computed } from "../model/value";

/**
 * A path from the output to a value is encoded as an index into this list, plus `CANDIDATE` if it crosses an unknown.
 * The first three are direct, the next three the same but masked, and the rest indirect.
 */
export const PATH_KINDS = [
  ...(["IDENTITY", "TRANSFORMATION", "AGGREGATION"] as const),
  ...(["IDENTITY", "TRANSFORMATION", "AGGREGATION"] as const),
  ...(["CONDITIONAL", "FILTER", "GROUP_BY", "JOIN", "SORT", "WINDOW"] as const),
];
export const MASKED = 3;
export const INDIRECT = 6;
export const CANDIDATE = PATH_KINDS.length;

export function extend(path: number, via: Computed["via"], masks: boolean): number {
  const manner = path % CANDIDATE;
  if (manner >= INDIRECT || (via === "IDENTITY" && !masks)) return path;
  const step = PATH_KINDS.indexOf(via);
  if (step >= INDIRECT) return path - manner + step;
  return path - manner + Math.max(manner % MASKED, step) + (masks || manner >= MASKED ? MASKED : 0);
}
