// The columns of BigQuery's table functions, and what each comes from. The catalog has their names and types.
import type * as Tree from "../../sql/tree";
import type { FunctionDefinition } from "../../types/functions";
import { fieldsIn, NO_KNOWN_FIELDS, UNKNOWN, type Field, type Fields } from "../../types/type";
import { memberOf, rowOf, storedTable } from "../model/fields";
import type { Column, Entry, Relation } from "../model/row";
import { column, keyOf, openStar, Row, unknownRelation, valueOf, withUnknownPosition } from "../model/row";
import { computed, indirect, NOTHING, oneOf, struct, unknown, type Value } from "../model/value";
import { findColumn } from "./columns";
import type { Scope } from "./scope";
import { catalogTable } from "./tables";

export interface TableCall {
  readonly scope: Scope;
  readonly call: Tree.Call;
  readonly tables: readonly Relation[];
  /** The arguments that are no tables. */
  readonly values: readonly Value[];
}

interface KnownCall extends TableCall {
  readonly definition: FunctionDefinition;
  /** The columns that the function itself makes. */
  readonly made: Fields;
}

const OWN_RULES = new Map<string, (args: KnownCall, input: Relation) => Relation>([
  ["VECTOR_SEARCH", search],
  ["AI.SEARCH", search],
  ["GAP_FILL", gapFill],
  ["RANGE_SESSIONIZE", rangeSessionize],
]);

/** The column of its input that a function sends to the model. */
const MODEL_INPUTS: readonly (readonly [RegExp, string])[] = [
  [/GENERATE_(TEXT|TABLE)$/, "prompt"],
  [/GENERATE_EMBEDDING$/, "content"],
  [/TRANSLATE$|UNDERSTAND_TEXT$/, "text_content"],
  [/ANNOTATE_IMAGE$|TRANSCRIBE$|PROCESS_DOCUMENT$/, "uri"],
];

export function builtInOutput(tableCall: TableCall, definition: FunctionDefinition | undefined): Relation {
  if (definition?.kind !== "table") return unknownRelation(notKnown(tableCall), [everything(tableCall)]);
  const args = { ...tableCall, definition, made: madeColumns(tableCall.call, definition) };
  const [input] = args.tables;
  const isSeries = definition.signatures[0]?.parameters.some(({ name }) => name === "data_col");
  const rule =
    OWN_RULES.get(definition.name) ??
    (isSeries ? timeSeries : definition.traits.has("keeps") ? besideInput : undefined);
  return rule && input ? rule(args, input) : fromModel(args);
}

/** A second signature is for a flag that changes the columns, and applies when that is given as TRUE. */
function madeColumns(call: Tree.Call, { signatures: [plain, flagged] }: FunctionDefinition): Fields {
  const options = call.args.flatMap((node) => (node.kind === "struct" ? node.fields : []));
  const flag = [...call.named, ...options.map(({ alias, expression }) => ({ name: alias, value: expression }))].find(
    ({ name }) => /^(output_historical_time_series|flatten_json_output)$/i.test(name?.name ?? ""),
  )?.value;
  const setting = flagged && flag ? flag.kind === "literal" && flag.text : "FALSE";
  const signature = setting === "TRUE" ? flagged : setting === "FALSE" ? plain : undefined;
  return (signature && fieldsIn(signature.result(UNKNOWN))) ?? NO_KNOWN_FIELDS;
}

function notKnown({ call }: TableCall): string {
  return `What ${call.name.parts.map(({ name }) => name).join(".")} returns is not known.`;
}

function everything({ tables, values }: TableCall): Value {
  return computed([...tables.flatMap(({ row }) => row.columns.map(valueOf)), ...values]);
}

/** Where there may be more columns than these, the place of none is known. */
function rowWith(args: KnownCall, entries: readonly Entry[], open = args.made.open): Row {
  if (!open) return new Row(entries);
  const unplaced = entries.map((entry) => (entry.kind === "column" ? withUnknownPosition(entry) : entry));
  return new Row([openStar(unknown(notKnown(args), [everything(args)])), ...unplaced]);
}

function columnsFrom({ made }: KnownCall, sourcesOf: (field: Field) => readonly Value[]): Column[] {
  return made.columns.map((field) => column(field.name, computed(sourcesOf(field), field.type)));
}

/** The results of a trained model come from the model, as a table's columns come from the table. */
function fromModel(args: KnownCall): Relation {
  const model = args.call.args.find((node) => node.kind === "relation" && node.object === "model");
  const id = model?.kind === "relation" ? catalogTable(args.scope.context, model.path).id : undefined;
  const [results] = id ? rowOf(storedTable(id, NO_KNOWN_FIELDS)).stars : [];
  const inputs = args.tables.length > 0 || !results ? [unknown(notKnown(args), [everything(args)])] : [];
  const columns = columnsFrom(args, ({ name }) => (results ? [memberOf(results, name).value, ...inputs] : inputs));
  return { row: rowWith(args, columns), influence: NOTHING };
}

