// The names and the join conditions of a FROM clause.
import { isNumeral } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { findAll } from "../../sql/visit";
import type { Span } from "../../text/span";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import { isQuotedWhole } from "../query/from";
import { checkExpressions, checkQueriesIn } from "./expression";
import { refuse, refuseRepeats } from "./refuse";

type Alias = Span & { readonly name: string };

export function checkFrom(context: Context, node: Tree.From | Tree.FromItem): void {
  const item = node.kind === "from" ? node.first : node;
  const isAlone = (node.kind !== "from" || node.joins.length === 0) && item.source.kind !== "from" && !item.offset;
  if (!isAlone) checkAliases(context, aliasesIn(context, node), node);
  checkParts(context, node);
}

/** The table that an UPDATE or a MERGE changes is in one scope with those that it reads. */
export function checkTargetAlias(context: Context, alias: Tree.Identifier, read: Tree.From | Tree.FromItem): void {
  const twin = aliasesIn(context, read).find(({ name }) => keyOf(name) === keyOf(alias.name));
  if (twin) refuse(context, `${twin.name} is already the alias of the table that is changed.`, twin);
}

function checkAliases(context: Context, aliases: readonly Alias[], node: Tree.From | Tree.FromItem): void {
  if (new Set(aliases.map(({ name }) => keyOf(name))).size === aliases.length) return;
  // USING makes one column of two, and the alias of an array's element or offset names a column.
  const merged = new Set(findAll(node, "using").flatMap(({ columns }) => columns.map(({ name }) => keyOf(name))));
  const apart = aliases.filter(({ name }) => !merged.has(keyOf(name)));
  refuseRepeats(context, apart, (name) => `Two items of this FROM clause are called ${name}.`);
}

function checkParts(context: Context, node: Tree.From | Tree.FromItem): void {
  if (node.kind === "from") {
    checkParts(context, node.first);
    for (const join of node.joins) checkJoin(context, join);
    return;
  }
  if (node.source.kind === "from") checkParts(context, node.source);
  else checkExpressions(context, node.source, { clause: "FROM" });
  for (const operator of node.operators) checkTableOperator(context, operator);
}

export function checkJoin(context: Context, join: Tree.Join): void {
  const { type, item, on, using } = join;
  checkParts(context, item);
  checkExpressions(context, on, { clause: "ON" });
  if (type === "RIGHT" || type === "FULL") checkUncorrelated(context, join);
  if (on || using || type === "COMMA" || type === "CROSS" || item.lateral) return;
  const { source } = item;
  const isTable = source.kind === "query" || (source.kind === "path" && !context.meanings?.ofPath(source));
  const message = `The ${type} JOIN needs ON or USING. To pair every row with every other, write CROSS JOIN.`;
  if (isTable) refuse(context, message, { start: join.start, end: item.end });
}

function checkUncorrelated(context: Context, join: Tree.Join): void {
  const {
    type,
    item: { source },
  } = join;
  const array = source.kind === "unnest" ? source.array : source;
  const owner = array.kind === "path" ? context.meanings?.ofPath(array)?.owner : undefined;
  if (owner && owner === context.meanings?.scopes.get(join))
    refuse(context, `A ${type} JOIN cannot unnest an array of its left side. Use LEFT JOIN.`, array);
}

export function checkTableOperator(context: Context, operator: Tree.TableOperator): void {
  if (operator.kind === "unpivot") checkLabels(context, operator);
  if (operator.kind !== "pivot") return checkQueriesIn(context, operator);
  for (const { expression } of operator.aggregates) {
    const { aggregate, unknown } = checkExpressions(context, expression, { clause: "PIVOT", aggregates: true });
    if (!aggregate && !unknown) refuse(context, "PIVOT needs an aggregate here.", expression);
  }
  const nameless = operator.aggregates.length > 1 && operator.aggregates.find(({ alias }) => !alias);
  if (nameless) refuse(context, "Each of several aggregates in a PIVOT needs an alias.", nameless);
  checkExpressions(context, [operator.for, operator.values], { clause: "the FOR of a PIVOT" });
}

function checkLabels(context: Context, { groups }: Tree.Unpivot): void {
  const number = groups.find(({ label }) => label && isNumeral(label))?.label;
  if (number && groups.some(({ label }) => !label || label.kind === "string"))
    refuse(context, "If one label of an UNPIVOT is a number, every column needs a number as its label.", number);
}

function aliasesIn(context: Context, node: Tree.From | Tree.FromItem): Alias[] {
  if (node.kind === "from") {
    const aliases = aliasesIn(context, node.first);
    for (const { item } of node.joins) aliases.push(...aliasesIn(context, item));
    return aliases;
  }
  const { source, alias, offset, operators } = node;
  const last = operators.findLast((operator) => operator.kind !== "tablesample");
  if (last) return last.alias ? [last.alias] : [];
  const position = offset ? [offset.alias ?? { ...offset, name: "offset" }] : [];
  if (alias) return [alias, ...position];
  if (source.kind === "from") return aliasesIn(context, source);
  if (source.kind !== "path") return position;
  const names = source.parts.map(({ name }) => name);
  return [{ ...source, name: isQuotedWhole(context, source) ? names.join(".") : (names.at(-1) ?? "") }, ...position];
}
