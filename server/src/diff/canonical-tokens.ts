// SQL as a formatter cannot change it: no spacing, comments, letter case, quoting style or optional words.
import type { Span } from "../text/span";
import { tokenize, type Token } from "../sql/lexer";
import { unquote } from "../sql/strings";

export interface CanonicalToken extends Span {
  readonly text: string;
  readonly isName: boolean;
}

const OPTIONAL_WORDS = new Set<Token["key"]>(["AS", "ASC", "INNER", "OUTER", "INTO"]);
const LIST_ENDS = new Set<Token["key"] | undefined>(["FROM", ")", "|>", undefined]);

export function canonicalTokens(sql: string): CanonicalToken[] {
  const tokens = tokenize(sql);
  return tokens.flatMap((token, index) => {
    const next = tokens[index + 1];
    const isTrailing = token.key === "," ? LIST_ENDS.has(next?.key) : token.key === ";" && !next;
    return OPTIONAL_WORDS.has(token.key) || isTrailing ? [] : canonical(sql, token);
  });
}

function canonical(sql: string, token: Token): CanonicalToken[] {
  const { start, end, kind, key } = token;
  const as = (text: string, isName = false): CanonicalToken => ({ start, end, text, isName });
  switch (kind) {
    case "string":
    case "bytes":
      return [as(`${kind}:${unquote(sql, token)}`)];
    case "quoted":
      // `a.b` and `a`.`b` are one path.
      return unquote(sql, token)
        .toUpperCase()
        .split(/([.*-])/)
        .flatMap((part) => (part === "" ? [] : as(part, !/^[.*-]$/.test(part))));
    default:
      return [as(key === "<>" ? "!=" : sql.slice(start, end).toUpperCase(), kind === "word")];
  }
}

export function sameTokens(a: readonly CanonicalToken[], b: readonly CanonicalToken[]): boolean {
  return a.length === b.length && a.every((token, index) => token.text === b[index]?.text);
}
