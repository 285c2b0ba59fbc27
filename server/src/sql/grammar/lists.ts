// Lists and brackets, with recovery from errors in them.
import { lackingCloser, lackingComma, type Blamer } from "../blame";
import { isCloser } from "../brackets";
import type { Cursor } from "../cursor";
import type { Token } from "../lexer";
import { describeInvalid } from "../messages";

export type ParseFunction<T> = (cursor: Cursor) => T;

/** For the many lists that are nearly always empty. */
export const NONE: readonly never[] = [];

// prettier-ignore
const CLAUSE_STARTS: ReadonlySet<Token["key"]> = new Set([
  "SELECT", "WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW", "ORDER", "LIMIT", "UNION", "INTERSECT", "|>",
]);

export function atClause(cursor: Cursor): boolean {
  if (cursor.at("EXCEPT")) return cursor.peek(1).key !== "(";
  if (cursor.at("FROM")) return cursor.peek(-1).key !== "DISTINCT" || !["IS", "NOT"].includes(cursor.peek(-2).key);
  return CLAUSE_STARTS.has(cursor.token.key);
}

export function commaList<T>(cursor: Cursor, item: ParseFunction<T>): T[] {
  const items = [item(cursor)];
  while (eatComma(cursor)) items.push(item(cursor));
  return items;
}

/** A list whose last item may have a comma after it. */
export function trailingCommaList<T>(cursor: Cursor, item: ParseFunction<T>): T[] {
  const items = [item(cursor)];
  while (eatComma(cursor) && !atClause(cursor) && !atBoundary(cursor)) items.push(item(cursor));
  return items;
}

export function eatComma(cursor: Cursor): boolean {
  if (!cursor.eat(",")) return false;
  cursor.resume();
  return true;
}

/** At the end of the statement or of a bracket. */
export function atBoundary(cursor: Cursor): boolean {
  return cursor.atStatementEnd() || isCloser(cursor.token);
}

/** `(a, b)`. A `loose` list may be empty, and may end in a comma. */
export function bracketList<T>(cursor: Cursor, item: ParseFunction<T>, form: "strict" | "loose" = "strict"): T[] {
  if (!cursor.expect("(")) return [];
  const items: T[] = [];
  do {
    if (form === "loose" && cursor.at(")")) break;
    items.push(item(cursor));
  } while (nextInBrackets(cursor, ")"));
  close(cursor, ")");
  return items;
}

const lackingSeparator: Blamer = (cursor, what) => lackingComma(cursor, what) ?? lackingCloser(cursor, what);

/** Moves past the comma to the next item of a list in brackets, if there is one. */
export function nextInBrackets(cursor: Cursor, closer: ")" | "]"): boolean {
  if (!cursor.at(",") && !cursor.at(closer)) {
    cursor.expected(`"," or "${closer}"`, [], lackingSeparator);
    skipUntil(cursor, () => cursor.at(",") || atClause(cursor));
  }
  return eatComma(cursor);
}

export function inBrackets<T>(cursor: Cursor, content: ParseFunction<T>): T {
  const opened = cursor.expect("(");
  const result = content(cursor);
  if (opened) close(cursor, ")");
  return result;
}

/** Takes a closing bracket. Where one is lacking, the next clause is taken to belong outside. */
export function close(cursor: Cursor, closer: ")" | "]"): void {
  if (cursor.eat(closer)) return;
  cursor.expected(`"${closer}"`, [], lackingCloser);
  const balanced = cursor.brackets.balancedAt(cursor.index);
  skipUntil(cursor, () => !balanced && atClause(cursor));
  cursor.eat(closer);
}

/** Passes over tokens and whole brackets, but never out of the statement or the bracket that it starts in. */
export function skipUntil(cursor: Cursor, stop?: ParseFunction<boolean>): void {
  while (!cursor.atStatementEnd() && !stop?.(cursor)) {
    const partner = cursor.brackets.partnerOf(cursor.index);
    if (partner >= 0 && partner < cursor.index) return;
    do cursor.advance();
    while (cursor.index <= partner);
  }
}

/** Passes over valid text that has no bearing on lineage. Only unclosed quotes and brackets are mistakes in it. */
export function skipUnparsed(cursor: Cursor, stop?: ParseFunction<boolean>): void {
  const first = cursor.index;
  skipUntil(cursor, stop);
  for (let index = first; index < cursor.index; index++) {
    const token = cursor.peek(index - cursor.index);
    const isBracket = token.key === "(" || token.key === "[" || isCloser(token);
    if (token.kind === "invalid") cursor.fail(describeInvalid(cursor.text, token), token);
    else if (isBracket && cursor.brackets.partnerOf(index) < 0)
      cursor.fail(`This "${token.key}" has no partner.`, token);
  }
}

export function skipBrackets(cursor: Cursor): void {
  inBrackets(cursor, skipUnparsed);
}
