// What a column's rename leaves undone, cannot be sure of, or sets off.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { columnNamed, sameName } from "../../graph/column-path";
import type { ColumnRef } from "../../graph/model";
import { wildcardReads } from "../../semantics/action-references";
import { actionsAmong, actionsFilling, tableUsesIn } from "../../semantics/actions";
import type { SqlPlace } from "../../semantics/column-references";
import type { ConfigPlace } from "../../semantics/config-references";
import { locate, locateAction, locateInOwnFile } from "../../semantics/locate";
import type { TextEdit } from "../../text/edit";
import { groupBy } from "../../text/maps";
import { type Location } from "../../text/span";
import type { ColumnRenaming } from "./column-edits";
import { rowsAsJson } from "./json-keys";
import { isWithin, notice, type Notice } from "./plan";
import { nodesIn, wordsIn, type SqlEdit } from "./sql-text";
import { outsideReaders, productionReaders, unreadMentions } from "./unanalyzed-readers";
import { unrunColumnNames } from "./unrun-code";

export interface ColumnChanges {
  readonly sqlPlaces: readonly SqlPlace[];
  readonly configPlaces: readonly ConfigPlace[];
  readonly left: readonly SqlEdit[];
  readonly edits: readonly TextEdit[];
}

export function columnNotices(renaming: ColumnRenaming, changes: ColumnChanges): Notice[] {
  const { snapshot, search, oldName, newName } = renaming;
  const { sqlPlaces, configPlaces, left, edits } = changes;
  // BigQuery ignores letter case, so whatever is left still works.
  if (sameName(oldName, newName)) return [];
  const { columns } = search;
  const tables = new Set(columns.map(({ table }) => table));
  const generated = [
    ...left.map(({ action, at }) => locate(action, at)),
    ...configPlaces.filter((place) => place.generated && !place.uncertain),
  ];
  const uncertain = [
    ...sqlPlaces.filter((place) => place.uncertain),
    ...configPlaces.filter((place) => place.uncertain),
    ...unrunColumnNames(renaming, search.actions.keys()).filter((word) => !isWithin(word, [...generated, ...edits])),
    ...columns.flatMap((column) => inStrings(renaming, column)),
  ];
  const byAction = groupBy(sqlPlaces, ({ action }) => action);
  return [
    ...generated.map((place) => notice("generated", place, `JavaScript writes ${oldName} here.`)),
    ...uncertain.map((place) => notice("uncertain", place, `This may mean ${oldName}.`)),
    ...unreadMentions(renaming, tables, edits),
    ...[...tables].flatMap((table) => productionReaders(renaming, table)),
    ...[...byAction].flatMap(([action, places]) => rivalInOpenTable(renaming, action, places, tables)),
    ...[...search.actions.keys()].flatMap((action) => models(renaming, action)),
    ...sqlPlaces.flatMap((place) => unpivotLabel(renaming, place)),
    ...[...tables].flatMap((table) => wildcards(renaming, table)),
    ...rowsAsJson(renaming),
    ...columns.flatMap((column) => storedTable(renaming, column)),
    ...columns.flatMap((column) => outsideReaders(snapshot, column.table, snapshot.graph.jobsNaming(column))),
  ];
}

/** As in EXECUTE IMMEDIATE, or in the body of a routine that is called. */
function inStrings({ snapshot, oldName }: ColumnRenaming, column: ColumnRef): Location[] {
  return actionsAmong(snapshot, snapshot.graph.jobsNaming(column)).flatMap((action) =>
    tableUsesIn(action)
      .filter(({ table, indirect }) => indirect && table === column.table)
      .map(({ at }) => locateInOwnFile(action, at))
      .map((holder) => wordsIn(action.file, oldName, holder.span)[0] ?? holder),
  );
}

/** The resolver prefers a known column to one of an open table, but BigQuery knows both. */
function rivalInOpenTable(
  { snapshot, newName }: ColumnRenaming,
  action: AnalyzedAction,
  places: readonly SqlPlace[],
  renamedTables: ReadonlySet<string>,
): Notice[] {
  const rival = action.job.reads.find(
    (table) => !renamedTables.has(table) && columnNamed(snapshot.graph.columnsOf(table), newName)?.inferred,
  );
  const isBare = ({ use: { at, defines } }: SqlPlace): boolean =>
    !defines && action.compiled.sql[at.piece]?.text[at.start - 1] !== ".";
  const message = `${rival} has a column named ${newName} too, so this name may become ambiguous.`;
  return rival === undefined ? [] : places.filter(isBare).map((place) => notice("warning", place, message));
}

function wildcards({ snapshot, oldName }: ColumnRenaming, table: string): Notice[] {
  const message = `This wildcard matches ${table}. It has the columns of the newest table that it matches, so rename ${oldName} in them all.`;
  return wildcardReads(snapshot, table).map((read) => notice("warning", read, message));
}

function models({ oldName }: ColumnRenaming, action: AnalyzedAction): Notice[] {
  const message = `A model knows its features and labels by name. If ${oldName} is one, change its options and train it again.`;
  return tableUsesIn(action)
    .filter(({ object }) => object === "model")
    .map(({ at }) => notice("warning", locate(action, at), message));
}

function unpivotLabel({ oldName, newName }: ColumnRenaming, place: SqlPlace): Notice[] {
  const { action, use } = place;
  const { piece, end } = use.at;
  const group = nodesIn(action, piece, "unpivot")
    .flatMap(({ groups }) => groups)
    .find(({ columns }) => columns.some((path) => path.end === end));
  const message = `UNPIVOT turns this name into a value, so its rows will say ${newName} in place of ${oldName}.`;
  return group && !group.label ? [notice("warning", place, message)] : [];
}

/** Tables that a run does not build anew keep the old column. */
function storedTable({ snapshot }: ColumnRenaming, { table, column }: ColumnRef): Notice[] {
  return actionsFilling(snapshot, table).flatMap((action) => {
    const { type, config } = action.compiled;
    const warn = (message: string): Notice[] => [notice("warning", locateAction(action), message)];
    if (type === "incremental" && action.id === table) {
      const protection = config.protected ? " It is protected, so Dataform will not refresh it." : "";
      return warn(`${table} is incremental and needs a full refresh after the rename.${protection}`);
    }
    const creation = action.resolution.writes.find((write) => write.table === table && write.how === "create");
    const head = creation && action.compiled.sql[creation.at.piece]?.text.slice(0, creation.at.start);
    if (!/\bIF\s+NOT\s+EXISTS\s*$/i.test(head ?? "")) return [];
    return warn(`If ${table} exists already, it keeps ${column} until it is altered or made again.`);
  });
}
