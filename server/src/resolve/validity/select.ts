// What the clauses of one SELECT ask of each other.
import { expressionsOf, groupingKeysOf, isNumeral } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { counted } from "../../text/plural";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import { definitionFault } from "./call";
import { checkExpressions, checkQueriesIn, type Contents, type Place, type Surroundings } from "./expression";
import { checkFrom } from "./from";
import { checkDistinctOrder, checkGrouping } from "./grouping";
import { refuse, refuseRepeats, refuseWidth } from "./refuse";
import { SelectList } from "./select-list";

const NO_WINDOWS: Surroundings["windows"] = new Map();

export function checkSelect(context: Context, select: Tree.Select, orderBy: Tree.OrderBy | undefined): void {
  const { from, where, groupBy, having, qualify } = select;
  if (from) checkFrom(context, from);
  const [, second] = select.as === "VALUE" ? select.items : [];
  if (second) refuse(context, "SELECT AS VALUE takes one column. For several, write AS STRUCT.", second);
  if (select.privacy) return checkQueriesIn(context, [select.items, where, having]);
  const reported = context.pass.problems.length;
  const query = surroundingsOf(context, select, select.windows);
  checkExpressions(context, where, { clause: "WHERE", query });
  const anything: Place = { clause: "the select list", aggregates: true, windows: true, query };
  const contents = select.items.map((item) => checkItem(context, item, anything));
  if (!from) return checkWithoutFrom(context, select, orderBy, contents);
  const inWindows = checkExpressions(context, select.windows, { ...anything, clause: "a window", windows: false });
  const isAggregated = contents.some(({ aggregate }) => aggregate);
  if (!groupBy && !having && !qualify && !orderBy && !isAggregated) return;

  const list = new SelectList(context, select.items, contents);
  for (const [key, held] of list.aliases()) query.aliases.set(key, held);
  const keys = expressionsOf(groupingKeysOf(groupBy?.items ?? []));
  checkExpressions(context, keys, { clause: "GROUP BY", query });
  checkKeys(context, "GROUP BY", keys, list);
  checkKeys(context, "ORDER BY", expressionsOf(orderBy?.items), list);
  const inHaving = checkExpressions(context, having, { clause: "HAVING", aggregates: true, query });
  const inQualify = checkExpressions(context, qualify, anything);
  const inOrder = checkExpressions(context, orderBy, anything);
  if (!query.scope || context.pass.problems.length > reported) return;

  if (qualify && ![...contents, inQualify].some(({ window }) => window))
    refuse(context, "QUALIFY needs a window function, in it or in the select list. Otherwise use WHERE.", qualify);
  if (groupBy || isAggregated) checkGrouping(context, { select, orderBy, list, scope: query.scope });
  else if (![...contents, inWindows, inQualify].some(({ aggregate, unknown }) => aggregate || unknown)) {
    const need = "needs a GROUP BY, or an aggregate in the select list";
    if (having) refuse(context, `HAVING ${need}.${inHaving.aggregate ? "" : " Otherwise use WHERE."}`, having);
    else if (inOrder.aggregate) refuse(context, `An aggregate in ORDER BY ${need}.`, inOrder.aggregate.name);
  }
  if (!select.distinct || !orderBy || context.pass.problems.length > reported) return;
  const call = inOrder.aggregate ?? inOrder.window;
  if (call) refuse(context, "After DISTINCT, ORDER BY cannot compute this. Select it, and use its alias.", call.name);
  else checkDistinctOrder(context, { select, orderBy, list, scope: query.scope });
}

/** Checks the named windows on the way. */
export function surroundingsOf(
  context: Context,
  node: Tree.Select | Tree.Extend | Tree.Aggregate,
  named: readonly Tree.NamedWindow[],
): Surroundings {
  const scope = context.meanings?.scopes.get(node);
  if (named.length === 0) return { scope, windows: NO_WINDOWS, aliases: new Map() };
  const names = named.map(({ name }) => name);
  refuseRepeats(context, names, (name) => `Two windows are named ${name}.`);
  const windows = new Map(named.map(({ name, window }) => [keyOf(name.name), window]));
  for (const { window } of named) {
    const fault = definitionFault(window, windows);
    if (fault) refuse(context, ...fault);
  }
  return { scope, windows, aliases: new Map() };
}

export function checkItem(context: Context, item: Tree.SelectItem, place: Place): Contents {
  // Most items are bare columns, which hold no call.
  if (item.kind === "item" && item.expression.kind === "path") return {};
  if (item.kind === "item") return checkExpressions(context, item.expression, place);
  const names = item.replace.map(({ name }) => name);
  refuseRepeats(context, item.except, (name) => `EXCEPT names ${name} twice.`);
  refuseRepeats(context, names, (name) => `REPLACE names ${name} twice.`);
  if (item.except.length > 0 && context.meanings?.stars.get(item)?.entries.length === 0)
    refuseWidth(context, "EXCEPT leaves this star no columns.", item);
  return checkExpressions(context, [item.operand, item.replace], place);
}

function checkWithoutFrom(
  context: Context,
  { items, distinct, where, groupBy, having, qualify, windows }: Tree.Select,
  orderBy: Tree.OrderBy | undefined,
  contents: readonly Contents[],
): void {
  const star = items.find((item) => item.kind === "star" && !item.operand);
  const call = contents.map(({ aggregate, window }) => aggregate ?? window).find(Boolean);
  const parts = {
    "A star": star,
    "An aggregate or a window function": call?.name,
    DISTINCT: distinct,
    WHERE: where,
    "GROUP BY": groupBy,
    HAVING: having,
    QUALIFY: qualify,
    WINDOW: windows[0],
    "ORDER BY": orderBy,
  };
  const [what, at] = Object.entries(parts).find(([, part]) => part) ?? [];
  if (at) refuse(context, `${what} needs a FROM clause.`, at);
}

/** A key that is a number or an alias must point at one item, which for GROUP BY must not aggregate. */
function checkKeys(context: Context, clause: string, keys: readonly Tree.Expression[], list: SelectList): void {
  for (const key of keys) {
    if (isNumeral(key)) {
      const held = list.at(Number(key.text))?.contents;
      if (Number(key.text) < 1 || Number(key.text) > list.mostColumns) {
        const has = Number.isFinite(list.mostColumns) ? `has ${counted(list.mostColumns, "column")}` : "counts from 1";
        const hasStar = list.items.some(({ kind }) => kind === "star");
        (hasStar ? refuseWidth : refuse)(
          context,
          `${clause} names column ${key.text}, but the select list ${has}.`,
          key,
        );
      } else if (clause === "GROUP BY" && (held?.aggregate || held?.window)) {
        const what = held.window ? "a window function" : "an aggregate";
        refuse(context, `GROUP BY names column ${key.text}, which holds ${what}.`, key);
      }
    } else if (key.kind === "string" || (key.kind === "literal" && /^(NULL|BOOL|FLOAT64)$/.test(key.type))) {
      refuse(context, `${clause} cannot take a literal. To name a column, leave out any quotes.`, key);
    } else if (key.kind === "path" && context.meanings?.ofPath(key)?.kind === "alias") {
      const name = key.parts[0]?.name ?? "";
      if (list.isAmbiguous(keyOf(name))) refuse(context, `The select list has several columns named ${name}.`, key);
    }
  }
}
