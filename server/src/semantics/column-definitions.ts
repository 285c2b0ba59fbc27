// Where a column of a table is defined: the select item that names it, past any stars, or else its source.
import { findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { columnSitesOf } from "./config-columns";
import { locate } from "./locate";
import { lastStepsOf } from "./edge-expressions";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, sameName } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { ColumnSymbol, LocalSymbol } from "../resolve/detail";
import { schemaFileOf } from "../sources/schema-file";
import type { Location } from "../text/span";
import { configOf } from "./action-sites";
import { copiedFrom, MAX_COLUMNS_WALKED } from "./column-notes";
import { lastStep } from "./name-origins";
import { firstNamed } from "./cursor-in-sql";
import { definitionOfTable } from "./table-definitions";

const MOST_PLACES = 20;

/** Within an action a name leads past the select items that only repeat it. */
export function definitionsOfSymbol(snapshot: Snapshot, action: AnalyzedAction, symbol: ColumnSymbol): Location[] {
  const first = firstNamed(symbol);
  const found = first.kind === "table" ? definitionsOfColumn(snapshot, first) : [placeOfSymbol(action, first)];
  return found.length === 0 && symbol.kind === "local" ? [placeOfSymbol(action, symbol)] : found;
}

export function definitionsOfColumn(snapshot: Snapshot, start: ColumnRef): Location[] {
  const reached = new Map([[columnKey(start), start]]);
  const places: Location[] = [];
  for (const column of reached.values()) {
    if (places.length >= MOST_PLACES || reached.size > MAX_COLUMNS_WALKED) break;
    // Imported lineage leads out of the project, where there is no text to go to.
    const copied = makersOf(snapshot, column.table).length > 0 ? copiedFrom(snapshot, column) : [];
    const sources = copied.filter((source) => sameName(lastStep(source.column), lastStep(column.column)));
    const own = passesUnnamed(snapshot, column, sources) ? [] : selectItemsOf(snapshot, column);
    if (own.length > 0) places.push(...own);
    else if (sources.length === 0) places.push(...sourcePlacesOf(snapshot, column));
    else for (const source of sources) reached.set(columnKey(source), source);
  }
  if (places.length > 0) return places;
  // A star over a table of which the project holds nothing is the last that can be seen of the column.
  const last = [...reached.values()].findLast(({ table }) => makersOf(snapshot, table).length > 0);
  return last ? lastPlacesOf(snapshot, last) : [];
}

/** Tells a star from the graph alone, so that a long chain of them is not resolved again. */
function passesUnnamed({ graph }: Snapshot, { table }: ColumnRef, sources: readonly ColumnRef[]): boolean {
  const named = graph.outputsInto(table).flatMap(({ job }) => job.uses);
  const isNamed = (source: ColumnRef): boolean =>
    named.some((use) => use.table === source.table && sameName(use.column, source.column));
  return sources.length > 0 && !sources.some(isNamed);
}

/** The action that defines the table or, for want of one with SQL, those that fill it. */
function makersOf(snapshot: Snapshot, table: string): AnalyzedAction[] {
  const definer = snapshot.definerOf(table);
  if (definer && definer.compiled.type !== "declaration") return [definer];
  return snapshot.graph
    .outputsInto(table)
    .flatMap(({ job }) => (job.id === table ? [] : (snapshot.action(job.id) ?? [])));
}

function selectItemsOf(snapshot: Snapshot, column: ColumnRef): Location[] {
  const key = columnKey(column);
  return makersOf(snapshot, column.table).flatMap((action) => {
    const made = snapshot.detailOf(action).columns.find((each) => columnKey(each) === key);
    const symbol = made?.symbols.find((each) => each.kind === "local");
    return symbol ? placeOfSymbol(action, symbol) : [];
  });
}

function lastPlacesOf(snapshot: Snapshot, column: ColumnRef): Location[] {
  return makersOf(snapshot, column.table).flatMap((action) => {
    const [step] = lastStepsOf(snapshot.detailOf(action), column);
    return step ? locate(action, step.at) : [];
  });
}

function sourcePlacesOf(snapshot: Snapshot, column: ColumnRef): Location[] {
  const made = lastPlacesOf(snapshot, column);
  if (made.length > 0) return made;
  const place = inSchemaFile(snapshot, column) ?? inConfig(snapshot, column);
  return place ? [place] : definitionOfTable(snapshot, column.table);
}

function placeOfSymbol(action: AnalyzedAction, { alias, item, name }: LocalSymbol): Location {
  const tail = { ...item, start: item.end - name.length };
  const endsInName = sameName(action.compiled.sql[item.piece]?.text.slice(tail.start, tail.end) ?? "", name);
  return locate(action, alias ?? (endsInName ? tail : item));
}

function inConfig(snapshot: Snapshot, { table, column }: ColumnRef): Location | undefined {
  const action = snapshot.definerOf(table);
  const sites = action ? columnSitesOf(configOf(snapshot, action)) : [];
  return sites.find(({ key, path }) => key === "columns" && sameName(path.join("."), column));
}

function inSchemaFile({ files }: Snapshot, { table, column }: ColumnRef): Location | undefined {
  const file = files.get(schemaFileOf(table));
  const root = file && parseTree(file.text);
  if (!file || !root) return undefined;
  let fields = findNodeAtLocation(root, ["schema", "fields"]) ?? findNodeAtLocation(root, ["fields"]) ?? root;
  let name: Node | undefined;
  for (const step of column.split(".")) {
    const field = fields.children?.find((each) => sameName(String(findNodeAtLocation(each, ["name"])?.value), step));
    if (!field) break;
    name = findNodeAtLocation(field, ["name"]);
    fields = findNodeAtLocation(field, ["fields"]) ?? field;
  }
  return name && { file: file.path, span: { start: name.offset + 1, end: name.offset + name.length - 1 } };
}
