// The FROM clause: its items and joins.
import type { Cursor } from "../cursor";
import type { Expression, From, FromItem, GraphTable, Identifier, Join, TableOperator, Unnest } from "../tree";
import { call } from "./calls";
import { condition } from "./clauses";
import { atBoundary, atClause, close, eatComma, inBrackets, NONE, skipUnparsed, skipUntil } from "./lists";
import { atReservedName, atTablePath, identifier, identifierList, isName, optionalAlias, tablePath } from "./names";
import { expression, withPostfixes } from "./operators";
import { atBracketedQuery, atNextStatement, atSetOperator, bracketedQuery } from "./queries";
import { atTableOperator, tableOperator } from "./table-operators";
import { verbatim } from "./verbatim";

/** Reads from the keyword, or from the bracket of a join in brackets. */
export function from(cursor: Cursor): From {
  const level = cursor.enter();
  const { start } = cursor.advance();
  const first = fromItem(cursor);
  const joins: Join[] = [];
  /** The joins that could still take a condition, as in `a JOIN b JOIN c ON ... ON ...`. */
  const awaiting: number[] = [];
  for (;;) {
    if (cursor.at(",") || atJoin(cursor)) {
      const next = join(cursor);
      if (next.type === "COMMA") awaiting.length = 0;
      else if (next.type !== "CROSS" && !next.on && !next.using) awaiting.push(joins.length);
      joins.push(next);
    } else if (!addLateCondition(cursor, joins, awaiting) && !skipToJoin(cursor)) {
      break;
    }
  }
  cursor.leave(level);
  return { kind: "from", start, end: cursor.end, first, joins };
}

/** Gives the condition to the last join that lacks one, and nests the joins after that one under it. */
function addLateCondition(cursor: Cursor, joins: Join[], awaiting: number[]): boolean {
  const index = cursor.at("ON") || cursor.at("USING") ? awaiting.pop() : undefined;
  const [outer, ...inner] = index === undefined ? [] : joins.splice(index);
  if (!outer) return false;
  cursor.deepen();
  const item = itemOf({ kind: "from", start: outer.item.start, end: cursor.end, first: outer.item, joins: inner });
  joins.push(finishJoin(cursor, outer.start, outer.type, item));
  return true;
}

/** After a mistake, keeps the joins that follow it. */
function skipToJoin(cursor: Cursor): boolean {
  if (atClause(cursor) || atBoundary(cursor) || atSetOperator(cursor) || atNextStatement(cursor)) return false;
  if (atReservedName(cursor)) identifier(cursor);
  else cursor.expected("a join or the next clause", ["USING"]);
  skipUntil(cursor, () => atJoin(cursor) || atClause(cursor) || atNextStatement(cursor));
  return atJoin(cursor);
}

export function atJoin(cursor: Cursor): boolean {
  switch (cursor.token.key) {
    case "JOIN":
    case "CROSS":
      return true;
    case "INNER":
    case "LEFT":
    case "RIGHT":
    case "FULL":
      return !atSetOperator(cursor) && cursor.peek(1).key !== "(";
    default:
      return cursor.atBoth("HASH", "JOIN") || cursor.atBoth("LOOKUP", "JOIN");
  }
}

export function join(cursor: Cursor): Join {
  const { start } = cursor.token;
  if (eatComma(cursor)) {
    return {
      kind: "join",
      start,
      type: "COMMA",
      item: fromItem(cursor),
      on: undefined,
      using: undefined,
      end: cursor.end,
    };
  }
  cursor.resume();
  const type = cursor.eatOneOf("LEFT", "INNER", "CROSS", "FULL", "RIGHT") ?? "INNER";
  if (type !== "INNER" && type !== "CROSS") cursor.eat("OUTER");
  if (!cursor.eat("HASH")) cursor.eat("LOOKUP");
  // A word in the place of JOIN, with a table after it, is JOIN misspelt.
  if (!cursor.expect("JOIN") && isName(cursor.token) && isName(cursor.peek(1)) && cursor.peek(2).key !== "ON")
    cursor.advance();
  return finishJoin(cursor, start, type, fromItem(cursor));
}

