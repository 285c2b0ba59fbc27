// Where a column of a table is defined: the select item that names it, past any stars, or else its source.
import { findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, lastPart, sameName } from "../graph/column-path";
import type { ColumnLink } from "../graph/links";
import type { ColumnRef } from "../graph/model";
import type { ColumnSymbol, LocalSymbol } from "../resolve/detail";
import { schemaFileOf } from "../sources/schema-file";
import type { Location } from "../text/span";
import { configOf } from "./action-sites";
import { actionsFilling } from "./actions";
import { COPIES_UPSTREAM } from "./column-notes";
import { columnSitesOf } from "./config-columns";
import { firstNamed } from "./cursor-in-sql";
import { lastStepsOf } from "./edge-expressions";
import { walk } from "./flow";
import { locate } from "./locate";
import { definitionOfTable } from "./table-definitions";

const MOST_PLACES = 20;

/** Within an action a name leads past the select items that only repeat it. */
export function definitionsOfSymbol(snapshot: Snapshot, action: AnalyzedAction, symbol: ColumnSymbol): Location[] {
  const first = firstNamed(symbol);
  const found = first.kind === "table" ? definitionsOfColumn(snapshot, first) : [placeOfSymbol(action, first)];
  return found.length === 0 && symbol.kind === "local" ? [placeOfSymbol(action, symbol)] : found;
}

export function definitionsOfColumn(snapshot: Snapshot, start: ColumnRef): Location[] {
  // Imported lineage leads out of the project, where there is no text to go to.
  const isMadeHere = ({ table }: ColumnRef): boolean => makersOf(snapshot, table).length > 0;
  const follows = ({ from, to }: ColumnLink): boolean =>
    isMadeHere(to) && sameName(lastPart(from.column), lastPart(to.column));
  const places: Location[] = [];
  let last: ColumnRef | undefined;
  for (const visit of walk(snapshot, [start], { ...COPIES_UPSTREAM, follows })) {
    if (places.length >= MOST_PLACES) break;
    const { node: column, links } = visit;
    const sources = links.map(({ from }) => from);
    const own = passesUnnamed(snapshot, column, sources) ? [] : selectItemsOf(snapshot, column);
    if (own.length > 0) visit.prune();
    places.push(...(own.length > 0 || sources.length > 0 ? own : sourcePlacesOf(snapshot, column)));
    if (isMadeHere(column)) last = column;
  }
  // A star over a table of which the project holds nothing is the last that can be seen of the column.
  return places.length === 0 && last ? lastPlacesOf(snapshot, last) : places;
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
  const definer = snapshot.anyDefinerOf(table);
  if (definer && definer.compiled.type !== "declaration") return [definer];
  return actionsFilling(snapshot, table).filter(({ id }) => id !== table);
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
  const action = snapshot.anyDefinerOf(table);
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
