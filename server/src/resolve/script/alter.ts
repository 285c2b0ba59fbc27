// ALTER TABLE and its kin.
import type * as Tree from "../../sql/tree";
import { elementOf, FLAT, NUMBERS, withElement } from "../../types/type";
import type { Context } from "../context";
import { unionByName } from "../model/pairing";
import { joinRows, Row, type Column } from "../model/row";
import { NOTHING, passThrough, type Value } from "../model/value";
import type { TableState } from "../pass";
import { findColumn, nameColumn } from "../query/columns";
import { Scope } from "../query/scope";
import { catalogTable, readTable, temporaryKey, temporaryRelation } from "../query/tables";
import { declaredColumn } from "../query/types";
import { resolveColumnReferences } from "./column-references";
import { createdDestination, createTemporary, defineTable } from "./ddl";
import { openDestination } from "./destination";

type ColumnAction = Exclude<Tree.AlterAction, { kind: "rename" }>;

export function runAlter(context: Context, { name, object, actions, columnReferences }: Tree.Alter): void {
  if (object === "routine" || object === "model")
    return context.write(catalogTable(context, name).id, object, "alter", name);
  // A migration may add thousands of columns one by one, and for that it need not list those that are there.
  const namesColumns = columnReferences.length > 0 || actions.some(({ kind }) => kind !== "add_column");
  // IF EXISTS may cover any of the actions, so none of them surely fails.
  const destination = openDestination(
    context.with({ reportsProblems: false, destination: undefined }),
    name,
    "alter",
    object,
    namesColumns,
  );
  const visible = namesColumns ? destination.relation().row : new Row([]);
  resolveColumnReferences(context, columnReferences, visible);
  let { row } = destination.state;
  for (const action of actions) {
    // Copying a row whole takes a fraction of the time of a step.
    context.pass.budget.spendOnRow(row.entries.length, row.entries.length / 4);
    if (action.kind !== "rename") row = altered(destination.context, row, visible, action);
    else if (destination.temporary) return renameTemporary(context, name, action.to, { ...destination.state, row });
    else return renameTable(context, name, action.to);
  }
  const { defined, columnsMayDiffer } = destination.state;
  const changesList = actions.some(({ kind }) => kind !== "alter_column");
  const isCertain = !changesList || (defined && !context.state.session.conditional);
  if (row !== destination.state.row || !isCertain)
    destination.save({ ...destination.state, row, columnsMayDiffer: columnsMayDiffer || !isCertain });
}

/** `row` is what the action has put into the table, and `visible` the table as a statement sees it. */
function altered(context: Context, row: Row, visible: Row, action: ColumnAction): Row {
  if (action.kind === "add_column") {
    const added = declaredColumn(context, action.column);
    noteChange(context, added);
    return withColumn(row, added);
  }
  const old = nameColumn(context, [visible], action.column);
  switch (action.kind) {
    case "drop_column":
      noteChange(context, undefined, old);
      return row.without([old.name]);
    case "alter_column":
      return withoutType(row, row.find(old.key)[0]);
    case "rename_column": {
      const written = findColumn(context, [row], action.column);
      const renamed = context.define(action.to.name, (written ?? old).value, { item: action.to, alias: action.to });
      noteChange(context, renamed, old);
      return unionByName([written ? row.replacing([[old.name, renamed]]) : joinRows([row, new Row([renamed])])]);
    }
  }
}

/** For the actions that wait for this one. A change to its own table is part of that table's schema. */
function noteChange({ pass, state }: Context, added: Column | undefined, dropped?: Column): void {
  if (!state.executes || !state.destination || state.destination === pass.self) return;
  pass.columnChanges.push({
    table: state.destination,
    added: added && { name: added.name, type: added.value.type },
    dropped: state.session.conditional ? undefined : dropped?.name,
  });
}

/** On a second run the column is there already. Otherwise no open star has it, or ADD COLUMN would fail. */
function withColumn(row: Row, added: Column): Row {
  if (row.find(added.key).length > 0) return row;
  return new Row([...(row.open ? row.without([added.name]) : row).entries, added]);
}

/** SET DATA TYPE may have widened a number. */
function withoutType(row: Row, changed: Column | undefined): Row {
  if (!changed || !NUMBERS.includes(elementOf(changed.value.type))) return row;
  const untyped = (value: Value): Value => passThrough([value], { type: withElement(value.type, FLAT) });
  return row.mapValues((value, entry) => (entry === changed ? untyped(value) : value));
}

function renameTable(context: Context, from: Tree.Path, to: Tree.Path): void {
  const { row } = readTable(new Scope(context), from);
  const path = { ...to, parts: [...from.parts.slice(0, -to.parts.length), ...to.parts] };
  defineTable(createdDestination(context, path, "table"), { row, influence: NOTHING }, false);
}

function renameTemporary(context: Context, from: Tree.Path, to: Tree.Path, state: TableState): void {
  context.state.session.tables.delete(temporaryKey(from) ?? "");
  createTemporary(context, to, to, temporaryRelation(state));
}