function finishJoin(cursor: Cursor, start: number, type: Join["type"], item: FromItem): Join {
  const on = type === "CROSS" ? undefined : condition(cursor, "ON");
  const using: Join["using"] =
    type !== "CROSS" && !on && cursor.at("USING")
      ? { kind: "using", start: cursor.advance().start, columns: identifierList(cursor), end: cursor.end }
      : undefined;
  return { kind: "join", start, type, item, on, using, end: cursor.end };
}

export function fromItem(cursor: Cursor): FromItem {
  const { start } = cursor.token;
  const lateral = cursor.eat("LATERAL");
  const source = fromSource(cursor);
  let alias = tableAlias(cursor);
  const offset = cursor.atBoth("WITH", "OFFSET") ? withOffset(cursor) : undefined;
  const systemTime = systemTimeClause(cursor);
  if (systemTime) alias ??= tableAlias(cursor);
  let operators: TableOperator[] | undefined;
  while (atTableOperator(cursor)) (operators ??= []).push(tableOperator(cursor));
  const { end } = cursor;
  return { kind: "from_item", start, end, lateral, source, alias, offset, systemTime, operators: operators ?? NONE };
}

export function tableAlias(cursor: Cursor): Identifier | undefined {
  return atTableOperator(cursor) ? undefined : optionalAlias(cursor);
}

function withOffset(cursor: Cursor): FromItem["offset"] {
  const { start } = cursor.advance();
  cursor.advance();
  return { kind: "offset", start, alias: tableAlias(cursor), end: cursor.end };
}

export function systemTimeClause(cursor: Cursor): Expression | undefined {
  if (!cursor.eat("FOR")) return undefined;
  if (!cursor.eatPhrase("SYSTEM", "TIME")) cursor.expect("SYSTEM_TIME");
  if (cursor.expect("AS")) cursor.expect("OF");
  return expression(cursor);
}

function fromSource(cursor: Cursor): FromItem["source"] {
  if (atBracketedQuery(cursor)) return bracketedQuery(cursor);
  if (cursor.at("(")) return bracketedJoin(cursor);
  if (cursor.at("UNNEST")) return unnest(cursor);
  if (cursor.atBoth("GRAPH_TABLE", "(")) return graphTable(cursor);
  if (!atTablePath(cursor) && !atReservedName(cursor)) return cursor.missing("a table");
  const path = tablePath(cursor);
  if (cursor.at("(")) return call(cursor, path);
  if (!cursor.at("[")) return path;
  const level = cursor.enter();
  const array = withPostfixes(cursor, path);
  cursor.leave(level);
  return { kind: "unnest", start: path.start, array, end: cursor.end };
}

function bracketedJoin(cursor: Cursor): From {
  const level = cursor.enter();
  const inner = from(cursor);
  close(cursor, ")");
  cursor.leave(level);
  return { ...inner, end: cursor.end };
}

function unnest(cursor: Cursor): Unnest {
  return { kind: "unnest", start: cursor.advance().start, array: inBrackets(cursor, expression), end: cursor.end };
}

function graphTable(cursor: Cursor): GraphTable {
  return { kind: "graph", start: cursor.advance().start, ...inBrackets(cursor, graphPatterns), end: cursor.end };
}

/** `GRAPH name MATCH ... RETURN ...`. */
export function graphQuery(cursor: Cursor): GraphTable {
  return { kind: "graph", start: cursor.advance().start, ...graphPatterns(cursor), end: cursor.end };
}

function graphPatterns(cursor: Cursor): Pick<GraphTable, "graph" | "patterns"> {
  return { graph: tablePath(cursor), patterns: verbatim(cursor, skipUnparsed) };
}

function itemOf(source: FromItem["source"], alias?: Identifier): FromItem {
  const { end } = alias ?? source;
  return {
    kind: "from_item",
    start: source.start,
    end,
    lateral: false,
    source,
    alias,
    offset: undefined,
    systemTime: undefined,
    operators: NONE,
  };
}

/** The clause that reads one source and nothing else. */
export function fromOf(source: FromItem["source"], alias?: Identifier): From {
  const first = itemOf(source, alias);
  return { kind: "from", start: first.start, end: first.end, first, joins: NONE };
}
