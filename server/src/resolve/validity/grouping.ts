// A query that aggregates may read a column only through a key or an aggregate.
import { expressionsOf, groupingKeysOf, isNumeral } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { visit } from "../../sql/visit";
import { listed } from "../../text/wording";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import type { Scope } from "../query/scope";
import type { Rewrite } from "../resolution";
import { textAt } from "../typing/report";
import { Keys } from "./keys";
import { refuse } from "./refuse";
import type { Selected, SelectList } from "./select-list";

interface Block {
  readonly select: Tree.Select;
  readonly orderBy: Tree.OrderBy | undefined;
  readonly list: SelectList;
  readonly scope: Scope;
}

/** A column that is read outside any key or aggregate, and the item of the select list that reads it. */
interface Stray {
  readonly stray: Tree.Expression;
  readonly column: Selected | undefined;
}

export function checkGrouping(context: Context, block: Block): void {
  const { select, orderBy, list, scope } = block;
  const keys = new Keys(context, scope);
  const grouped = groupedColumns(context, block, keys);
  if (!grouped) return;
  const report = (stray: Tree.Expression | undefined, column?: Selected): void => {
    if (!stray) return;
    const message = `${textAt(context, stray)} is neither grouped nor aggregated.`;
    context.problem("ungrouped-column", message, stray, { rewrite: groupingBy(context, block, [{ stray, column }]) });
  };
  const strays = list.columns.flatMap((column): Stray[] => {
    const { expression } = column;
    const isKey = !expression || grouped.has(column) || keys.includes(expression);
    const stray = isKey ? undefined : keys.strayIn(expression, select.windows);
    return stray ? [{ stray, column }] : [];
  });
  const aggregates = list.columns.some(({ contents }) => contents.aggregate || contents.unknown);
  if (select.groupBy && !select.having && !aggregates && strays.length > 1) {
    const names = listed([...new Set(strays.map(({ stray }) => textAt(context, stray)))]);
    const message = `This GROUP BY leaves out ${names}, and the select list aggregates nothing. Add what is left out, or remove the clause.`;
    context.problem("ungrouped-column", message, select.groupBy, { rewrite: groupingBy(context, block, strays) });
  } else {
    for (const { stray, column } of strays) report(stray, column);
  }
  for (const item of select.items) if (item.kind === "star") checkStar(context, block, item, keys, grouped);
  for (const clause of [select.having, select.qualify]) report(keys.strayIn(clause, select.windows));
  for (const key of expressionsOf(orderBy?.items)) if (!keys.includes(key)) report(keys.strayIn(key, select.windows));
  checkGroupingCalls(context, block, keys);
}

/** Fills in the keys, and gives the select list's columns that are keys. Nothing if some key is not known. */
function groupedColumns(context: Context, { select: { groupBy }, list }: Block, keys: Keys): Set<Selected> | undefined {
  const grouped = new Set(
    groupBy?.all ? list.columns.filter(({ contents }) => !contents.aggregate && !contents.window) : [],
  );
  if (groupBy?.all && list.mostColumns === Infinity) return undefined;
  for (const key of expressionsOf(groupingKeysOf(groupBy?.items ?? []))) {
    const meaning = context.meanings?.ofPath(key);
    const column = isNumeral(key) ? list.at(Number(key.text)) : undefined;
    if (isNumeral(key) ? !column : key.kind === "path" && !meaning) return undefined;
    if (column) grouped.add(column);
    else if (key.kind !== "path" || meaning?.kind !== "alias") keys.add(key);
    else for (const named of list.named(keyOf(key.parts[0]?.name ?? ""))) grouped.add(named);
  }
  for (const { item, key, expression } of grouped) {
    const operand = item.kind === "star" && item.operand ? keys.pathOf(item.operand) : undefined;
    if (expression) keys.add(expression);
    else keys.addPath({ range: operand?.range, names: [...(operand?.names ?? []), key] });
  }
  return grouped;
}

