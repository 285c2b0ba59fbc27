// The wording of syntax errors.
import { editsBetween } from "../text/spelling";
import type { Keyword } from "./keywords";
import type { Token, TokenKey } from "./lexer";

const LONGEST_QUOTE = 30;

function describeKey(key: TokenKey): string {
  return /^[A-Z]/.test(key) ? key : `"${key}"`;
}

export function describeChoice(keys: readonly TokenKey[]): string {
  const names = keys.map(describeKey);
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} or ${names.at(-1)}` : names.join("");
}

export function describeToken(text: string, token: Token): string {
  if (token.kind === "end") return "the end of the SQL";
  if (token.kind === "reserved") return token.key;
  if (token.kind === "string" || token.kind === "bytes") return "a string";
  const written = text.slice(token.start, token.end);
  return `"${written.length > LONGEST_QUOTE ? `${written.slice(0, LONGEST_QUOTE)}…` : written}"`;
}

export function describeInvalid(text: string, token: Token): string {
  const written = text.slice(token.start, token.end);
  if (written.startsWith("/*")) return 'This comment has no closing "*/".';
  if (written.startsWith("@{")) return 'This hint has no closing "}".';
  if (/^@*`/.test(written)) return "This name has no closing backtick.";
  if (/^\w*('''|""")/.test(written)) return "This string has no closing quotes.";
  if (/^\w*['"]/.test(written))
    return "This string has no closing quote. Only a string in triple quotes can span lines.";
  if (written.startsWith("@")) return `Expected a name after "${written}".`;
  const codePoint = (written.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `The character ${/\p{C}/u.test(written) ? "" : `"${written}" `}(U+${codePoint}) cannot stand outside quotes.`;
}

/** The keyword that a word is one slip of the hand away from. */
export function misspeltKeyword(word: string, keywords: readonly TokenKey[]): TokenKey | undefined {
  return keywords.find((keyword) => keyword.length >= 4 && editsBetween(word.toUpperCase(), keyword) === 1);
}

/** Keywords that can follow a name or an expression, given the token after them. */
export function continuingKeywords(next: Token): readonly Keyword[] {
  if (next.key === "BY") return ["GROUP", "ORDER", "PARTITION", "CLUSTER"];
  if (next.key === "JOIN" || next.key === "OUTER") return ["LEFT", "RIGHT", "INNER", "CROSS", "FULL", "OUTER"];
  if (next.key === "ALL" || next.key === "DISTINCT") return ["UNION", "INTERSECT", "EXCEPT"];
  if (next.key === "," || next.key === "." || next.key === "AS" || next.key === "FROM") return [];
  return ["FROM", "WHERE", "JOIN", "HAVING", "QUALIFY", "LIMIT", "SELECT", "BETWEEN", "WHEN", "THEN", "ELSE", "OVER"];
}
