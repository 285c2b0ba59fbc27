// The value of a function call, with its aggregate modifiers and its window.
import type { DirectSubtype } from "../../graph/model";
import { expressionsOf, groupingKeysOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import type { Ability } from "../../types/coercion";
import { functionNamed, type FunctionDefinition } from "../../types/functions";
import { WEEKDAYS } from "../../types/keywords";
import type { Match } from "../../types/match";
import type { Role } from "../../types/signature";
import { arrayOf, fieldsIn, INT64, isFlat, NUMBERS, UNKNOWN, type Type } from "../../types/type";
import { column, keyOf, Row } from "../model/row";
import {
  commonShape,
  computed,
  indirect,
  jsonPart,
  mergeInfluences,
  NOTHING,
  passThrough,
  shapeOf,
  struct,
  type Value,
} from "../model/value";
import { callFunction, findRoutine } from "../script/routines";
import { checkCall, checkFormat, checkModifiers, type TypedArgument } from "../typing/check-call";
import { expectAbility, expectType } from "../typing/expect";
import { reportMismatch, textAt } from "../typing/report";
import { reportUnknownFunction } from "../typing/unknown-names";
import { nullValue } from "./constructors";
import {
  elementValue,
  resolveAll,
  resolveExpression,
  resolveFlattened,
  resolveLambda,
  resolveTyped,
} from "./expression";
import { constantJsonPath } from "./json-path";
import { intervalValue } from "./operators";
import type { Scope } from "./scope";

export function resolveCall(scope: Scope, call: Tree.Call): Value {
  const name = functionName(call);
  const routine = findRoutine(scope.context, withoutSafe(call.name));
  const definition = routine ? undefined : functionNamed(name);
  const aggregates =
    definition?.kind === "aggregate" || routine?.tree.object === "aggregate_function" || (call.modifiers && !call.over);
  if (routine)
    scope.context.meanings?.calls.set(call, {
      name,
      kind: routine.tree.object === "aggregate_function" ? "aggregate" : "scalar",
    });
  if (aggregates || call.over) scope.query.aggregates++;
  // A percentile needs a window, but sums up its rows as an aggregate does.
  const via = aggregates || definition?.traits.has("unsorted") ? "AGGREGATION" : "TRANSFORMATION";
  const value = routine
    ? callFunction(scope, call, routine)
    : definition && definition.kind !== "table"
      ? builtIn(scope, call, definition, via)
      : unknownFunction(scope, call, definition ? undefined : name, via);
  if (!call.modifiers && !call.over) return value;
  const chooser = mergeInfluences([
    modifiersOf(scope, call.modifiers),
    call.over ? windowOf(scope, call.over) : NOTHING,
  ]);
  return chooser === NOTHING ? value : passThrough([value], shapeOf(value), "IDENTITY", chooser);
}

/** In upper case, without `SAFE.`. */
export function functionName({ name }: Tree.Call): string {
  const { parts } = withoutSafe(name);
  return (parts.length === 1 && parts[0] ? parts[0].name : parts.map((part) => part.name).join(".")).toUpperCase();
}

export function declareWindows(scope: Scope, windows: readonly Tree.NamedWindow[]): void {
  scope.windows =
    windows.length > 0 ? new Map(windows.map(({ name, window }) => [keyOf(name.name), { window }])) : undefined;
}

/** Resolves the named windows that nothing used, since they name columns all the same. */
export function finishWindows(scope: Scope): void {
  for (const key of scope.windows?.keys() ?? []) namedWindow(scope, key);
}

function withoutSafe(path: Tree.Path): Tree.Path {
  return path.parts.length > 1 && keyOf(path.parts[0]?.name ?? "") === "safe"
    ? { ...path, parts: path.parts.slice(1) }
    : path;
}

function unknownFunction(scope: Scope, call: Tree.Call, name: string | undefined, via: DirectSubtype): Value {
  const { context } = scope;
  const reported = context.pass.problems.length;
  const args = resolveAll(scope, [...call.args, ...call.named.map(({ value }) => value)]);
  if (!name?.includes(".")) forgetUnknownColumns(scope, reported);
  if (name !== undefined) reportUnknownFunction(context, name, call);
  return computed(args, UNKNOWN, via);
}

/** In a call that is wrong as a whole, a name may be meant as a keyword: `DATEADD(day, 1, d)`. */
function forgetUnknownColumns({ context: { pass } }: Scope, since: number): void {
  pass.problems.push(...pass.problems.splice(since).filter(({ kind }) => kind !== "unknown-column"));
}

function builtIn(scope: Scope, call: Tree.Call, definition: FunctionDefinition, via: DirectSubtype): Value {
  const { context } = scope;
  const { name, traits } = definition;
  const reported = context.pass.problems.length;
  const args = resolveArguments(scope, call, definition);
  const callee = { definition, label: name, at: call.name };
  const checking = checkModifiers(context, callee, call) ? context : context.with({ reportsProblems: false });
  const match = checkCall(checking, callee, args);
  // With the wrong arguments, another function may have been meant: `MAX(a, b)`.
  if (match.fault?.kind !== "count") checking.meanings?.calls.set(call, definition);
  if (match.fault?.kind === "keyword" && !match.fault.typed) forgetUnknownColumns(scope, reported);
  if (name === "FORMAT" && !match.fault) checkFormat(checking, args);
  if (call.modifiers?.distinct && args[0] && !match.fault) expectAbility(checking, "DISTINCT", args[0], "grouped");
  const values = args.map(({ value }) => value);
  context.pass.evidence.proveScalars(values.filter(({ template }, at) => template && takesScalar(definition, at)));
  // It never returns, so its message reaches no column, and it fits wherever a NULL does.
  if (name === "ERROR") return nullValue();
  if (name === "APPROX_TOP_COUNT" || name === "APPROX_TOP_SUM") return topValues(name, values, match.type);
  if (match.parameters.some((parameter) => parameter?.role === "passes")) return passOn(values, match, via);
  const isDocument = traits.has("subdocument");
  const path = isDocument || traits.has("jsonScalar") ? constantJsonPath(call.args[1]) : undefined;
  if (path !== undefined && values[0]) return jsonPart(values[0], { path, isDocument }, match.type);
  return computed(values, match.type, via, traits.has("masks"));
}

function resolveArguments(scope: Scope, call: Tree.Call, definition: FunctionDefinition): TypedArgument[] {
  const { name, keywordAt } = definition;
  const args: TypedArgument[] = call.modifiers?.star ? [{ at: call, value: NOTHING }] : [];
  for (const [index, at] of call.args.entries()) {
    if (index === keywordAt) args.push({ at, value: NOTHING, keyword: keywordOf(scope, at) });
    else if (at.kind === "lambda") args.push({ at, value: lambdaResult(scope, at, args), lambda: true });
    else if (at.kind === "interval")
      args.push({
        at,
        value: intervalValue(scope, at, takesStep(definition)),
        keyword: at.to ? undefined : at.part.name,
      });
    else args.push({ at, value: name === "FLATTEN" ? resolveFlattened(scope, at) : resolveExpression(scope, at) });
  }
  for (const named of call.named) args.push({ ...resolveTyped(scope, named.value), name: keyOf(named.name.name) });
  return args;
}

function takesStep({ signatures }: FunctionDefinition): boolean {
  return signatures.some(({ parameters }) => parameters.some(({ accepts }) => accepts.kind === "step"));
}

/** `WEEK(MONDAY)` is a WEEK. What is no word at all stands as its text, which matches none. */
function keywordOf({ context }: Scope, node: Tree.Expression): string {
  const word = (path: Tree.Expression | undefined): string | undefined =>
    path?.kind === "path" && path.parts.length === 1 ? path.parts[0]?.name.toUpperCase() : undefined;
  const isWeek = node.kind === "call" && word(node.name) === "WEEK" && WEEKDAYS.includes(word(node.args[0]) ?? "");
  return isWeek ? "WEEK" : (word(node) ?? textAt(context, node).toUpperCase());
}

function lambdaResult(scope: Scope, lambda: Tree.Lambda, before: readonly TypedArgument[]): Value {
  const elements = before.map(({ value }) => elementValue(value));
  return resolveLambda(scope, lambda, [...elements, computed([], INT64)]);
}

function takesScalar({ signatures }: FunctionDefinition, position: number): boolean {
  return signatures.every(({ parameters, open }) => {
    const accepts = (parameters[position] ?? parameters.findLast(({ repeats }) => repeats))?.accepts;
    return accepts ? accepts.kind === "types" && accepts.types.every(isFlat) : !open;
  });
}

function passOn(args: readonly Value[], { parameters, type }: Match, via: DirectSubtype): Value {
  const having = (role: Role): Value[] => args.filter((_, at) => (parameters[at]?.role ?? "operand") === role);
  const values = having("passes");
  // A lambda's result already depends on the array, as far as it reads the elements.
  const operands = parameters.some((parameter) => parameter?.lambda) ? [] : having("operand");
  const beside = [
    indirect("CONDITIONAL", having("chooses")),
    indirect("FILTER", having("filters")),
    operands.length > 0 ? computed(operands) : NOTHING,
  ];
  return passThrough(values, commonShape(values, type), via, mergeInfluences(beside));
}

function topValues(name: string, [value = NOTHING, weight = NOTHING]: readonly Value[], type: Type): Value {
  const measured = fieldsIn(type)?.columns[1]?.type;
  const measure =
    name === "APPROX_TOP_SUM"
      ? column("sum", computed([weight], measured))
      : column("count", computed([value], INT64, "AGGREGATION", true));
  const template = struct(new Row([column("value", value), measure]));
  return passThrough([template], { type: type === UNKNOWN ? type : arrayOf(template.type), template }, "AGGREGATION");
}

function modifiersOf(scope: Scope, modifiers: Tree.AggregateModifiers | undefined): Value {
  if (!modifiers) return NOTHING;
  const { where, having, groupBy, orderBy, limit } = modifiers;
  if (limit?.count) expectType(scope.context, "LIMIT", resolveTyped(scope, limit.count), INT64);
  const extreme = having?.extreme && keysOf(scope, `HAVING ${having.extreme}`, [having.expression], "ordered");
  return mergeInfluences([
    indirect("FILTER", [...resolveAll(scope, [where]), ...(extreme ?? resolveAll(scope, [having?.expression]))]),
    indirect("GROUP_BY", resolveAll(scope, expressionsOf(groupBy && groupingKeysOf(groupBy.items)))),
    indirect("SORT", keysOf(scope, "ORDER BY", expressionsOf(orderBy?.items), "ordered")),
  ]);
}

function windowOf(scope: Scope, window: Tree.Window): Value {
  const partition = keysOf(scope, "PARTITION BY", window.partitionBy, "partitioned");
  const order = keysOf(scope, "ORDER BY", expressionsOf(window.orderBy), "ordered");
  if (window.frame) checkFrame(scope, window, window.frame, order);
  const keys = indirect("WINDOW", [...partition, ...order]);
  return window.base ? mergeInfluences([namedWindow(scope.query, keyOf(window.base.name)), keys]) : keys;
}

function checkFrame(
  scope: Scope,
  { orderBy }: Tree.Window,
  { unit, from, to }: Tree.Frame,
  [value]: readonly Value[],
): void {
  const { context } = scope;
  const offsets = [from.offset, to.offset].flatMap((offset) => (offset ? resolveTyped(scope, offset) : []));
  const at = orderBy[0]?.expression;
  if (unit === "ROWS") offsets.every((offset) => expectType(context, "A frame of ROWS", offset, INT64));
  else if (offsets.length > 0 && at && value?.type.kind === "scalar" && !NUMBERS.includes(value.type))
    reportMismatch(context, "A RANGE frame with an offset needs a number to order by", { at, value });
}

function keysOf(scope: Scope, clause: string, nodes: readonly Tree.Expression[], ability: Ability): Value[] {
  return nodes.map((node) => {
    const key = resolveTyped(scope, node);
    expectAbility(scope.context, clause, key, ability);
    return key.value;
  });
}

function namedWindow(scope: Scope, key: string): Value {
  const named = scope.windows?.get(key);
  if (!named) return NOTHING;
  if (!named.value) {
    // A window that extends itself finds this.
    named.value = NOTHING;
    named.value = scope.context.step(named.window, windowOf(scope, named.window));
  }
  return named.value;
}
