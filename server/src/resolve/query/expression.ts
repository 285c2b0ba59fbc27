// The value of an expression.
import { isNumeral } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { counted } from "../../text/plural";
import { encloses } from "../../text/span";
import { arrayOf, BOOL, INT64, JSON_TYPE, STRING, UNKNOWN } from "../../types/type";
import type { Context } from "../context";
import { rowOf } from "../model/fields";
import { column, keyOf, type Column, type Row } from "../model/row";
import type { Value } from "../model/value";
import {
  commonShape,
  computed,
  indirect,
  jsonPart,
  NOTHING,
  passThrough,
  shapeOf,
  struct,
  unknown,
} from "../model/value";
import { checkOperator } from "../typing/check-call";
import { expectAbility, expectSupertype, expectType } from "../typing/expect";
import { reportMismatch, type Typed } from "../typing/report";
import { refuseWidth } from "../validity/refuse";
import { resolveCall } from "./call";
import { fieldOf } from "./columns";
import { arrayConstructor, cast, literal, stringValue, structConstructor } from "./constructors";
import { resolvePath } from "./names";
import { extractValue, intervalValue, operatorValue } from "./operators";
import { resolveQuery } from "./query";
import type { Scope } from "./scope";
import { readRelationArgument } from "./table-function";

export const SYNTAX_ERROR_HERE = "The SQL has a syntax error here.";

export function resolveExpression(scope: Scope, node: Tree.Expression): Value {
  switch (node.kind) {
    case "path":
    case "field":
      return scope.context.asColumn(resolveNamed(scope, node).value);
    case "literal":
      return literal(scope.context, node);
    case "string":
      return stringValue(node.value);
    case "parameter":
      return scope.context.state.parameters?.get(node.name === "?" ? node.start : keyOf(node.name)) ?? computed([]);
    case "unary":
    case "binary":
    case "comparison":
    case "is":
    case "between":
    case "in":
      return operatorValue(scope, node);
    case "subscript":
      return subscript(scope.context, resolveTyped(scope, node.operand), resolveTyped(scope, node.index), node);
    case "call":
      return resolveCall(scope, node);
    case "cast":
      return cast(scope, node);
    case "extract":
      return extractValue(scope, node);
    case "interval":
      return intervalValue(scope, node);
    case "case":
      return caseExpression(scope, node);
    case "array":
      return arrayConstructor(scope, node);
    case "struct":
      return structConstructor(scope, node);
    case "subquery":
      return subquery(scope, node);
    case "with_expression":
      return withExpression(scope, node);
    case "lambda":
      return resolveLambda(scope, node, []);
    case "relation":
      readRelationArgument(scope, node);
      return NOTHING;
    case "missing":
      return unknown(SYNTAX_ERROR_HERE);
  }
}

export function resolveTyped(scope: Scope, at: Tree.Expression): Typed {
  return { at, value: resolveExpression(scope, at) };
}

/** `asker` is the keyword that it follows. */
export function resolveCondition(scope: Scope, asker: string, node: Tree.Expression): Value {
  const condition = resolveTyped(scope, node);
  expectType(scope.context, asker, condition, BOOL);
  return condition.value;
}

/** For the argument of UNNEST, where a path may lead through an array to a field of each element. */
export function resolveFlattened(scope: Scope, node: Tree.Expression): Value {
  return node.kind === "path" || node.kind === "field"
    ? scope.context.asColumn(resolveNamed(scope, node, true).value)
    : resolveExpression(scope, node);
}

/** Skips the parts that are absent. */
export function resolveAll(scope: Scope, nodes: readonly (Tree.Expression | undefined)[]): Value[] {
  return nodes.filter((node) => node !== undefined).map((node) => resolveExpression(scope, node));
}

/** The column that an expression makes in a select list or a struct, under its alias or the name that it ends in. */
export function resolveAliased(scope: Scope, item: Omit<Tree.Aliased, "kind">): Column {
  const { expression, alias } = item;
  const named = expression.kind === "path" || expression.kind === "field" ? resolveNamed(scope, expression) : undefined;
  const { context } = scope;
  const value = named ? context.asColumn(named.value) : resolveExpression(scope, expression);
  if (!named) context.pass.expressions.set(value, { context, at: expression });
  const name = alias?.name ?? (named?.name && lastName(expression)?.name) ?? "";
  return context.define(name, value, { item, alias, namedAfter: alias ? undefined : named?.symbols[0] });
}

export function lastName(node: Tree.Expression): Tree.Identifier | undefined {
  return node.kind === "path" ? node.parts[node.parts.length - 1] : node.kind === "field" ? node.field : undefined;
}

export function resolveLambda(scope: Scope, node: Tree.Lambda, args: readonly Value[]): Value {
  const locals = node.parameters.map(({ name }, at) => column(name, args[at] ?? computed([])));
  return resolveExpression(scope.withLocals(locals), node.body);
}

