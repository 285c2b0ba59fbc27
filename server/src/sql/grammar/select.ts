import { lackingComma, lackingCommaBefore } from "../blame";
import type { Cursor } from "../cursor";
import type { Token } from "../lexer";
import type { Expression, NamedArgument, Privacy, Select, SelectItem, Star } from "../tree";
import { condition, groupBy, namedWindows, sortOrder } from "./clauses";
import { from } from "./from";
import { atBoundary, atClause, bracketList, eatComma, NONE, skipUntil } from "./lists";
import { atReservedName, identifier, identifierList, isName, optionalAlias } from "./names";
import { expression } from "./operators";
import { atNextStatement, atSetOperator } from "./queries";
import { options } from "./types";

type Draft = { -readonly [Key in keyof Select]: Select[Key] };

const CLAUSE_ORDER: readonly Token["key"][] = ["FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW"];

/** As a pipe operator it has no clause but WINDOW. */
export function select(cursor: Cursor, syntax: "standard" | "pipe"): Select {
  const { faults } = cursor;
  const draft = selectHead(cursor);
  draft.items = selectItems(cursor);
  if (syntax === "standard") addClauses(cursor, draft);
  else if (cursor.at("WINDOW")) draft.windows = namedWindows(cursor);
  // The FROM clause may be among what was passed over.
  const mayLackFrom = syntax === "standard" && !draft.from && draft.items.some((item) => item.damaged);
  draft.damaged = cursor.takeFaultsSince(faults) || mayLackFrom;
  draft.end = cursor.end;
  return draft;
}

function selectHead(cursor: Cursor): Draft {
  const { start, end } = cursor.advance();
  cursor.resume();
  const privacy = privacyOptions(cursor);
  const distinct: Select["distinct"] = cursor.at("DISTINCT")
    ? { kind: "distinct", start: cursor.advance().start, end: cursor.end }
    : undefined;
  if (!distinct) cursor.eat("ALL");
  const as = cursor.eat("AS") ? cursor.expectOneOf("STRUCT", "VALUE") : undefined;
  return {
    kind: "select",
    start,
    end,
    distinct,
    as,
    privacy,
    items: NONE,
    from: undefined,
    where: undefined,
    groupBy: undefined,
    having: undefined,
    qualify: undefined,
    windows: NONE,
    damaged: false,
  };
}

export function privacyOptions(cursor: Cursor): Privacy | undefined {
  if (!cursor.at("WITH") || !isName(cursor.peek(1))) return undefined;
  cursor.advance();
  return { name: identifier(cursor), options: options(cursor) };
}

/** Takes the clauses in any order, so that one out of place is reported and still read. */
function addClauses(cursor: Cursor, draft: Draft): void {
  let latest = -1;
  for (;;) {
    const rank = CLAUSE_ORDER.indexOf(cursor.token.key);
    if (rank < 0) {
      if (atListEnd(cursor)) return;
      if (CLAUSE_ORDER[latest] === "GROUP") cursor.expected('"," or the next clause', [], lackingComma);
      else cursor.expected("the next clause");
      skipUntil(cursor, () => atClause(cursor) || atNextStatement(cursor));
      continue;
    }
    if (rank <= latest) cursor.fail(misplacedClause(rank, latest));
    else cursor.resume();
    latest = rank;
    addClause(cursor, draft);
  }
}

function misplacedClause(rank: number, latest: number): string {
  const name = (index: number): string => (CLAUSE_ORDER[index] ?? "").replace("GROUP", "GROUP BY");
  return rank === latest
    ? `This SELECT already has a ${name(rank)} clause.`
    : `${name(rank)} must come before ${name(latest)}.`;
}

function addClause(cursor: Cursor, draft: Draft): void {
  if (cursor.at("FROM")) draft.from = from(cursor);
  else if (cursor.at("WHERE")) draft.where = condition(cursor, "WHERE");
  else if (cursor.at("GROUP")) draft.groupBy = groupBy(cursor);
  else if (cursor.at("HAVING")) draft.having = condition(cursor, "HAVING");
  else if (cursor.at("QUALIFY")) draft.qualify = condition(cursor, "QUALIFY");
  else draft.windows = namedWindows(cursor);
}

function atListEnd(cursor: Cursor): boolean {
  return atClause(cursor) || atBoundary(cursor) || atSetOperator(cursor) || atNextStatement(cursor);
}

/** The list may end in a comma. The items of AGGREGATE may be `ordered`. */
export function selectItems(cursor: Cursor, ordered = false): SelectItem[] {
  const items: SelectItem[] = [];
  do items.push(selectItem(cursor, ordered));
  while (eatComma(cursor) ? atAnotherItem(cursor) : !atListEnd(cursor));
  return items;
}

function atAnotherItem(cursor: Cursor): boolean {
  if (isName(cursor.token)) return true;
  return !atListEnd(cursor) || (atReservedName(cursor) && !cursor.at("FROM") && !atSetOperator(cursor));
}

/** Ends at a comma, at the end of the list, or at an item that has no comma before it. */
function selectItem(cursor: Cursor, ordered: boolean): SelectItem {
  const { start } = cursor.token;
  const { faults } = cursor;
  const value = cursor.at("*") ? undefined : expression(cursor);
  if (value === undefined || cursor.atBoth(".", "*")) return star(cursor, start, value, faults);
  const alias = optionalAlias(cursor);
  const order = ordered ? sortOrder(cursor) : undefined;
  const damaged = finishItem(cursor, faults);
  return { kind: "item", start, end: cursor.end, expression: value, alias, order, damaged };
}

function star(cursor: Cursor, start: number, operand: Expression | undefined, faults: number): Star {
  if (operand) cursor.advance();
  cursor.advance();
  const hasExcept = !cursor.atBoth("EXCEPT", "DISTINCT") && !cursor.atBoth("EXCEPT", "ALL") && cursor.eat("EXCEPT");
  const except = hasExcept ? identifierList(cursor) : NONE;
  const replace = cursor.eat("REPLACE") ? bracketList(cursor, replacement) : NONE;
  const damaged = finishItem(cursor, faults);
  return { kind: "star", start, end: cursor.end, operand, except, replace, damaged };
}

function replacement(cursor: Cursor): NamedArgument {
  const value = expression(cursor);
  cursor.expect("AS");
  return { kind: "named_argument", start: value.start, name: identifier(cursor), value, end: cursor.end };
}

/** Gives whether the item is damaged. */
function finishItem(cursor: Cursor, faults: number): boolean {
  if (!cursor.at(",") && !atListEnd(cursor)) {
    const atNextItem = cursor.faults === faults && cursor.startsLine(cursor.token) && mayStartItem(cursor.token);
    const previous = cursor.peek(-1);
    if (previous === cursor.bareAlias && cursor.startsLine(previous) && !atNextItem && continuesItem(cursor.token)) {
      const { message, at } = lackingCommaBefore(cursor, '","', -1);
      cursor.fail(message, at);
    } else if (atReservedName(cursor) && !cursor.at("AS")) {
      identifier(cursor);
    } else {
      cursor.expected('"," or the next clause', ["EXCEPT", "REPLACE"], lackingComma);
    }
    if (!atNextItem) skipUntil(cursor, () => cursor.at(",") || atListEnd(cursor));
  }
  return cursor.takeFaultsSince(faults);
}

function mayStartItem(token: Token): boolean {
  return isName(token) || token.key === "CASE" || token.key === "CAST" || token.key === "IF";
}

/** After what was taken for an alias, these show that it was the start of an expression. */
function continuesItem({ kind, key }: Token): boolean {
  return key === "AS" || kind === "symbol";
}
