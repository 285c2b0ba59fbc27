// Where a syntax error is to be mended, when that is before the token at which the parser stumbles.
import type { Span } from "../text/span";
import { closerOf, isCloser } from "./brackets";
import type { Cursor } from "./cursor";
import { atBoundary, atClause } from "./grammar/lists";
import type { Token } from "./lexer";
import { describeToken } from "./messages";

export interface Blame {
  readonly message: string;
  readonly at: Span;
}

/** `what` is what the grammar expected at the cursor. Gives nothing where the token there is as likely at fault. */
export type Blamer = (cursor: Cursor, what: string) => Blame | undefined;

type Keys = ReadonlySet<Token["key"]>;

const ITEM_STARTS: Keys = new Set(["CASE", "CAST", "IF", "EXTRACT", "STRUCT", "ARRAY", "NULL", "TRUE", "FALSE", "("]);
const JOIN_STARTS = ["JOIN", "LEFT", "RIGHT", "INNER", "FULL", "CROSS"] as const;
const PART_STARTS: Keys = new Set([...JOIN_STARTS, "WHEN", "THEN", "ELSE", "END"]);
const WITHIN_QUERY: Keys = new Set(["AND", "OR", "AS", "ON", ...JOIN_STARTS]);
const LIST_BOUNDS: Keys = new Set(["SELECT", "FROM", "BY", ";"]);
/** As many as the parser takes of `, name AS (` before it finds that this is no table with an alias. */
const TOKENS_TO_NOTICE = 3;

/** The place is empty, so that in generated SQL it belongs to the code that joins two parts, and not to either part. */
function lackingAt(cursor: Cursor, what: string, offset: number, next = cursor.token): Blame {
  const message = `Expected ${what} here, before ${describeToken(cursor.text, next)}.`;
  return { message, at: { start: offset, end: offset } };
}

/** For the item of a list that starts this many tokens ahead. */
export function lackingCommaBefore(cursor: Cursor, what: string, ahead: number): Blame {
  const item = cursor.peek(ahead);
  const comma = cursor.seeksBlame ? (nearestComma(cursor, ahead - 1, -1) ?? nearestComma(cursor, ahead, 1)) : undefined;
  const commasLead = comma !== undefined && cursor.startsLine(comma);
  return lackingAt(cursor, what, commasLead && cursor.startsLine(item) ? item.start : cursor.peek(ahead - 1).end, item);
}

export const lackingComma: Blamer = (cursor, what) => {
  const { kind, key } = cursor.token;
  const startsItem = kind === "reserved" || kind === "symbol" ? ITEM_STARTS.has(key) : kind !== "end";
  return startsItem && cursor.startsLine(cursor.token) ? lackingCommaBefore(cursor, what, 0) : undefined;
};

export const lackingAtLineEnd: Blamer = (cursor, what) =>
  cursor.token.kind !== "end" && cursor.startsLine(cursor.token)
    ? lackingAt(cursor, what, cursor.peek(-1).end)
    : undefined;

/** A comma, an operator or a keyword that nothing follows. */
export const dangling: Blamer = (cursor, what) => {
  const { text, token } = cursor;
  const last = cursor.peek(-1);
  if (last.key === "" || last.key === ";" || isCloser(last) || token.kind === "end") return undefined;
  const movesOn = atBoundary(cursor) || (atClause(cursor) && !cursor.at("SELECT")) || PART_STARTS.has(token.key);
  if (!movesOn || (last.key !== "," && !cursor.startsLine(token))) return undefined;
  const message = `Expected ${what} after ${describeToken(text, last)} but found ${describeToken(text, token)}.`;
  return { message, at: last };
};

/** As in `'it's'` and `''2024''`. */
export function earlyQuote(cursor: Cursor): Blame | undefined {
  const { text, token } = cursor;
  const last = cursor.peek(-1);
  if (last.kind !== "string" || last.end !== token.start || (token.kind !== "word" && token.kind !== "number"))
    return undefined;
  const message = `This string ends right before ${describeToken(text, token)}. A quote inside a string needs a backslash.`;
  return { message, at: last };
}

