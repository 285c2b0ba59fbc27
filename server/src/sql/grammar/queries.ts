// Whole queries: WITH, set operations, ORDER BY and LIMIT.
import { goesOnWithQuery, lackingComma, lackingCommaBefore } from "../blame";
import type { Cursor } from "../cursor";
import type { Token } from "../lexer";
import { NESTING_LIMIT } from "../limits";
import { describeToken } from "../messages";
import type { CommonTable, Query, QueryBody, SetOperator, With } from "../tree";
import { limit, orderBy } from "./clauses";
import { from, fromOf, graphQuery } from "./from";
import { atBoundary, atClause, close, eatComma, NONE, skipUnparsed, skipUntil } from "./lists";
import { atTablePath, declaredName, identifier, identifierList, isName, optionalAlias } from "./names";
import { pipeOperators } from "./pipes";
import { select } from "./select";
import { verbatim } from "./verbatim";

export function query(cursor: Cursor): Query {
  const level = cursor.enter();
  const { start } = cursor.token;
  const { faults } = cursor;
  const tables = cursor.at("WITH") ? withClause(cursor, "standard") : undefined;
  const body = setOperation(cursor);
  const order = cursor.at("ORDER") ? orderBy(cursor) : undefined;
  const count = cursor.at("LIMIT") ? limit(cursor) : undefined;
  const pipes = cursor.at("|>") ? pipeOperators(cursor) : NONE;
  if (!atBoundary(cursor) && !atNextStatement(cursor)) skipRestOfQuery(cursor, body, order?.end === cursor.end);
  const damaged = cursor.takeFaultsSince(faults);
  cursor.leave(level);
  return { kind: "query", start, end: cursor.end, with: tables, body, orderBy: order, limit: count, pipes, damaged };
}

/** A query that is nothing but its body. */
export function queryOf(body: QueryBody): Query {
  const { start, end } = body;
  const damaged = body.kind === "missing";
  return {
    kind: "query",
    start,
    end,
    with: undefined,
    body,
    orderBy: undefined,
    limit: undefined,
    pipes: NONE,
    damaged,
  };
}

function skipRestOfQuery(cursor: Cursor, body: QueryBody, endsInList: boolean): void {
  if (body.kind === "from" && atClause(cursor)) cursor.expected('"|>", as the query starts with FROM,');
  else if (atSetOperator(cursor)) cursor.fail("Put the query before this set operator in brackets.");
  else if (cursor.at("SELECT")) cursor.expected('";" or a set operator');
  else if (endsInList && !atClause(cursor)) cursor.expected('"," or the end of the query', [], lackingComma);
  else cursor.expected("the end of the query");
  skipUntil(cursor, atNextStatement);
}

// prettier-ignore
const STATEMENT_STARTS: ReadonlySet<Token["key"]> = new Set([
  "CREATE", "MERGE", "INSERT", "UPDATE", "DELETE", "DECLARE", "DROP", "ALTER", "TRUNCATE", "EXECUTE", "GRANT",
]);

/** At what follows a statement that lacks its semicolon. */
export function atNextStatement(cursor: Cursor): boolean {
  if (cursor.at("END")) return cursor.openBlocks > 0 && cursor.openCases === 0;
  return STATEMENT_STARTS.has(cursor.token.key) && cursor.startsLine(cursor.token);
}

/** Whether a query starts this many tokens ahead, as opposed to an expression or a join that starts with one. */
export function atQuery(cursor: Cursor, ahead = 0): boolean {
  let inner = ahead;
  while (cursor.peek(inner).key === "(" && inner < ahead + NESTING_LIMIT) inner++;
  if (!atQueryKeyword(cursor, inner)) return false;
  for (let opener = inner - 1; opener >= ahead; opener--) {
    const closer = cursor.brackets.partnerOf(cursor.index + opener);
    if (closer >= 0 && !continuesQuery(cursor, closer + 1 - cursor.index)) return false;
  }
  return true;
}

export function atBracketedQuery(cursor: Cursor, ahead = 0): boolean {
  return cursor.peek(ahead).key === "(" && atQuery(cursor, ahead + 1);
}

function atQueryKeyword(cursor: Cursor, ahead: number): boolean {
  const { key } = cursor.peek(ahead);
  if (key === "WITH") return cursor.peek(ahead + 1).key !== "(";
  if (key === "TABLE") return isName(cursor.peek(ahead + 1)) && cursor.peek(ahead + 2).key !== "JOIN";
  return key === "SELECT" || key === "FROM";
}

function continuesQuery(cursor: Cursor, ahead: number): boolean {
  const { key, kind } = cursor.peek(ahead);
  const ends = key === ")" || key === ";" || kind === "end";
  if (key === "AS") return cursor.peek(ahead + 2).key === "|>";
  return ends || key === "ORDER" || key === "LIMIT" || key === "|>" || atSetOperator(cursor, ahead);
}

/** The result spans the brackets. */
export function bracketedQuery(cursor: Cursor): Query {
  const { start } = cursor.token;
  const level = cursor.enter();
  const opened = cursor.expect("(");
  const result = opened || atQuery(cursor) ? query(cursor) : queryOf(cursor.missing("a query"));
  if (opened) close(cursor, ")");
  cursor.leave(level);
  return Object.assign(result, { start, end: cursor.end });
}

