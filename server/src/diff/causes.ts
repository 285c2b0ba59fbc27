// Which differences come of one edit.
import { breadthFirstIds } from "../text/breadth-first";
import { addTo } from "../text/maps";
import type { Difference } from "./change";
import type { Comparison } from "./compare-actions";
import { isSameFile } from "./excerpts";

/** A number for each difference, from 1. Those that share a key, directly or through others, get the same. */
export function numberCauses(differences: readonly Difference[], comparison: Comparison): number[] {
  const neighbours = new Map<string, string[]>();
  differences.forEach((difference, at) => {
    for (const key of difference.causeKeys?.length ? difference.causeKeys : [keyWithoutEdits(difference, comparison)]) {
      addTo(neighbours, String(at), key);
      addTo(neighbours, key, String(at));
    }
  });
  const numbers = new Map<string, number>();
  let count = 0;
  return differences.map((_, at) => {
    const known = numbers.get(String(at));
    if (known !== undefined) return known;
    count++;
    for (const { node } of breadthFirstIds([String(at)], (id) => neighbours.get(id) ?? [])) numbers.set(node, count);
    return count;
  });
}

/** The actions of one file come and go together, and a new default dataset moves those of many files. */
function keyWithoutEdits({ action, kind, table, column, note }: Difference, { before, after }: Comparison): string {
  const { file } = after.action(action) ?? before.action(action) ?? {};
  if (!file || table !== undefined || column !== undefined) return `place ${[action, table, column, kind].join("\n")}`;
  if (kind === "renamed" && isSameFile(file.path, before, after)) return "moved";
  return `file ${[file.path, kind, kind === "unknown" ? note : ""].join("\n")}`;
}
