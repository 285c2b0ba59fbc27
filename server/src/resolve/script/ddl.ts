// Statements that make, load and drop tables.
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";

import type { Context } from "../context";

import { alignByPosition } from "../model/pairing";
import { joinRows, keyOf, Row, unknownRelation, type Relation } from "../model/row";
import { empty, mergeInfluences, NOTHING, passThrough, shapeOf } from "../model/value";
import type { TableState } from "../pass";

import { resolveQuery } from "../query/query";
import { Scope } from "../query/scope";
import { catalogTable, readTable, temporaryKey } from "../query/tables";
import { declaredRow } from "../query/types";
import { expectFitsRow } from "../typing/assignment";
import { resolveColumnReferences } from "./column-references";
import { openDestination, permanentDestination, withEarlierWrites, writeRows, type Destination } from "./destination";
import { outputRow } from "./output-row";
import { mergeStates } from "./session";

const FROM_FILES = "Its columns come from files.";

export function runCreateTable(outer: Context, create: Tree.CreateTable): void {
  if (create.object === "model") return createModel(outer, create);
  const isTemporary = create.temporary || (create.name.parts.length > 1 && temporaryKey(create.name) !== undefined);
  const destination = isTemporary ? undefined : createdDestination(outer, create.name, create.object);
  const context = destination?.context ?? outer;
  const relation = contentsOf(new Scope(context), create);
  const row = outputRow(context, relation.row, create);
  resolveColumnReferences(context, [{ table: undefined, expressions: create.layout }, ...create.columnReferences], row);
  if (destination) defineTable(destination, { ...relation, row }, create.ifNotExists);
  else createTemporary(context, create.name, create, { ...relation, row });
}

/** Gives a permanent table its columns. With `ifMissing`, a table that is there keeps its own. */
export function defineTable(
  { state, save, context }: Destination,
  { row, influence }: Relation,
  ifMissing: boolean,
): void {
  const { self, hasUnknownSql } = context.pass;
  // Only the action's own table surely has the columns that a CREATE IF NOT EXISTS lists.
  const made: TableState = {
    row,
    influence,
    defined: true,
    columnsMayDiffer: ifMissing && (hasUnknownSql || context.state.destination !== self),
  };
  if (state.defined && (ifMissing || context.state.session.conditional)) return save(mergeStates([state, made]));
  save({ ...made, row: withEarlierWrites(row, state.row), influence: mergeInfluences([state.influence, influence]) });
}

export function createdDestination(context: Context, path: Tree.Path, object: "table" | "view"): Destination {
  const table = catalogTable(context, path);

  context.write(table.id, object, "create", path);
  return permanentDestination(context, table);
}

export function createTemporary(context: Context, path: Tree.Path, whole: Span, { row, influence }: Relation): void {
  const name = path.parts.at(-1);
  if (!name) return;
  const uses = context.declare("temporary_table", name.name, name, whole);
  context.state.session.tables.set(keyOf(name.name), {
    name: name.name,
    row,
    influence,
    defined: true,
    columnsMayDiffer: false,
    uses,
  });
}

function contentsOf(scope: Scope, { columns, origin, query, options }: Tree.CreateTable): Relation {
  const declared = columns && declaredRow(scope.context, columns);
  const model = origin && readTable(scope, origin.table);
  if (query) {
    const { row, influence } = resolveQuery(scope, query);
    const names = declared ?? model?.row;
    if (declared) expectFitsRow(scope.context, declared, row, query);
    return { row: names ? under(names, row) : row, influence };
  }
  if (model)
    return origin.how === "LIKE"
      ? { row: model.row.mapValues((value) => empty(shapeOf(value))), influence: NOTHING }
      : model;
  const isExternal = options.some(({ name }) => keyOf(name.name) === "uris");
  const mayHaveMore =
    !declared || (isExternal && options.some(({ name }) => keyOf(name.name).startsWith("hive_partition")));
  return {
    row: joinRows([...(declared ? [declared] : []), ...(mayHaveMore ? [unknownRelation(FROM_FILES).row] : [])]),
    influence: NOTHING,
  };
}

/** The columns of a query under the names, and any types, of a column list. */
function under(names: Row, source: Row): Row {
  const values = alignByPosition(names, source);
  return names.mapValues((declared, _, at) => {
    const value = values[at] ?? NOTHING;
    return passThrough([value], shapeOf(declared.type.kind === "unknown" ? value : declared));
  });
}

function createModel(context: Context, { name, query, extraQueries }: Tree.CreateTable): void {
  for (const each of query ? [query, ...extraQueries] : extraQueries) resolveQuery(new Scope(context), each);
  context.write(catalogTable(context, name).id, "model", "create", name);
}

export function runLoad(context: Context, load: Tree.Load): void {
  const row = load.columns ? declaredRow(context, load.columns) : unknownRelation(FROM_FILES).row;
  if (load.temporary) return createTemporary(context, load.table, load, { row, influence: NOTHING });
  const destination = openDestination(context, load.table, "load");
  writeRows(destination, destination.state.defined && !load.columns ? [] : [row], NOTHING);
}

export function runDrop(context: Context, { name, object }: Tree.Drop): void {
  const { session } = context.state;
  const key = temporaryKey(name) ?? "";
  // Without a dataset, the name can only be that of something temporary.
  const isTemporary = key !== "" && (name.parts.length > 1 || session.qualify([key]).length === 1);
  if (isTemporary || (object === "table" && session.tables.has(key))) {
    session.tables.get(key)?.uses?.push(context.locate(name));
    session.tables.delete(key);
  } else if (object === "routine" || object === "model") {
    context.write(catalogTable(context, name).id, object, "drop", name);
  } else {
    const { state, save } = openDestination(context, name, "drop", object);
    if (state.defined) save({ ...state, defined: false });
  }
}
