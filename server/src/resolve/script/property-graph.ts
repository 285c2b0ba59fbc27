// CREATE PROPERTY GRAPH. The graph counts as a view with a struct for each node and edge, whose fields are the properties.
import type * as Tree from "../../sql/tree";
import type { Context } from "../context";
import { unionByName } from "../model/pairing";
import { column, keyOf, Row } from "../model/row";
import { indirect, mergeInfluences, struct, type Value } from "../model/value";
import { resolveExpression } from "../query/expression";
import { addTable } from "../query/from";
import { Scope } from "../query/scope";
import { resolveItems } from "../query/select-list";
import { readTable } from "../query/tables";
import { createdDestination, defineTable } from "./ddl";

export function runCreateGraph(outer: Context, graph: Tree.CreateGraph): void {
  const destination = createdDestination(outer, graph.name, "view");
  const { context } = destination;
  const elements = graph.elements.map((element) => {
    const { table, alias } = element;
    const scope = new Scope(context);
    const relation = readTable(scope, table);
    addTable(scope, relation, table, alias);
    return { ...element, name: (alias ?? table.parts.at(-1))?.name ?? "", scope, relation };
  });
  const scopes = new Map(elements.map(({ name, scope }) => [keyOf(name), scope]));
  const influences = elements.flatMap(({ scope, keys, references }) => [
    ...keysIn(scope, keys),
    ...references.flatMap((reference) => keysIn(scopes.get(keyOf(reference.node.name)), reference.keys)),
  ]);
  const columns = elements.map(({ name, scope, relation, labels }) => {
    const rows = labels.map((properties) => (properties ? resolveItems(scope, properties).row : relation.row));
    return column(name, struct(unionByName(rows)));
  });
  defineTable(destination, { row: new Row(columns), influence: mergeInfluences(influences) }, false);
}

function keysIn(scope: Scope | undefined, keys: readonly Tree.Expression[]): Value[] {
  return scope ? keys.map((key) => scope.context.step(key, indirect("JOIN", [resolveExpression(scope, key)]))) : [];
}
