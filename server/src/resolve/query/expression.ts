// The value of an expression.
import { operandsOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import type { Context } from "../context";
import { rowOf } from "../model/fields";
import { column, keyOf, Row, type Column } from "../model/row";
import type { Value } from "../model/value";
import {
  commonShape,
  computed,
  empty,
  indirect,
  NOTHING,
  oneOf,
  passThrough,
  shapeOf,
  struct,
  unknown,
} from "../model/value";
import {
  arrayOf,
  BOOL_TYPE,
  elementOf,
  FLAT_TYPE,
  INT64_TYPE,
  isFlat,
  namedType,
  STRING_TYPE,
  UNKNOWN_TYPE,
  widestNumber,
  type ValueType,
} from "../model/value-type";
import { resolveCall } from "./call";
import { fieldOf } from "./columns";
import { resolvePath } from "./names";
import { resolveQuery } from "./query";
import type { Scope } from "./scope";
import { readRelationArgument } from "./table-function";
import { declaredRow, declaredShape } from "./types";

export const SYNTAX_ERROR_HERE = "The SQL has a syntax error here.";

const ARITHMETIC = new Set(["+", "-", "*", "/"]);
const BITWISE = new Set(["|", "^", "&", "<<", ">>", "~"]);
const TAKING_STRUCTS = /^(!?=|IS.*|(NOT )?IN|\|\|)$/;
const EXTRACTED_TYPES = new Set(["DATE", "TIME", "DATETIME"]);

export function resolveExpression(scope: Scope, node: Tree.Expression): Value {
  switch (node.kind) {
    case "path":
    case "field":
      return resolveNamed(scope, node).value;
    case "literal":
      return node.type === "NULL" || node.type === "DEFAULT" ? NOTHING : computed([], namedType(node.type));
    case "string":
      return computed([], STRING_TYPE);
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
      return subscript(resolveExpression(scope, node.operand), resolveExpression(scope, node.index), node);
    case "call":
      return resolveCall(scope, node);
    case "cast":
      return cast(scope, node);
    case "extract": {
      const type = EXTRACTED_TYPES.has(node.part.name) ? namedType(node.part.name) : INT64_TYPE;
      return computed(resolveAll(scope, [node.operand, node.timeZone]), type);
    }
    case "interval":
      return computed([resolveExpression(scope, node.operand)], namedType("INTERVAL"));
    case "case":
      return caseExpression(scope, node);
    case "array":
      return array(scope, node);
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

/** Skips the parts that are absent. */
export function resolveAll(scope: Scope, nodes: readonly (Tree.Expression | undefined)[]): Value[] {
  return nodes.filter((node) => node !== undefined).map((node) => resolveExpression(scope, node));
}

/** The column that an expression makes in a select list or a struct, under its alias or the name that it ends in. */
export function resolveAliased(scope: Scope, item: Omit<Tree.Aliased, "kind">): Column {
  const { expression, alias } = item;
  const named = expression.kind === "path" || expression.kind === "field" ? resolveNamed(scope, expression) : undefined;
  const value = named?.value ?? resolveExpression(scope, expression);
  const name = alias?.name ?? (named?.name && lastName(expression)?.name) ?? "";
  return scope.context.define(name, value, { item, alias, namedAfter: alias ? undefined : named?.symbols[0] });
}

function lastName(node: Tree.Expression): Tree.Identifier | undefined {
  return node.kind === "path" ? node.parts.at(-1) : node.kind === "field" ? node.field : undefined;
}

export function resolveLambda(scope: Scope, node: Tree.Lambda, args: readonly Value[]): Value {
  const locals = node.parameters.map(({ name }, at) => column(name, args[at] ?? computed([])));
  return resolveExpression(scope.withLocals(locals), node.body);
}

export function elementValue(array: Value): Value {
  return passThrough([array], { ...shapeOf(array), type: elementOf(array.type) });
}

function resolveNamed(scope: Scope, node: Tree.Path | Tree.FieldAccess): Column {
  if (node.kind === "path") return resolvePath(scope, node);
  const field = fieldOf(scope.context, resolveExpression(scope, node.operand), node.field);
  scope.context.use(field);
  return field;
}

function operatorValue(scope: Scope, node: Tree.OperatorExpression): Value {
  const operands = resolveAll(scope, operandsOf(node));
  const operators =
    "operators" in node ? node.operators : ["operator" in node ? node.operator : node.kind.toUpperCase()];
  const [operator = ""] = operators;
  // Most operators take only scalars, and the others pair a scalar only with a scalar.
  if (!TAKING_STRUCTS.test(operator) || operands.some(({ type }) => isFlat(type)))
    scope.context.pass.evidence.proveScalars(operands);
  if (operator === "||") {
    const isScalar = operands.some(({ type }) => isFlat(type));
    return isScalar ? computed(operands, concatenatedType(operands)) : oneOf(operands, "TRANSFORMATION");
  }
  const type = ARITHMETIC.has(operator) ? sumType(operators, operands) : BITWISE.has(operator) ? FLAT_TYPE : BOOL_TYPE;
  return computed(operands.length > 16 ? [...new Set(operands)] : operands, type);
}

export function concatenatedType(operands: readonly Value[]): ValueType {
  const { type = UNKNOWN_TYPE } =
    operands.find((each) => each.type.name === "STRING" || each.type.name === "BYTES") ?? {};
  return { name: type.name, flat: true, repeated: operands.some((each) => each.type.repeated) };
}

function sumType(operators: readonly string[], operands: readonly Value[]): ValueType {
  const types = operands.map(({ type }) => type);
  // A FLOAT64 literal adapts to a NUMERIC.
  const name = types.every((type) => type.name === "INT64" || type.name === "FLOAT64")
    ? widestNumber(types)
    : undefined;
  return name ? { name: operators.includes("/") ? "FLOAT64" : name } : FLAT_TYPE;
}

function subscript(operand: Value, index: Value, node: Tree.Subscript): Value {
  const chooser = indirect("CONDITIONAL", [index]);
  const { template } = shapeOf(operand);
  if (!operand.type.repeated && template?.kind === "struct" && node.index.kind === "literal") {
    const position = Number(node.index.text) - (node.mode?.endsWith("ORDINAL") ? 1 : 0);
    const field = rowOf(operand).columns[position];
    if (field) return field.value;
  }
  return passThrough([operand], { ...shapeOf(operand), type: elementOf(operand.type) }, "TRANSFORMATION", chooser);
}

function cast(scope: Scope, node: Tree.Cast): Value {
  const operand = resolveExpression(scope, node.operand);
  const shape = declaredShape(scope.context, node.type);
  if (operand === NOTHING) return empty(shape);
  if (shape.template) return passThrough([operand], shape, "TRANSFORMATION");
  if (isFlat(shape.type)) scope.context.pass.evidence.proveScalars([operand]);
  return computed([operand, ...resolveAll(scope, [node.format, node.timeZone])], shape.type);
}

function caseExpression(scope: Scope, node: Tree.Case): Value {
  const conditions = node.operand ? [resolveExpression(scope, node.operand)] : [];
  const results: Value[] = [];
  for (const { when, then } of node.branches) {
    conditions.push(resolveExpression(scope, when));
    results.push(resolveExpression(scope, then));
  }
  if (node.otherwise) results.push(resolveExpression(scope, node.otherwise));
  return oneOf(results, "TRANSFORMATION", indirect("CONDITIONAL", conditions));
}

function array(scope: Scope, node: Tree.ArrayConstructor): Value {
  const elements = resolveAll(scope, node.elements);
  const shape = node.type ? declaredShape(scope.context, node.type) : commonShape(elements);
  const arrayShape = { ...shape, type: arrayOf(shape.type) };
  return elements.length === 0 ? empty(arrayShape) : passThrough(elements, arrayShape, "TRANSFORMATION");
}

function structConstructor(scope: Scope, node: Tree.StructConstructor): Value {
  const { context } = scope;
  if (!node.type?.fields && !node.tuple)
    return struct(new Row(node.fields.map((field) => resolveAliased(scope, field))));
  const values = node.fields.map((field) => context.step(field, resolveExpression(scope, field.expression)));
  if (!node.type?.fields) return struct(new Row(values.map((value) => column("", value))));
  return struct(filled(context, node.type.fields, values));
}

function filled(context: Context, fields: readonly Tree.TypedName[], values: readonly Value[]): Row {
  return declaredRow(context, fields).mapValues((declared, _, at) =>
    passThrough([values[at] ?? NOTHING], shapeOf(declared)),
  );
}

function subquery(scope: Scope, node: Tree.Subquery): Value {
  const { row, element, influence } = resolveQuery(scope, node.query);
  if (node.form === "exists") return computed([influence], BOOL_TYPE);
  const value = element ?? onlyColumn(row);
  if (node.form !== "array") return passThrough([value], shapeOf(value), "IDENTITY", influence);
  return passThrough([value], { ...shapeOf(value), type: arrayOf(value.type) }, "TRANSFORMATION", influence);
}

/** The value of a query that must have one column. */
export function onlyColumn(row: Row): Value {
  const [only] = row.entries;
  const value = only?.kind === "star" ? only.element?.value : only?.value;
  return value && row.entries.length === 1 ? value : passThrough([struct(row)], { type: UNKNOWN_TYPE });
}

function withExpression(scope: Scope, node: Tree.WithExpression): Value {
  const inner = scope.withLocals([]);
  for (const { name, value } of node.variables) {
    inner.locals?.set(keyOf(name.name), column(name.name, resolveExpression(inner, value)));
  }
  return resolveExpression(inner, node.body);
}
