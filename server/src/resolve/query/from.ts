// A FROM clause. Its items and joins add their names to a scope, and give back what influences the rows.
import type * as Tree from "../../sql/tree";
import { INT64, TIMESTAMP } from "../../types/type";
import type { Context } from "../context";
import { column, joinRows, keyOf, Row, unknownRelation, type Column, type Relation } from "../model/row";
import { computed, indirect, mergeInfluences, NOTHING, oneOf, type Value } from "../model/value";
import { checkOperator } from "../typing/check-call";
import { expectType } from "../typing/expect";
import { reportMismatch } from "../typing/report";
import { nameColumn } from "./columns";
import { elementValue, resolveCondition, resolveExpression, resolveFlattened, SYNTAX_ERROR_HERE } from "./expression";
import { startsInScope } from "./names";
import { resolveQuery } from "./query";
import { rangeVariable, Scope } from "./scope";
import { aliasedRow, valueTable } from "./select";
import { resolveTableFunction } from "./table-function";
import { applyTableOperator } from "./table-operator";
import { readTable, type TableRelation } from "./tables";

export function resolveFrom(scope: Scope, from: Tree.From): Value {
  const influences = [resolveFromItem(scope, from.first, scope)];
  for (const join of from.joins) influences.push(resolveJoin(scope, join));
  return mergeInfluences(influences);
}

export function resolveJoin(scope: Scope, join: Tree.Join): Value {
  const { context } = scope;
  context.meanings?.scopes.set(join, scope);
  const right = scope.child();
  const influence = resolveFromItem(scope, join.item, right);
  const keys = join.using ? joinUsing(scope, right, join, join.using) : [];
  if (!join.using) scope.addNamesOf(right);
  if (join.on) keys.push(resolveCondition(scope, "ON", join.on.expression));
  const kind = context.step({ start: join.start, end: join.item.start }, NOTHING);
  const condition = join.on ?? join.using;
  return mergeInfluences([influence, kind, condition ? context.step(condition, indirect("JOIN", keys)) : NOTHING]);
}

/** Resolves an item that stands to the right of the names in `left`, and adds its own names to `into`. */
export function resolveFromItem(left: Scope, item: Tree.FromItem, into: Scope): Value {
  const own = item.operators.length > 0 ? left.child() : into;
  let influence = addSource(left, item, own);
  if (item.systemTime) {
    const time = resolveExpression(left.parent ?? left, item.systemTime);
    expectType(left.context, "FOR SYSTEM_TIME AS OF", { at: item.systemTime, value: time }, TIMESTAMP);
    influence = mergeInfluences([influence, left.context.step(item.systemTime, indirect("FILTER", [time]))]);
  }
  for (const operator of item.operators) influence = mergeInfluences([influence, applyTableOperator(own, operator)]);
  if (own !== into) into.addNamesOf(own);
  return influence;
}

/** Adds a table to a scope, under its alias or the last part of its path. */
export function addTable(
  scope: Scope,
  relation: TableRelation,
  path: Tree.Path,
  alias: Tree.Identifier | undefined,
): void {
  const { table } = relation;
  scope.element = relation.element;
  scope.rows.push(aliasedRow((alias ?? path.parts.at(-1))?.name, relation));
  if (table) scope.tables.push(table);
  const last = path.parts.at(-1);
  if (alias) return scope.addRange(rangeVariable(alias.name, relation, table));
  if (!last) return;
  const quotedWhole = isQuotedWhole(scope.context, path);
  scope.addRange(rangeVariable(last.name, relation, table, quotedWhole));
  if (quotedWhole) scope.addRange(rangeVariable(path.parts.map(({ name }) => name).join("."), relation, table));
}

/** Whether one pair of backticks holds the last part and the one before it. */
export function isQuotedWhole({ state }: Context, { parts, end }: Tree.Path): boolean {
  const last = parts.length > 1 ? parts.at(-1) : undefined;
  return (
    last !== undefined &&
    state.source.text[last.start - 1] === "." &&
    last.end < end &&
    state.source.text[last.start] !== "`"
  );
}

function addSource(left: Scope, item: Tree.FromItem, into: Scope): Value {
  const { source, alias } = item;
  const { context } = left;
  if (source.kind === "unnest") return addArray(left, item, source.array, alias, into);
  if (source.kind === "from") {
    const nested = new Scope(context, left.parent);
    const influence = resolveFrom(nested, source);
    into.addNamesOf(nested);
    if (alias) into.addRange(rangeVariable(alias.name, { row: joinRows(nested.rows), influence }));
    return influence;
  }
  if (source.kind === "path") {
    if (isArrayPath(left, source)) return addArray(left, item, source, alias ?? source.parts.at(-1), into);
    const relation = readTable(left, source);
    addTable(into, relation, source, alias);
    return context.step(source, relation.influence);
  }
  const relation = derivedRelation(left, source);
  into.element = relation.element;
  into.rows.push(aliasedRow(alias?.name, relation));
  if (alias) into.addRange(rangeVariable(alias.name, relation));
  return relation.influence;
}

