import type { Snapshot } from "../../analysis/snapshot";
import { indented, replace, trimmed } from "../../project/object-edits";
import { DATAFORM_JSON, isMeantAsLineage, WORKFLOW_SETTINGS, wrongLineageKeys } from "../../project/settings";
import { isCoreOlderThan } from "../../semantics/core-version";
import { entryOf, spanOf, type Entry, type Value } from "../../sqlx/values";
import type { TextEdit } from "../../text/edit";
import type { Span } from "../../text/span";
import { didYouMean, nearest } from "../../text/spelling";
import type { Finding, Rule } from "../rule";
import { lineageFix, lineageValue, settingsFileOf, type SettingsFile } from "../support/settings-file";

interface Repair {
  readonly title: string;
  readonly safe: boolean;
  readonly edits: readonly TextEdit[];
  /** It adds the setting, so the core must be one that knows it. */
  readonly setsLineage: boolean;
}

const SHAPE = 'Write "lineage:" with "enabled: true" or "enabled: false" indented below it.';

export const lineageSettingInvalid: Rule<Repair> = {
  code: "lineage-setting-invalid",
  severity: "error",
  docs: {
    what: 'The lineage setting has the wrong form: `enabled: "false"`, `no` or `off`, `lineage: true`, a flat `lineage.enabled`, or a misspelt key.',
    why: "Dataform takes any text for true, so an opt-out in quotes turns lineage on. It refuses the other forms.",
    example: { "workflow_settings.yaml": 'dataformCoreVersion: 3.0.64\nlineage:\n  enabled: "false"' },
    fix: "The quick fix writes what was meant in the right form. `lint --fix` applies it unless it would turn lineage on, a misspelt key had to be guessed, or the core has to be raised.",
  },

  checkProject(snapshot) {
    const settings = settingsFileOf(snapshot);
    if (!settings) return [];
    if (settings.file.path === DATAFORM_JSON) return faultsInJson(settings, snapshot);
    if (snapshot.settings.lineage !== "invalid") return [];
    return settings.root.entries.flatMap((entry) => {
      if (entry.key.value === "lineage") return faultsInBlock(settings, entry);
      return wrongLineageKeys(snapshot.settings).includes(entry.key.value) ? [wrongKey(settings, entry)] : [];
    });
  },

  fixes: ({ setsLineage, ...fix }, snapshot) => (setsLineage ? lineageFix(snapshot, fix) : [fix]),
};

function faultsInJson(settings: SettingsFile, snapshot: Snapshot): Finding<Repair>[] {
  const isFault = ({ key, value }: Entry): boolean => {
    if (key.value !== "lineage") return wrongLineageKeys(snapshot.settings).includes(key.value);
    return !entryOf(value, "enabled") || isCoreOlderThan(snapshot, "3.0.64") !== true;
  };
  const message = `${DATAFORM_JSON} has no such setting. Set lineage.enabled in ${WORKFLOW_SETTINGS}, with Dataform core 3.0.64 or newer.`;
  return settings.root.entries.filter(isFault).map(({ key }) => fault(settings, key, message));
}

function faultsInBlock(settings: SettingsFile, entry: Entry): Finding<Repair>[] {
  const { value } = entry;
  if (value.kind !== "object") {
    return [fault(settings, entry, `"lineage" is a block, not a value. ${SHAPE}`, asBlock(settings, entry, true))];
  }
  return value.entries.flatMap((inner) => {
    if (inner.key.value === "enabled") return inner.value.kind === "boolean" ? [] : [wrongValue(settings, inner)];
    const match = entryOf(value, "enabled") ? undefined : nearest(inner.key.value, ["enabled"]);
    const message = `"lineage" has no key "${inner.key.value}", only "enabled".${didYouMean(match)}`;
    const meant = meaningOf(settings, inner.value);
    if (!match || meant === undefined) return [fault(settings, inner.key, message)];
    const edits = [replace(settings.file, inner, `enabled: ${meant}`)];
    return [
      fault(settings, inner.key, message, { title: 'Change to "enabled"', safe: false, edits, setsLineage: true }),
    ];
  });
}

function wrongValue(settings: SettingsFile, entry: Entry): Finding<Repair> {
  const { value } = entry;
  const meant = meaningOf(settings, value);
  if (meant === undefined) return fault(settings, entry, '"enabled" must be true or false.');
  const written = settings.file.text.slice(value.start, value.end);
  const effect = !meant && value.kind === "string" ? "is text, which Dataform takes for true" : "is not a boolean";
  const edits = [replace(settings.file, value, String(meant))];
  const repair = { title: `Change to ${meant}`, safe: true, edits, setsLineage: false };
  return fault(settings, value, `${written} ${effect}. Write ${meant}, without quotes.`, repair);
}

function wrongKey(settings: SettingsFile, entry: Entry): Finding<Repair> {
  const { key, value } = entry;
  const message = `Dataform has no setting "${key.value}". ${SHAPE}`;
  const rivals = settings.root.entries.filter(
    (other) => other.key.value === "lineage" || isMeantAsLineage(other.key.value),
  );
  if (rivals.length > 1 || /disable|opt.?out|skip|^no/i.test(key.value)) return fault(settings, key, message);
  if (value.kind !== "object")
    return fault(settings, key, message, asBlock(settings, entry, key.value === "lineage.enabled"));
  const edits = [replace(settings.file, key, "lineage")];
  return fault(settings, key, message, { title: 'Change to "lineage"', safe: false, edits, setsLineage: true });
}

function asBlock(settings: SettingsFile, entry: Entry, safe: boolean): Repair | undefined {
  const meant = meaningOf(settings, entry.value);
  if (meant === undefined) return undefined;
  const block = lineageValue(settings, meant);
  const text = indented(settings.file, entry.start, `lineage:${block.startsWith("\n") ? "" : " "}${block}`);
  const edits = [replace(settings.file, entry, text)];
  return { title: `Write a lineage block with enabled: ${meant}`, safe: safe && !meant, edits, setsLineage: true };
}

function meaningOf({ file }: SettingsFile, value: Value): boolean | undefined {
  const word = value.kind === "string" ? value.value : file.text.slice(value.start, value.end);
  if (/^(true|yes|y|on|1|enabled)$/i.test(word)) return true;
  return /^(false|no|n|off|0|disabled)$/i.test(word) ? false : undefined;
}

function fault({ file }: SettingsFile, span: Span, message: string, subject?: Repair): Finding<Repair> {
  return { file: file.path, span: trimmed(file, spanOf(span)), message, subject };
}
