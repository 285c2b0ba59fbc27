// Cuts a card's columns down to the rows worth showing.
import { sort } from "d3";
import { pathsDownTo } from "../../../server/src/text/dotted-path";
import { ROWS, STAR, type ViewColumn } from "../../../server/src/protocol/view";
import { depthOf } from "../../../server/src/protocol/view-model/model";
import type { CardState } from "../state";
import { FILTER_HEIGHT, HEADER_HEIGHT, ROW_HEIGHT, ROWS_PADDING, type Body, type Row } from "./picture";

/** Hiding this few would save no room, since a line must say that they are hidden. */
const NOT_WORTH_HIDING = 2;
const MIN_FOR_FILTER = 16;
const MAX_NEEDED = 24;

/** Sets of paths in lower case. */
interface Relevance {
  /** Shown whatever the limit: those on the lit path, and those that changed. */
  readonly needed: ReadonlySet<string>;
  /** Shown before the others. */
  readonly preferred: ReadonlySet<string>;
  readonly limit: number;
  readonly selected?: string;
}

export function bodyOf(
  columns: readonly ViewColumn[],
  relevance: Relevance,
  { extraRows = 0, filter = "" }: CardState,
  isCurrent: boolean,
  decorate: (column: ViewColumn) => Omit<Row, "column" | "y">,
): Body {
  const wanted = filter.trim().toLowerCase();
  const candidates = columns.filter(({ path }) => path.toLowerCase().includes(wanted));
  const limit = Math.max(relevance.limit, Math.min(relevance.needed.size, MAX_NEEDED), wanted ? MIN_FOR_FILTER : 0);
  const isCut = candidates.length > limit + extraRows + (relevance.limit > 0 ? NOT_WORTH_HIDING : 0);
  const chosen = isCut
    ? sort(candidates, (column) => rankOf(column, relevance)).slice(0, limit + extraRows)
    : candidates;
  const paths = new Set(chosen.flatMap(({ path }) => pathsDownTo(path.toLowerCase())));

  const hasFilter =
    filter !== "" ||
    (columns.length >= MIN_FOR_FILTER && (extraRows > 0 || (isCurrent && isCut && relevance.limit > 0)));
  const top = HEADER_HEIGHT + ROWS_PADDING + (hasFilter ? FILTER_HEIGHT : 0);
  const rows = columns
    .filter(({ path }) => paths.has(path.toLowerCase()))
    .map((column, index) => ({ column, y: top + index * ROW_HEIGHT, ...decorate(column) }));
  const bottom = top + rows.length * ROW_HEIGHT;
  const hidden = candidates.filter(({ path }) => path !== ROWS && !paths.has(path.toLowerCase())).length;
  const footer = hidden > 0 || extraRows > 0 || rows.length === 0 ? { y: bottom, hidden, extra: extraRows } : undefined;
  return {
    rows,
    filter: hasFilter ? filter : undefined,
    footer,
    height: bottom + (footer ? ROW_HEIGHT : 0) + ROWS_PADDING,
  };
}

function rankOf({ path }: ViewColumn, { needed, preferred, selected }: Relevance): number {
  const key = path.toLowerCase();
  if (key === selected) return -2;
  if (needed.has(key)) return -1;
  if (path === STAR || path === ROWS) return 0;
  return preferred.has(key) ? 1 : 2 + depthOf(path);
}
