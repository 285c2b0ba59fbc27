import type { Span } from "../text/span";
import {
  AT_SIGN,
  BACKSLASH,
  BACKTICK,
  DASH,
  DOT,
  endOfRun,
  HASH,
  isDigit,
  isLineBreak,
  isQuote,
  isSpace,
  isWordCharacter,
  SLASH,
  STAR,
} from "./characters";
import { findKeyword, hashStep, type Keyword } from "./keywords";

/** There is no `>>`, since that may close two types. */
// prettier-ignore
const SYMBOLS = [
  "|>", "||", "=>", "->", "<=", "<>", "<<", ">=", "!=",
  "(", ")", "[", "]", "{", "}", ",", ";", ".", ":", "+", "-", "*", "/", "%", "=", "<", ">", "|", "&", "^", "~", "!",
  "?", "$",
] as const;

export type TokenKey = Keyword | (typeof SYMBOLS)[number];

export interface Token extends Span {
  /** A `word` is an unquoted name or an unreserved keyword. `invalid` is a stray character or something unclosed. */
  readonly kind:
    "word" | "reserved" | "quoted" | "string" | "bytes" | "number" | "parameter" | "symbol" | "invalid" | "end";
  /** The keyword in upper case, or the symbol. Empty for any other token. */
  readonly key: TokenKey | "";
}

const SYMBOLS_BY_FIRST_CODE = Array.from({ length: 0x80 }, (_, code) =>
  SYMBOLS.filter((symbol) => symbol.charCodeAt(0) === code),
);

/** The tokens of any text, without spaces, comments and hints. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let previous = token("end", "", 0, 0);
  for (let start = skipTrivia(text, 0); start < text.length; start = skipTrivia(text, previous.end)) {
    previous = scan(text, start, previous);
    tokens.push(previous);
  }
  return tokens;
}

export function token(kind: Token["kind"], key: Token["key"], start: number, end: number): Token {
  return { kind, key, start, end };
}

function skipTrivia(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (isSpace(code)) {
      at++;
    } else if (code === HASH || (code === DASH && text.charCodeAt(at + 1) === DASH)) {
      while (at < text.length && !isLineBreak(text.charCodeAt(at))) at++;
    } else if ((code === SLASH && text.charCodeAt(at + 1) === STAR) || (code === AT_SIGN && text[at + 1] === "{")) {
      const closer = code === SLASH ? "*/" : "}";
      const close = text.indexOf(closer, at + 2);
      if (close < 0) break;
      at = close + closer.length;
    } else {
      break;
    }
  }
  return at;
}

function scan(text: string, start: number, previous: Token): Token {
  const code = text.charCodeAt(start);
  const adjoins = previous.end === start;
  if (isWordCharacter(code)) {
    // After a dot digits start a name, and straight after one so does a reserved word.
    if (previous.key === "." && (adjoins || isDigit(code)))
      return token("word", "", start, endOfRun(text, start, isWordCharacter));
    return isDigit(code) ? scanNumber(text, start) : scanWord(text, start);
  }
  if (isQuote(code)) return scanQuoted(text, start, start, "string");
  if (code === BACKTICK) return scanQuoted(text, start, start, "quoted");
  if (code === AT_SIGN) return scanParameter(text, start);
  if (code === DOT && isDigit(text.charCodeAt(start + 1)) && !(adjoins && hasFields(previous))) {
    return scanNumber(text, start);
  }
  if (code === SLASH && text.charCodeAt(start + 1) === STAR) return token("invalid", "", start, text.length);
  return scanSymbol(text, start, code);
}

function hasFields({ kind, key }: Token): boolean {
  return kind === "word" || kind === "quoted" || kind === "parameter" || key === ")" || key === "]";
}

function scanWord(text: string, start: number): Token {
  let end = start;
  let hash = 0;
  for (; end < text.length; end++) {
    const code = text.charCodeAt(end);
    if (!isWordCharacter(code)) break;
    hash = hashStep(hash, code);
  }
  if (end - start <= 2 && end < text.length && isQuote(text.charCodeAt(end))) {
    const prefix = text.slice(start, end).toLowerCase();
    if (prefix === "r") return scanQuoted(text, start, end, "string");
    if (prefix === "b" || prefix === "rb" || prefix === "br") return scanQuoted(text, start, end, "bytes");
  }
  const known = findKeyword(text, start, end, hash);
  return token(known?.reserved ? "reserved" : "word", known?.keyword ?? "", start, end);
}

const NUMBER = /0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;

function scanNumber(text: string, start: number): Token {
  const end = endOfRun(text, start, isDigit);
  const next = text.charCodeAt(end);
  if (next !== DOT && !isWordCharacter(next)) return token("number", "", start, end);
  NUMBER.lastIndex = start;
  NUMBER.test(text);
  return token("number", "", start, NUMBER.lastIndex);
}

/** A backslash hides the next character from the lexer even in a raw string. Only triple quotes span lines. */
function scanQuoted(text: string, start: number, opening: number, kind: "string" | "bytes" | "quoted"): Token {
  const quote = text.charCodeAt(opening);
  const triple = kind !== "quoted" && isTripled(text, opening);
  const width = triple ? 3 : 1;
  for (let at = opening + width; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === quote && (!triple || isTripled(text, at))) return token(kind, "", start, at + width);
    else if (!triple && isLineBreak(code)) return token("invalid", "", start, at);
  }
  return token("invalid", "", start, text.length);
}

export function isTripled(text: string, at: number): boolean {
  const quote = text.charCodeAt(at);
  return text.charCodeAt(at + 1) === quote && text.charCodeAt(at + 2) === quote;
}

function scanParameter(text: string, start: number): Token {
  if (text[start + 1] === "{") return token("invalid", "", start, text.length);
  const system = text.charCodeAt(start + 1) === AT_SIGN;
  const name = start + (system ? 2 : 1);
  if (text.charCodeAt(name) === BACKTICK) {
    const quoted = scanQuoted(text, start, name, "quoted");
    return quoted.kind === "invalid" ? quoted : token("parameter", "", start, quoted.end);
  }
  const end = endOfRun(text, name, (code) => isWordCharacter(code) || (system && code === DOT));
  return token(end > name ? "parameter" : "invalid", "", start, end);
}

function scanSymbol(text: string, start: number, code: number): Token {
  for (const symbol of SYMBOLS_BY_FIRST_CODE[code] ?? []) {
    if (symbol.length === 1 || symbol.charCodeAt(1) === text.charCodeAt(start + 1)) {
      return token("symbol", symbol, start, start + symbol.length);
    }
  }
  return token("invalid", "", start, start + String.fromCodePoint(text.codePointAt(start) ?? code).length);
}
