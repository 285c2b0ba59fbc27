// The keys of workflow_settings.yaml and dataform.json.
import { getLocation } from "jsonc-parser";
import { FIRST_LINEAGE_CORE } from "../../project/settings";
import {
  DATAFORM_JSON_KEYS,
  WORKFLOW_SETTINGS_KEYS,
  type SettingKey,
  type SettingKeys,
} from "../../project/settings-keys";
import type { Cursor } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { detailOf, type Completion, type Completions } from "./model";

const YAML_KEYS: SettingKeys = {
  ...WORKFLOW_SETTINGS_KEYS,
  lineage: { type: { enabled: { type: "boolean" } }, since: FIRST_LINEAGE_CORE },
};
const TYPE_NAMES = { text: "text", boolean: "true or false", texts: "names and their values", any: undefined };
const KEY_LINE = /^\uFEFF?( *)["']?([\w.]+)["']?\s*:/;

/** It goes by indentation, since a file with a half-typed key does not parse. */
export function completeYamlSetting({ file, offset }: Cursor): Completions {
  const span = wordAt(file.text, offset);
  const lines = file.text.split(/\r\n?|\n/);
  const { line, character } = file.lines.positionAt(span.start);
  const before = lines[line]?.slice(0, character).replace(/^\uFEFF/, "") ?? "";
  const [, indent, key] = /^( *)(?:(\w+): +)?$/.exec(before) ?? [];
  if (indent === undefined) return { span, items: [] };

  const path = parentsOf(lines, line, indent.length);
  const keys = keysUnder(YAML_KEYS, path);
  if (key !== undefined) return { span, items: valuesOf(keys[key]) };
  const isSibling = (at: number, width: number): boolean =>
    at !== line && String(parentsOf(lines, at, width)) === String(path);
  const taken = lines.flatMap((text, at) => {
    const [, spaces = "", name = ""] = KEY_LINE.exec(text) ?? [];
    return name in keys && isSibling(at, spaces.length) ? name : [];
  });
  const hasColon = /^\s*:/.test(lines[line]?.slice(character + span.end - span.start) ?? "");
  const spell = (name: string, { type }: SettingKey): string =>
    hasColon ? name : typeof type === "object" || type === "texts" ? `${name}:\n  ` : `${name}: `;
  return { span, items: keyItems(keys, taken, spell) };
}

export function completeJsonSetting({ snapshot, file, offset }: Cursor): Completions {
  const span = wordAt(file.text, offset);
  const { path, isAtPropertyKey, previousNode } = getLocation(file.text, offset);
  const keys = keysUnder(DATAFORM_JSON_KEYS, path.slice(0, -1).map(String));
  if (!isAtPropertyKey)
    return { span, items: previousNode?.type === "string" ? [] : valuesOf(keys[String(path.at(-1))]) };
  const taken = path.length === 1 ? Object.keys(snapshot.settings.values).filter((key) => key !== path[0]) : [];
  const isQuoted = file.text[span.start - 1] === '"';
  return { span, items: keyItems(keys, taken, (name) => (isQuoted ? name : `"${name}": `)) };
}

function parentsOf(lines: readonly string[], line: number, indent: number): string[] {
  const parents: string[] = [];
  for (let at = line - 1, width = indent; at >= 0 && width > 0; at--) {
    const [, spaces = "", key] = KEY_LINE.exec(lines[at] ?? "") ?? [];
    if (key === undefined || spaces.length >= width) continue;
    parents.unshift(key);
    width = spaces.length;
  }
  return parents;
}

function keysUnder(root: SettingKeys, path: readonly string[]): SettingKeys {
  return path.reduce((keys, step) => {
    const type = keys[step]?.type;
    return typeof type === "object" ? type : {};
  }, root);
}

function keyItems(
  keys: SettingKeys,
  taken: readonly string[],
  spell: (name: string, key: SettingKey) => string,
): Completion[] {
  return Object.entries(keys)
    .filter(([label]) => !taken.includes(label))
    .map(([label, key]) => {
      const type = typeof key.type === "object" ? Object.keys(key.type).join(", ") : TYPE_NAMES[key.type];
      const detail = detailOf(type, key.since && `core ${key.since} or later`);
      return { label, kind: "key", insert: spell(label, key), detail };
    });
}

function valuesOf(key: SettingKey | undefined): Completion[] {
  return key?.type === "boolean" ? ["true", "false"].map((label) => ({ label, kind: "value" })) : [];
}
