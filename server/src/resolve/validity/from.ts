// The names and the join conditions of a FROM clause.
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";
import type { Context } from "../context";
import { isQuotedWhole } from "../query/from";
import { checkExpressions, checkQueriesIn } from "./expression";
import { refuse, refuseRepeats } from "./refuse";

export function checkFrom(context: Context, node: Tree.From | Tree.FromItem): void {
  refuseRepeats(context, aliasesIn(context, node), (name) => `Two items of this FROM clause are called ${name}.`);
  checkParts(context, node);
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
  if (on || using || type === "COMMA" || type === "CROSS" || item.lateral) return;
  const { source } = item;
  const isTable = source.kind === "query" || (source.kind === "path" && !context.meanings?.ofPath(source));
  const message = `The ${type} JOIN needs ON or USING. To pair every row with every other, write CROSS JOIN.`;
  if (isTable) refuse(context, message, { start: join.start, end: item.end });
}

export function checkTableOperator(context: Context, operator: Tree.TableOperator): void {
  if (operator.kind !== "pivot") return checkQueriesIn(context, operator);
  for (const { expression, alias } of operator.aggregates) {
    const { aggregate, unknown } = checkExpressions(context, expression, { clause: "PIVOT", aggregates: true });
    if (!aggregate && !unknown) refuse(context, "PIVOT needs an aggregate here.", expression);
    else if (!alias && operator.aggregates.length > 1)
      refuse(context, "Each of several aggregates in a PIVOT needs an alias.", expression);
  }
  checkExpressions(context, [operator.for, operator.values], { clause: "the FOR of a PIVOT" });
}

function aliasesIn(context: Context, node: Tree.From | Tree.FromItem): (Span & { name: string })[] {
  if (node.kind === "from")
    return [node.first, ...node.joins.map(({ item }) => item)].flatMap((item) => aliasesIn(context, item));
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
