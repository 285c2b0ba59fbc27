// INSERT, UPDATE, DELETE and MERGE.
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";
import type { Context } from "../context";
import { rowOf } from "../model/fields";
import { alignByPosition, areSameStar } from "../model/pairing";
import type { Relation } from "../model/row";
import {
  column,
  joinRows,
  openStar,
  positionalRow,
  Row,
  valueOf,
  withUnknownPosition,
  type Column,
  type Entry,
} from "../model/row";
import {
  computed,
  empty,
  indirect,
  mergeInfluences,
  NOTHING,
  oneOf,
  shapeOf,
  struct,
  unknown,
  type Value,
} from "../model/value";
import { fieldOf, nameColumn } from "../query/columns";
import { resolveCondition, resolveExpression, resolveTyped } from "../query/expression";
import { addTable, resolveFrom, resolveFromItem } from "../query/from";
import { isPseudoColumn } from "../query/names";
import { resolveQuery } from "../query/query";
import { Scope } from "../query/scope";
import { resolveFilter } from "../query/select";
import { expectFitsColumn, expectFitsRow, expectWidth, storedIn } from "../typing/assignment";
import type { Typed } from "../typing/report";
import { openDestination, writeRows, type Destination } from "./destination";

const UNSEEN = "It is inserted by position into a table whose columns are not known, so its name is not certain.";

export function runInsert(outer: Context, { table, columns, source }: Tree.Insert): void {
  const destination = openDestination(outer, table, "insert");
  const scope = new Scope(destination.context);
  const given = source.kind === "query" ? resolveQuery(scope, source) : valuesRows(scope, source.rows);
  writeRows(destination, [inserted(destination, columns, given, source)], given.influence);
}

export function runUpdate(outer: Context, update: Tree.Update): void {
  const destination = openDestination(outer, update.table, "update");
  const own = destinationScope(destination, update);
  const scope = new Scope(destination.context);
  scope.addNamesOf(own);
  const from = update.from ? resolveFrom(scope, update.from) : NOTHING;
  const filter = resolveFilter(scope, update.where);
  const assigned = update.assignments.map((assignment) => assign(own, scope, assignment));
  writeRows(destination, [new Row(assigned)], mergeInfluences([from, filter]));
}

export function runDelete(outer: Context, statement: Tree.Delete): void {
  const destination = openDestination(outer, statement.table, "delete");
  const condition = statement.where?.expression;
  if (destination.temporary && (!condition || (condition.kind === "literal" && condition.text === "TRUE"))) {
    const row = destination.state.row.mapValues((value) => empty(shapeOf(value)));
    return destination.save({ ...destination.state, row, influence: NOTHING });
  }
  const filter = resolveFilter(destinationScope(destination, statement), statement.where);
  writeRows(destination, [], destination.context.step(statement, filter));
}

export function runMerge(outer: Context, merge: Tree.Merge): void {
  const destination = openDestination(outer, merge.table, "merge");
  const { context } = destination;
  const own = destinationScope(destination, merge);
  const source = new Scope(context);
  const influences = [resolveFromItem(source, merge.source, source)];
  const both = new Scope(context);
  both.addNamesOf(own);
  both.addNamesOf(source);
  influences.push(context.step(merge.on, indirect("JOIN", [resolveCondition(both, "ON", merge.on.expression)])));
  const rows = merge.clauses.flatMap(({ when, condition, action, start, end }) => {
    const scope = when === "matched" ? both : when === "not_matched_by_target" ? source : own;
    influences.push(resolveFilter(scope, condition));
    if (action.kind === "update")
      return new Row(action.assignments.map((assignment) => assign(own, scope, assignment)));
    if (action.kind === "insert") {
      const given = action.values
        ? valuesRows(scope, [action.values])
        : { row: joinRows(source.rows), influence: NOTHING };
      return inserted(destination, action.columns, given, { start, end });
    }
    influences.push(context.step({ start, end }, NOTHING));
    return [];
  });
  writeRows(destination, rows, mergeInfluences(influences));
}

function destinationScope(destination: Destination, { table, alias }: Tree.Update | Tree.Delete | Tree.Merge): Scope {
  const scope = new Scope(destination.context);
  addTable(scope, destination.relation(), table, alias);
  return scope;
}

/** What a statement inserts. `written` has the expressions of VALUES, by column. */
interface Given extends Relation {
  readonly written?: readonly (readonly Typed[])[];
}

