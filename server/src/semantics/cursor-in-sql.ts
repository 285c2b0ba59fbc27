// The thing under a cursor in an action's SQL.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { isUnresolved } from "../analysis/job";
import { sameName } from "../graph/column-path";
import type { ColumnSymbol, NameUse } from "../resolve/detail";
import type { SqlPosition, SqlSpan } from "../resolve/resolution";
import { sqlxOf } from "../sqlx/blocks";
import { scriptTokens } from "../sqlx/javascript/tokens";
import { touches, type Span } from "../text/span";
import type { Cursor, Mention, NameMention } from "./cursor";
import { locate, sqlPositionsAt } from "./locate";

const NAME_CHARACTER = /[\p{L}\p{N}_]/u;

export function sqlMentionAt({ snapshot, file, offset }: Cursor, action: AnalyzedAction): Mention | undefined {
  const positions = sqlPositionsAt(action, offset);
  const [position] = positions;
  if (!position) return undefined;
  const isUnder = (at: SqlSpan): boolean =>
    positions.some(({ piece, offset }) => piece === at.piece && touches(at, offset)) &&
    at.start < at.end &&
    !locate(action, at).generated;
  const spanOf = (at: SqlSpan): Span => locate(action, at).span;
  const detail = snapshot.detailOf(action);

  const [use, ...others] = detail.names.filter(({ at }) => isUnder(at));
  if (use) return { kind: "name", span: spanOf(use.at), action, uses: [use, ...others] };
  for (const relation of detail.relations) {
    const at = [relation.at, ...relation.uses].find(isUnder);
    if (at) return { kind: "relation", span: spanOf(at), action, relation };
  }
  const { reads, writes } = action.resolution;
  const named = [...reads, ...writes].find(
    ({ at, table, indirect }) => !indirect && !isUnresolved(table) && isUnder(at),
  );
  if (named) return { kind: "table", via: "sql", span: spanOf(named.at), ids: [named.table] };
  return starAt(file.text, offset, action, position);
}

function starAt(text: string, offset: number, action: AnalyzedAction, position: SqlPosition): Mention | undefined {
  const shift = [0, -1].find((each) => text[offset + each] === "*");
  if (shift === undefined) return undefined;
  const at = { piece: position.piece, start: position.offset + shift, end: position.offset + shift + 1 };
  return { kind: "star", span: { start: offset + shift, end: offset + shift + 1 }, action, at };
}

/** A word in a JavaScript string, where every name of that spelling in the SQL that this code made means one thing. */
export function generatedNameAt(cursor: Cursor, action: AnalyzedAction): NameMention | undefined {
  const { snapshot, file, offset } = cursor;
  const span = wordAt(file.text, offset);
  const code = action.file === file ? codeAround(cursor, action) : undefined;
  if (!code || span.start === span.end || !isInString(file.text, code, offset)) return undefined;
  const detail = snapshot.detailOf(action);
  const word = file.text.slice(span.start, span.end);
  const [use, ...others] = detail.names.filter(({ name, at }) => {
    const place = sameName(name, word) ? locate(action, at) : undefined;
    return (
      place?.generated && place.span.start <= code.start && (action.compiled.definedAt ?? touches(place.span, offset))
    );
  });
  const agrees = use && others.every((other) => meaningOf(other) === meaningOf(use));
  return agrees ? { kind: "name", span, action, uses: [use], generated: true } : undefined;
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

function codeAround({ file, offset }: Cursor, { compiled }: AnalyzedAction): Span | undefined {
  if (file.path.endsWith(".js"))
    return compiled.definedAt && { start: compiled.definedAt.start, end: file.text.length };
  const found = file.path.endsWith(".sqlx") && sqlxOf(file).placeholders.find((span) => touches(span, offset));
  return found ? { start: found.start + 2, end: found.end } : undefined;
}

function isInString(text: string, code: Span, offset: number): boolean {
  for (const token of scriptTokens(text, code)) {
    if (token.start > offset) break;
    if (touches(token, offset) && (token.kind === "string" || token.kind === "template")) return true;
  }
  return false;
}

/** Each run of an incremental table has symbols of its own, so they are compared by their offsets. */
function meaningOf({ symbols }: NameUse): string {
  const describe = (symbol: ColumnSymbol): string =>
    symbol.kind === "table" ? `${symbol.table} ${symbol.column}` : String(symbol.item.start);
  return symbols.map(describe).join("\n");
}
