// The differences between two versions of an action that lie outside its SQL.
import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { ActionType, CompiledAction, SettingValue } from "../project/action";
import { configOf } from "../semantics/action-sites";
import { locateAction } from "../semantics/locate";
import { entryOf, type Entry } from "../sqlx/values";
import { sortedUnique } from "../text/order";
import type { Location } from "../text/span";
import { listed } from "../text/wording";
import type { Evidence, Excerpt, LocalDifference } from "./change";
import { excerptAt, isSameFile, type Side } from "./excerpts";
import type { Renames } from "./renames";

type Value = SettingValue | undefined;
type Loss = Pick<LocalDifference, "loses" | "note">;

/** Settings that decide which rows a table ends up with. The others only decide how it is run, stored or guarded. */
const ROW_SETTINGS = ["disabled", "uniqueKey", "updatePartitionFilter", "incrementalStrategy", "incrementalPredicates"];
const GUARDS: Readonly<Record<string, string>> = {
  protected: "A full refresh can now wipe the table.",
  requirePartitionFilter: "A query can now scan every partition.",
  "additionalOptions.require_partition_filter": "A query can now scan every partition.",
  "additionalOptions.kms_key_name": "The table is no longer encrypted with that key.",
  preserveGovernanceControls: "A rebuild now drops the table's access policies.",
};
const EXPIRY_DAYS = ["partitionExpirationDays", "additionalOptions.partition_expiration_days"];
const REBUILT_TYPES: readonly ActionType[] = ["table", "view", "materialized_view"];

export function compareSettings(old: Side, now: Side, renames: Renames): LocalDifference[] {
  const [before, after] = [settingsOf(old.action.compiled), settingsOf(now.action.compiled)];
  if (!now.action.compiled.parent) {
    before.dependencies = ownDependencies(old, now, (id) => renames.newIdOf(id), renames);
    after.dependencies = ownDependencies(now, old, (id) => renames.oldIdOf(id), renames);
  }
  return sortedUnique([...Object.keys(before), ...Object.keys(after)]).flatMap((setting): LocalDifference | [] => {
    const [was, is] = [before[setting], after[setting]];
    if (isDeepStrictEqual(was, is)) return [];
    return {
      ...(ROW_SETTINGS.includes(setting) ? { kind: "rows" } : { kind: "modified", reach: "none" }),
      setting,
      ...(lossOf(setting, was, is, now) ?? { note: remarkOn(setting, was, is, now) }),
      ...settingEvidence(old, now, setting.split("."), was, is),
    };
  });
}

/** All of the compiled config but prose. What is unset, false, empty or the default is left out. */
function settingsOf({ type, config, parent }: CompiledAction): Record<string, Value> {
  const { other, tags, onSchemaChange, ...known } = config;
  const all: Record<string, Value> = {
    ...known,
    ...other,
    description: undefined,
    columns: undefined,
    type,
    // A built-in assertion has the tags of its table.
    tags: parent ? undefined : sortedUnique(tags),
    onSchemaChange: onSchemaChange === "IGNORE" ? undefined : onSchemaChange,
  };
  const isSet = (value: Value): boolean => (typeof value === "object" ? value.length > 0 : Boolean(value));
  return Object.fromEntries(Object.entries(all).filter(([, value]) => isSet(value)));
}

/**
 * The dependencies that no `ref()` in the SQL gives, by their newer ids. Left out are those that the other version has
 * through its SQL, and those that differ only because the action that they name came or went.
 */
function ownDependencies(own: Side, other: Side, idThere: (id: string) => string, renames: Renames): Value {
  const inSql = ({ action }: Side): Set<string> =>
    new Set(action.compiled.refs.flatMap(({ via, matches }) => (via === "ref" ? matches : [])));
  const [here, there] = [inSql(own), inSql(other)];
  const isListed = (id: string): boolean => own.action.compiled.refs.some(({ matches }) => matches.includes(id));
  const failsThere = (id: string): boolean =>
    other.action.compiled.refs.some(
      ({ written, matches }) =>
        matches.length !== 1 && written.name === own.snapshot.action(id)?.compiled.refTarget.name,
    );
  const ids = own.action.compiled.dependencies
    .filter((id) => !here.has(id) && !there.has(idThere(id)) && !failsThere(id))
    .filter((id) => own.snapshot.action(id) && (other.snapshot.action(idThere(id)) ?? isListed(id)))
    .map((id) => renames.newIdOf(id));
  return ids.length > 0 ? sortedUnique(ids) : undefined;
}

