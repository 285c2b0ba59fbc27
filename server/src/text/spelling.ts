// The one "did you mean".
import { distance } from "fastest-levenshtein";

/** Past this many wrong names it is no slip, and comparing each with every candidate would be slow. */
export const MAX_SUGGESTIONS = 100;

/** The candidate that a misspelt name most likely stands for, if any is near. The first of equals wins. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let limit = Math.max(1, Math.floor(name.length / 3));
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) > limit) continue;
    const edits = editsBetween(wanted, candidate.toLowerCase());
    if (edits <= limit && edits < name.length) [best, limit] = [candidate, edits - 1];
  }
  return best;
}

export function didYouMean(match: string | undefined): string {
  return match === undefined ? "" : ` Did you mean "${match}"?`;
}

/** Two letters that changed places are one slip. */
export function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join() === [...b].sort().join() ? 1 : edits;
}
