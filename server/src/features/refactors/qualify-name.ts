// Puts its table before a bare name that several tables could have. Only the user knows which, so each is offered.
import { replace } from "../../project/object-edits";
import type { NameUse } from "../../resolve/detail";
import type { SqlSpan } from "../../resolve/resolution";
import type { Cursor, NameMention } from "../../semantics/cursor";
import { tableName } from "../../semantics/display-names";
import { sqlTextAt } from "../../semantics/locate";
import { quoteIdentifier } from "../../sql/keywords";
import { sortedUnique } from "../../text/order";
import type { Refactor } from "./refactors";
import { gainsProblem, resolutionOf, withSqlReplaced, writtenSpanOf } from "./sql-trial";

export function qualifyName(cursor: Cursor, { action, uses }: NameMention): Refactor[] {
  const { snapshot, file } = cursor;
  const [use] = uses;
  const { piece, start } = use.at;
  const isHere = (at: SqlSpan, offset = start): boolean => at.piece === piece && at.start === offset;
  const isAmbiguous = action.resolution.problems.some(({ kind, at }) => kind === "ambiguous-column" && isHere(at));
  const places = uses.map(({ at }) => at);
  const written = use.uncertain || isAmbiguous ? writtenSpanOf(cursor, action, places) : undefined;
  if (!written) return [];

  const tables = snapshot.namesAt(action, { piece, offset: start }).filter(({ kind }) => kind === "range_variable");
  return tables.flatMap(({ name }) => {
    const prefix = `${quoteIdentifier(name)}.`;
    const text = prefix + sqlTextAt(action, use.at);
    const edited = withSqlReplaced(action, places, text);
    const now = snapshot.detailOf(edited).names.find(({ at }) => isHere(at, start + prefix.length));
    if (!now || now.uncertain || gainsProblem(action.resolution, resolutionOf(snapshot, edited))) return [];
    if (!isAmbiguous && !meaningsOf(now).some((meaning) => meaningsOf(use).includes(meaning))) return [];
    const [table, other] = sortedUnique(now.sources.map((source) => tableName(snapshot, source.table)));
    const title = `Qualify as ${text}${table && !other && table !== name ? `, from ${table}` : ""}`;
    return { title, edits: [replace(file, written, text)], isFix: true };
  });
}

function meaningsOf({ symbols }: NameUse): string[] {
  return symbols.map((symbol) =>
    (symbol.kind === "table" ? `${symbol.table}.${symbol.column}` : symbol.name).toLowerCase(),
  );
}
