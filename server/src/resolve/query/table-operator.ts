// PIVOT, UNPIVOT, MATCH_RECOGNIZE and TABLESAMPLE. Each replaces the names of a scope with those of its result.
import { expressionsOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { shortTypeName } from "../../types/spelling";
import { INT64, STRING, surelyDiffer, UNKNOWN } from "../../types/type";
import { column, joinRows, keyOf, openStar, Row, valueOf, type Column, type Entry } from "../model/row";
import {
  computed,
  indirect,
  mergeInfluences,
  NOTHING,
  oneOf,
  passThrough,
  shapeOf,
  unknown,
  withShape,
  type Value,
} from "../model/value";
import { checkOperator } from "../typing/check-call";
import { reportMismatch } from "../typing/report";
import { resolveAliased, resolveAll, resolveExpression, resolveTyped } from "./expression";
import { rangeVariable, type Scope } from "./scope";

const DATE = /\d{4}-\d\d-\d\d/;
/** A number that is written as BigQuery would print it. */
const DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?$/;

/** Gives what the operator adds to the influences. */
export function applyTableOperator(scope: Scope, operator: Tree.TableOperator): Value {
  if (operator.kind === "tablesample") return scope.context.step(operator, NOTHING);
  const [row, influence] =
    operator.kind === "pivot"
      ? pivot(scope, operator)
      : operator.kind === "unpivot"
        ? unpivot(scope, operator)
        : matchRecognize(scope, operator);
  scope.context.pass.budget.spendOnRow(row.entries.length);
  scope.rows = [row];
  scope.tables = [];
  scope.ranges.clear();
  if (operator.alias) scope.addRange(rangeVariable(operator.alias.name, { row, influence }));
  return influence;
}

function pivot(scope: Scope, node: Tree.Pivot): [Row, Value] {
  const { context } = scope;
  const named = (scope.named = new Set());
  const aggregates = node.aggregates.map((item) => ({
    item,
    value: context.step(item, resolveExpression(scope, item.expression)),
  }));
  const key = context.step(node.for, resolveExpression(scope, node.for));
  scope.named = undefined;
  const keyType = shortTypeName(key.type);
  // The columns that it does not name are the groups.
  const groups = joinRows(scope.rows).without([...named]);
  const pivoted = node.values.flatMap((choice): Entry[] => {
    const suffix = choice.alias?.name ?? pivotName(choice.expression, keyType);
    const sought = resolveTyped(scope.parent ?? scope, choice.expression);
    checkOperator(context, "IS DISTINCT FROM", [{ at: node.for, value: key }, sought], "PIVOT");
    const chooser = indirect("CONDITIONAL", [key, sought.value]);
    return aggregates.map(({ item, value }) => {
      if (suffix === undefined)
        return openStar(unknown("The name of a PIVOT column is not known.", [computed([value])]));
      const prefix = item.alias?.name;
      const isNumeral =
        !choice.alias && /^\d/.test(suffix) && (choice.expression.kind !== "string" || keyType === "DATE");
      const name = prefix ? `${prefix}_${suffix}` : isNumeral ? `_${suffix}` : suffix;
      const chosen = passThrough([value], shapeOf(value), "AGGREGATION", chooser);
      // Only an alias that is the whole name can be edited to rename the column.
      if (!prefix) return context.define(name, chosen, { item: choice, alias: choice.alias });
      return column(name, context.step(choice, chosen, name));
    });
  });
  return [new Row([...groups.entries, ...pivoted]), indirect("GROUP_BY", groups.columns.map(valueOf))];
}

/** The name that BigQuery gives to the column for a value, before any leading underscore. */
function pivotName(value: Tree.Expression, type: string | undefined): string | undefined {
  if (value.kind === "string") {
    // A string that looks like a date is read as one if the key is a date.
    if (type === "STRING" || !DATE.test(value.value)) return value.value;
    return type === "DATE" ? value.value.replaceAll("-", "_") : undefined;
  }
  if (value.kind === "path") return value.parts.at(-1)?.name;
  if (value.kind === "unary" && value.operator === "-") {
    const positive = pivotName(value.operand, type);
    return positive && `minus_${positive}`;
  }
  if (value.kind === "struct" && value.tuple) {
    const names = value.fields.map(({ expression }) => pivotName(expression, undefined));
    return names.includes(undefined) ? undefined : names.join("_");
  }
  if (value.kind !== "literal") return undefined;
  if (value.type === "NUMERIC" || value.type === "BIGNUMERIC") {
    return DECIMAL.exec(value.text)?.[0].replace("-", "minus_").replace(".", "_point_");
  }
  if (value.type === "NULL" || value.type === "BOOL") return value.text;
  if (value.type === "DATE") return DATE.exec(value.text)?.[0].replaceAll("-", "_");
  return value.type === "INT64" && /^\d+$/.test(value.text) ? value.text : undefined;
}

function unpivot(scope: Scope, node: Tree.Unpivot): [Row, Value] {
  const { context } = scope;
  const groups = node.groups.map(({ columns }) =>
    columns.map((path) => context.step(path, resolveExpression(scope, path))),
  );
  const define = (name: Tree.Identifier, value: Value): Column =>
    context.define(name.name, value, { item: name, alias: name });
  const values = node.valueColumns.map((name, at) => {
    const columns = groups.map((group, index) => ({
      at: node.groups[index]?.columns[at] ?? name,
      value: group[at] ?? NOTHING,
    }));
    // Unlike a union, it converts none of them.
    const first = columns.find(({ value }) => value.type.kind !== "unknown");
    const other = first && columns.find(({ value }) => surelyDiffer(value.type, first.value.type));
    if (other) reportMismatch(context, "The columns that UNPIVOT gathers need the very same type", other, first);
    const all = columns.map(({ value }) => value);
    return define(
      name,
      first?.value.type.kind === "scalar"
        ? withShape(oneOf(all), { type: other ? UNKNOWN : first.value.type })
        : oneOf(all),
    );
  });
  const isNumbered = node.groups.some(({ label }) => label !== undefined && label.kind !== "string");
  const kept = joinRows(scope.rows).without(
    node.groups.flatMap(({ columns }) => columns).map((path) => path.parts.at(-1)?.name ?? ""),
  );
  const label = define(node.nameColumn, context.step(node, computed([], isNumbered ? INT64 : STRING)));
  return [new Row([...kept.entries, ...values, label]), context.step(node, NOTHING)];
}

function matchRecognize(scope: Scope, node: Tree.MatchRecognize): [Row, Value] {
  const input = { row: joinRows(scope.rows), influence: NOTHING };
  const keys = node.partitionBy.map((expression) =>
    resolveAliased(scope, { ...expression, expression, alias: undefined }),
  );
  const order = resolveAll(scope, expressionsOf(node.orderBy));
  const matching = scope.child();
  for (const { name } of node.definitions) matching.ranges.set(keyOf(name.name), rangeVariable(name.name, input));
  const conditions = resolveAll(
    matching,
    node.definitions.map(({ value }) => value),
  );
  const measures = node.measures.map((measure) => resolveAliased(matching, measure));
  const influences = [indirect("GROUP_BY", keys.map(valueOf)), indirect("SORT", order), indirect("FILTER", conditions)];
  return [new Row([...keys, ...measures]), scope.context.step(node, mergeInfluences(influences))];
}
