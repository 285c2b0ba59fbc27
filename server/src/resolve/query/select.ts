// One SELECT, clause by clause.
import { groupingKeysOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";
import { fieldsIn, isFlat } from "../../types/type";
import { rowOf } from "../model/fields";
import { column, Row, unknownRelation, valueOf, type Relation } from "../model/row";
import { indirect, mergeInfluences, NOTHING, type Value } from "../model/value";
import { typedColumn } from "../typing/assignment";
import { expectAbility } from "../typing/expect";
import { declareWindows, finishWindows } from "./call";
import { builtStruct } from "./constructors";
import { onlyColumn, resolveCondition, resolveExpression, SYNTAX_ERROR_HERE } from "./expression";
import { resolveFrom } from "./from";
import { checkLeftJoins } from "./likely-mistakes";
import type { Scope } from "./scope";
import { resolveItems, resolveKeys } from "./select-list";

export function resolveSelect(outer: Scope, select: Tree.Select, orderBy: Tree.OrderBy | undefined): Relation {
  const scope = outer.child();
  const from = select.from ? resolveFrom(scope, select.from) : NOTHING;
  if (select.damaged && !select.from) scope.rows.push(unknownRelation(SYNTAX_ERROR_HERE).row);
  checkLeftJoins(scope.context, select);
  const relation = selectFrom(scope, select, from);
  if (!orderBy) return relation;
  const order = indirect("SORT", resolveKeys(scope, orderBy.items, scope.aliases));
  return { ...relation, influence: mergeInfluences([relation.influence, scope.context.step(orderBy, order)]) };
}

/** All of a SELECT but its FROM, whose names are in the scope. */
export function selectFrom(scope: Scope, select: Tree.Select, from: Value): Relation {
  const { context } = scope;
  context.meanings?.scopes.set(select, scope);
  const influences = [from, resolveFilter(scope, select.where)];
  declareWindows(scope, select.windows);
  const { row, plain } = resolveItems(scope, select.items, select.groupBy?.all);
  for (const { name, value } of select.privacy?.options ?? []) {
    if (name.name.toLowerCase() === "privacy_unit_column")
      influences.push(indirect("GROUP_BY", [resolveExpression(scope, value)]));
  }
  if (select.groupBy) {
    const at = select.groupBy;
    plain.every((value) =>
      expectAbility(context, "GROUP BY ALL", { at, value, subject: "one of its keys" }, "grouped"),
    );
    const keys = select.groupBy.all ? plain : groupingKeys(scope, select.groupBy, row);
    influences.push(context.step(select.groupBy, indirect("GROUP_BY", keys)));
  }
  scope.aliases = row;
  influences.push(resolveFilter(scope, select.having), resolveFilter(scope, select.qualify));
  finishWindows(scope);
  if (select.distinct) influences.push(distinctOn(scope, row, select.distinct));
  const influence = mergeInfluences(influences);
  // After DISTINCT a literal is a column like any other, and a union no longer converts it.
  if (!select.as) return { row: select.distinct ? context.asColumns(row) : row, influence };
  return valueTable(select.as === "STRUCT" ? builtStruct(row) : onlyColumn(row), influence);
}

/** Only a key that is a single name can be an alias. */
function groupingKeys(scope: Scope, { items }: Tree.GroupBy, selected: Row): Value[] {
  return groupingKeysOf(items).flatMap((key) => {
    const { expression } = key;
    scope.aliases = expression.kind === "path" && expression.parts.length === 1 ? selected : undefined;
    return resolveKeys(scope, [key], selected);
  });
}

export function resolveFilter(scope: Scope, condition: Tree.Condition | undefined): Value {
  if (!condition) return NOTHING;
  return scope.context.step(
    condition,
    indirect("FILTER", [resolveCondition(scope, condition.keyword, condition.expression)]),
  );
}

export function distinctOn({ context }: Pick<Scope, "context">, row: Row, at: Span): Value {
  context.pass.budget.spend(row.columns.length);
  row.columns.every((each, index) => expectAbility(context, "DISTINCT", typedColumn(each, index, at), "grouped"));
  return context.step(at, indirect("GROUP_BY", row.columns.map(valueOf)));
}

/** The one column of a table of scalar values takes the name of its range variable. */
export function aliasedRow(name: string | undefined, { row, element }: Relation): Row {
  return name && element ? valueTable(element, NOTHING, column(name, element)).row : row;
}

/** A relation whose rows are single values. Their fields, if they have any, are its columns. */
export function valueTable(element: Value, influence: Value, whole = column("", element)): Relation {
  if (isFlat(element.type) || element.type.kind === "array") return { row: new Row([whole]), influence, element };
  const row = rowOf(element);
  if (fieldsIn(element.type)) return { row, influence, element };
  const entries = row.entries.map((entry) => (entry.kind === "star" ? { ...entry, element: whole } : entry));
  return { row: new Row(entries), influence, element };
}
