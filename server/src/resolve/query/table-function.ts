// Table functions: the action's own, those of other actions, and BigQuery's.
import type * as Tree from "../../sql/tree";
import { functionNamed } from "../../types/functions";
import { resolveExternalQuery } from "../foreign/external-query";
import { type Relation } from "../model/row";
import { indirect, mergeInfluences, NOTHING, type Value } from "../model/value";
import { callTableFunction, findRoutine } from "../script/routines";
import { reportUnknownFunction } from "../typing/unknown-names";
import { functionName } from "./call";
import { resolveExpression } from "./expression";
import { resolveQuery, withInfluence } from "./query";
import { Scope } from "./scope";
import { builtInOutput, type TableCall } from "./table-outputs";
import { catalogTable, readTable } from "./tables";

/** `piped` is the input of the pipe operator CALL. */
export function resolveTableFunction(scope: Scope, call: Tree.Call, piped?: Relation): Relation {
  const name = functionName(call);
  if (name === "EXTERNAL_QUERY") return resolveExternalQuery(scope, call);
  const routine = findRoutine(scope.context, call.name);
  const relation = routine
    ? callTableFunction(scope, call, routine, piped)
    : builtIn(readArguments(scope, call, piped), name);
  return withInfluence(relation, scope.context.step(call.name, NOTHING));
}

/** The relation that an argument is, if it is one. */
export function relationArgument(scope: Scope, node: Tree.Expression): Relation | undefined {
  if (node.kind === "subquery" && node.form === "scalar") return resolveQuery(scope, node.query);
  return node.kind === "relation" && node.object === "table" ? readTable(scope, node.path) : undefined;
}

export function readRelationArgument(scope: Scope, { object, path }: Tree.RelationArgument): void {
  if (object === "table") readTable(scope, path);
  if (object === "model") scope.context.read(catalogTable(scope.context, path).id, "model", path);
}

function readArguments(scope: Scope, call: Tree.Call, piped: Relation | undefined): TableCall {
  const tables = piped ? [piped] : [];
  const values: Value[] = [];
  // The arguments of a function that we do not know may be keywords.
  const lenient = new Scope(scope.context.with({ reportsProblems: false }), scope);
  for (const node of [...call.args, ...call.named.map(({ value }) => value)]) {
    const table = relationArgument(scope, node);
    if (table) tables.push(table);
    else values.push(scope.context.step(node, resolveExpression(lenient, node)));
  }
  return { scope, call, tables, values };
}

function builtIn(args: TableCall, name: string): Relation {
  const { scope, call, tables, values } = args;
  const definition = functionNamed(name);
  if (!definition) reportUnknownFunction(scope.context, name, call);
  const influences = [...tables.map((table) => table.influence), indirect("FILTER", values)];
  return withInfluence(builtInOutput(args, definition), mergeInfluences(influences));
}
