// Where a column of an action's own table is defined, and how to give it a policy tag.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { topLevelName } from "../../graph/column-path";
import { setColumns } from "../../project/column-edits";
import { stringText } from "../../project/object-edits";
import { editableConfigOf } from "../../semantics/action-sites";
import type { TextEdit } from "../../text/edit";
import { getOrCreate } from "../../text/maps";
import type { Location } from "../../text/span";
import { placeOfAction, placeOfSql } from "./places";

const places = new WeakMap<AnalyzedAction, Map<string, Location>>();

/** The name or expression that makes the column, or the star that it comes through. */
export function placeOfColumn(snapshot: Snapshot, action: AnalyzedAction, table: string, column: string): Location {
  const byColumn = getOrCreate(places, action, () => {
    const { columns, rows } = snapshot.detailOf(action);
    const found = new Map<string, Location>();
    for (const { table, stars } of rows) if (stars[0]) found.set(`${table} *`, placeOfSql(action, stars[0]));
    for (const { table, column, symbols, steps } of columns) {
      const [symbol] = symbols;
      const at = symbol?.kind === "local" ? (symbol.alias ?? symbol.item) : steps[0]?.at;
      if (at) found.set(`${table} ${column.toLowerCase()}`, placeOfSql(action, at));
    }
    return found;
  });
  const candidates = [column, topLevelName(column), "*"].map((name) => byColumn.get(`${table} ${name.toLowerCase()}`));
  return candidates.find(Boolean) ?? placeOfAction(action);
}

/** Nothing where the config is YAML, or the part of it that would change is computed. */
export function addPolicyTag(
  snapshot: Snapshot,
  action: AnalyzedAction,
  column: string,
  tag: string,
): TextEdit[] | undefined {
  const config = editableConfigOf(action, snapshot);
  const setting = { path: column.split("."), key: "bigqueryPolicyTags", text: `[${stringText(tag)}]` } as const;
  return config && setColumns(config, [setting]);
}