export function earlySemicolon(cursor: Cursor): Blame | undefined {
  const last = cursor.peek(-1);
  if (last.key !== ";" || !goesOnWithQuery(cursor)) return undefined;
  return { message: `This ";" ends the statement, but it goes on with ${cursor.token.key}.`, at: last };
}

/** At a keyword that starts neither a statement nor a query. */
export function goesOnWithQuery(cursor: Cursor): boolean {
  return WITHIN_QUERY.has(cursor.token.key) || (atClause(cursor) && !cursor.at("SELECT") && !cursor.at("FROM"));
}

/** In a statement that lacks a closing bracket: the one round the cursor, if the indentation has left it. */
export function unclosedBracket(cursor: Cursor): Blame | undefined {
  const found = openBracket(cursor);
  if (!found) return undefined;
  const { opener, opened, level } = found;
  const indent = indentAt(cursor, opener);
  const leads = (ahead: number): boolean => cursor.peek(ahead).kind !== "end" && cursor.startsLine(cursor.peek(ahead));
  const closed = partnerOf(cursor, opened);
  if (closed !== undefined && leads(closed) && indentAt(cursor, cursor.peek(closed)) === indent) return undefined;

  const lineStarts = [...level.filter((ahead) => !isCloser(cursor.peek(ahead))), 0].filter(leads);
  const outside = lineStarts.find((ahead) => indentAt(cursor, cursor.peek(ahead)) <= indent);
  // Where not even the first line of a block is indented, indentation tells nothing.
  if (outside === undefined || outside === opened + 1) return undefined;
  if (outside === lineStarts[0] || outside < -TOKENS_TO_NOTICE)
    return { message: `This "${opener.key}" is never closed.`, at: opener };
  const next = cursor.peek(outside - 1).key === "," ? outside - 1 : outside;
  return lackingAt(cursor, `"${closerOf(opener)}"`, cursor.peek(next - 1).end, cursor.peek(next));
}

/** A bracket that was opened on this line. Generated SQL has lines that are put together from several files. */
export const lackingCloser: Blamer = (cursor, what) => {
  const { text, token } = cursor;
  const opener = cursor.atStatementEnd() ? undefined : openBracket(cursor)?.opener;
  if (!opener || text.slice(opener.start, token.start).includes("\n")) return undefined;
  const message = `This "${opener.key}" is never closed. Expected ${what} but found ${describeToken(text, token)}.`;
  return { message, at: opener };
};

/** The bracket round the cursor and its tokens so far, in a statement that lacks a closing one. */
function openBracket(cursor: Cursor): { opener: Token; opened: number; level: number[] } | undefined {
  if (!cursor.brackets.lacksCloserAt(cursor.index)) return undefined;
  const level = [...levelFrom(cursor, -1, -1)].reverse();
  const opened = (level[0] ?? 0) - 1;
  const opener = cursor.peek(opened);
  return closerOf(opener) ? { opener, opened, level } : undefined;
}

function nearestComma(cursor: Cursor, from: number, step: 1 | -1): Token | undefined {
  for (const ahead of levelFrom(cursor, from, step)) {
    const token = cursor.peek(ahead);
    if (token.key === ",") return token;
    if (LIST_BOUNDS.has(token.key)) break;
  }
  return undefined;
}

/** The tokens up to the edge of the bracket or statement, without what inner brackets hold. They count from the cursor. */
function* levelFrom(cursor: Cursor, from: number, step: 1 | -1): Generator<number> {
  for (let ahead = from; ; ahead += step) {
    const token = cursor.peek(ahead);
    if (token.kind === "end" || token.key === ";" || (step === 1 ? isCloser(token) : closerOf(token))) return;
    yield ahead;
    const partner = partnerOf(cursor, ahead);
    if (partner !== undefined && (partner - ahead) * step > 0) yield (ahead = partner);
  }
}

function partnerOf(cursor: Cursor, ahead: number): number | undefined {
  const partner = cursor.brackets.partnerOf(cursor.index + ahead);
  return partner < 0 ? undefined : partner - cursor.index;
}

/** Of the token's line. */
function indentAt({ text }: Cursor, { start }: Token): number {
  return text.slice(text.lastIndexOf("\n", start) + 1, start + 1).search(/\S/);
}
