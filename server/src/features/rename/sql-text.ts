// Edits to an action's compiled SQL, and the parts of its syntax that they need.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { SourceFile } from "../../project/files";
import type { SqlSpan } from "../../resolve/resolution";
import { locate, locateInOwnFile } from "../../semantics/locate";
import { statementsIn } from "../../semantics/syntax";
import type * as Tree from "../../sql/tree";
import { findAll } from "../../sql/visit";
import type { TextEdit } from "../../text/edit";
import type { Location, Span } from "../../text/span";

export interface SqlEdit {
  readonly action: AnalyzedAction;
  readonly at: SqlSpan;
  readonly text: string;
}

export function insertion(action: AnalyzedAction, piece: number, offset: number, text: string): SqlEdit {
  return { action, at: { piece, start: offset, end: offset }, text };
}

/** What needs no escape in a string or a template. */
const PLAIN_SQL = /^[\p{L}\p{N}_ .,=*()-]*$/u;

/** Nothing where the text is not written out, in SQL or in a JavaScript literal. */
export function inFile(edit: SqlEdit): TextEdit | undefined {
  return inOwnSql(edit) ?? inLiteral(edit);
}

export function inLiteral(edit: SqlEdit): TextEdit | undefined {
  const { action, at, text } = edit;
  const isInsertion = at.start === at.end;
  const { file, span, literal } = locate(action, isInsertion ? { ...at, start: at.start - 1 } : at);
  if (!literal || !PLAIN_SQL.test(text) || inOwnSql(edit)) return undefined;
  return { file, span: isInsertion ? { start: span.end, end: span.end } : span, text };
}

/** An insertion needs written text on one side only. */
export function inOwnSql({ action, at, text }: SqlEdit): TextEdit | undefined {
  if (at.start < at.end) {
    const { file, span, generated } = locateInOwnFile(action, at);
    return generated ? undefined : { file, span, text };
  }
  const before = locateInOwnFile(action, { ...at, start: at.start - 1 });
  const after = locateInOwnFile(action, { ...at, end: at.end + 1 });
  const isPlaceholder = action.file.text.startsWith("${", before.span.start);
  const followsPlaceholder = isPlaceholder && at.end === action.compiled.sql[at.piece]?.text.length;
  if (before.generated && after.generated && !followsPlaceholder) return undefined;
  const offset = before.generated && !followsPlaceholder ? after.span.start : before.span.end;
  return { file: before.file, span: { start: offset, end: offset }, text };
}

/** The nodes of some kinds in one piece of an action's SQL. */
export function nodesIn<Kind extends Tree.Node["kind"]>(
  action: AnalyzedAction,
  piece: number,
  ...kinds: Kind[]
): Tree.NodeOf<Kind>[] {
  return findAll(statementsIn(action)[piece], ...kinds);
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
