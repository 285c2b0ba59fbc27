// How the text of a literal becomes its value: CRLF is LF there, and escapes are applied.
import type { Span } from "../../text/span";

export interface TextRun {
  readonly span: Span;
  /** In the value. */
  readonly length: number;
  /** False for an escape. */
  readonly isVerbatim: boolean;
}

const LINE_BREAK = /\r\n/g;
const LINE_BREAK_OR_ESCAPE = /\r\n|\\(?:u\{\w+\}|u\w{4}|x\w{2}|\r\n|[^])/g;

export function textRunsOf(text: string, { start, end }: Span, hasEscapes: boolean): TextRun[] {
  const runs: TextRun[] = [];
  let offset = start;
  const copyUpTo = (to: number): void => {
    if (to > offset) runs.push({ span: { start: offset, end: to }, length: to - offset, isVerbatim: true });
  };
  for (const { 0: match, index } of text.slice(start, end).matchAll(hasEscapes ? LINE_BREAK_OR_ESCAPE : LINE_BREAK)) {
    const at = start + index;
    copyUpTo(at);
    offset = match === "\r\n" ? at + 1 : at + match.length;
    if (match !== "\r\n")
      runs.push({ span: { start: at, end: offset }, length: escapedLength(match), isVerbatim: false });
  }
  copyUpTo(end);
  return runs;
}

function escapedLength(escape: string): number {
  if (/^\\[\r\n\u2028\u2029]/.test(escape)) return 0;
  return escape.startsWith("\\u{") && parseInt(escape.slice(3), 16) > 0xffff ? 2 : 1;
}
