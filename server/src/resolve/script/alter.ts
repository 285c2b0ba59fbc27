// ALTER TABLE and its kin.
import type * as Tree from "../../sql/tree";
import type { Context } from "../context";
import { uniteByName } from "../model/pairing";
import { joinRows, Row, type Column } from "../model/row";
import { NOTHING, passed, type Value } from "../model/value";
import type { TableState } from "../pass";
import { findColumn, nameColumn } from "../query/columns";
import { Scope } from "../query/scope";
import { catalogTable, readTable, temporaryKey, temporaryRelation } from "../query/tables";
import { declaredColumn } from "../query/types";
import { describeValue } from "../report/schema";
import { createdTarget, createTemporary, define } from "./ddl";
import { resolveMentions } from "./mentions";
import { openTarget } from "./target";

type ColumnAction = Exclude<Tree.AlterAction, { kind: "rename" }>;

export function runAlter(context: Context, { name, object, actions, mentions }: Tree.Alter): void {
  if (object === "routine" || object === "model")
    return context.write(catalogTable(context, name).id, object, "alter", name);
  // IF EXISTS may cover any of the actions, so none of them surely fails.
  const target = openTarget(context.with({ checked: false, target: undefined }), name, "alter", object);
  const visible = target.relation().row;
  resolveMentions(context, mentions, visible);
  let { row } = target.state;
  for (const action of actions) {
    if (action.kind !== "rename") row = altered(target.context, row, visible, action);
    else if (target.temporary) return renameTemporary(context, name, action.to, { ...target.state, row });
    else return renameTable(context, name, action.to);
  }
  const { defined, doubtful } = target.state;
  const changesList = actions.some(({ kind }) => kind !== "alter_column");
  const isCertain = !changesList || (defined && !context.now.session.conditional);
  if (row !== target.state.row || !isCertain) target.save({ ...target.state, row, doubtful: doubtful || !isCertain });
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
      return uniteByName([written ? row.replacing([[old.name, renamed]]) : joinRows([row, new Row([renamed])])]);
    }
  }
}

/** For the actions that wait for this one. A change to its own table is part of that table's schema. */
function noteChange({ pass, now }: Context, added: Column | undefined, dropped?: Column): void {
  if (!now.live || !now.target || now.target === pass.self) return;
  pass.columnChanges.push({
    table: now.target,
    added: added && describeValue(added.name, added.value),
    dropped: now.session.conditional ? undefined : dropped?.name,
  });
}

/** It is there already when the statement runs for a second time. No star holds it, or it could not be added. */
function withColumn(row: Row, added: Column): Row {
  return row.find(added.key).length > 0 ? row : joinRows([row.without([added.name]), new Row([added])]);
}

/** SET DATA TYPE may have widened a number. */
function withoutType(row: Row, changed: Column | undefined): Row {
  if (!changed || !/INT64|NUMERIC/.test(changed.value.type.name ?? "")) return row;
  const untyped = (value: Value): Value => passed([value], { type: { flat: true, repeated: value.type.repeated } });
  return row.mapValues((value, entry) => (entry === changed ? untyped(value) : value));
}

function renameTable(context: Context, from: Tree.Path, to: Tree.Path): void {
  const { row } = readTable(new Scope(context), from);
  const path = { ...to, parts: [...from.parts.slice(0, -to.parts.length), ...to.parts] };
  define(createdTarget(context, path, "table"), { row, influence: NOTHING }, false);
}

function renameTemporary(context: Context, from: Tree.Path, to: Tree.Path, state: TableState): void {
  context.now.session.tables.delete(temporaryKey(from) ?? "");
  createTemporary(context, to, to, temporaryRelation(state));
}
