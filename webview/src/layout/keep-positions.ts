// Updates a layout after an edit. Cards stay where they were, and move only to make room.
import { group, least, max, mean, min, sort } from "d3";
import { boundsOf, type Box, type Point } from "./geometry";
import type { Item, Layout, Pair } from "./layout";

const MIN_GAP = 8;

/** `before` may hold cards that have gone since, so that one which comes back finds its place again. */
export function keepPositions(before: Layout, items: readonly Item[], pairs: readonly Pair[], gap: Point): Layout {
  const boxes = new Map<string, Box>();
  for (const { id, width, height } of items) {
    const box = before.boxes.get(id);
    if (box) boxes.set(id, { x: box.x, y: box.y, width, height });
  }
  makeRoom(boxes);

  const waiting = new Set(items.filter(({ id }) => !boxes.has(id)));
  while (waiting.size > 0) {
    const placeable = [...waiting].filter((item) => wishOf(item, boxes, pairs, gap));
    for (const item of placeable.length > 0 ? placeable : [...waiting].slice(0, 1)) {
      const all = boundsOf(boxes.values());
      const wish = wishOf(item, boxes, pairs, gap) ?? { x: all.x, y: all.y + all.height + gap.y };
      boxes.set(item.id, nearestFree({ ...wish, width: item.width, height: item.height }, boxes, gap.y));
      waiting.delete(item);
    }
  }
  return { boxes, lanes: before.lanes };
}

function makeRoom(boxes: Map<string, Box>): void {
  for (const column of group(boxes, ([, { x }]) => x).values()) {
    let floor = -Infinity;
    for (const [id, box] of sort(column, ([, { y }]) => y)) {
      const y = Math.max(box.y, floor);
      boxes.set(id, { ...box, y });
      floor = y + box.height + MIN_GAP;
    }
  }
}

/** Just left of its readers or, failing those, just right of its sources. */
function wishOf(item: Item, boxes: Map<string, Box>, pairs: readonly Pair[], gap: Point): Point | undefined {
  const readers = pairs.flatMap(({ from, to }) => (from === item.id ? (boxes.get(to) ?? []) : []));
  const sources = pairs.flatMap(({ from, to }) => (to === item.id ? (boxes.get(from) ?? []) : []));
  const [first, last] = [min(readers, ({ x }) => x), max(sources, ({ x }) => x)];
  const y = Math.round(mean([...readers, ...sources], (box) => box.y) ?? 0);
  if (first !== undefined) return { x: first - item.width - gap.x, y };
  return last === undefined ? undefined : { x: last + item.width + gap.x, y };
}

function nearestFree(wish: Box, boxes: Map<string, Box>, gap: number): Box {
  const column = [...boxes.values()].filter(({ x, width }) => x < wish.x + wish.width && wish.x < x + width);
  const isFree = (top: number): boolean =>
    column.every(({ y, height }) => top >= y + height + gap || top + wish.height + gap <= y);
  const candidates = [wish.y, ...column.flatMap(({ y, height }) => [y + height + gap, y - gap - wish.height])];
  return { ...wish, y: least(candidates.filter(isFree), (top) => Math.abs(top - wish.y)) ?? wish.y };
}
