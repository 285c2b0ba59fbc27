import { lastIndexAtOrBefore } from "./order";
import { touches, type Span } from "./span";

/** A stretch of compiled text and the source behind it. Unless it was generated, the two are the same text. */
export interface Segment {
  readonly compiled: Span;
  readonly source: Span;
  readonly generated: boolean;
}

export interface MappedSpan {
  readonly span: Span;
  /** JavaScript wrote some of the text, so the span covers the code that did and must not be edited as SQL. */
  readonly generated: boolean;
}

/** Maps compiled SQL back to its file: literal text to itself, generated text to the `${...}` that made it. */
export class SourceMap {
  /** The segments cover the compiled text in order. */
  constructor(readonly segments: readonly Segment[]) {}

  static generatedAt(source: Span, length: number): SourceMap {
    return new SourceMap([{ compiled: { start: 0, end: length }, source, generated: true }]);
  }

  toSource({ start, end }: Span): MappedSpan {
    const covered = this.segments.slice(this.indexAt(start), this.indexAt(Math.max(start, end - 1)) + 1);
    const first = covered[0];
    const last = covered.at(-1);
    if (!first || !last) return { span: { start: 0, end: 0 }, generated: true };
    return {
      span: {
        start: first.generated ? first.source.start : shift(start, first.compiled, first.source),
        end: last.generated ? last.source.end : shift(end, last.compiled, last.source),
      },
      generated: covered.some((segment) => segment.generated),
    };
  }

  /** Where a cursor in literal text stands in the compiled text. */
  toCompiled(offset: number): number | undefined {
    const segment = this.segments.findLast(({ source, generated }) => !generated && touches(source, offset));
    return segment && shift(offset, segment.source, segment.compiled);
  }

  private indexAt(offset: number): number {
    return lastIndexAtOrBefore(this.segments, offset, (segment) => segment.compiled.start);
  }
}

function shift(offset: number, from: Span, to: Span): number {
  return Math.min(to.start + offset - from.start, to.end);
}
