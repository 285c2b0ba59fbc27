// Markdown in which the project's names and descriptions stay text.
import { dedented, fenceFor } from "../../text/code-snippet";
import { withCommas } from "../../text/plural";

const MAX_TEXT_LENGTH = 600;
const MAX_NAME_LENGTH = 160;
const MAX_CODE = { lines: 12, length: 800 };

/** An underscore inside a word, and most punctuation, means nothing to Markdown and is left readable. */
const SPECIAL = /[\\`*[\]<>&#|~$@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./giu;

export function text(raw: string): string {
  return oneLine(raw, MAX_TEXT_LENGTH).replace(SPECIAL, "\\$&");
}

export function code(raw: string): string {
  const line = oneLine(raw, MAX_NAME_LENGTH) || " ";
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

export function codeBlock(language: string, raw: string): string {
  const lines = raw
    .trim()
    .slice(0, MAX_CODE.length)
    .split(/\r\n?|\n/);
  const isCut = lines.length > MAX_CODE.lines || raw.trim().length > MAX_CODE.length;
  const body = dedented(lines.slice(0, MAX_CODE.lines)) + (isCut ? " …" : "");
  const fence = fenceFor(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** "a, b, c and 7 more". */
export function someOf<T>(items: readonly T[], most: number, show: (item: T) => string): string {
  const shown = items.slice(0, most).map(show).join(", ");
  return items.length > most ? `${shown} and ${withCommas(items.length - most)} more` : shown;
}

export function paragraphs(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function oneLine(raw: string, most: number): string {
  const line = raw.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > most ? `${line.slice(0, most).replace(/[\uD800-\uDBFF]$/, "")}…` : line;
}