function checkStar(context: Context, block: Block, star: Tree.Star, keys: Keys, grouped: Set<Selected>): void {
  const { select, list, scope } = block;
  const { operand } = star;
  const range = operand?.kind === "path" && operand.parts.length === 1 ? keyOf(operand.parts[0]?.name ?? "") : "";
  // The range variable of a table is not resolved as a name.
  const isTable = operand && !context.meanings?.ofPath(operand) && scope.ranges.has(range);
  const path = !operand || isTable ? { range: range || undefined, names: [] } : keys.pathOf(operand);
  if (!path) return;
  const stray = list.columns.find(
    (each) =>
      each.item === star &&
      !each.expression &&
      !grouped.has(each) &&
      !keys.covers({ ...path, names: [...path.names, each.key] }),
  );
  // The column of an array of scalars has the name of the range variable.
  if (stray && stray.key !== "" && !keys.covers({ range: stray.key, names: [] })) {
    const message = `This star gives ${stray.key}, which is neither grouped nor aggregated.`;
    context.problem("ungrouped-column", message, star, { isAboutWidth: true });
  } else if (!select.groupBy && star.except.length + star.replace.length === 0) {
    context.problem("ungrouped-column", "The columns of this star are neither grouped nor aggregated.", star);
  }
}

function checkGroupingCalls(context: Context, { select, orderBy }: Block, keys: Keys): void {
  visit([select.items, select.having, orderBy], (node) => {
    const key =
      node.kind === "call" && context.meanings?.calls.get(node)?.name === "GROUPING" ? node.args[0] : undefined;
    const path = key && keys.pathOf(key);
    if (key && path && !keys.covers(path)) refuse(context, "GROUPING needs a key of the GROUP BY.", key);
    return node.kind !== "query" && node.kind !== "path";
  });
}

export function checkDistinctOrder(context: Context, { select, orderBy, list, scope }: Block): void {
  if (select.items.some(({ kind }) => kind === "star")) return;
  const keys = new Keys(context, scope);
  for (const { expression } of list.columns) if (expression) keys.add(expression);
  for (const key of expressionsOf(orderBy?.items)) {
    const stray = keys.includes(key) ? undefined : keys.strayIn(key);
    if (stray)
      refuse(
        context,
        `After DISTINCT, ORDER BY can use only what is selected, and not ${textAt(context, stray)}.`,
        stray,
      );
  }
}

/** The pipe operator AGGREGATE. */
export function checkAggregated(context: Context, { items, groupBy }: Tree.Aggregate, scope: Scope): void {
  const keys = new Keys(context, scope);
  const written = expressionsOf(groupingKeysOf(groupBy?.items ?? []));
  if (written.some(isNumeral)) return;
  for (const key of written) keys.add(key);
  for (const stray of items.flatMap((item) => keys.strayIn(item) ?? []))
    context.problem("ungrouped-column", `${textAt(context, stray)} is neither grouped nor aggregated.`, stray);
}

/** Adds the whole item if that aggregates nothing, and otherwise the column. */
function groupingBy(context: Context, block: Block, strays: readonly Stray[]): Rewrite | undefined {
  const { groupBy, where, from } = block.select;
  const last = groupBy ? groupBy.items.at(-1) : (where ?? from);
  const texts = [...new Set(strays.map(({ stray, column }) => keyText(context, block, stray, column)))];
  const key = texts.includes(undefined) ? undefined : texts.join(", ");
  if (!last || !key || !context.state.source.exact || groupBy?.items.some(({ kind }) => kind === "grouping_set"))
    return undefined;
  const at = context.locate({ start: last.end - 1, end: last.end });
  const title = groupBy ? `Add ${key} to GROUP BY` : `Add GROUP BY ${key}`;
  return { at, title, safe: false, before: "", after: groupBy ? `, ${key}` : `\nGROUP BY ${key}` };
}

function keyText(
  context: Context,
  { select, list }: Block,
  stray: Tree.Expression,
  column: Selected | undefined,
): string | undefined {
  const written = ({ start, end }: Tree.Node): string => context.state.source.text.slice(start, end);
  const { aggregate, window, unknown } = column?.contents ?? {};
  if (column?.item.kind === "item" && !aggregate && !window && !unknown) {
    const { alias, expression } = column.item;
    const isNumbered = expressionsOf(groupingKeysOf(select.groupBy?.items ?? [])).some(isNumeral);
    if (column.position && (isNumbered || (!alias && expression !== stray))) return String(column.position);
    if (alias && list.named(column.key).length === 1) return written(alias);
  }
  // In GROUP BY, a bare name would mean the alias.
  const aliased =
    stray.kind === "path" && stray.parts.length === 1 ? list.named(keyOf(stray.parts[0]?.name ?? "")) : [];
  return aliased.every(({ expression }) => expression === stray) ? written(stray) : undefined;
}
