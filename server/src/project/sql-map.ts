// Maps an action's compiled SQL back to its file.
import { sqlxOf, type SqlxFile, type SqlxPart, type SqlxStatement } from "../sqlx/blocks";
import { textRunsOf } from "../sqlx/javascript/text-runs";
import { SourceMap, type Segment } from "../text/source-map";
import { START_OF_FILE, type Span } from "../text/span";
import { FILTERED_QUERY, type CompiledAction, type SqlxRendering } from "./action";
import type { SourceFile } from "./files";

/** The map of `action.sql[piece]`. `file` is the text that the action was compiled from. */
export function sqlMapOf(action: CompiledAction, piece: number, file: SourceFile): SourceMap {
  const { text = "", origin } = action.sql[piece] ?? {};
  const definition = definitionOf(action, file);
  const builder = new MapBuilder(file.text, text);
  const { query, filter } = origin ?? {};
  if (origin?.filtered) builder.generated(definition, FILTERED_QUERY.before.length);
  if (query === "sql_file") builder.literal({ start: 0, end: file.text.length }, false);
  else if (query) builder.rendering(sqlxOf(file), query);
  if (query && filter) {
    builder.generated(definition, FILTERED_QUERY.between.length);
    builder.rendering(sqlxOf(file), filter);
  } else if (!query || origin?.filtered) builder.generated(definition, text.length - builder.length);
  return builder.finish() ?? SourceMap.generatedAt(definition, text.length);
}

function definitionOf(action: CompiledAction, file: SourceFile): Span {
  if (action.definedAt) return action.definedAt;
  const config = file.path.endsWith(".sqlx") && sqlxOf(file).blocks.findLast(({ kind }) => kind === "config");
  return config ? config.span : START_OF_FILE;
}

/** Lays segments along the compiled text, and checks that literal ones are the same on both sides. */
class MapBuilder {
  length = 0;
  private readonly segments: Segment[] = [];
  private agrees = true;

  constructor(
    private readonly source: string,
    private readonly compiled: string,
  ) {}

  rendering(sqlx: SqlxFile, { block, statement, valueLengths }: SqlxRendering): void {
    const holder = block === "body" ? sqlx : sqlx.blocks.findLast(({ kind }) => kind === block);
    const found = holder?.statements[statement];
    if (found?.placeholders.length === valueLengths.length) this.statement(found, valueLengths);
    else this.agrees = false;
  }

  literal(text: Span, hasEscapes: boolean): void {
    for (const { span, length, isVerbatim } of textRunsOf(this.source, text, hasEscapes)) {
      const written = this.source.slice(span.start, span.end).replaceAll("\r", "\n");
      this.agrees &&= !isVerbatim || this.compiled.startsWith(written, this.length);
      this.add(span, length, !isVerbatim);
    }
  }

  generated(source: Span, length: number): void {
    this.add(source, length, true);
  }

  finish(): SourceMap | undefined {
    const whole = this.agrees && this.length === this.compiled.length && this.length > 0;
    return whole ? new SourceMap(this.segments) : undefined;
  }

  private statement({ parts, placeholders }: SqlxStatement, valueLengths: readonly number[]): void {
    let next = 0;
    let offset = 0;
    for (const part of parts) {
      offset = Math.max(offset, part.start);
      for (let found = placeholders[next]; found && found.start < part.end; found = placeholders[++next]) {
        this.part(part, offset, found.start);
        this.generated(found, valueLengths[next] ?? 0);
        offset = found.end;
      }
      const end = part.kind === "comment" ? this.commentEnd(part) : part.end;
      this.part(part, offset, end);
      offset = Math.max(offset, end);
    }
  }

  /** A backslash at the end of a comment escapes the line break after it. */
  private commentEnd({ end }: Span): number {
    let backslashes = 0;
    while (this.source[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
    return end + (this.source.startsWith("\r\n", end) ? 2 : 1);
  }

  private part({ kind }: SqlxPart, start: number, end: number): void {
    if (start < end) this.literal({ start, end }, kind !== "text");
  }

  private add(source: Span, length: number, generated: boolean): void {
    if (length <= 0) return;
    const compiled = { start: this.length, end: (this.length += length) };
    const last = this.segments.at(-1);
    if (last && !last.generated && !generated && last.source.end === source.start) {
      this.segments[this.segments.length - 1] = {
        compiled: { start: last.compiled.start, end: compiled.end },
        source: { start: last.source.start, end: source.end },
        generated,
      };
    } else this.segments.push({ compiled, source, generated });
  }
}
