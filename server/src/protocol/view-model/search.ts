import { ROWS, STAR, type SearchHit, type SearchResult } from "../view";
import type { ViewModel } from "./model";

const MAX_HITS = 50;

/**
 * Whole names first, then names that start with the text, then the rest. At each rank cards come first, then columns,
 * then the assertions that are folded into cards.
 */
export function search(model: ViewModel, text: string): SearchResult {
  const wanted = text.trim().toLowerCase();
  const isPartial = model.project.partial !== undefined;
  if (wanted === "") return { hits: [], total: 0, isPartial };
  const ranks = Array.from({ length: 9 }, (): SearchHit[] => []);
  let total = 0;
  const consider = (hit: SearchHit, name: string, qualified: string): void => {
    const own = name.toLowerCase();
    // With a dot, the text may start in the dataset or the table and end in the name.
    const within = wanted.includes(".") ? qualified.toLowerCase().slice(1 - own.length - wanted.length) : own;
    if (!within.includes(wanted) && !(hit.column === undefined && qualified.toLowerCase() === wanted)) return;
    const closeness = own === wanted || within.endsWith(`.${wanted}`) ? 0 : own.startsWith(wanted) ? 1 : 2;
    const hits = ranks[closeness * 3 + (hit.node.foldedInto !== undefined ? 2 : hit.column !== undefined ? 1 : 0)];
    total++;
    if (hits && hits.length < MAX_HITS) hits.push(hit);
  };

  for (const id of model.ids()) {
    const node = model.node(id);
    if (!node) continue;
    consider({ node }, node.name, id);
    // Its columns only repeat those of its table.
    if (node.foldedInto !== undefined) continue;
    for (const { path } of model.columns(id)) {
      if (path !== STAR && path !== ROWS) consider({ node, column: path }, path, `${id}.${path}`);
    }
  }
  return { hits: ranks.flat().slice(0, MAX_HITS), total, isPartial };
}
