// Edits to an action's compiled SQL, and the parts of its syntax that they need.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { SourceFile } from "../../project/files";
import type { SqlSpan } from "../../resolve/resolution";
import { locate } from "../../semantics/locate";
import { parsePieces } from "../../sql/parse";
import type * as Tree from "../../sql/tree";
import type { TextEdit } from "../../text/edit";
import { memoizeWithin } from "../../text/memoize";
import type { Location, Span } from "../../text/span";

export interface SqlEdit {
  readonly action: AnalyzedAction;
  readonly at: SqlSpan;
  readonly text: string;
}

export function insertion(action: AnalyzedAction, piece: number, offset: number, text: string): SqlEdit {
  return { action, at: { piece, start: offset, end: offset }, text };
}

/** Nothing where JavaScript wrote the text. An insertion needs written text on one side only. */
export function inFile({ action, at, text }: SqlEdit): TextEdit | undefined {
  if (at.start < at.end) {
    const { file, span, generated } = locate(action, at);
    return generated ? undefined : { file, span, text };
  }
  const before = locate(action, { ...at, start: at.start - 1 });
  const after = locate(action, { ...at, end: at.end + 1 });
  const isPlaceholder = action.file.text.startsWith("${", before.span.start);
  const followsPlaceholder = isPlaceholder && at.end === action.compiled.sql[at.piece]?.text.length;
  if (before.generated && after.generated && !followsPlaceholder) return undefined;
  const offset = before.generated && !followsPlaceholder ? after.span.start : before.span.end;
  return { file: before.file, span: { start: offset, end: offset }, text };
}

export interface Syntax {
  readonly selects: Tree.Select[];
  readonly joins: Tree.Join[];
  readonly fromItems: Tree.FromItem[];
  readonly unpivots: Tree.Unpivot[];
  readonly paths: Tree.Path[];
  readonly changes: (Tree.Update | Tree.Delete | Tree.Merge)[];
  readonly graphElements: Tree.GraphElement[];
}

type Node = Syntax[keyof Syntax][number];

export const syntaxOf = memoizeWithin((action: AnalyzedAction, piece: number): Syntax => {
  const { sql } = action.compiled;
  const run = sql.filter((each) => each.run === sql[piece]?.run);
  return collect(parsePieces(run.map(({ text }) => text))[run.findIndex((each) => each === sql[piece])]);
});

function collect(script: Tree.Script | undefined): Syntax {
  const syntax: Syntax = {
    selects: [],
    joins: [],
    fromItems: [],
    unpivots: [],
    paths: [],
    changes: [],
    graphElements: [],
  };
  const pending: unknown[] = [script?.statements];
  for (const value of pending) {
    if (typeof value !== "object" || value === null) continue;
    for (const child of Object.values(value)) pending.push(child);
    const node = value as Node;
    if ("systemTime" in node) syntax.fromItems.push(node);
    else if (node.kind === "select") syntax.selects.push(node);
    else if (node.kind === "join") syntax.joins.push(node);
    else if (node.kind === "unpivot") syntax.unpivots.push(node);
    else if (node.kind === "path") syntax.paths.push(node);
    else if (node.kind === "graph_element") syntax.graphElements.push(node);
    else if ("table" in node && ["update", "delete", "merge"].includes(node.kind)) syntax.changes.push(node);
  }
  return syntax;
}

/** Where a name stands as a whole word, in any letter case. */
export function wordsIn(file: SourceFile, name: string, within?: Span): Location[] {
  const { start, end } = within ?? { start: 0, end: file.text.length };
  const escaped = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const word = new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?![\\p{L}\\p{N}_])`, "giu");
  return [...file.text.slice(start, end).matchAll(word)].map(({ 0: match, index }) => ({
    file: file.path,
    span: { start: start + index, end: start + index + match.length },
  }));
}
