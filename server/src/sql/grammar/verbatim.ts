// Keeps in the tree the text that the grammar accepts without giving it a structure.
import type { Cursor } from "../cursor";
import type { PartlyParsed, Verbatim } from "../tree";
import { childrenOf } from "../visit";

/** The text that `read` takes, if it takes any. */
export function verbatim(cursor: Cursor, read: (cursor: Cursor) => unknown): Verbatim | undefined {
  const { index, token } = cursor;
  read(cursor);
  return cursor.index > index ? verbatimAt(cursor, token.start, cursor.peek(-1).end) : undefined;
}

/** Completes a node that has just been read with the tokens that lie between its children. */
export function withVerbatim<const T extends Omit<PartlyParsed, "verbatim">>(
  cursor: Cursor,
  node: T,
): T & PartlyParsed {
  const children = childrenOf(node);
  const runs: Verbatim[] = [];
  for (let ahead = -1, end: number | undefined; cursor.index + ahead >= 0; ahead--) {
    const token = cursor.peek(ahead);
    if (token.start < node.start) break;
    while ((children.at(-1)?.start ?? -1) >= token.end) children.pop();
    if (token.start < (children.at(-1)?.end ?? -1)) {
      end = undefined;
    } else {
      if (end !== undefined) runs.pop();
      runs.push(verbatimAt(cursor, token.start, (end ??= token.end)));
    }
  }
  return { ...node, verbatim: runs.reverse() };
}

export function verbatimAt(cursor: Cursor, start: number, end: number): Verbatim {
  return { kind: "verbatim", start, end, text: cursor.text.slice(start, end) };
}
