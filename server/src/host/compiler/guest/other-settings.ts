// The settings of an action that the analysis has no use for, kept so that `diff` can compare them.
import type { SettingValue } from "../../../project/action";
import type { Proto } from "./core";

/** Names, code, prose, and what `ActionConfig` has fields for. Whatever a newer core adds is kept. */
const LEFT_OUT = new Set(
  `name type enumType materialized fileName target canonicalTarget targets canonicalTargets parentAction dependencies
  dependencyTargets query queries incrementalQuery where preOps postOps incrementalPreOps incrementalPostOps jitCode
  testQuery expectedOutputQuery notebookContents dataPreparationYaml description columns metadata.overview
  bigqueryLabels hasOutput disabled protected onSchemaChange tags uniqueKey partitionBy clusterBy updatePartitionFilter
  hermeticity`.split(/\s+/),
);
const HERMETIC = 1;
const MAX_DEPTH = 4;

export function otherSettingsOf(proto: Proto): Record<string, SettingValue> | undefined {
  const settings: [string, SettingValue][] = [];
  const add = (value: unknown, path: readonly string[]): void => {
    const key = path.join(".");
    if (!value || LEFT_OUT.has(key) || path.length > MAX_DEPTH) return;
    if (typeof value === "string" || typeof value === "number" || typeof value === "boolean")
      settings.push([key, value]);
    else if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string"))
      settings.push([key, [...value]]);
    else if (typeof value === "object") for (const [name, item] of Object.entries(value)) add(item, [...path, name]);
  };
  const { bigquery, actionDescriptor, ...own } = proto;
  for (const holder of [own, bigquery, actionDescriptor]) add(holder, []);
  add(proto.hermeticity === HERMETIC, ["hermetic"]);
  add(actionDescriptor?.bigqueryLabels, ["labels"]);
  return settings.length > 0 ? Object.fromEntries(settings) : undefined;
}
