// Which select item or alias a rename of the column under the cursor starts from.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { Reach } from "../../protocol/rename";
import type { ColumnSymbol, Detail, LocalSymbol } from "../../resolve/detail";
import type { ConfigColumnMention, NameMention } from "../../semantics/cursor";
import { describePlace } from "../../semantics/display-names";
import { locate } from "../../semantics/locate";
import { columnsOfMention, nameOrigins, symbolKey, type NamedColumn } from "../../semantics/name-origins";
import { UserError } from "../../text/errors";
import { isEditable } from "./plan";
import { inFile, insertion } from "./sql-text";

export interface Definition {
  readonly action: AnalyzedAction;
  readonly symbol: LocalSymbol;
}

/** One for each run of an incremental table. */
export function definitionsOf(
  snapshot: Snapshot,
  mention: NameMention | ConfigColumnMention,
  reach: Reach,
): Definition[] {
  const starts = mention.kind === "name" ? startsInSql(snapshot, mention) : [mention.column];
  return starts.map((start) => {
    const origins = nameOrigins(snapshot, start);
    const all = origins.filter(isDefinition);
    const owner = reach === "nearest" ? all.find((each) => namesTableColumn(snapshot, each))?.action : undefined;
    const candidates = owner ? all.filter(({ action }) => action === owner) : all;
    const definition = candidates.findLast((each) => isWritten(each) && isEditable(snapshot, each.action.file.path));
    if (!definition) throw new UserError(whyNot(snapshot, candidates.at(-1), origins.at(-1)));
    return definition;
  });
}

/** Every select item and alias that something in the action's SQL or table refers to. */
export function localSymbolsOf({ names, columns, nameLinks }: Detail): Set<LocalSymbol> {
  return withNamesakes([...names, ...columns, ...nameLinks].flatMap(({ symbols }) => symbols));
}

function withNamesakes(symbols: readonly ColumnSymbol[]): Set<LocalSymbol> {
  const locals = new Set(symbols.filter((symbol) => symbol.kind === "local"));
  for (const { namedAfter } of locals) if (namedAfter?.kind === "local") locals.add(namedAfter);
  return locals;
}

/** A select item without an alias both uses a column and defines one. The search starts at the one that it defines. */
function startsInSql(snapshot: Snapshot, mention: NameMention): NamedColumn[] {
  const { action, uses } = mention;
  const items = [...localSymbolsOf(snapshot.detailOf(action))].filter(
    ({ item, alias }) => !alias && uses.some(({ at }) => at.piece === item.piece && at.end === item.end),
  );
  const isUncertain = uses.some(({ uncertain }) => uncertain);
  if (items.length > 0) return items.map((symbol) => ({ action, symbol: isUncertain ? cutOff(symbol) : symbol }));
  const starts = isUncertain ? [] : columnsOfMention(mention);
  if (starts.length === 0) throw new UserError(`It is not certain which column ${uses[0].name} means here.`);
  return starts;
}

function cutOff(symbol: LocalSymbol): LocalSymbol {
  return { ...symbol, namedAfter: undefined };
}

function isDefinition(named: NamedColumn): named is Definition {
  return "symbol" in named && named.symbol.kind === "local";
}

function namesTableColumn(snapshot: Snapshot, { action, symbol }: Definition): boolean {
  const key = symbolKey(action, symbol);
  const naming = withNamesakes(snapshot.detailOf(action).columns.flatMap(({ symbols }) => symbols));
  return [...naming].some((other) => other.name === symbol.name && symbolKey(action, other) === key);
}

function isWritten({ action, symbol: { item, alias } }: Definition): boolean {
  return inFile(alias ? { action, at: alias, text: "" } : insertion(action, item.piece, item.end, "")) !== undefined;
}

function whyNot(snapshot: Snapshot, generated: Definition | undefined, origin: NamedColumn | undefined): string {
  if (generated) {
    const { action, symbol } = generated;
    const place = describePlace(snapshot, locate(action, symbol.alias ?? symbol.item));
    if (!isEditable(snapshot, action.file.path))
      return `${symbol.name} gets its name at ${place}. Add that project to the workspace to rename it.`;
    return `${symbol.name} gets its name from JavaScript at ${place}, which a rename does not edit.`;
  }
  if (!origin || "symbol" in origin) return "This name cannot be renamed.";
  const { table, column } = origin;
  const isSource = (snapshot.anyDefinerOf(table)?.compiled.type ?? "declaration") === "declaration";
  return isSource
    ? `${column} belongs to ${table}, which this project does not create. Rename it in a select list, where it can get an alias.`
    : `No select item of ${table} gives ${column} its name, so there is nothing to rename.`;
}
