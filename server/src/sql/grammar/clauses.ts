// The clauses that queries, pipe operators, aggregate calls and windows share.
import type { Cursor } from "../cursor";
import type {
  Condition,
  Expression,
  Frame,
  FrameBound,
  GroupBy,
  GroupingItem,
  GroupingKey,
  Limit,
  NamedWindow,
  OrderBy,
  SortKey,
  SortOrder,
  Window,
} from "../tree";
import { bracketList, close, commaList, NONE, trailingCommaList } from "./lists";
import { identifier, isName, optionalAlias } from "./names";
import { comparisonOperand, expression } from "./operators";

const CURRENT_ROW: FrameBound = { side: "CURRENT ROW", offset: undefined };
const ASCENDING: SortOrder = { descending: false, nulls: undefined };

/** Gives nothing, and takes nothing, unless the keyword is there. */
export function condition(cursor: Cursor, keyword: Condition["keyword"]): Condition | undefined {
  if (!cursor.at(keyword)) return undefined;
  return { kind: "condition", start: cursor.advance().start, keyword, expression: expression(cursor), end: cursor.end };
}

/** In pipe syntax a key may have an alias and an order, and the list may end in a comma. */
export function groupBy(cursor: Cursor, syntax: "standard" | "pipe" = "standard"): GroupBy {
  const { start } = cursor.advance();
  const isPipe = syntax === "pipe";
  const order = isPipe && cursor.eatPhrase("AND", "ORDER") ? ASCENDING : undefined;
  cursor.expect("BY");
  const all = cursor.eat("ALL");
  const items = all
    ? NONE
    : (isPipe ? trailingCommaList : commaList)(cursor, () => groupingItem(cursor, isPipe, order));
  return { kind: "group_by", start, end: cursor.end, all, items };
}

function groupingItem(cursor: Cursor, isPipe: boolean, defaultOrder: SortOrder | undefined): GroupingItem {
  const level = cursor.enter();
  const { start } = cursor.token;
  const form = groupingForm(cursor);
  let item: GroupingItem;
  if (form) {
    const items = bracketList(cursor, () => groupingItem(cursor, isPipe, defaultOrder), "loose");
    item = { kind: "grouping_set", start, end: cursor.end, form, items };
  } else {
    const key = expression(cursor);
    const list = key.kind === "struct" && key.tuple ? key.fields : undefined;
    const alias = isPipe && !list ? optionalAlias(cursor) : undefined;
    const { end } = cursor;
    const order = (isPipe ? sortOrder(cursor) : undefined) ?? defaultOrder;
    const items = list?.map((field): GroupingKey => ({ ...field, kind: "grouping_key", order }));
    item = items
      ? { kind: "grouping_set", start, end, form: "list", items }
      : { kind: "grouping_key", start: key.start, end, expression: key, alias, order };
  }
  cursor.leave(level);
  return item;
}

function groupingForm(cursor: Cursor): "ROLLUP" | "CUBE" | "GROUPING SETS" | "list" | undefined {
  if (cursor.atBoth("GROUPING", "SETS") && cursor.eatPhrase("GROUPING", "SETS")) return "GROUPING SETS";
  if (cursor.atBoth("(", ")")) return "list";
  return cursor.peek(1).key === "(" ? cursor.eatOneOf("ROLLUP", "CUBE") : undefined;
}

export function orderBy(cursor: Cursor, list = commaList<SortKey>): OrderBy {
  const { start } = cursor.advance();
  cursor.expect("BY");
  return { kind: "order_by", start, items: list(cursor, sortKey), end: cursor.end };
}

function sortKey(cursor: Cursor): SortKey {
  const key = expression(cursor);
  const collation = cursor.eat("COLLATE") ? expression(cursor) : undefined;
  const { descending, nulls } = sortOrder(cursor) ?? ASCENDING;
  return { kind: "sort_key", start: key.start, end: cursor.end, expression: key, collation, descending, nulls };
}

export function sortOrder(cursor: Cursor): SortOrder | undefined {
  const direction = cursor.eatOneOf("DESC", "ASC");
  const nulls = cursor.eat("NULLS") ? cursor.expectOneOf("FIRST", "LAST") : undefined;
  return direction || nulls ? { descending: direction === "DESC", nulls } : undefined;
}

export function limit(cursor: Cursor): Limit {
  const { start } = cursor.advance();
  const count = cursor.eat("ALL") ? undefined : expression(cursor);
  const offset = cursor.eat("OFFSET") ? expression(cursor) : undefined;
  return { kind: "limit", start, end: cursor.end, count, offset };
}

export function partitionBy(cursor: Cursor): readonly Expression[] {
  if (!cursor.eat("PARTITION")) return NONE;
  cursor.expect("BY");
  return commaList(cursor, expression);
}

/** Reads from the keyword WINDOW. */
export function namedWindows(cursor: Cursor): NamedWindow[] {
  cursor.advance();
  return commaList(cursor, () => {
    const name = identifier(cursor);
    cursor.expect("AS");
    return { kind: "named_window", start: name.start, name, window: windowSpecification(cursor), end: cursor.end };
  });
}

export function windowSpecification(cursor: Cursor): Window {
  const { start } = cursor.token;
  if (!cursor.eat("(")) {
    const base = identifier(cursor);
    return { kind: "window", start, end: cursor.end, base, partitionBy: NONE, orderBy: NONE, frame: undefined };
  }
  const level = cursor.enter();
  const base = isName(cursor.token) ? identifier(cursor) : undefined;
  if (base) cursor.bareAlias = cursor.peek(-1);
  const partitions = partitionBy(cursor);
  const order = cursor.at("ORDER") ? orderBy(cursor).items : NONE;
  const frame = windowFrame(cursor);
  close(cursor, ")");
  cursor.leave(level);
  return { kind: "window", start, end: cursor.end, base, partitionBy: partitions, orderBy: order, frame };
}

function windowFrame(cursor: Cursor): Frame | undefined {
  const { start } = cursor.token;
  const unit = cursor.eatOneOf("ROWS", "RANGE");
  if (!unit) return undefined;
  const between = cursor.eat("BETWEEN");
  const from = frameBound(cursor);
  const to = between && cursor.expect("AND") ? frameBound(cursor) : CURRENT_ROW;
  return { kind: "frame", start, end: cursor.end, unit, from, to };
}

function frameBound(cursor: Cursor): FrameBound {
  if (cursor.eatPhrase("CURRENT", "ROW")) return CURRENT_ROW;
  const offset = cursor.eat("UNBOUNDED") ? undefined : comparisonOperand(cursor);
  return { side: cursor.expectOneOf("PRECEDING", "FOLLOWING") ?? "PRECEDING", offset };
}
