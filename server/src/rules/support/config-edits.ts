// Edits to an action's config, in whichever form it is written.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { ConfigSite } from "../../project/config-sites";
import { insert, replace, setEntries } from "../../project/object-edits";
import { editableConfigOf } from "../../semantics/action-sites";
import { entryOf } from "../../sqlx/values";
import { lineEndingOf, type TextEdit } from "../../text/edit";

/** The values to give an operation, under Dataform's older names for them. */
export interface OperationKeys {
  readonly hasOutput: boolean;
  readonly name?: string;
  readonly schema?: string;
  readonly database?: string;
}

const NEWER_KEYS: Readonly<Record<string, string>> = { schema: "dataset", database: "project" };

/** What the project's core calls a part of a target. */
export function keyFor(key: string, { compiled }: Snapshot): string {
  return compiled.core?.version.startsWith("2") ? key : (NEWER_KEYS[key] ?? key);
}

/** Nothing when the config is computed in a way that an edit cannot be trusted to change. */
export function setOperationKeys(
  action: AnalyzedAction,
  snapshot: Snapshot,
  keys: OperationKeys,
): TextEdit[] | undefined {
  const config = editableConfigOf(action, snapshot);
  if (!config) return undefined;
  const given = Object.entries(keys).filter(([, value]) => value !== undefined);
  // Core 3 takes the older names only beside a `type`.
  const isNewStyle = config.form !== "call" && config.object && !entryOf(config, "type");
  const values: Record<string, string> = {};
  for (const [key, value] of given) {
    const newer = keyFor(key, snapshot);
    const entry = entryOf(config, key, newer);
    if (entry?.value.kind === "computed" || (entry && config.object?.open)) return undefined;
    values[entry?.key.value ?? (isNewStyle ? newer : key)] = JSON.stringify(value);
  }
  if (config.form === "call") return editCall(config, values);
  if (config.object) return setEntries(config.file, config.object, values);
  return config.file.path.endsWith(".sqlx") ? [newConfigBlock(config, values)] : undefined;
}

function editCall(config: ConfigSite, values: Record<string, string>): TextEdit[] | undefined {
  const { file, call, extent } = config;
  const [name] = call?.args ?? [];
  if (call?.name.value !== "operate" || ("name" in values && name?.kind !== "string")) return undefined;
  return Object.entries(values).map(([key, text]) => {
    const value = entryOf(config, key)?.value ?? (key === "name" ? name : undefined);
    return value ? replace(file, value, text) : insert(file, extent.end, `.${key}(${text})`);
  });
}

function newConfigBlock({ file }: ConfigSite, values: Record<string, string>): TextEdit {
  const entries = Object.entries({ type: '"operations"', ...values }).map(([key, text]) => `  ${key}: ${text}`);
  return insert(file, 0, `config {\n${entries.join(",\n")}\n}\n\n`.replaceAll("\n", lineEndingOf(file.text)));
}
