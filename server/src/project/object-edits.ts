// Edits to objects and lists, in JavaScript or YAML, that keep the comments and the layout round them.
import { scriptTokens } from "../sqlx/javascript/tokens";
import { entryOf, spanOf, type ObjectValue } from "../sqlx/values";
import { lineEndingOf, type TextEdit } from "../text/edit";
import type { Span } from "../text/span";
import type { SourceFile } from "./files";

const MAX_LINE = 60;
const OTHER_ESCAPE = /(?<!\\)(\\\\)*\\[^"\\]/;

export function replace(file: SourceFile, span: Span, text: string): TextEdit {
  return { file: file.path, span: spanOf(span), text };
}

export function insert(file: SourceFile, offset: number, text: string): TextEdit {
  return replace(file, { start: offset, end: offset }, text);
}

/** Sets keys to values, which are source text. A value that starts with a line break is a block of YAML. */
export function setEntries(
  file: SourceFile,
  object: ObjectValue,
  values: Readonly<Record<string, string>>,
): TextEdit[] {
  const edits: TextEdit[] = [];
  const added: string[] = [];
  for (const [key, value] of Object.entries(values)) {
    const entry = entryOf(object, key);
    if (!entry) added.push(entryText(key, value));
    else if (entry.value.start > entry.key.end && entry.value.end > entry.value.start && !value.startsWith("\n")) {
      edits.push(replace(file, trimmed(file, entry.value), value));
    } else edits.push(replace(file, trimmed(file, entry), indented(file, entry.start, entryText(key, value))));
  }
  if (added.length === 0) return edits;
  return [...edits, ...(isFlow(file, object) ? addToFlow : addToBlock)(file, object, added)];
}

export function isFlow(file: SourceFile, object: ObjectValue): boolean {
  return file.text[object.start] === "{";
}

/** Removes an item or entry with its comma, and its line if nothing else is on it. */
export function removeItem(file: SourceFile, item: Span): TextEdit {
  const { start } = item;
  const comma = /^\s*,[ \t]*/.exec(file.text.slice(item.end))?.[0] ?? "";
  const end = trimmed(file, item).end + comma.length;
  const [before, after] = [lineBefore(file, start), lineAfter(file, end)];
  if (!/\S/.test(before + after)) {
    const nextLine = file.lines.lineSpan(file.lines.positionAt(end).line + 1);
    return replace(file, { start: start - before.length, end: nextLine.start }, "");
  }
  const separator = comma ? "" : (/,[ \t]*$/.exec(before)?.[0] ?? "");
  return replace(file, { start: start - separator.length, end }, "");
}

/** A block of YAML ends after its line break. */
export function trimmed({ text }: SourceFile, { start, end }: Span): Span {
  return { start, end: start + text.slice(start, end).trimEnd().length };
}

/** Gives the later lines of a text the file's line ending, and the column of `offset` as their margin. */
export function indented(file: SourceFile, offset: number, text: string): string {
  return text.replaceAll("\n", lineEndingOf(file.text) + lineBefore(file, offset).replace(/\S/g, " "));
}

/** The same, with the margin of the line that `offset` is on. */
export function indentedAsLine(file: SourceFile, offset: number, text: string): string {
  return indented(file, offset - lineBefore(file, offset).trimStart().length, text);
}

export function keyText(key: string): string {
  return /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
}

/** An object of these entries, whose values are source text. */
export function objectText(values: Iterable<readonly [string, string]>): string {
  const entries = [...values].map(([key, value]) => entryText(key, value));
  return fitsOnALine(entries) ? `{ ${entries.join(", ")} }` : `{${indent(`\n${entries.join(",\n")}`)}\n}`;
}

/**
 * Dataform's SQLX lexer takes a string for one only if it escapes nothing but quotes and backslashes. Any other has
 * a line to itself, and hides what the lexer would trip over.
 */
export function stringText(value: string): string {
  const text = JSON.stringify(value);
  if (!OTHER_ESCAPE.test(text)) return text;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.slice(1, -1).replace(/\\[^]|[{}'`]|\/(?=[/*])/g, (found) => (found === '\\"' ? escaped('"') : found.length > 1 ? found : escaped(found)))}"`;
}

function fitsOnALine(entries: readonly string[]): boolean {
  const text = entries.join(", ");
  return (entries.length === 1 || text.length <= MAX_LINE) && !text.includes("\n") && !OTHER_ESCAPE.test(text);
}

function indent(text: string): string {
  return text.replaceAll("\n", "\n  ");
}

function entryText(key: string, value: string): string {
  return `${keyText(key)}:${value.startsWith("\n") ? "" : " "}${value}`;
}

function addToBlock(file: SourceFile, object: ObjectValue, added: string[]): TextEdit[] {
  const { end } = trimmed(file, object.entries.at(-1) ?? object);
  return [insert(file, end + lineAfter(file, end).length, indented(file, object.start, `\n${added.join("\n")}`))];
}

function addToFlow(file: SourceFile, object: ObjectValue, added: string[]): TextEdit[] {
  const last = object.entries.at(-1);
  const end = object.open ? endOfLastToken(file, object) : last?.end;
  const isLong = !fitsOnALine(added);
  const onOwnLines = indentedAsLine(file, object.start, `${indent(`\n${added.join(",\n")}`)}\n`);
  if (end === undefined) {
    const isBlank = !/\S/.test(file.text.slice(object.start + 1, object.end - 1));
    const text = isLong ? onOwnLines : ` ${added.join(", ")}${isBlank ? " " : ""}`;
    return [isBlank ? replace(file, object, `{${text}}`) : insert(file, object.start + 1, text)];
  }
  const rest = lineAfter(file, end);
  const ending = /^\s*(,?)\s*(\/\/.*|#.*)?$/.exec(rest);
  const hasOwnLine = last && !/\S/.test(lineBefore(file, last.start));
  if (!ending || !hasOwnLine || (!ending[1] && /^\s*,/.test(file.text.slice(end)))) {
    if (!isLong) return [insert(file, end, `, ${added.join(", ")}`)];
    return [replace(file, { start: end, end: end + (/^[ \t]*(?=\})/.exec(rest)?.[0].length ?? 0) }, `,${onOwnLines}`)];
  }
  const lines = indented(file, last.start, `\n${added.join(",\n")}${ending[1]}`);
  return [...(ending[1] ? [] : [insert(file, end, ",")]), insert(file, end + rest.length, lines)];
}

/** What follows a spread overrides it. */
function endOfLastToken(file: SourceFile, { start, end }: Span): number | undefined {
  return [...scriptTokens(file.text, { start: start + 1, end: end - 1 })].findLast(({ kind }) => kind !== ",")?.end;
}

function lineBefore({ text, lines }: SourceFile, offset: number): string {
  return text.slice(offset - lines.positionAt(offset).character, offset);
}

function lineAfter({ text, lines }: SourceFile, offset: number): string {
  return text.slice(offset, lines.lineSpan(lines.positionAt(offset).line).end);
}
