// A query's CTEs, branches and pipe operators.
import { expressionsOf, groupingKeysOf, numberIn } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { visit } from "../../sql/visit";
import type { Span } from "../../text/span";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import { checkExpressions, checkQueriesIn, type Contents } from "./expression";
import { checkFrom, checkJoin, checkTableOperator } from "./from";
import { checkAggregated } from "./grouping";
import { refuse, refuseRepeats } from "./refuse";
import { checkItem, checkSelect, surroundingsOf } from "./select";

export function checkQuery(context: Context, query: Tree.Query): void {
  const { body, orderBy, limit, pipes } = query;
  if (query.with) checkWith(context, query.with);
  if (body.kind === "select") checkSelect(context, body, orderBy);
  else {
    checkBody(context, body);
    checkExpressions(context, orderBy, {
      clause: "the ORDER BY of several queries, or of one in brackets",
      windows: true,
    });
  }
  if (limit) checkLimit(context, limit);
  for (const operator of pipes) checkPipe(context, operator);
}

function checkWith(context: Context, { recursive, tables }: Tree.With): void {
  const names = tables.map(({ name }) => name);
  refuseRepeats(context, names, (name) => `This WITH has two CTEs named ${name}.`);
  for (const { query } of tables) checkQuery(context, query);
  if (recursive) for (const table of tables) checkRecursion(context, table);
}

/** The branch that reads its own CTE sees one round's rows at a time, so it may not sum them up. */
function checkRecursion(context: Context, { name, query: { body } }: Tree.CommonTable): void {
  const step = body.kind === "set_operation" ? body.operands.at(-1) : undefined;
  if (step?.kind !== "select" || !step.from) return;
  const readsItself = [step.from.first, ...step.from.joins.map(({ item }) => item)].some(
    ({ source }) =>
      source.kind === "path" && source.parts.map((part) => keyOf(part.name)).join(".") === keyOf(name.name),
  );
  let at: Span | undefined = step.distinct ?? step.groupBy;
  visit([step.items, step.qualify], (node) => {
    if (node.kind === "call" && (node.over || context.meanings?.calls.get(node)?.kind === "aggregate"))
      at ??= node.name;
    return node.kind !== "query";
  });
  if (readsItself && at)
    refuse(context, `The recursive part of ${name.name} cannot use DISTINCT, GROUP BY, an aggregate or a window.`, at);
}

function checkBody(context: Context, body: Tree.QueryBody): void {
  if (body.kind === "select") checkSelect(context, body, undefined);
  else if (body.kind === "query") checkQuery(context, body);
  else if (body.kind === "from") checkFrom(context, body);
  else if (body.kind === "set_operation") for (const operand of body.operands) checkBody(context, operand);
}

function checkLimit(context: Context, limit: Tree.Limit): void {
  checkExpressions(context, limit, { clause: "LIMIT" });
  const negative = [limit.count, limit.offset].find((count) => numberIn(count) < 0);
  if (negative) refuse(context, "LIMIT and OFFSET cannot be negative.", negative);
}

function checkPipe(context: Context, operator: Tree.PipeOperator): void {
  switch (operator.kind) {
    case "select":
    case "extend": {
      const query = surroundingsOf(context, operator, operator.windows);
      const clause = `the pipe operator ${operator.kind.toUpperCase()}. Use AGGREGATE`;
      for (const item of operator.items) checkItem(context, item, { clause, windows: true, query });
      return;
    }
    case "aggregate":
      return checkAggregate(context, operator);
    case "with":
      return checkWith(context, operator);
    case "join":
      return checkJoin(context, operator);
    case "limit":
      return checkLimit(context, operator);
    case "pivot":
    case "unpivot":
    case "match_recognize":
    case "tablesample":
      return checkTableOperator(context, operator);
    default:
      checkExpressions(context, operator, { clause: "this pipe operator", windows: true });
  }
}

function checkAggregate(context: Context, node: Tree.Aggregate): void {
  if (node.privacy) return checkQueriesIn(context, node);
  const query = surroundingsOf(context, node, []);
  const reported = context.pass.problems.length;
  checkExpressions(context, expressionsOf(groupingKeysOf(node.groupBy?.items ?? [])), { clause: "GROUP BY", query });
  for (const item of node.items) {
    const { aggregate, unknown, window }: Contents = checkItem(context, item, {
      clause: "AGGREGATE",
      aggregates: true,
      query,
    });
    if (!aggregate && !unknown && !window)
      refuse(context, "An item of AGGREGATE needs an aggregate. The keys are added unasked.", item);
  }
  if (query.scope && context.pass.problems.length === reported) checkAggregated(context, node, query.scope);
}
