// The outline of a file, and the search for actions and columns by name.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { ColumnRef } from "../graph/model";
import type { SourceFile } from "../project/files";
import type { TableSchema } from "../resolve/catalog";
import type { SqlSpan } from "../resolve/resolution";
import { actionSitesIn, type ActionSite } from "../semantics/action-sites";
import { definitionsOfColumn } from "../semantics/column-definitions";
import { kindName, tableName } from "../semantics/display-names";
import { locateInOwnFile } from "../semantics/locate";
import { definitionOfAction } from "../semantics/table-definitions";
import { uniqueBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { encloses, type Location, type Span } from "../text/span";
import { bestMatches } from "./fuzzy-match";

export type SymbolKind = "action" | "column" | "relation" | "routine";

export interface OutlineSymbol {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly detail?: string;
  readonly whole: Span;
  /** Inside `whole`. */
  readonly nameSpan: Span;
}

export interface FoundSymbol extends Location {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly container: string;
}

const MOST_FOUND = { actions: 200, columns: 25 };
const SHORTEST_COLUMN_QUERY = 2;

/** Not a tree: an action that spanned its whole file would make an editor pin the line `config {` above the SQL. */
export function outlineOf(snapshot: Snapshot, file: SourceFile): OutlineSymbol[] {
  return actionSitesIn(snapshot, file)
    .flatMap((site) => {
      const hasSql = site.action.file === file && !site.action.compiled.definedAt;
      return [actionSymbol(snapshot, file, site), ...(hasSql ? partsOf(snapshot, site.action) : [])];
    })
    .sort((a, b) => a.whole.start - b.whole.start);
}

/** `orders.tot` looks for a column in the tables that match, as well as for a dataset's actions. */
export function searchNames(
  snapshot: Snapshot,
  query: string,
  among = snapshot.allActions,
): { actions: AnalyzedAction[]; columns: ColumnRef[] } {
  const written = among.filter(({ compiled }) => compiled.parent === undefined);
  const nameOf = ({ id, compiled }: AnalyzedAction): string => (query.includes(".") ? id : compiled.refTarget.name);
  return {
    actions: bestMatches(written, nameOf, query, Infinity),
    columns: query.length >= SHORTEST_COLUMN_QUERY ? searchColumns(written, query) : [],
  };
}

/** Linked projects are left out: the editor asks each project that it has open. */
export function searchSymbols(snapshot: Snapshot, query: string): FoundSymbol[] {
  const isDotted = query.includes(".");
  const found = searchNames(snapshot, query, snapshot.actions);
  const actions = found.actions.slice(0, MOST_FOUND.actions).map((action): FoundSymbol => {
    const { schema = "", name } = action.compiled.refTarget;
    const place = definitionOfAction(snapshot, action);
    return { ...place, name: isDotted ? `${schema}.${name}` : name, kind: "action", container: schema };
  });
  const columns = found.columns.slice(0, MOST_FOUND.columns).flatMap((column): FoundSymbol | [] => {
    const [place] = definitionsOfColumn(snapshot, column);
    const container = tableName(snapshot, column.table);
    const name = isDotted ? `${container}.${column.column}` : column.column;
    return place ? { ...place, name, kind: "column", container } : [];
  });
  return [...actions, ...columns];
}

function actionSymbol(snapshot: Snapshot, file: SourceFile, { action, config }: ActionSite): OutlineSymbol {
  const place = definitionOfAction(snapshot, action);
  const block = { start: place.span.start, end: config.object?.end ?? place.span.end };
  const whole = config.file !== file ? place.span : config.form === "sqlx" ? block : config.extent;
  return {
    name: action.compiled.refTarget.name || action.id,
    kind: "action",
    detail: kindName(action.compiled),
    whole,
    nameSpan: place.file === file.path && encloses(whole, place.span) ? place.span : whole,
  };
}

/** The CTEs, and the columns that the SQL names outright. */
function partsOf(snapshot: Snapshot, action: AnalyzedAction): OutlineSymbol[] {
  const { relations, columns } = snapshot.detailOf(action);
  const symbol = (kind: SymbolKind, name: string, at: SqlSpan, around: SqlSpan): OutlineSymbol => {
    const [nameSpan, { start, end }] = [locateInOwnFile(action, at).span, locateInOwnFile(action, around).span];
    const whole = { start: Math.min(start, nameSpan.start), end: Math.max(end, nameSpan.end) };
    return { name, kind, whole, nameSpan };
  };
  const parts = [
    ...relations.map(({ kind, name, at, whole }) => symbol(kind === "routine" ? kind : "relation", name, at, whole)),
    ...columns.flatMap(({ table, column, symbols }) => {
      const local = symbols.find((each) => each.kind === "local");
      return local && table === action.id ? symbol("column", column, local.alias ?? local.item, local.item) : [];
    }),
  ];
  // Both runs of an incremental table are compiled from the same text.
  return uniqueBy(parts, ({ nameSpan, name }) => `${nameSpan.start} ${name}`).filter(({ name }) => name.trim() !== "");
}

const columnNames = memoize((schema: TableSchema) => schema.columns.map(({ name }) => name.toLowerCase()).join());

function searchColumns(actions: readonly AnalyzedAction[], query: string): ColumnRef[] {
  const dot = query.lastIndexOf(".");
  const [table, part] = [query.slice(0, Math.max(dot, 0)).toLowerCase(), query.slice(dot + 1).toLowerCase()];
  return actions.flatMap(({ id, schema }) =>
    // One string for each table keeps a search of 200,000 columns short.
    columnNames(schema).includes(part) && id.toLowerCase().includes(table)
      ? schema.columns.flatMap(({ name }) => (name.toLowerCase().includes(part) ? { table: id, column: name } : []))
      : [],
  );
}
