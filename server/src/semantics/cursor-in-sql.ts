// The thing under a cursor in an action's SQL.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { isUnresolved } from "../analysis/job";
import type { ColumnSymbol } from "../resolve/detail";
import type { SqlPosition, SqlSpan } from "../resolve/resolution";
import { touches, type Span } from "../text/span";
import { tableUsesIn } from "./actions";
import type { Cursor, Mention } from "./cursor";
import type { MappedLocation } from "./locate";
import { actionsUsingLiteral, locate, sqlPositionsAt } from "./locate";

const NAME_CHARACTER = /[\p{L}\p{N}_]/u;

export function sqlMentionAt({ snapshot, file, offset }: Cursor, action: AnalyzedAction): Mention | undefined {
  const positions = sqlPositionsAt(action, offset, file.path);
  const [position] = positions;
  if (!position) return undefined;
  const isUnder = (at: SqlSpan): boolean =>
    positions.some(({ piece, offset }) => piece === at.piece && touches(at, offset)) &&
    at.start < at.end &&
    isSpeltOut(locate(action, at));
  const spanOf = (at: SqlSpan): Span => locate(action, at).span;
  const detail = snapshot.detailOf(action);

  const [use, ...others] = detail.names.filter(({ at }) => isUnder(at));
  if (use) return { kind: "name", span: spanOf(use.at), action, uses: [use, ...others] };
  for (const relation of detail.relations) {
    const at = [relation.at, ...relation.uses].find(isUnder);
    if (at) return { kind: "relation", span: spanOf(at), action, relation };
  }
  const named = tableUsesIn(action).find(({ at, table, indirect }) => !indirect && !isUnresolved(table) && isUnder(at));
  if (named) return { kind: "table", via: "sql", span: spanOf(named.at), ids: [named.table] };
  return starAt(file.text, offset, action, position);
}

function starAt(text: string, offset: number, action: AnalyzedAction, position: SqlPosition): Mention | undefined {
  const shift = [0, -1].find((each) => text[offset + each] === "*");
  if (shift === undefined) return undefined;
  const at = { piece: position.piece, start: position.offset + shift, end: position.offset + shift + 1 };
  return { kind: "star", span: { start: offset + shift, end: offset + shift + 1 }, action, at };
}

function isSpeltOut({ generated, literal }: MappedLocation): boolean {
  return !generated || literal === true;
}

/** In a JavaScript literal, what the first action that uses it makes of the word. */
export function literalMentionAt(cursor: Cursor): Mention | undefined {
  const [action] = actionsUsingLiteral(cursor.snapshot, cursor.file.path, cursor.offset);
  return action && sqlMentionAt(cursor, action);
}

/** Past the select items that only repeat a name: the alias or the table column that gives it. */
export function firstNamed(symbol: ColumnSymbol): ColumnSymbol {
  let first = symbol;
  while (first.kind === "local" && first.namedAfter) first = first.namedAfter;
  return first;
}

export function wordAt(text: string, offset: number): Span {
  let [start, end] = [offset, offset];
  while (NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  while (NAME_CHARACTER.test(text.charAt(end))) end++;
  return { start, end };
}
