// The items of a select list, and the keys of GROUP BY and ORDER BY that may point at them.
import { isNumeral } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";
import { fieldsIn, isFlat, UNKNOWN } from "../../types/type";
import type { Context } from "../context";
import { rowOf } from "../model/fields";
import { joinRows, keyOf, openStar, Row, type Column, type Entry } from "../model/row";
import { NOTHING, oneOf, unknown, type Value } from "../model/value";
import { expectAbility } from "../typing/expect";
import { reportMismatch } from "../typing/report";
import { nameColumn } from "./columns";
import { resolveAliased, resolveExpression, SYNTAX_ERROR_HERE } from "./expression";
import { checkMissingComma } from "./likely-mistakes";
import type { Scope } from "./scope";

export interface SelectList {
  readonly row: Row;
  /** The keys of GROUP BY ALL: the values that read a column of FROM and hold no aggregate or window function. */
  readonly plain: readonly Value[];
}

export function resolveItems(scope: Scope, items: readonly Tree.SelectItem[], groupsByAll = false): SelectList {
  const entries: Entry[] = [];
  const plain: Value[] = [];
  let starRow: Row | undefined;
  for (const item of items) {
    const before = scope.aggregates;
    scope.named = groupsByAll && item.kind === "item" ? new Set() : undefined;
    const added = item.kind === "star" ? (starRow = expandStar(scope, item)).entries : [itemColumn(scope, item)];
    if (item.kind === "star" && starRow) scope.context.meanings?.stars.set(item, starRow);
    const isKey = groupsByAll && scope.aggregates === before && scope.named?.size !== 0;
    for (const entry of added) {
      entries.push(entry);
      if (entry.kind === "column" && isKey) plain.push(entry.value);
    }
    if (item.kind === "star") scope.context.pass.budget.spendOnRow(entries.length, added.length);
  }
  scope.named = undefined;
  return { row: starRow && items.length === 1 ? starRow : new Row(entries), plain };
}

/** A number stands for that column of the select list. */
export function resolveKeys(
  scope: Scope,
  keys: readonly (Tree.SortKey | Tree.GroupingKey)[],
  selected: Row | undefined,
): Value[] {
  const placed = selected?.leading ?? 0;
  return keys.map(({ kind, expression: at }) => {
    const position = isNumeral(at) ? Number(at.text) : undefined;
    const numbered = position !== undefined && position <= placed ? selected?.columns[position - 1] : undefined;
    const value = position === undefined ? resolveExpression(scope, at) : (numbered?.value ?? NOTHING);
    const key = { at, value, subject: numbered && (numbered.name || `column ${position}`) };
    if (kind === "sort_key") expectAbility(scope.context, "ORDER BY", key, "ordered");
    else expectAbility(scope.context, "GROUP BY", key, "grouped");
    return value;
  });
}

/** Checks that each name is in the rows. Unlike elsewhere, a name that several columns have means them all. */
export function nameColumns(scope: Scope, rows: readonly Row[], names: readonly Tree.Identifier[]): void {
  for (const name of names) {
    const known = rows.flatMap((row) => row.find(keyOf(name.name)));
    const [first] = known;
    const all = first && known.length > 1 ? { ...first, symbols: known.flatMap((each) => each.symbols) } : undefined;
    nameColumn(scope.context, all ? [new Row([all])] : rows, name);
  }
}

/** The new columns of REPLACE or of the pipe operator SET. Each keeps the name, and so the symbols, of the old. */
export function resolveReplacements(
  scope: Scope,
  rows: readonly Row[],
  items: readonly Tree.NamedArgument[],
): (readonly [string, Column])[] {
  return items.map((item) => {
    const value = scope.context.step(item, resolveExpression(scope, item.value), item.name.name);
    return [item.name.name, { ...nameColumn(scope.context, rows, item.name), value, uncertain: false }];
  });
}

function itemColumn(scope: Scope, item: Tree.ExpressionItem): Column {
  checkMissingComma(scope, item);
  const resolved = resolveAliased(scope, item);
  return item.damaged
    ? { ...resolved, value: oneOf([unknown(SYNTAX_ERROR_HERE), resolved.value]), uncertain: true }
    : resolved;
}

function expandStar(scope: Scope, star: Tree.Star): Row {
  const { context } = scope;
  const whole = context.asColumns(star.operand ? fieldsOf(scope, star.operand) : joinRows(scope.rows));
  nameColumns(scope, [whole], star.except);
  const kept = whole.without(star.except.map(({ name }) => name));
  const replacements = resolveReplacements(scope, [kept], star.replace);
  if (!context.recorder) return kept.replacing(replacements);
  // EXCEPT and REPLACE have no bearing on the columns that pass, so their step leaves those out.
  const { text } = context.state.source;
  // ALL COLUMNS is a star without that sign.
  const isSpelt = star.operand !== undefined || text[star.start] === "*";
  const at = { start: star.start, end: isSpelt ? text.indexOf("*", star.operand?.end ?? star.start) + 1 : star.end };
  const row = withSteps(context, kept, at).replacing(replacements);
  context.recorder.star(context.locate(at), row);
  return row;
}

function fieldsOf(scope: Scope, operand: Tree.Expression): Row {
  const [name, more] = operand.kind === "path" ? operand.parts : [];
  const range = name && !more ? scope.ranges.get(keyOf(name.name)) : undefined;
  const isColumnToo =
    range?.weak && scope.rows.some((row) => fieldsIn(row.find(range.whole.key)[0]?.value.type ?? UNKNOWN));
  if (range && !range.isValueTable && !isColumnToo) return range.row;
  const value = resolveExpression(scope, operand);
  const { kind } = value.type;
  if (kind !== "struct" && kind !== "unknown")
    reportMismatch(scope.context, ".* needs a struct", { at: operand, value });
  return isFlat(value.type) ? new Row([openStar(unknown("The value before .* is no struct."))]) : rowOf(value);
}

function withSteps(context: Context, row: Row, at: Span): Row {
  const stepped = row.mapValues((value, entry) =>
    context.step(at, value, entry.kind === "column" ? entry.name : undefined),
  );
  return new Row(
    stepped.entries.map((entry) => (entry.kind === "star" ? { ...entry, at: context.locate(at) } : entry)),
  );
}
