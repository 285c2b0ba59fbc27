// The table that a statement changes, temporary or permanent.
import type { Path } from "../../sql/tree";
import type { CatalogTable } from "../catalog";
import { NO_TABLE, type Context } from "../context";
import { unionByName } from "../model/pairing";
import { Row, type Column } from "../model/row";
import { commonShape, mergeInfluences, NOTHING, passThrough, type Value } from "../model/value";
import type { TableState } from "../pass";
import { catalogTable, permanentRelation, temporaryKey, temporaryRelation, type TableRelation } from "../query/tables";
import type { TableWrite } from "../resolution";

const UNTOUCHED: TableState = { row: new Row([]), influence: NOTHING, defined: false, columnsMayDiffer: false };

export interface Destination {
  /** The context in which the statement is resolved. */
  readonly context: Context;
  readonly state: TableState;
  readonly temporary: boolean;
  /** Its columns as the statement sees them. */
  readonly relation: () => TableRelation;
  readonly save: (state: TableState) => void;
}

export function openDestination(
  context: Context,
  path: Path,
  how: TableWrite["how"],
  object: TableWrite["object"] = "table",
  needsColumns = true,
): Destination {
  const { session } = context.state;
  const key = temporaryKey(path);
  const temporary = key === undefined ? undefined : session.tables.get(key);
  if (key !== undefined && (temporary || path.parts.length > 1)) {
    temporary?.uses?.push(context.locate(path));
    const state = temporary ?? { ...UNTOUCHED, columnsMayDiffer: true };
    const save = (changed: TableState): void =>
      void session.tables.set(key, { ...changed, name: temporary?.name ?? key, uses: temporary?.uses });
    return { context, state, temporary: true, relation: () => temporaryRelation(state), save };
  }
  const table = catalogTable(context, path, needsColumns);
  context.write(table.id, object, how, path);
  return permanentDestination(context, table);
}

export function permanentDestination(outer: Context, table: CatalogTable): Destination {
  const context = outer.with({ destination: table.id });
  const { written } = context.pass;
  return {
    context,
    state: written.get(table.id) ?? UNTOUCHED,
    temporary: false,
    relation: () => permanentRelation(context, table),
    save: (state) => void (table.id !== NO_TABLE && written.set(table.id, state)),
  };
}

/** Adds to what the table's columns hold. `rows` have the table's own names. */
export function writeRows({ state, save, context }: Destination, rows: readonly Row[], influence: Value): void {
  context.pass.budget.spendOnRow(state.row.entries.length, state.row.entries.length * 4);
  const named = rows.map((row) =>
    row.find("").length > 0 ? new Row(row.entries.filter((entry) => entry.kind === "star" || entry.name)) : row,
  );
  const all = state.row.entries.length > 0 ? [state.row, ...named] : named;
  save({
    ...state,
    row: rows.length > 0 ? unionByName(all) : state.row,
    influence: mergeInfluences([state.influence, influence]),
  });
}

/** The new columns of a permanent table that is made again. What earlier statements put into them still counts. */
export function withEarlierWrites(row: Row, earlier: Row): Row {
  if (earlier.entries.length === 0) return row;
  const carry = (column: Column): Column => {
    const [old] = earlier.find(column.key);
    return old
      ? {
          ...column,
          value: passThrough([column.value, old.value], commonShape([column.value, old.value], column.value.type)),
          symbols: [...new Set([...column.symbols, ...old.symbols])],
        }
      : column;
  };
  const carried = new Row(row.entries.map((entry) => (entry.kind === "column" ? carry(entry) : entry)));
  if (!row.open) return carried;
  return unionByName([
    carried,
    new Row(earlier.entries.filter((entry) => entry.kind === "star" || row.find(entry.key).length === 0)),
  ]);
}
