// The differences between two versions of an action that lie outside its SQL.
import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { ActionRef, CompiledAction } from "../project/action";
import { sortedUnique } from "../text/order";
import type { LocalDifference } from "./change";
import type { Renames } from "./renames";

/** Settings that decide which rows a table ends up with, and those that only decide how it is run or stored. */
const ROW_SETTINGS = ["disabled", "uniqueKey", "updatePartitionFilter"] as const;
const OTHER_SETTINGS = ["hasOutput", "partitionBy", "clusterBy", "protected", "onSchemaChange"] as const;

export function compareSettings(old: CompiledAction, now: CompiledAction, renames: Renames): LocalDifference[] {
  const changed = <K extends keyof CompiledAction["config"]>(keys: readonly K[]): K[] =>
    keys.filter((key) => !isDeepStrictEqual(old.config[key], now.config[key]));
  const ofRows = changed(ROW_SETTINGS);
  const others = [
    ...(old.type === now.type ? [] : ["type"]),
    ...changed(OTHER_SETTINGS),
    ...(!now.parent && hasOtherDependencies(old, now, renames) ? ["dependencies"] : []),
  ];
  const note = (keys: string[]): string => `Its config changed: ${keys.join(", ")}.`;
  return [
    ...(ofRows.length > 0 ? [{ kind: "rows" as const, note: note(ofRows) }] : []),
    ...(others.length > 0 ? [{ kind: "modified" as const, note: note(others), reach: "none" as const }] : []),
  ];
}

/** The entries of `dependencies`. One that no longer resolves is the consequence of some other change. */
function hasOtherDependencies(old: CompiledAction, now: CompiledAction, renames: Renames): boolean {
  const listed = ({ refs }: CompiledAction): ActionRef[] => refs.filter(({ via }) => via === "dependency");
  if ([...listed(old), ...listed(now)].some(({ matches }) => matches.length !== 1)) return false;
  const oldIds = listed(old).flatMap(({ matches }) => matches.map((id) => renames.newIdOf(id)));
  return !isDeepStrictEqual(sortedUnique(oldIds), sortedUnique(listed(now).flatMap(({ matches }) => matches)));
}

/** The code of a notebook or a data preparation is not understood, so any edit to it counts. */
export function compareCode(old: AnalyzedAction, now: AnalyzedAction): LocalDifference[] {
  const { type, definedAt } = now.compiled;
  if ((type !== "notebook" && type !== "data_preparation") || definedAt) return [];
  const codeOf = ({ file }: AnalyzedAction): string => file.text.replace(/\r\n?/g, "\n").trimEnd();
  return codeOf(old) === codeOf(now) ? [] : [{ kind: "unknown", note: "Its code changed, and is not SQL." }];
}
