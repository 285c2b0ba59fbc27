// The value of a function call, with its aggregate modifiers and its window.
import type { DirectSubtype } from "../../graph/model";
import { expressionsOf, groupingKeysOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { column, keyOf, Row } from "../model/row";
import {
  commonShape,
  computed,
  indirect,
  mergeInfluences,
  NOTHING,
  passThrough,
  shapeOf,
  struct,
  type Value,
} from "../model/value";
import {
  arrayOf,
  elementOf,
  FLAT_TYPE,
  INT64_TYPE,
  STRUCT_TYPE,
  UNKNOWN_TYPE,
  type ValueType,
} from "../model/value-type";
import { callFunction, findRoutine } from "../script/routines";
import type { Passing } from "./builtins";
import {
  AGGREGATES,
  KEYWORD_ARGUMENTS,
  MASKING,
  PASSING,
  RESULT_TYPES,
  TEXT_FUNCTIONS,
  TYPE_KEEPING,
} from "./builtins";
import { concatenatedType, elementValue, resolveAll, resolveExpression, resolveLambda } from "./expression";
import type { Scope } from "./scope";

export function resolveCall(scope: Scope, call: Tree.Call): Value {
  const name = functionName(call);
  const routine = findRoutine(scope.context, withoutSafe(call.name));
  const aggregates =
    AGGREGATES.has(name) || routine?.tree.object === "aggregate_function" || (call.modifiers && !call.over);
  if (aggregates || call.over) scope.query.aggregates++;
  const via = aggregates ? "AGGREGATION" : "TRANSFORMATION";
  const value = routine ? callFunction(scope, call, routine) : builtIn(scope, call, name, via);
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

function builtIn(scope: Scope, call: Tree.Call, name: string, via: DirectSubtype): Value {
  const [array, lambda] = call.args;
  if (array && lambda?.kind === "lambda") return withLambda(scope, name, resolveExpression(scope, array), lambda);
  const keywordAt = KEYWORD_ARGUMENTS.get(name);
  const args = resolveAll(scope, keywordAt === undefined ? call.args : call.args.filter((_, at) => at !== keywordAt));
  for (const { value } of call.named) args.push(resolveExpression(scope, value));
  if (TEXT_FUNCTIONS.has(name) || TYPE_KEEPING.has(name)) scope.context.pass.evidence.proveScalars(args);
  const rule = PASSING.get(name);
  if (rule) return passOn(rule, args, via);
  // It never returns, so its message reaches no column.
  if (name === "ERROR") return NOTHING;
  if (name === "APPROX_TOP_COUNT" || name === "APPROX_TOP_SUM") return topValues(name, args);
  return computed(args, resultType(name, args), via, MASKING.has(name));
}

function passOn({ roles, result }: Passing, args: readonly Value[], via: DirectSubtype): Value {
  const having = (role: string): Value[] => args.filter((_, at) => (roles[at] ?? roles.at(-1)) === role);
  const [values, operands] = [having("value"), having("operand")];
  const shape = commonShape(values);
  const type = result === "array" ? arrayOf(shape.type) : result === "element" ? elementOf(shape.type) : shape.type;
  const beside = [indirect("CONDITIONAL", having("chooser")), operands.length > 0 ? computed(operands) : NOTHING];
  return passThrough(values, { ...shape, type }, via, mergeInfluences(beside));
}

function topValues(name: string, [value = NOTHING, weight = NOTHING]: readonly Value[]): Value {
  const measure =
    name === "APPROX_TOP_SUM"
      ? column("sum", computed([weight], FLAT_TYPE))
      : column("count", computed([value], INT64_TYPE, "AGGREGATION", true));
  const template = struct(new Row([column("value", value), measure]));
  return passThrough([template], { type: arrayOf(STRUCT_TYPE), template }, "AGGREGATION");
}

function withLambda(scope: Scope, name: string, array: Value, lambda: Tree.Lambda): Value {
  const result = resolveLambda(scope, lambda, [elementValue(array), computed([], INT64_TYPE)]);
  if (name === "ARRAY_FILTER")
    return passThrough([array], shapeOf(array), "TRANSFORMATION", indirect("FILTER", [result]));
  if (name !== "ARRAY_TRANSFORM") return computed([array, result]);
  return passThrough([result], { ...shapeOf(result), type: arrayOf(result.type) }, "TRANSFORMATION");
}

function resultType(name: string, args: readonly Value[]): ValueType {
  const fixed = RESULT_TYPES.get(name);
  if (fixed) return fixed;
  if (TEXT_FUNCTIONS.has(name)) return concatenatedType(args);
  if (!TYPE_KEEPING.has(name)) return UNKNOWN_TYPE;
  const { name: first } = args[0]?.type ?? UNKNOWN_TYPE;
  return first && (name === "SUM" || name.startsWith(`${first}_`)) ? { name: first } : FLAT_TYPE;
}

function modifiersOf(scope: Scope, modifiers: Tree.AggregateModifiers | undefined): Value {
  if (!modifiers) return NOTHING;
  const { where, having, groupBy, orderBy } = modifiers;
  return mergeInfluences([
    indirect("FILTER", resolveAll(scope, [where, having?.expression])),
    indirect("GROUP_BY", resolveAll(scope, expressionsOf(groupBy && groupingKeysOf(groupBy.items)))),
    indirect("SORT", resolveAll(scope, expressionsOf(orderBy?.items))),
  ]);
}

function windowOf(scope: Scope, window: Tree.Window): Value {
  const keys = indirect("WINDOW", resolveAll(scope, [...window.partitionBy, ...expressionsOf(window.orderBy)]));
  return window.base ? mergeInfluences([namedWindow(scope.query, keyOf(window.base.name)), keys]) : keys;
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
