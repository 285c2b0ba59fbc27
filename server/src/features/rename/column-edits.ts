// The edits that give a column its new name, in SQL and in config.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { sameName } from "../../graph/column-path";
import { keyText } from "../../project/object-edits";
import type { Detail } from "../../resolve/detail";
import { configOf } from "../../semantics/action-sites";
import type { NameSearch, SqlPlace } from "../../semantics/column-references";
import type { ConfigPlace } from "../../semantics/config-references";
import { describePlace } from "../../semantics/display-names";
import { quoteIdentifier } from "../../sql/keywords";
import { scriptTokens } from "../../sqlx/javascript/tokens";
import type { TextEdit } from "../../text/edit";
import { UserError } from "../../text/errors";
import { groupBy } from "../../text/maps";
import { encloses } from "../../text/span";
import { localSymbolsOf } from "./column-definition";
import type { Renaming } from "./plan";
import { insertion, nodesIn, type SqlEdit } from "./sql-text";
import { rewriteUsing } from "./using";

export interface ColumnRenaming extends Renaming {
  readonly search: NameSearch;
}

/** Also for text that JavaScript wrote, so that the outcome can be checked as a whole. */
export function sqlEditsOf(renaming: ColumnRenaming, places: readonly SqlPlace[]): SqlEdit[] {
  const { search, newName } = renaming;
  const renamed = groupBy(
    places.filter((place) => !place.uncertain && search.carries(place.action, place.use.symbols[0])),
    ({ action }) => action,
  );
  return [...search.actions].flatMap(([action, detail]) => {
    if (action.compiled.parent !== undefined) return [];
    const joins = splitJoins(renaming, action, detail);
    const names = (renamed.get(action) ?? [])
      .filter(({ use }) => !joins.some(({ at }) => at.piece === use.at.piece && encloses(at, use.at)))
      .flatMap((place) => [{ action, at: place.use.at, text: quoteIdentifier(newName) }, ...keepArrayAlias(place)]);
    return [...names, ...newAliases(renaming, action, detail), ...joins];
  });
}

function newAliases({ search, oldName, newName }: ColumnRenaming, action: AnalyzedAction, detail: Detail): SqlEdit[] {
  return [...localSymbolsOf(detail)]
    .filter((symbol) => !symbol.alias && sameName(symbol.name, oldName))
    .filter((symbol) => search.carries(action, symbol) && !search.carries(action, symbol.namedAfter))
    .map(({ item }) => insertion(action, item.piece, item.end, ` AS ${quoteIdentifier(newName)}`));
}

/** In `FROM t, t.items`, the elements go by the name of the column. */
function keepArrayAlias({ action, use: { at, name } }: SqlPlace): SqlEdit[] {
  const fromItems = nodesIn(action, at.piece, "from_item");
  const isArray = fromItems.some(({ source, alias }) => !alias && source.kind === "path" && source.end === at.end);
  return isArray ? [insertion(action, at.piece, at.end, ` AS ${quoteIdentifier(name)}`)] : [];
}

function splitJoins(
  { search, oldName, newName }: ColumnRenaming,
  action: AnalyzedAction,
  { nameLinks }: Detail,
): SqlEdit[] {
  if (sameName(oldName, newName)) return [];
  return nameLinks.flatMap(({ kind, symbols, at }) => {
    const [left, right] = [search.carries(action, symbols[0]), search.carries(action, symbols.at(-1))];
    if (kind !== "using" || left === right) return [];
    return rewriteUsing({ action, at, left: left ? newName : oldName, right: right ? newName : oldName });
  });
}

export function configEdit(renaming: Renaming, place: ConfigPlace): TextEdit {
  const { file, span } = place;
  return { file, span, text: place.key === "columns" ? asKey(renaming, place) : asSqlInString(renaming, place) };
}

function asKey({ snapshot, newName }: Renaming, { file, span }: ConfigPlace): string {
  const text = snapshot.files.get(file)?.text ?? "";
  if (/["'`.]/.test(text.charAt(span.start - 1))) return newName;
  const isShorthand = !/\.ya?ml$/.test(file) && /^\s*[,}]/.test(text.slice(span.end));
  return isShorthand ? `${keyText(newName)}: ${text.slice(span.start, span.end)}` : keyText(newName);
}

function asSqlInString({ snapshot, newName }: Renaming, place: ConfigPlace): string {
  const quoted = quoteIdentifier(newName);
  if (quoted === newName) return newName;
  const { file, form, object, extent } = configOf(snapshot, place.action);
  const tokens = form === "yaml" ? [] : [...scriptTokens(file.text, form === "sqlx" && object ? object : extent)];
  if (tokens.some((token) => token.kind === "string" && encloses(token, place.span))) {
    return file.text[place.span.start - 1] === "`" ? newName : quoted;
  }
  throw new UserError(`${newName} needs backticks, which cannot be written at ${describePlace(snapshot, place)}.`);
}