/** In pipe syntax the list may end in a comma. */
export function withClause(cursor: Cursor, syntax: "standard" | "pipe"): With {
  const { start } = cursor.advance();
  const recursive = cursor.eat("RECURSIVE");
  const tables = [commonTable(cursor)];
  while (nextCommonTable(cursor, syntax)) tables.push(commonTable(cursor));
  return { kind: "with", start, end: cursor.end, recursive, tables };
}

function nextCommonTable(cursor: Cursor, syntax: "standard" | "pipe"): boolean {
  const comma = cursor.token;
  if (!eatComma(cursor)) {
    const lacksComma = isName(cursor.token) && cursor.peek(1).key === "AS";
    if (lacksComma) {
      const { message, at } = lackingCommaBefore(cursor, '","', 0);
      cursor.report(message, at);
    } else if (syntax === "standard" && cursor.peek(-1).key === ")" && goesOnWithQuery(cursor)) {
      const next = describeToken(cursor.text, cursor.token);
      cursor.fail(`This ")" ends the CTE, but its query goes on with ${next}.`, cursor.peek(-1));
    }
    return lacksComma;
  }
  if (syntax === "pipe") return !cursor.at("|>") && !atBoundary(cursor);
  if (!atQuery(cursor) || (cursor.peek(1).key === "AS" && cursor.peek(2).key === "(")) return true;
  cursor.report("The last table of a WITH clause takes no comma after it.", comma);
  return false;
}

export function commonTable(cursor: Cursor): CommonTable {
  const name = cursor.peek(1).key === "AS" ? declaredName(cursor) : identifier(cursor);
  if (!cursor.expect("AS")) {
    skipUntil(cursor, () => cursor.at("AS") || cursor.at(",") || atQuery(cursor) || atBracketedQuery(cursor));
    cursor.eat("AS");
  }
  const body = bracketedQuery(cursor);
  const atEnd = (): boolean => cursor.at(",") || (atQuery(cursor) && !cursor.at("WITH"));
  const depth = cursor.atBoth("WITH", "DEPTH") ? verbatim(cursor, () => skipUnparsed(cursor, atEnd)) : undefined;
  return { kind: "common_table", start: name.start, end: cursor.end, name, query: body, depth };
}

function setOperation(cursor: Cursor): QueryBody {
  const first = queryTerm(cursor);
  if (!atSetOperator(cursor)) return first;
  const operands = [first];
  const operators: SetOperator[] = [];
  const { faults } = cursor;
  while (atSetOperator(cursor)) {
    cursor.resume();
    const operator = setOperator(cursor);
    const previous = operators.at(-1) ?? operator;
    if (cursor.faults === faults && (previous.name !== operator.name || previous.distinct !== operator.distinct)) {
      cursor.fail("Different set operators need brackets to say which comes first.", operator);
    }
    operators.push(operator);
    operands.push(queryTerm(cursor));
  }
  return { kind: "set_operation", start: first.start, end: cursor.end, operands, operators };
}

function queryTerm(cursor: Cursor): QueryBody {
  if (cursor.at("SELECT")) return select(cursor, "standard");
  if (cursor.at("(")) return aliasedQuery(cursor);
  if (cursor.at("FROM")) return from(cursor);
  if (cursor.at("TABLE") && atTablePath(cursor, cursor.peek(1))) return from(cursor);
  if (cursor.at("GRAPH")) return fromOf(graphQuery(cursor));
  if (cursor.at("WITH")) {
    cursor.fail("A WITH clause here needs brackets round its query.");
    return query(cursor);
  }
  const { start } = cursor.missing("a query", ["SELECT"]);
  skipUntil(cursor, () => cursor.at("SELECT") || atSetOperator(cursor));
  return cursor.at("SELECT") ? select(cursor, "standard") : { kind: "missing", start, end: cursor.end };
}

/** `(SELECT ...) AS name |> ...` is the same as with FROM before it. */
function aliasedQuery(cursor: Cursor): QueryBody {
  const inner = bracketedQuery(cursor);
  if (!cursor.at("AS") || (cursor.peek(2).key !== "|>" && cursor.peek(2).key !== ";" && cursor.peek(2).kind !== "end"))
    return inner;
  return fromOf(inner, optionalAlias(cursor));
}

export function atSetOperator(cursor: Cursor, ahead = 0): boolean {
  let at = ahead;
  const mode = cursor.peek(at).key;
  if (mode === "INNER" || mode === "LEFT" || mode === "FULL") at++;
  if (cursor.peek(at).key === "OUTER") at++;
  const { key } = cursor.peek(at);
  return key === "UNION" || key === "INTERSECT" || key === "EXCEPT";
}

export function setOperator(cursor: Cursor): SetOperator {
  const { start } = cursor.token;
  const side = cursor.eatOneOf("INNER", "LEFT", "FULL");
  const mode = cursor.eat("OUTER") ? (side ?? "FULL") : side;
  const name = cursor.eatOneOf("UNION", "INTERSECT", "EXCEPT") ?? "UNION";
  const distinct = cursor.expectOneOf("ALL", "DISTINCT") !== "ALL";
  const strict = cursor.eat("STRICT");
  let byName: SetOperator["byName"];
  if (cursor.eatPhrase("BY", "NAME")) byName = mode ?? "STRICT";
  else if (cursor.eat("CORRESPONDING")) byName = mode ?? (strict ? "STRICT" : "INNER");
  const columns = byName && cursor.eatOneOf("ON", "BY") ? identifierList(cursor) : undefined;
  return { kind: "set_operator", start, end: cursor.end, name, distinct, byName, columns };
}
