// Where a column of an action's own table is defined, and how to give it a policy tag.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { sameName, topLevelName } from "../../graph/column-path";
import type { SourceFile } from "../../project/files";
import { insert, keyText, setEntries } from "../../project/object-edits";
import { editableConfigOf } from "../../semantics/action-sites";
import { entryOf, type ObjectValue } from "../../sqlx/values";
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
  // Core 3 takes `columns` by name only beside a `type`.
  if (!config?.object || config.form === "yaml" || !entryOf(config, "type")) return undefined;
  if (entryOf(config, "columns") !== entryOf(config.object, "columns")) return undefined;
  const keys = column.split(".").flatMap((name) => ["columns", name]);
  return setAtPath(config.file, config.object, [...keys, "bigqueryPolicyTags"], `[${JSON.stringify(tag)}]`);
}

function setAtPath(
  file: SourceFile,
  object: ObjectValue,
  [key = "", ...rest]: string[],
  text: string,
): TextEdit[] | undefined {
  if (object.open) return undefined;
  const entry = object.entries.findLast((candidate) => sameName(candidate.key.value, key));
  const nested = (keys: string[]): string => keys.reduceRight((inner, name) => `{ ${keyText(name)}: ${inner} }`, text);
  if (!entry || rest.length === 0) return setEntries(file, object, { [key]: nested(rest) });
  const { value } = entry;
  if (value.kind === "object") return setAtPath(file, value, rest, text);
  if (value.kind !== "string") return undefined;
  // A bare string is the column's description.
  return [insert(file, value.start, "{ description: "), insert(file, value.end, `, ${nested(rest).slice(2)}`)];
}
