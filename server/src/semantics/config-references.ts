// Where the config of a table names one of its columns, in plain text or through JavaScript.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { pathBelow, sameName } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import { definesTable } from "../project/action";
import { spanOf, type Value } from "../sqlx/values";
import { configOf, editableConfigOf } from "./action-sites";
import type { ColumnPlace } from "./column-references";
import { columnSitesOf, configEntry, configuredColumns, type ColumnKey } from "./config-columns";
import { locateAction } from "./locate";

export interface ConfigPlace extends ColumnPlace {
  readonly key: ColumnKey;
}

export function configPlacesOf(snapshot: Snapshot, { table, column }: ColumnRef): ConfigPlace[] {
  const definers = snapshot.actionsWithId(table).filter(({ compiled }) => definesTable(compiled));
  return definers.flatMap((action) => placesIn(snapshot, action, column));
}

function placesIn(snapshot: Snapshot, action: AnalyzedAction, column: string): ConfigPlace[] {
  const config = configOf(snapshot, action);
  const sites = columnSitesOf(config).filter(({ path }) => sameName(path.join("."), column));
  const shared = config.form === "call" && !editableConfigOf(action, snapshot);
  const written = sites.map(({ file, span, key, inexact }): ConfigPlace => {
    return { file, span, key, action, generated: shared || inexact === true, uncertain: false };
  });
  const computed = keysNaming(snapshot, action, column).flatMap((key): ConfigPlace[] => {
    const entry = configEntry(config, key);
    const isWritten = sites.some((site) => site.key === key);
    if (isWritten && (key === "columns" || !entry || !hidesNames(entry.value))) return [];
    const location = entry ? { file: config.file.path, span: spanOf(entry.value) } : locateAction(action);
    return [{ ...location, key, action, generated: true, uncertain: isWritten }];
  });
  return [...written, ...computed];
}

/** The keys that name the column once they are compiled. */
function keysNaming(snapshot: Snapshot, { id, compiled }: AnalyzedAction, column: string): ColumnKey[] {
  const asserted = snapshot.graph.jobs
    .readersOf(id)
    .filter((job) => compiled.type !== "declaration" && snapshot.anyAction(job.id)?.compiled.parent === id)
    .flatMap(({ uses }) => uses.filter(({ table }) => table === id).map((use) => use.column));
  const named = [
    ...configuredColumns(compiled).map(({ key, path }) => ({ key, path: path.join(".") })),
    ...asserted.map((path) => ({ key: "assertions" as const, path })),
  ];
  return [...new Set(named.filter(({ path }) => pathBelow(column, path) !== undefined).map(({ key }) => key))];
}

/** Whether part of the value is computed, or is SQL with a subquery, whose names have no sites. */
function hidesNames(value: Value): boolean {
  if (value.kind === "array") return value.items.some(hidesNames);
  if (value.kind === "object") return value.open || value.entries.some((entry) => hidesNames(entry.value));
  return value.kind === "computed" || (value.kind === "string" && /\bselect\b/i.test(value.value));
}
