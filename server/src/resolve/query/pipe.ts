// Pipe operators. Each reads the scope and the influences of the one before it.
import { groupingKeysOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { joinRows, keyOf, Row, unknownRelation, valueOf, type Column, type Relation } from "../model/row";
import { indirect, mergeInfluences, NOTHING, unknown, type Value } from "../model/value";
import { declareWindows, finishWindows } from "./call";
import { nameColumn } from "./columns";
import { resolveAliased, SYNTAX_ERROR_HERE } from "./expression";
import { resolveJoin } from "./from";
import { resolveLimit, resolveQuery, resolveWith } from "./query";
import { rangeVariable, type Scope } from "./scope";
import { aliasedRow, distinctOn, resolveFilter, selectFrom } from "./select";
import { nameColumns, resolveItems, resolveKeys, resolveReplacements } from "./select-list";
import { combine } from "./set-operation";
import { resolveTableFunction } from "./table-function";
import { applyTableOperator } from "./table-operator";

const UNREAD = "A pipe operator that BigQuery does not document is not traced.";

/** The table between two operators. */
export interface PipeInput {
  readonly scope: Scope;
  readonly influence: Value;
  readonly element?: Value | undefined;
}

export function pipeInput(outer: Scope, relation: Relation, alias?: Tree.Identifier): PipeInput {
  const scope = outer.child();
  scope.rows.push(aliasedRow(alias?.name, relation));
  if (alias) scope.addRange(rangeVariable(alias.name, relation));
  return { scope, influence: relation.influence, element: relation.element };
}

export function resolvePipes(outer: Scope, first: PipeInput, operators: readonly Tree.PipeOperator[]): Relation {
  let stage = first;
  for (const operator of operators) {
    if (operator.kind === "with") {
      outer = resolveWith(outer, operator);
      const scope = outer.child();
      scope.addNamesOf(stage.scope);
      stage = { ...stage, scope };
    } else stage = apply(outer, stage, operator);
  }
  return relationOf(stage);
}

export function relationOf({ scope, influence, element }: PipeInput): Relation {
  const row = joinRows(scope.rows);
  scope.context.pass.budget.spendOnRow(row.entries.length);
  return { row, influence, element };
}

function apply(outer: Scope, stage: PipeInput, operator: Exclude<Tree.PipeOperator, Tree.With>): PipeInput {
  const { scope } = stage;
  const { context } = scope;
  const filtered = (more: Value): PipeInput => ({ ...stage, influence: mergeInfluences([stage.influence, more]) });
  const reshaped = (more: Value): PipeInput => ({ ...filtered(more), element: undefined });
  switch (operator.kind) {
    case "select":
      return pipeInput(outer, selectFrom(scope, operator, stage.influence));
    case "extend":
    case "pipe_set":
    case "pipe_drop":
    case "rename":
      changeColumns(scope, operator);
      return { scope, influence: stage.influence };
    case "as":
      return pipeInput(outer, relationOf(stage), operator.alias);
    case "condition":
      return filtered(resolveFilter(scope, operator));
    case "aggregate":
      return pipeInput(outer, aggregate(stage, operator));
    case "distinct":
      return filtered(distinctOn(scope, joinRows(scope.rows), operator));
    case "join":
      return reshaped(resolveJoin(scope, operator));
    case "pipe_call":
      return pipeInput(outer, resolveTableFunction(outer, operator.call, relationOf(stage)), operator.alias);
    case "order_by":
      return filtered(
        context.step(operator, indirect("SORT", resolveKeys(scope, operator.items, joinRows(scope.rows)))),
      );
    case "limit":
      return filtered(resolveLimit(outer, operator));
    case "pipe_set_operation": {
      const others = operator.operands.map((node) => ({ node, relation: resolveQuery(outer, node) }));
      return pipeInput(
        outer,
        combine(context, { node: operator.operator, relation: relationOf(stage) }, others, operator.operator),
      );
    }
    case "tablesample":
      return filtered(applyTableOperator(scope, operator));
    case "pivot":
    case "unpivot":
    case "match_recognize":
      return reshaped(applyTableOperator(scope, operator));
    case "verbatim":
      context.gap("unsupported", UNREAD, operator);
      return afterUnread(outer, stage);
    case "missing":
      scope.rows.push(unknownRelation(SYNTAX_ERROR_HERE).row);
      return stage;
  }
}

/** Range variables may outlive the operator. Without them, `t.x` would pass for an outer column or a table. */
function afterUnread(outer: Scope, { scope, influence }: PipeInput): PipeInput {
  const next = pipeInput(outer, { row: withUncertainColumns(joinRows(scope.rows)), influence });
  for (const { whole, row, weak, isValueTable } of scope.ranges.values()) {
    const element = isValueTable ? unknown(UNREAD, [whole.value]) : undefined;
    next.scope.addRange(
      rangeVariable(whole.name, { row: withUncertainColumns(row), influence, element }, undefined, weak),
    );
  }
  return next;
}

/** Any of the columns may be gone or hold something else, and there may be more. */
function withUncertainColumns(row: Row): Row {
  const { entries } = row.mapValues((value) => unknown(UNREAD, [value]));
  const unsure = entries.map((entry) => (entry.kind === "column" ? { ...entry, uncertain: true } : entry));
  return joinRows([new Row(unsure), unknownRelation(UNREAD).row]);
}

/** These leave the range variables, which still give the columns as they were. */
function changeColumns(scope: Scope, operator: Tree.Extend | Tree.PipeSet | Tree.PipeDrop | Tree.Rename): void {
  const { context } = scope;
  const row = joinRows(scope.rows);
  context.pass.budget.spendOnRow(row.entries.length);
  if (operator.kind === "extend") {
    context.meanings?.scopes.set(operator, scope);
    declareWindows(scope, operator.windows);
    const added = resolveItems(scope, operator.items).row;
    finishWindows(scope);
    scope.rows = [row, added];
    for (const { key } of added.columns) scope.ranges.delete(key);
    return;
  }
  if (operator.kind === "pipe_drop") {
    nameColumns(scope, [row], operator.columns);
    scope.rows = [row.without(operator.columns.map(({ name }) => name))];
    for (const { name } of operator.columns) scope.ranges.delete(keyOf(name));
    return;
  }
  const replacements =
    operator.kind === "pipe_set"
      ? resolveReplacements(scope, [row], operator.items)
      : operator.items.map(({ from, to }): [string, Column] => {
          const item = { start: from.start, end: to.end };
          return [from.name, context.define(to.name, nameColumn(context, [row], from).value, { item, alias: to })];
        });
  scope.rows = [row.replacing(replacements)];
  for (const [name] of replacements) scope.ranges.delete(keyOf(name));
}

function aggregate({ scope, influence }: PipeInput, node: Tree.Aggregate): Relation {
  const { context } = scope;
  const { items, groupBy } = node;
  context.meanings?.scopes.set(node, scope);
  const input = joinRows(scope.rows);
  const keys = new Map<string | Column, Column>();
  const grouping: Value[] = [];
  const order: Value[] = [];
  for (const item of groupingKeysOf(groupBy?.items ?? [])) {
    const ordinal = item.expression.kind === "literal" ? input.columns[Number(item.expression.text) - 1] : undefined;
    const key = ordinal && !input.open && !item.alias ? ordinal : resolveAliased(scope, item);
    grouping.push(key.value);
    if (item.order) order.push(key.value);
    // Grouping sets may repeat a key, which is still one column.
    if (!keys.has(key.key)) keys.set(key.key || key, key);
  }
  const results = items.flatMap((item) => {
    const { entries } = resolveItems(scope, [item]).row;
    if (item.kind === "item" && item.order) order.push(...entries.map(valueOf));
    return entries;
  });
  const groups = groupBy ? context.step(groupBy, indirect("GROUP_BY", grouping)) : NOTHING;
  const sorting = order.length > 0 ? context.step(node, indirect("SORT", order)) : NOTHING;
  return { row: new Row([...keys.values(), ...results]), influence: mergeInfluences([influence, groups, sorting]) };
}