function lossOf(setting: string, was: Value, is: Value, { action, snapshot }: Side): Loss | undefined {
  const isOn = (value: Value): boolean => value !== undefined && String(value).toLowerCase() !== "false";
  const guard = GUARDS[setting];
  if (guard && isOn(was) && !isOn(is)) return { loses: "protection", note: guard };
  if (EXPIRY_DAYS.includes(setting) && Number(is) < (Number(was) || Infinity))
    return { loses: "data", note: `Partitions older than ${String(is)} days will be deleted.` };
  if (setting === "additionalOptions.expiration_timestamp" && is !== undefined)
    return { loses: "data", note: "The table will be deleted at that time." };
  if (setting === "type" && was === "incremental" && REBUILT_TYPES.includes(action.compiled.type))
    return { loses: "data", note: "The next run drops the rows that the query no longer gives." };
  if (setting === "disabled" && is && action.compiled.type === "assertion")
    return { loses: "protection", note: "The assertion no longer runs." };
  const checks = lostItems(was, is).filter((id) => snapshot.action(id)?.compiled.type === "assertion");
  if (setting === "dependencies" && checks.length > 0)
    return { loses: "protection", note: `It now runs even if ${listed(checks)} fails.` };
  return undefined;
}

function remarkOn(setting: string, was: Value, is: Value, { action, snapshot }: Side): string | undefined {
  if (setting !== "tags" || lostItems(was, is).length === 0) return undefined;
  const isOwn = (tag: string): boolean =>
    !snapshot.actions.some(
      ({ id, compiled }) => id !== action.id && compiled.parent !== action.id && compiled.config.tags.includes(tag),
    );
  const unique = lostItems(is, was).filter(isOwn);
  const hint = unique.length > 0 ? ` No other action is tagged ${listed(unique)}.` : "";
  return `Runs that select ${listed(lostItems(was, is))} now leave it out.${hint}`;
}

export function lostItems(was: Value, is: Value): string[] {
  return typeof was === "object" ? was.filter((item) => typeof is !== "object" || !is.includes(item)) : [];
}

/** The two values, each at the entry that sets it. `path` leads to that entry. */
export function settingEvidence(old: Side, now: Side, path: readonly string[], was: Value, is: Value): Evidence {
  const [before, after] = [excerptOf(old, path, was), excerptOf(now, path, is)];
  const place = after ?? before;
  const isWrittenThere = place && !isSameFile(place.file, old.snapshot, now.snapshot);
  // An include can give each action of one call a value of its own, or many files the same value.
  const causeKeys = [
    ...(place ? [`setting ${place.file}:${place.line} ${path.join(".")}`] : []),
    ...(isWrittenThere ? [] : [`setting ${JSON.stringify([path.at(-1), was, is])}`]),
  ];
  return { edits: [{ before, after }], causeKeys };
}

function excerptOf(side: Side, path: readonly string[], value: Value): Excerpt | undefined {
  if (value === undefined) return undefined;
  const text =
    typeof value === "object" ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]` : JSON.stringify(value);
  return excerptAt(side.snapshot, locateSetting(side, path), `${path.at(-1)}: ${text}`);
}

/** The innermost entry on the path that is written out. A built-in assertion is set in the config of its table. */
function locateSetting({ snapshot, action: own }: Side, path: readonly string[]): Location {
  const action = snapshot.action(own.compiled.parent ?? "") ?? own;
  const site = configOf(snapshot, action);
  let found: Entry | undefined;
  for (const key of path) {
    const holders = found
      ? [found.value, entryOf(found.value, "columns")?.value]
      : [site, entryOf(site, "bigquery")?.value];
    const entry = holders.map((holder) => entryOf(holder, key)).find(Boolean);
    if (!entry) break;
    found = entry;
  }
  return found ? { file: site.file.path, span: found } : locateAction(action);
}

/** The code of a notebook or a data preparation is not understood, so any edit to it counts. */
export function compareCode(old: AnalyzedAction, now: AnalyzedAction): LocalDifference[] {
  const { type, definedAt } = now.compiled;
  if ((type !== "notebook" && type !== "data_preparation") || definedAt) return [];
  const codeOf = ({ file }: AnalyzedAction): string => file.text.replace(/\r\n?/g, "\n").trimEnd();
  return codeOf(old) === codeOf(now) ? [] : [{ kind: "unknown", note: "Its code changed, and is not SQL." }];
}
