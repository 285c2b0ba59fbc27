// The settings file as the lineage rules see it: its entries, the core that reads it, and how to set the lineage key.
import validVersion from "semver/functions/valid";
import type { Snapshot } from "../../analysis/snapshot";
import type { SourceFile } from "../../project/files";
import { isFlow, replace, setEntries } from "../../project/object-edits";
import { DATAFORM_JSON, FIRST_LINEAGE_CORE, PACKAGE_JSON, WORKFLOW_SETTINGS, yamlOf } from "../../project/settings";
import { isCoreOlderThan, isPinOlderThan } from "../../semantics/core-version";
import { entryOf, valueOfYaml, type Entry, type ObjectValue } from "../../sqlx/values";
import type { TextEdit } from "../../text/edit";
import type { Location } from "../../text/span";
import type { Fix } from "../diagnostic";

export interface SettingsFile {
  readonly file: SourceFile;
  readonly root: ObjectValue;
}

/** Nothing when the file is absent or does not parse. */
export function settingsFileOf({ settings: { file } }: Snapshot): SettingsFile | undefined {
  if (!file || yamlOf(file).errors.length > 0) return undefined;
  const root = valueOfYaml(yamlOf(file).contents);
  return root.kind === "object" ? { file, root } : undefined;
}

export function enabledEntry({ file, root }: SettingsFile): Entry | undefined {
  const flat = file.path === DATAFORM_JSON ? entryOf(root, "lineageEnabled") : undefined;
  return flat ?? entryOf(entryOf(root, "lineage")?.value, "enabled");
}

/** The lineage setting or, without one, the first key. */
export function placeOfLineage(settings: SettingsFile): Location {
  const { start, end } = enabledEntry(settings) ?? settings.root.entries[0]?.key ?? settings.root;
  return { file: settings.file.path, span: { start, end } };
}

/** What the user must do before a lineage setting can work, where no edit of the settings file is enough. */
export function stepBeforeLineage(snapshot: Snapshot): string | undefined {
  const { file, core, packageCore } = snapshot.settings;
  const isReady = isCoreOlderThan(snapshot, FIRST_LINEAGE_CORE) === false;
  if (file?.path === DATAFORM_JSON) {
    return `move the project ${isReady ? "" : `to Dataform core ${FIRST_LINEAGE_CORE} or newer, and `}from ${DATAFORM_JSON} to ${WORKFLOW_SETTINGS}`;
  }
  if (isReady || !snapshot.files.get(PACKAGE_JSON)) return undefined;
  const isInSettings = core?.pinnedIn === WORKFLOW_SETTINGS;
  if (isInSettings && (!packageCore || isPinOlderThan(packageCore, FIRST_LINEAGE_CORE) === false)) return undefined;
  const twin = isInSettings ? ", give dataformCoreVersion the same version," : "";
  return `raise @dataform/core to ${FIRST_LINEAGE_CORE} or newer in ${PACKAGE_JSON}${twin} and run "npm install"`;
}

/** The keys to set so that the core knows `lineage`, with the words that say so. */
export function raisedPin(
  snapshot: Snapshot,
  { file, root }: SettingsFile,
): { values: Record<string, string>; words: string } {
  if (isCoreOlderThan(snapshot, FIRST_LINEAGE_CORE) === false) return { values: {}, words: "" };
  const pin = entryOf(root, "dataformCoreVersion")?.value;
  // The core refuses a `dataformCoreVersion` other than its own.
  const version = validVersion(snapshot.settings.packageCore?.written) ?? FIRST_LINEAGE_CORE;
  const quote = /^["']/.exec(pin ? file.text.slice(pin.start, pin.end) : "")?.[0] ?? "";
  return {
    values: { dataformCoreVersion: quote + version + quote },
    words: `${pin ? "raise" : "set"} dataformCoreVersion to ${version}`,
  };
}

/** The value of `lineage`, in the style of the file. */
export function lineageValue({ file, root }: SettingsFile, enabled: boolean): string {
  const indent = /^ +(?=[^\s#])/m.exec(file.text.slice(root.start))?.[0] ?? "  ";
  return isFlow(file, root) ? `{ enabled: ${enabled} }` : `\n${indent}enabled: ${enabled}`;
}

/**
 * A fix that leaves the project with a lineage setting, and so with a core that knows it. None where the core is not
 * this file's to choose. `lineage` is the value to give that key, if `edits` do not see to it.
 */
export function lineageFix(
  snapshot: Snapshot,
  change: { title: string; safe: boolean; edits?: readonly TextEdit[]; lineage?: string },
): Fix[] {
  const settings = settingsFileOf(snapshot);
  if (!settings || stepBeforeLineage(snapshot) !== undefined) return [];
  const { values, words } = raisedPin(snapshot, settings);
  const { title, safe, edits = [], lineage } = change;
  return [
    {
      title: words ? `${title}, and ${words}` : title,
      // Another core may compile the project differently.
      safe: safe && !words,
      edits: [...edits, ...setEntries(settings.file, settings.root, { ...values, ...(lineage && { lineage }) })],
    },
  ];
}

/** Never safe: Google bills for lineage, so turning it on is the user's choice. */
export function turnLineageOn(snapshot: Snapshot): Fix[] {
  const settings = settingsFileOf(snapshot);
  if (!settings) return [];
  const [title, safe] = ["Turn lineage on", false];
  const block = entryOf(settings.root, "lineage")?.value;
  if (block?.kind !== "object") return lineageFix(snapshot, { title, safe, lineage: lineageValue(settings, true) });
  const value = enabledEntry(settings)?.value;
  const edits = value ? [replace(settings.file, value, "true")] : setEntries(settings.file, block, { enabled: "true" });
  return lineageFix(snapshot, { title, safe, edits });
}