function valuesRows(scope: Scope, rows: readonly (readonly Tree.Expression[])[]): Given {
  const written: Typed[][] = [];
  for (const row of rows) row.forEach((node, at) => (written[at] ??= []).push(resolveTyped(scope, node)));
  const columns = written.map((all) => column("", oneOf(all.map(({ at, value }) => scope.context.step(at, value)))));
  return { row: new Row(columns), influence: NOTHING, written };
}

/** The given values under the names of the columns that they go into. */
function inserted(
  destination: Destination,
  names: readonly Tree.Identifier[] | undefined,
  given: Given,
  at: Span,
): Row {
  const { context, state } = destination;
  const { row } = destination.relation();
  const source = given.row;
  const into = (columns: Row): Row => {
    // Each struct of a value table goes whole into a single column.
    const isWhole = columns.entries.length === 1 && !columns.open && source.entries.length > 1;
    const paired = isWhole ? positionalRow(given) : source;
    checkInserted(context, columns, { ...given, row: paired }, at);
    const values = alignByPosition(columns, paired);
    return columns.mapValues((old, _, index) => storedIn(old, values[index] ?? NOTHING));
  };
  if (names)
    return into(new Row(names.map((name) => ({ ...destinationColumn(context, [row], name), positionUnknown: false }))));
  if (state.defined && (!state.columnsMayDiffer || state.row.entries.length === source.entries.length))
    return into(state.row);
  if (!row.open) return into(row);
  const { self, queryRow } = context.pass;
  if (context.state.destination === self && queryRow && areSameStar(queryRow, source)) return source;
  return new Row(source.entries.map(unplaced));
}

function checkInserted(context: Context, columns: Row, { row, written }: Given, at: Span): void {
  if (!written) {
    // Unlike in a union, only the literals that have no type of their own take that of the column.
    const isUntyped = ({ literal }: Value): boolean =>
      literal?.kind === "null" || literal?.kind === "array" || literal?.kind === "struct";
    return expectFitsRow(
      context,
      columns,
      row.mapValues((value) => (isUntyped(value) ? value : context.asColumn(value))),
      at,
    );
  }
  if (columns.open || !expectWidth(context, columns, row, at)) return;
  columns.columns.every((target, index) => written[index]?.every((typed) => expectFitsColumn(context, target, typed)));
}

/** A pseudo-column can be written, but is no column of the table: it stays anonymous, and so is left out. */
function destinationColumn(context: Context, rows: readonly Row[], name: Tree.Identifier): Column {
  return isPseudoColumn(name) ? column("", NOTHING) : nameColumn(context, rows, name);
}

function unplaced(entry: Entry): Entry {
  const value = unknown(UNSEEN, [valueOf(entry)]);
  return entry.kind === "column" && entry.name
    ? { ...withUnknownPosition(entry), value, symbols: [], uncertain: true }
    : openStar(value);
}

/** The column that SET changes, holding only what the assignment puts into it. */
function assign(own: Scope, scope: Scope, assignment: Tree.Assignment): Column {
  const { context } = scope;
  const names = assignedPath(scope, assignment.column);
  if (names.length > 1 && own.ranges.has(names[0]?.name.toLowerCase() ?? "")) names.shift();
  const [name, ...fields] = names;
  const value = context.step(assignment, resolveExpression(scope, assignment.value), name?.name);
  if (!name) return column("", value);
  const top = destinationColumn(context, own.rows, name);
  const path = [top];
  for (const field of fields) path.push(fieldOf(context, (path.at(-1) ?? top).value, field, path.at(-1)?.name, true));
  const last = path.at(-1) ?? top;
  context.use(last);
  if (assignment.column.kind === "path") expectFitsColumn(context, last, { at: assignment.value, value });
  return { ...top, value: storedIn(top.value, nested(path, value)) };
}

function assignedPath(scope: Scope, node: Tree.Expression): Tree.Identifier[] {
  if (node.kind === "path") return [...node.parts];
  if (node.kind === "field") return [...assignedPath(scope, node.operand), node.field];
  if (node.kind !== "subscript") return [];
  resolveExpression(scope, node.index);
  return assignedPath(scope, node.operand);
}

/** A value for the first column of the path in which only the last field is filled. */
function nested([parent, ...below]: readonly Column[], value: Value): Value {
  const [child] = below;
  if (!parent || !child) return value;
  const inner = nested(below, value);
  const fields = rowOf(parent.value);
  if (fields.open) return computed([inner], parent.value.type);
  return struct(
    fields.mapValues((old, entry) =>
      entry.kind === "column" && entry.key === child.key ? inner : empty(shapeOf(old)),
    ),
  );
}