export function elementValue(array: Value): Value {
  const { type } = array;
  const element = type.kind === "array" ? type.element : type.kind === "unknown" ? type : UNKNOWN;
  return passThrough([array], { ...shapeOf(array), type: element });
}

function resolveNamed(scope: Scope, node: Tree.Path | Tree.FieldAccess, flattens = false): Column {
  if (node.kind === "path") return resolvePath(scope, node, flattens);
  const operand = flattens ? resolveFlattened(scope, node.operand) : resolveExpression(scope, node.operand);
  const field = fieldOf(scope.context, operand, node.field, undefined, flattens);
  scope.context.use(field);
  return field;
}

function subscript(context: Context, operand: Typed, index: Typed, node: Tree.Subscript): Value {
  const { value } = operand;
  const { type } = value;
  if (type.kind === "struct" && node.index.kind === "literal") {
    const position = Number(node.index.text) - (node.mode?.endsWith("ORDINAL") ? 1 : 0);
    const field = position < rowOf(value).leading ? rowOf(value).columns[position] : undefined;
    if (field) return context.asColumn(field.value);
    if (!type.fields.open && isNumeral(node.index))
      refuseWidth(context, `The struct has only ${counted(type.fields.columns.length, "field")}.`, node.index);
  }
  const isKey = type.kind !== "array" && type.kind !== "struct" && !node.mode && index.value.type === STRING;
  if (type.kind === "scalar" && (type !== JSON_TYPE || node.mode))
    reportMismatch(context, node.mode ? `${node.mode} needs an array` : "A subscript needs an array or JSON", operand);
  else if (!isKey) expectType(context, "A subscript", index, INT64);
  const shape = type === JSON_TYPE ? { type } : shapeOf(elementValue(value));
  if (isKey && node.index.kind === "string")
    return jsonPart(value, { path: node.index.value, isDocument: true }, shape.type);
  // A key that is computed may be any, so the keys that follow it say nothing of the operand.
  const input = (type === JSON_TYPE && index.value.type !== INT64) || isKey ? computed([value]) : value;
  return passThrough([input], shape, "TRANSFORMATION", indirect("CONDITIONAL", [index.value]));
}

function caseExpression(scope: Scope, node: Tree.Case): Value {
  const { context } = scope;
  const conditions = node.operand ? [resolveTyped(scope, node.operand)] : [];
  const results: Typed[] = [];
  for (const { when, then } of node.branches) {
    conditions.push({
      at: when,
      value: node.operand ? resolveExpression(scope, when) : resolveCondition(scope, "WHEN", when),
    });
    results.push(resolveTyped(scope, then));
  }
  if (node.otherwise) results.push(resolveTyped(scope, node.otherwise));
  if (node.operand && conditions.length > 1) checkOperator(context, "=", conditions, "CASE");
  const type = expectSupertype(context, "The results of a CASE need one type", results) ?? UNKNOWN;
  const values = results.map(({ value }) => value);
  const chooser = indirect(
    "CONDITIONAL",
    conditions.map(({ value }) => value),
  );
  return passThrough(values, commonShape(values, type), "TRANSFORMATION", chooser);
}

function subquery(scope: Scope, node: Tree.Subquery): Value {
  const { row, element, influence } = resolveQuery(scope, node.query);
  if (node.form === "exists") return computed([influence], BOOL);
  const value = element ?? onlyColumn(row);
  if (!element) checkOneColumn(scope.context, row, node);
  if (node.form !== "array") return passThrough([value], shapeOf(value), "IDENTITY", influence);
  const fits = expectAbility(scope.context, "ARRAY", { at: node, value, subject: "the query's column" }, "collected");
  return passThrough(
    [value],
    { ...shapeOf(value), type: fits ? arrayOf(value.type) : UNKNOWN },
    "TRANSFORMATION",
    influence,
  );
}

function checkOneColumn(context: Context, row: Row, node: Tree.Subquery): void {
  // The known columns of an open star may be no more than inferred.
  const width = row.columns.filter(
    ({ at, uncertain }) => !uncertain && (!row.open || (at && encloses(node, at))),
  ).length;
  if (width < 2) return;
  const message = `This subquery must give one column, but gives ${row.open ? "at least " : ""}${width}. For a struct, write SELECT AS STRUCT.`;
  refuseWidth(context, message, node);
}

/** The value of a query that must have one column. */
export function onlyColumn(row: Row): Value {
  const [only] = row.entries;
  const value = only?.kind === "star" ? only.element?.value : only?.value;
  return value && row.entries.length === 1 ? value : passThrough([struct(row)], { type: UNKNOWN });
}

function withExpression(scope: Scope, node: Tree.WithExpression): Value {
  const inner = scope.withLocals([]);
  for (const { name, value } of node.variables) {
    inner.locals?.set(keyOf(name.name), column(name.name, resolveExpression(inner, value)));
  }
  return resolveExpression(inner, node.body);
}