function isArrayPath(scope: Scope, path: Tree.Path): boolean {
  const [first] = path.parts;
  const { text } = scope.context.state.source;
  const startsInsideQuotes = first !== undefined && first.start > path.start && text[path.start] === "`";
  return !startsInsideQuotes && startsInScope(scope, path);
}

function derivedRelation(left: Scope, source: Tree.Query | Tree.Call | Tree.GraphTable | Tree.Missing): Relation {
  switch (source.kind) {
    case "query":
      // A subquery does not see the items beside it.
      return resolveQuery(left.parent ?? new Scope(left.context), source);
    case "call":
      return resolveTableFunction(left, source);
    case "graph":
      readTable(left, source.graph);
      left.context.gap("unsupported", "The columns of a graph query are not traced.", source);
      return unknownRelation("The columns of a graph query are not traced.");
    case "missing":
      return unknownRelation(SYNTAX_ERROR_HERE);
  }
}

function addArray(
  left: Scope,
  item: Tree.FromItem,
  array: Tree.Expression,
  name: Tree.Identifier | undefined,
  into: Scope,
): Value {
  const { context } = left;
  const value = resolveFlattened(left, array);
  const isNoArray = value.type.kind !== "array" && value.type.kind !== "unknown" && value.literal?.kind !== "null";
  if (isNoArray) reportMismatch(context, "UNNEST needs an array", { at: array, value });
  const element = context.step(array, elementValue(value));
  const whole = item.alias
    ? context.define(item.alias.name, element, { item: item.alias, alias: item.alias })
    : column(name?.name ?? "", element);
  const relation = context.pass.evidence.provesScalar(element)
    ? { row: new Row([whole]), influence: NOTHING, element }
    : valueTable(element, NOTHING, whole);
  into.rows.push(relation.row);
  if (name) into.addRange({ ...rangeVariable(name.name, relation), whole });
  if (item.offset) addOffset(into, item.offset);
  else into.element = element;
  return context.step(item.source, NOTHING);
}

function addOffset(scope: Scope, item: Tree.WithOffset): void {
  const { alias } = item;
  const whole = scope.context.define(alias?.name ?? "offset", computed([], INT64), { item, alias });
  const row = new Row([whole]);
  scope.rows.push(row);
  scope.addRange({ kind: "range", whole, row, isValueTable: true, weak: false });
}

/** Puts each shared column first, once, and gives the values that are compared. */
function joinUsing(left: Scope, right: Scope, join: Tree.Join, using: Tree.Using): Value[] {
  const { context } = left;
  const keys: Value[] = [];
  const shared = using.columns.map((name): Column => {
    const [a, b] = [usingColumn(left, "left", name), usingColumn(right, "right", name)];
    keys.push(a.value, b.value);
    const sides = [
      { at: name, value: context.asColumn(a.value), subject: `the left ${name.name}` },
      { at: name, value: context.asColumn(b.value), subject: `the right ${name.name}` },
    ];
    checkOperator(context, "=", sides, "USING");
    context.link("using", [a, b], name);
    const value = join.type === "FULL" ? oneOf([a.value, b.value]) : join.type === "RIGHT" ? b.value : a.value;
    return { ...column(a.name, value, [...a.symbols, ...b.symbols]), uncertain: a.uncertain || b.uncertain };
  });
  const names = using.columns.map(({ name }) => name);
  left.addNamesOf(right);
  left.rows = [new Row(shared), ...left.rows.map((row) => row.without(names))];
  context.pass.budget.spendOnRow(left.rows.reduce((width, row) => width + row.entries.length, 0));
  // The variable of an array of scalars is now one side of the shared column.
  for (const { key } of shared) if (left.ranges.get(key)?.isValueTable) left.ranges.delete(key);
  return keys;
}

function usingColumn(side: Scope, which: "left" | "right", name: Tree.Identifier): Column {
  const range = side.ranges.get(keyOf(name.name));
  const rows = range?.isValueTable ? [new Row([range.whole])] : side.rows;
  return nameColumn(side.context, rows, name, `The ${which} side of the join has no column named ${name.name}.`);
}
