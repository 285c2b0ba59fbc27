import type { Location, Span } from "./span";

/** Replaces a span of a file. An empty span inserts. */
export interface TextEdit extends Location {
  readonly text: string;
}

/** Applies edits that do not overlap, all measured against the original text. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let copiedTo = 0;
  for (const edit of edits.toSorted((a, b) => a.span.start - b.span.start || a.span.end - b.span.end)) {
    result += text.slice(copiedTo, edit.span.start) + edit.text;
    copiedTo = edit.span.end;
  }
  return result + text.slice(copiedTo);
}

/** Where a span of the edited text starts in the original. */
export function spanBeforeEdits({ start }: Span, edits: readonly TextEdit[]): Span {
  let offset = start;
  for (const { span, text } of edits.toSorted((a, b) => a.span.start - b.span.start)) {
    if (span.start < offset) offset = Math.max(span.start, offset - text.length + (span.end - span.start));
  }
  return { start: offset, end: offset };
}

/** The line ending that new lines in this text should have. */
export function lineEndingOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
