// Where a column gets its name from: the way back that `NameSearch` goes forward.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, sameName } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { ColumnSymbol } from "../resolve/detail";
import { actionsFilling } from "./actions";
import type { ConfigColumnMention, NameMention } from "./cursor";
import { linksAt } from "./flow";

/** A table's column, or a symbol of one action's SQL. */
export type NamedColumn = ColumnRef | { readonly action: AnalyzedAction; readonly symbol: ColumnSymbol };

/** What the name under the cursor stands for: in an incremental table, once for each run. */
export function columnsOfMention(mention: NameMention | ConfigColumnMention): NamedColumn[] {
  if (mention.kind === "config_column") return [mention.column];
  return mention.uses.flatMap(({ symbols, uncertain }) =>
    (uncertain ? symbols : symbols.slice(0, 1)).map((symbol) => ({ action: mention.action, symbol })),
  );
}

/** The column itself, then each that it is named after, up to an alias or a table that the project does not write. */
export function nameOrigins(snapshot: Snapshot, start: NamedColumn): NamedColumn[] {
  const origins = new Map<string, NamedColumn>();
  for (let next: NamedColumn | undefined = start; next; next = namedAfter(snapshot, next)) {
    if ("symbol" in next && next.symbol.kind === "table")
      next = { table: next.symbol.table, column: next.symbol.column };
    const key = "symbol" in next ? symbolKey(next.action, next.symbol) : columnKey(next);
    if (origins.has(key)) break;
    origins.set(key, next);
  }
  return [...origins.values()];
}

/** The same for a symbol however often its action's detail is computed. */
export function symbolKey(action: AnalyzedAction, symbol: ColumnSymbol): string {
  if (symbol.kind === "table") return columnKey(symbol);
  return [action.id, symbol.item.piece, symbol.item.start, symbol.item.end, symbol.name.toLowerCase()].join("\n");
}

function namedAfter(snapshot: Snapshot, named: NamedColumn): NamedColumn | undefined {
  if (!("symbol" in named)) return namerOf(snapshot, named);
  const symbol = named.symbol.kind === "local" ? named.symbol.namedAfter : undefined;
  return symbol && { action: named.action, symbol };
}

function namerOf(snapshot: Snapshot, { table, column }: ColumnRef): NamedColumn | undefined {
  const isItself = (other: ColumnRef): boolean => other.table === table && sameName(other.column, column);
  for (const action of actionsFilling(snapshot, table)) {
    const listed = snapshot.detailOf(action).columns.find(isItself);
    const symbol = listed?.symbols.find((each) => each.kind === "local" || !isItself(each));
    if (symbol) return { action, symbol };
    if (listed && action.id === table) return undefined;
  }
  // It is behind an open star, or in a struct that is passed on whole.
  const links = linksAt(snapshot, { table, column }, "upstream", "names");
  return links.find(({ from, doubt }) => !doubt && !isItself(from))?.from;
}
