// Divides a SQLX file as Dataform's lexer does, quirks included, and keeps the positions that it drops.
import { getOrCreate } from "../text/maps";
import { sortList } from "../text/order";
import type { Span } from "../text/span";
import { DATAFORM_RULES, JAVASCRIPT_RULES, scriptEnd } from "./script-end";

export interface SqlxFile {
  readonly blocks: readonly SqlxBlock[];
  /** Each whole `${...}` that interpolates, in order. One that is never closed runs to the end of its statement. */
  readonly placeholders: readonly Span[];
  /** The SQL outside all blocks. There is always one statement, though it may be empty. */
  readonly statements: readonly SqlxStatement[];
}

export type BlockKind = "config" | "js" | "pre_operations" | "post_operations" | "incremental_where" | "input";

export interface SqlxBlock {
  readonly kind: BlockKind;
  /** From the keyword to the closing brace, or to the end of the file when there is none. */
  readonly span: Span;
  /** Between the braces. */
  readonly body: Span;
  readonly closed: boolean;
  /** None in a `config` or `js` block. */
  readonly statements: readonly SqlxStatement[];
}

/** The SQL between two `---` lines, which Dataform turns into one template literal. */
export interface SqlxStatement {
  readonly parts: readonly SqlxPart[];
  readonly placeholders: readonly Span[];
}

/**
 * Dataform escapes each kind differently. `code` is what its lexer takes for a `${...}`: it misses those in
 * double quotes and overshoots some others, so only `placeholders` tells what JavaScript makes of the result.
 */
export interface SqlxPart extends Span {
  readonly kind: "text" | "comment" | "code";
}

