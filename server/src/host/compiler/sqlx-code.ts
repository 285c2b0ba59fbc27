// Turns SQLX into JavaScript. Core does the translating, but of an outline with markers in place of the file's code and
// SQL: its lexer takes one character at a time, and its output does not tell where anything came from.
import { sqlxOf, type SqlxBlock, type SqlxPart, type SqlxStatement } from "../../sqlx/blocks";
import { memoize } from "../../text/memoize";
import { lastIndexAtOrBefore } from "../../text/order";
import type { Span } from "../../text/span";
import { SQL_TAG } from "./guest/api";

/** A stretch of JavaScript. With `source`, it is a copy of the file's text at that offset. */
export interface Chunk {
  readonly text: string;
  readonly source?: number;
}

/** A fault in the text of a file, found before it runs. */
export class SourceError extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

const MARKER = /`\s*\0(\d+)\0\s*`|\0(\d+)\0/;
export const MISSPACED_OPENER =
  /\b(config|js|pre_operations|post_operations|incremental_where)(?<=^[ \t\uFEFF]*\w+)(?! \{)\s*\{/gm;
const CONTEXT_BINDING = /const (\w+) = ctx\.\1 \? .*;/g;
/** With these, code can use a name that it does not spell out. */
const HIDDEN_NAMES = /eval|\\u/;
const ESCAPED_BY_CORE = { text: /[\\`]/g, comment: /`|\$\{/g, code: undefined };
const ESCAPE = /\\(?:(u(?![\da-fA-F]{4}|\{[\da-fA-F]+\})|x(?![\da-fA-F]{2})|[1-9]|0\d)|[^])/g;

export function sqlxToChunks(file: { readonly text: string }, translate: (outline: string) => string): Chunk[] {
  const { text } = file;
  const { blocks, statements } = sqlxOf(file);
  checkOpeners(text, blocks, statements);
  const fillings: Chunk[][] = [];
  const marker = (filling: Chunk[]): string => `\0${fillings.push(filling) - 1}\0`;
  const sql = (block: string, all: readonly SqlxStatement[]): string =>
    all.map((statement, index) => marker(template(text, statement, `${SQL_TAG}("${block}",${index})`))).join("---\n");
  const outlineOf = (block: SqlxBlock): string => {
    const { kind, span, body } = block;
    const opener = { start: span.start, end: body.start };
    if (!block.closed) throw new SourceError(`This ${kind} block is never closed.`, opener);
    if (body.start === body.end) return text.slice(span.start, span.end);
    const inside = block.statements.length > 0 ? sql(kind, block.statements) : marker([copy(text, body)]);
    return `${text.slice(opener.start, opener.end)}${inside}}`;
  };
  const pieces = translate(blocks.map(outlineOf).join("") + sql("body", statements)).split(MARKER);
  // Splitting gives core's text and the two groups of a marker by turns.
  return pieces.flatMap((piece: string | undefined, index) => {
    if (piece === undefined) return [];
    return index % 3 === 0 ? [{ text: piece }] : (fillings[Number(piece)] ?? []);
  });
}

/** Core binds `ref`, `self` and the rest in every function of an outline, and V8 is slow to compile so many. */
export function withoutUnusedBindings(code: string, text: string): string {
  if (HIDDEN_NAMES.test(text)) return code;
  return code.replace(CONTEXT_BINDING, (binding, name: string) => (text.includes(name) ? binding : ""));
}

export function textOf(chunks: readonly Chunk[]): string {
  return chunks.reduce((joined, { text }) => joined + text, "");
}

/** Where each stands in the JavaScript. Kept, since a script is asked once for each action that it defines. */
const copiesIn = memoize((chunks: readonly Chunk[]) => {
  const copies: (Span & { readonly source: number })[] = [];
  let start = 0;
  for (const { text, source } of chunks) {
    if (source !== undefined) copies.push({ start, end: start + text.length, source });
    start += text.length;
  }
  return copies;
});

/** The offset in the file of an offset in the JavaScript, or else the end of the last text of the file before it. */
export function sourceOffset(chunks: readonly Chunk[], offset: number): { offset: number; exact: boolean } | undefined {
  const copies = copiesIn(chunks);
  const copy = copies[lastIndexAtOrBefore(copies, offset, ({ start }) => start)];
  return copy && { offset: copy.source + Math.min(offset, copy.end) - copy.start, exact: offset < copy.end };
}

function template(text: string, { parts }: SqlxStatement, tag: string): Chunk[] {
  return [{ text: `${tag}\`` }, ...parts.flatMap((part) => escaped(text, part)), { text: "`" }];
}

function escaped(text: string, part: SqlxPart): Chunk[] {
  const whole = copy(text, part);
  const special = ESCAPED_BY_CORE[part.kind];
  if (!special) return [whole];
  if (part.kind === "comment") checkEscapes(whole.text, part.start);
  if (whole.text.search(special) < 0) return [whole];
  const chunks: Chunk[] = [];
  let start = part.start;
  for (const { index } of whole.text.matchAll(special)) {
    chunks.push(copy(text, { start, end: part.start + index }), { text: "\\" });
    start = part.start + index;
  }
  chunks.push(copy(text, { start, end: part.end }));
  return chunks;
}

/** Dataform takes `config{` for SQL, and compiles the file to an operation that cannot run. */
function checkOpeners(text: string, blocks: readonly SqlxBlock[], statements: readonly SqlxStatement[]): void {
  for (const { 0: opener, 1: keyword, index } of text.matchAll(MISSPACED_OPENER)) {
    const holds = ({ kind, start, end }: SqlxPart): boolean => kind === "text" && start <= index && index < end;
    if (blocks.some(({ kind }) => kind === keyword) || !statements.some(({ parts }) => parts.some(holds))) continue;
    const inString = text.slice(0, index).split(/"""|'''/).length % 2 === 0;
    const message = `Dataform sees a block only in "${keyword} {", with exactly one space, and takes this for SQL.`;
    if (!inString) throw new SourceError(message, { start: index, end: index + opener.length });
  }
}

/** An escape that Dataform's untagged template refuses would pass unseen in our tagged one. */
function checkEscapes(comment: string, start: number): void {
  if (!comment.includes("\\")) return;
  for (const { 0: escape, 1: invalid, index } of comment.matchAll(ESCAPE)) {
    if (!invalid) continue;
    const message = `Dataform reads ${escape} in a SQL comment as a JavaScript escape, and refuses it. Double the backslash.`;
    throw new SourceError(message, { start: start + index, end: start + index + escape.length });
  }
}

export function copy(text: string, { start, end }: Span): Chunk {
  return { text: text.slice(start, end), source: start };
}
