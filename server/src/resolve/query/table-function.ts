// Table functions: the action's own, those of other actions, and BigQuery's.
import type * as Tree from "../../sql/tree";
import { resolveExternalQuery } from "../foreign/external-query";
import {
  column,
  keyOf,
  openStar,
  Row,
  unknownRelation,
  valueOf,
  withUnknownPosition,
  type Relation,
} from "../model/row";
import { computed, indirect, mergeInfluences, NOTHING, struct, unknown, type Value } from "../model/value";
import { namedType } from "../model/value-type";
import { callTableFunction, findRoutine } from "../script/routines";
import { functionName } from "./call";
import { findColumn } from "./columns";
import { resolveExpression } from "./expression";
import { resolveQuery, withInfluence } from "./query";
import { Scope } from "./scope";
import { catalogTable, readTable } from "./tables";

interface Arguments {
  readonly scope: Scope;
  readonly name: string;
  readonly call: Tree.Call;
  readonly tables: readonly Relation[];
  readonly values: readonly Value[];
}

/** They give back the columns of their input, beside results whose names depend on the model and the options. */
const KEEPING_INPUT =
  /^(ML\.(PREDICT|EXPLAIN_PREDICT|UNDERSTAND_TEXT|TRANSLATE|ANNOTATE_IMAGE|TRANSCRIBE|PROCESS_DOCUMENT)|(ML|AI)\.GENERATE_\w+)$/;

const BUILT_IN = new Map<string, (args: Arguments, input: Relation) => Relation>([
  ["VECTOR_SEARCH", vectorSearch],
  ["APPENDS", changeHistory],
  ["CHANGES", changeHistory],
  ["GAP_FILL", gapFill],
  ["RANGE_SESSIONIZE", rangeSessionize],
  ["EXTERNAL_OBJECT_TRANSFORM", withModelOutput],
]);

/** `piped` is the input of the pipe operator CALL. */
export function resolveTableFunction(scope: Scope, call: Tree.Call, piped?: Relation): Relation {
  const name = functionName(call);
  if (name === "EXTERNAL_QUERY") return resolveExternalQuery(scope, call);
  const routine = findRoutine(scope.context, call.name);
  const relation = routine
    ? callTableFunction(scope, call, routine, piped)
    : builtIn(readArguments(scope, name, call, piped));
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

function readArguments(scope: Scope, name: string, call: Tree.Call, piped: Relation | undefined): Arguments {
  const tables = piped ? [piped] : [];
  const values: Value[] = [];
  // The arguments of a function that we do not know may be keywords.
  const lenient = new Scope(scope.context.with({ reportsProblems: false }), scope);
  for (const node of [...call.args, ...call.named.map(({ value }) => value)]) {
    const table = relationArgument(scope, node);
    if (table) tables.push(table);
    else values.push(scope.context.step(node, resolveExpression(lenient, node)));
  }
  return { scope, name, call, tables, values };
}

function builtIn(args: Arguments): Relation {
  const { name, tables, values } = args;
  const rule = BUILT_IN.get(name) ?? (KEEPING_INPUT.test(name) ? withModelOutput : undefined);
  const relation = rule && tables[0] ? rule(args, tables[0]) : unknownRelation(notKnown(args), [everything(args)]);
  return withInfluence(
    relation,
    mergeInfluences([...tables.map((table) => table.influence), indirect("FILTER", values)]),
  );
}

function notKnown({ call }: Arguments): string {
  return `What ${call.name.parts.map(({ name }) => name).join(".")} returns is not known.`;
}

function everything({ tables, values }: Arguments): Value {
  return computed([...tables.flatMap(({ row }) => row.columns.map(valueOf)), ...values]);
}

function withModelOutput(args: Arguments, input: Relation): Relation {
  const results = openStar(unknown(notKnown(args), [everything(args)]));
  const kept = input.row.entries.map((entry) => (entry.kind === "column" ? withUnknownPosition(entry) : entry));
  return { row: new Row([results, ...kept]), influence: NOTHING };
}

function changeHistory({ name }: Arguments, input: Relation): Relation {
  const types = {
    _CHANGE_TYPE: "STRING",
    _CHANGE_TIMESTAMP: "TIMESTAMP",
    ...(name === "CHANGES" && { _CHANGE_IS_FOR_UPDATE: "BOOL" }),
  };
  const added = Object.entries(types).map(([title, type]) => column(title, computed([], namedType(type))));
  return { row: new Row([...input.row.entries, ...added]), influence: NOTHING };
}

function vectorSearch(args: Arguments, base: Relation): Relation {
  const [, query] = args.tables;
  const [searched] = stringsIn(argument(args, "column_to_search", 1));
  const [asked = searched] = stringsIn(argument(args, "query_column_to_search", 3));
  const vectors = [quotedColumn(args, base, searched), query ? quotedColumn(args, query, asked) : NOTHING];
  const columns = [column("base", struct(base.row)), column("distance", computed(vectors, namedType("FLOAT64")))];
  return {
    row: new Row(query ? [column("query", struct(query.row)), ...columns] : columns),
    influence: indirect("JOIN", vectors),
  };
}

function gapFill(args: Arguments, input: Relation): Relation {
  const times = stringsIn(argument(args, "ts_column", 1));
  const partitions = stringsIn(argument(args, "partitioning_columns", 3));
  const pairs = argument(args, "value_columns", 4);
  const measured = pairs?.kind === "array" ? pairs.elements.flatMap((pair) => stringsIn(pair).slice(0, 1)) : undefined;
  const influence = indirect(
    "GROUP_BY",
    [...times, ...partitions].map((name) => quotedColumn(args, input, name)),
  );
  if (!measured) return { row: input.row, influence };
  const columns = [...times, ...partitions, ...measured].map((name) =>
    column(name.value, computed([quotedColumn(args, input, name)])),
  );
  return { row: new Row(columns), influence };
}

function rangeSessionize(args: Arguments, input: Relation): Relation {
  const range = quotedColumn(args, input, stringsIn(argument(args, "range_column", 1))[0]);
  const partitions = stringsIn(argument(args, "partitioning_columns", 2)).map((name) =>
    quotedColumn(args, input, name),
  );
  const session = column("session_range", computed([range, indirect("WINDOW", partitions)], namedType("RANGE")));
  return { row: new Row([...input.row.entries, session]), influence: NOTHING };
}

/** An argument by its name, or by its position counting the input table. */
function argument({ call }: Arguments, name: string, position: number): Tree.Expression | undefined {
  const isPiped = call.args[0]?.kind !== "relation" && call.args[0]?.kind !== "subquery";
  return call.named.find((named) => keyOf(named.name.name) === name)?.value ?? call.args[position - (isPiped ? 1 : 0)];
}

function stringsIn(node: Tree.Expression | undefined): Tree.StringLiteral[] {
  if (node?.kind === "array") return node.elements.flatMap(stringsIn);
  if (node?.kind === "struct") return node.fields.flatMap(({ expression }) => stringsIn(expression));
  return node?.kind === "string" ? [node] : [];
}

/** The column that a string names. */
function quotedColumn(
  { scope: { context } }: Arguments,
  { row }: Relation,
  name: Tree.StringLiteral | undefined,
): Value {
  const identifier: Tree.Identifier | undefined = name && {
    kind: "identifier",
    name: name.value,
    start: name.start + 1,
    end: name.end - 1,
  };
  const found = identifier && findColumn(context, [row], identifier);
  if (!identifier || !found) return unknown("The column that this argument names is not known.");
  context.use(found);
  if (identifier.end - identifier.start === identifier.name.length) context.mention(identifier, found);
  return found.value;
}