const TOP_LEVEL_TOKEN =
  /(?:config|js|incremental_where|pre_operations|post_operations|input "[\w-]+"(?:,\s*"[\w-]+")*) \{|--|\/\*|\$\{|'''|"""|['"]/g;
const IN_BLOCK_TOKEN = /--|\/\*|\$\{|'''|"""|['"}]/g;
const IN_STRING_TOKEN: Readonly<Record<string, RegExp>> = {
  "'": /\\[\\']|\$\{|'/g,
  '"': /\\[\\"]|"/g,
  "'''": /\\\\|\$\{|'''/g,
  '"""': /\\\\|\$\{|"""/g,
};
const REST_OF_SEPARATOR = /-[^\S\r\n]*$/my;
const REST_OF_LINE = /.*/y;
const BLANK = /[^\S\r\n]/;

const scanned = new WeakMap<object, SqlxFile>();

export function sqlxOf(file: { readonly text: string }): SqlxFile {
  return getOrCreate(scanned, file, () => scanSqlx(file.text));
}

export function scanSqlx(text: string): SqlxFile {
  const scanner = new Scanner(text);
  const { statements } = scanner.sql(TOP_LEVEL_TOKEN);
  const { blocks } = scanner;
  return { blocks, placeholders: sortList(scanner.placeholders, (a, b) => a.start - b.start), statements };
}

class Scanner {
  readonly blocks: SqlxBlock[] = [];
  readonly placeholders: Span[] = [];
  private offset = 0;
  /** Where the text starts that is in no part yet. */
  private pending: number;
  private readonly lastCommentClose: number;

  constructor(private readonly text: string) {
    // Some editors leave the byte order mark in unsaved text.
    this.pending = text.startsWith("\uFEFF") ? 1 : 0;
    this.lastCommentClose = text.lastIndexOf("*/");
  }

  /** Reads to the end of the file or, inside a block, through its closing brace. */
  sql(tokens: RegExp): { statements: SqlxStatement[]; closed: boolean } {
    const statements: SqlxStatement[] = [];
    let parts: SqlxPart[] = [];
    let token: string | undefined;
    while ((token = this.next(tokens)) !== undefined && token !== "}") {
      const start = this.offset - token.length;
      const stringTokens = IN_STRING_TOKEN[token];
      if (stringTokens) this.string(parts, token, stringTokens);
      else if (token === "${") this.code(parts);
      else if (token === "/*") this.blockComment(parts);
      else if (token !== "--") this.block(parts, token);
      else if (this.skip(REST_OF_SEPARATOR)) {
        this.flush(parts, this.beforeBlanks(start));
        statements.push(this.statement(parts));
        parts = [];
      } else {
        this.skip(REST_OF_LINE);
        this.add(parts, "comment", start);
      }
    }
    this.flush(parts, this.offset - (token?.length ?? 0));
    statements.push(this.statement(parts));
    return { statements, closed: token !== undefined };
  }

  private block(parts: SqlxPart[], opener: string): void {
    const bodyStart = this.offset;
    const start = bodyStart - opener.length;
    const kind = opener.slice(0, opener.indexOf(" ")) as BlockKind;
    this.flush(parts, start);
    const { statements, closed } =
      kind === "config" || kind === "js" ? { statements: [], closed: this.skipScript() } : this.sql(IN_BLOCK_TOKEN);
    const end = (this.pending = this.offset);
    const body = { start: bodyStart, end: closed ? end - 1 : end };
    this.blocks.push({ kind, span: { start, end }, body, closed, statements });
  }

  private string(parts: SqlxPart[], quote: string, tokens: RegExp): void {
    for (let token = this.next(tokens); token !== undefined && token !== quote; token = this.next(tokens)) {
      if (token === "${") this.code(parts);
    }
  }

  private code(parts: SqlxPart[]): void {
    const start = this.offset - 2;
    this.skipScript();
    this.add(parts, "code", start);
  }

  private blockComment(parts: SqlxPart[]): void {
    if (this.lastCommentClose < this.offset) return;
    const start = this.offset - 2;
    this.offset = this.text.indexOf("*/", this.offset) + 2;
    this.add(parts, "comment", start);
  }

  private statement(parts: SqlxPart[]): SqlxStatement {
    const placeholders: Span[] = [];
    const limit = parts.at(-1)?.end ?? 0;
    let end = 0;
    for (const part of parts) {
      const text = this.text.slice(part.start, part.end);
      for (let at = text.indexOf("${"); at >= 0; at = text.indexOf("${", at + 2)) {
        const start = part.start + at;
        if (start < end || !interpolates(part, text, at)) continue;
        end = Math.min(scriptEnd(this.text, start + 2, JAVASCRIPT_RULES) ?? limit, limit);
        placeholders.push({ start, end });
      }
    }
    for (const placeholder of placeholders) this.placeholders.push(placeholder);
    return { parts, placeholders };
  }

  private next(tokens: RegExp): string | undefined {
    tokens.lastIndex = this.offset;
    const token = tokens.exec(this.text)?.[0];
    this.offset = token === undefined ? this.text.length : tokens.lastIndex;
    return token;
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset;
    const matched = pattern.test(this.text);
    if (matched) this.offset = pattern.lastIndex;
    return matched;
  }

  private skipScript(): boolean {
    const end = scriptEnd(this.text, this.offset, DATAFORM_RULES);
    this.offset = end ?? this.text.length;
    return end !== undefined;
  }

  private beforeBlanks(offset: number): number {
    while (offset > this.pending && BLANK.test(this.text.charAt(offset - 1))) offset--;
    return offset;
  }

  /** Adds the pending text up to `end`, and passes over the rest of what has been read. */
  private flush(parts: SqlxPart[], end: number): void {
    if (end > this.pending) parts.push({ kind: "text", start: this.pending, end });
    this.pending = this.offset;
  }

  private add(parts: SqlxPart[], kind: SqlxPart["kind"], start: number): void {
    this.flush(parts, start);
    parts.push({ kind, start, end: this.offset });
  }
}

/** Dataform doubles the backslashes of text. In a comment it puts one before `${`, which one already there undoes. */
function interpolates({ kind }: SqlxPart, text: string, at: number): boolean {
  if (kind === "text") return true;
  let backslashes = 0;
  while (text[at - 1 - backslashes] === "\\") backslashes++;
  return backslashes % 2 === (kind === "comment" ? 1 : 0);
}