function besideInput(args: KnownCall, input: Relation): Relation {
  const [, sent] = MODEL_INPUTS.find(([functions]) => functions.test(args.definition.name)) ?? [];
  const [timestamp] = stringsOf(args, "timestamp_column");
  const sources = sent ? [columnCalled(args, input, sent)] : timestamp ? [quotedColumn(args, input, timestamp)] : [];
  const added = columnsFrom(args, () => sources).filter(({ key }) => input.row.find(key).length === 0);
  const kept = input.row.without(added.map(({ name }) => name));
  return { row: rowWith(args, [...(args.made.open ? kept : input.row).entries, ...added]), influence: NOTHING };
}

function timeSeries(args: KnownCall): Relation {
  const inAll = (name: Tree.StringLiteral | undefined): Value[] =>
    args.tables.map((table) => quotedColumn(args, table, name));
  const [data] = stringsOf(args, "data_col");
  if (!data) return unknownRelation(notKnown(args), [everything(args)]);
  const [values, times] = [inAll(data), inAll(stringsOf(args, "timestamp_col")[0])];
  const ids = stringsOf(args, "id_cols").map((name) => column(name.value, oneOf(inAll(name))));
  const order = indirect("WINDOW", times);
  const results = columnsFrom(args, ({ name }) => {
    if (name.endsWith("_timestamp")) return times;
    return name === "confidence_level" || name === "time_series_type"
      ? []
      : [computed(values, UNKNOWN, "AGGREGATION"), order];
  });
  const listed = argument(args, "id_cols");
  const hasAllIds = !listed || (listed.kind === "array" && listed.elements.length === ids.length);
  return {
    row: rowWith(args, [...ids, ...results], args.made.open || !hasAllIds),
    influence: indirect("GROUP_BY", ids.map(valueOf)),
  };
}

function search(args: KnownCall, base: Relation): Relation {
  const [, query] = args.tables;
  const [searched] = stringsOf(args, "column_to_search");
  const [asked = searched] = stringsOf(args, "query_column_to_search");
  const vectors = [quotedColumn(args, base, searched), query ? quotedColumn(args, query, asked) : NOTHING];
  const columns = [column("base", struct(base.row)), ...columnsFrom(args, () => vectors)];
  return {
    row: new Row(query ? [column("query", struct(query.row)), ...columns] : columns),
    influence: indirect("JOIN", vectors),
  };
}

function gapFill(args: KnownCall, input: Relation): Relation {
  const keys = [...stringsOf(args, "ts_column"), ...stringsOf(args, "partitioning_columns")];
  const pairs = argument(args, "value_columns");
  const measured = pairs?.kind === "array" ? pairs.elements.flatMap((pair) => stringsIn(pair).slice(0, 1)) : undefined;
  const influence = indirect(
    "GROUP_BY",
    keys.map((name) => quotedColumn(args, input, name)),
  );
  if (!measured) return { row: input.row, influence };
  const columns = [...keys, ...measured].map((name) => {
    const value = quotedColumn(args, input, name);
    return column(name.value, computed([value], value.type));
  });
  return { row: new Row(columns), influence };
}

function rangeSessionize(args: KnownCall, input: Relation): Relation {
  const range = quotedColumn(args, input, stringsOf(args, "range_column")[0]);
  const partitions = stringsOf(args, "partitioning_columns").map((name) => quotedColumn(args, input, name));
  const sessions = args.made.columns.map(({ name, type }) =>
    column(name, computed([range, indirect("WINDOW", partitions)], range.type.kind === "range" ? range.type : type)),
  );
  return { row: new Row([...input.row.entries, ...sessions]), influence: NOTHING };
}

/** The argument for a parameter, given by name or by position. */
function argument({ call, definition }: KnownCall, name: string): Tree.Expression | undefined {
  const named = call.named.find((each) => keyOf(each.name.name) === name);
  const position = definition.signatures[0]?.parameters.findIndex((parameter) => parameter.name === name) ?? -1;
  const isPiped = call.args[0]?.kind !== "relation" && call.args[0]?.kind !== "subquery";
  return named?.value ?? call.args[position - (isPiped ? 1 : 0)];
}

function stringsOf(args: KnownCall, parameter: string): Tree.StringLiteral[] {
  return stringsIn(argument(args, parameter));
}

function stringsIn(node: Tree.Expression | undefined): Tree.StringLiteral[] {
  if (node?.kind === "array") return node.elements.flatMap(stringsIn);
  if (node?.kind === "struct") return node.fields.flatMap(({ expression }) => stringsIn(expression));
  return node?.kind === "string" ? [node] : [];
}

/** A column that the function finds by a fixed name. Some models read others, so an open table proves nothing. */
function columnCalled(args: KnownCall, { row }: Relation, name: string): Value {
  const [star] = /EMBEDDING/.test(args.definition.name) ? [] : row.starsFor(name);
  const found = row.find(name)[0] ?? (star && row.stars.length === 1 ? memberOf(star, name) : undefined);
  if (!found) return unknown(notKnown(args), [everything(args)]);
  args.scope.context.use(found);
  return found.value;
}

/** The column that a string names. */
function quotedColumn(
  { scope: { context } }: TableCall,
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
