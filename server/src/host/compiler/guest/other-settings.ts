// The settings of an action that the analysis has no use for, kept so that `diff` can compare them.
import type { SettingValue } from "../../../project/action";
import type { Proto } from "./core";

/**
 * Names, code, prose, and what `ActionConfig` has fields for. Whatever a newer core adds is kept.
 * The keys of `bigquery` and `actionDescriptor` count as the action's own.
 */
const LEFT_OUT = new Set(
  `name type enumType materialized fileName target canonicalTarget targets canonicalTargets parentAction dependencies
  dependencyTargets query queries incrementalQuery where preOps postOps incrementalPreOps incrementalPostOps jitCode
  testQuery expectedOutputQuery notebookContents dataPreparationYaml description columns metadata.overview
  bigqueryLabels hasOutput disabled protected onSchemaChange tags uniqueKey partitionBy clusterBy updatePartitionFilter
  hermeticity bigquery actionDescriptor`.split(/\s+/),
);
const HERMETIC = 1;
const MAX_DEPTH = 4;

export function otherSettingsOf(proto: Proto): Record<string, SettingValue> | undefined {
  const settings: [string, SettingValue][] = [];
  const addEach = (holder: object, prefix: string, depth: number): void => {
    for (const name of Object.keys(holder)) add(holder[name as keyof object], prefix + name, depth);
  };
  const add = (value: unknown, key: string, depth = 1): void => {
    if (!value || LEFT_OUT.has(key) || depth > MAX_DEPTH) return;
    if (typeof value === "string" || typeof value === "number" || typeof value === "boolean")
      settings.push([key, value]);
    else if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string"))
      settings.push([key, [...value]]);
    else if (typeof value === "object") addEach(value, `${key}.`, depth + 1);
  };
  const { bigquery, actionDescriptor } = proto;
  for (const holder of [proto, bigquery, actionDescriptor])
    if (holder && typeof holder === "object") addEach(holder, "", 1);
  add(proto.hermeticity === HERMETIC, "hermetic");
  add(actionDescriptor?.bigqueryLabels, "labels");
  return settings.length > 0 ? Object.fromEntries(settings) : undefined;
}
