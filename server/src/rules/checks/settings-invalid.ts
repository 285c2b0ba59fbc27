import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import validVersion from "semver/functions/valid";
import { visit } from "yaml";
import type { Snapshot } from "../../analysis/snapshot";
import type { SourceFile } from "../../project/files";
import { replace, trimmed } from "../../project/object-edits";
import { DATAFORM_JSON, isMeantAsLineage, WORKFLOW_SETTINGS, yamlOf } from "../../project/settings";
import {
  DATAFORM_JSON_KEYS,
  NEWEST_KNOWN_CORE,
  RENAMED_KEYS,
  WAREHOUSES,
  WORKFLOW_SETTINGS_KEYS,
  type SettingKey,
  type SettingKeys,
} from "../../project/settings-keys";
import { isCoreOlderThan } from "../../semantics/core-version";
import { entryOf, type Entry, type ObjectValue } from "../../sqlx/values";
import { START_OF_FILE, type Span } from "../../text/span";
import { didYouMean, nearest } from "../../text/spelling";
import { sentence } from "../../text/wording";
import type { Fix } from "../diagnostic";
import type { Finding, Rule } from "../rule";
import { settingsFileOf } from "../support/settings-file";

const NULL = /^(|~|null)$/i;
const PLAIN_NAME_KEYS = ["assertionSchema", "databaseSuffix", "schemaSuffix", "tablePrefix", "defaultSchema"];

export const settingsInvalid: Rule<Fix> = {
  code: "settings-invalid",
  severity: "error",
  docs: {
    what: "`workflow_settings.yaml` or `dataform.json` does not parse, or has an unknown key, a value of the wrong kind, or a key that is newer than the project's core.",
    why: "Dataform refuses to compile the project. The analysis goes on with the settings that it can read.",
    example: { "workflow_settings.yaml": "defaultProject: demo\ndefaultDatset: shop\ndataformCoreVersion: 3.0.62" },
    fix: "Quick fixes offer the nearest key, and put quotes round a variable that is not text. `lint --fix` applies the second.",
  },

  checkProject(snapshot) {
    const { file } = snapshot.settings;
    if (!file) return [];
    const both = `Dataform refuses ${DATAFORM_JSON} beside ${WORKFLOW_SETTINGS}. Move its settings there, and delete it.`;
    const hasBoth = file.path !== DATAFORM_JSON && snapshot.files.get(DATAFORM_JSON);
    return [
      ...(hasBoth ? [{ file: DATAFORM_JSON, span: START_OF_FILE, message: both }] : []),
      ...new Check(snapshot, file).all(),
    ];
  },

  fixes: (fix) => [fix],
};

class Check {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly file: SourceFile,
  ) {}

  all(): Finding<Fix>[] {
    const isJson = this.file.path === DATAFORM_JSON;
    const syntax = isJson ? this.jsonSyntax() : this.yamlSyntax();
    if (syntax) return [syntax];
    const root = settingsFileOf(this.snapshot)?.root;
    // JSON allows a key twice, which leaves no tree to check.
    if (!root && yamlOf(this.file).errors.length > 0) return [];
    if (!root) return [this.fault(START_OF_FILE, "The file must hold settings, each a key with its value.")];
    if (isJson && isCoreOlderThan(this.snapshot, "3.0.0") !== false) return this.forCoreTwo(root);
    const entries = root.entries.filter(({ key }) => key.value !== "lineage" && !isMeantAsLineage(key.value));
    return this.object({ ...root, entries }, isJson ? DATAFORM_JSON_KEYS : WORKFLOW_SETTINGS_KEYS);
  }

  private jsonSyntax(): Finding<Fix> | undefined {
    const errors: ParseError[] = [];
    parse(this.file.text, errors, { disallowComments: true });
    const [first] = errors;
    if (!first) return undefined;
    const cause = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    return this.fault({ start: first.offset, end: first.offset + first.length }, `This is not valid JSON: ${cause}.`);
  }

  private yamlSyntax(): Finding<Fix> | undefined {
    const document = yamlOf(this.file);
    let [error]: { pos: readonly number[]; message: string }[] = document.errors;
    visit(document, {
      Alias(_, alias) {
        if (!alias.resolve(document))
          error ??= { pos: alias.range ?? [], message: `No anchor is named "${alias.source}"` };
      },
    });
    const [start = 0, end = 0] = error?.pos ?? [];
    return error && this.fault({ start, end }, `This is not valid YAML. ${sentence(error.message)}`);
  }

  private forCoreTwo(root: ObjectValue): Finding<Fix>[] {
    const missing = ["warehouse", "defaultSchema"].filter((key) => !entryOf(root, key));
    return [
      ...missing.map((key) =>
        this.fault({ start: root.start, end: root.start + 1 }, `Dataform 2 needs the setting "${key}".`),
      ),
      ...root.entries.flatMap((entry) => {
        const { key, value } = entry;
        if (key.value === "vars" && value.kind === "object") return this.value(entry, { type: "texts" });
        if (value.kind !== "string") return [];
        if (key.value === "warehouse" && !WAREHOUSES.includes(value.value)) {
          return [this.fault(value, `"warehouse" must be one of ${WAREHOUSES.join(", ")}.`)];
        }
        const isOdd = PLAIN_NAME_KEYS.includes(key.value) && !/^[\w-]*$/.test(value.value);
        return isOdd
          ? [this.fault(value, `"${key.value}" may hold only letters, digits, underscores and hyphens.`)]
          : [];
      }),
    ];
  }

  private object(object: ObjectValue, keys: SettingKeys): Finding<Fix>[] {
    return object.entries.flatMap((entry) => {
      const name = entry.key.value;
      const known = Object.hasOwn(keys, name) ? keys[name] : undefined;
      if (!known) return name === "<<" ? [] : [this.unknownKey(entry, object, keys)];
      if (!known.since || !isCoreOlderThan(this.snapshot, known.since)) return this.value(entry, known);
      return [
        this.fault(
          entry.key,
          `"${name}" needs Dataform core ${known.since} or newer. Raise the core, or remove the key.`,
        ),
      ];
    });
  }

  private unknownKey({ key }: Entry, object: ObjectValue, keys: SettingKeys): Finding<Fix> {
    const renamed = Object.entries(RENAMED_KEYS).find((pair) => pair.includes(key.value));
    const match = renamed?.find((name) => Object.hasOwn(keys, name)) ?? nearest(key.value, Object.keys(keys));
    const { core } = this.snapshot.settings;
    if (
      !match &&
      core?.lowest !== NEWEST_KNOWN_CORE &&
      isCoreOlderThan(this.snapshot, NEWEST_KNOWN_CORE) !== true &&
      core
    ) {
      const message = `"${key.value}" is no setting of Dataform core ${NEWEST_KNOWN_CORE}, but the project's core may be newer and know it.`;
      return { ...this.fault(key, message), atMost: "info" };
    }
    const message = `Dataform has no setting "${key.value}".${didYouMean(match) || " Remove it."}`;
    const canRename = match && !entryOf(object, match);
    const fix = canRename
      ? { title: `Change to "${match}"`, safe: false, edits: [replace(this.file, key.content, match)] }
      : undefined;
    return this.fault(key, message, fix);
  }

  private value(entry: Entry, { type }: SettingKey): Finding<Fix>[] {
    const { key, value } = entry;
    const written = this.file.text.slice(value.start, value.end);
    const wrong = (expected: string): Finding<Fix>[] => [this.fault(entry, `"${key.value}" must be ${expected}.`)];
    if (type === "any" || written.startsWith("*")) return [];
    if (NULL.test(written)) return [this.fault(key, `"${key.value}" has no value. Give it one, or remove the key.`)];
    if (
      key.value === "dataformCoreVersion" &&
      !(value.kind === "string" && validVersion(value.value) === value.value)
    ) {
      return wrong("one exact version, such as 3.0.64");
    }
    if (type === "boolean") return value.kind === "boolean" ? [] : wrong("true or false, without quotes");
    if (type === "text") return value.kind === "object" || value.kind === "array" ? wrong("text") : [];
    if (value.kind !== "object") return wrong("a block of keys and values");
    return type === "texts" ? value.entries.flatMap((variable) => this.variable(variable)) : this.object(value, type);
  }

  private variable({ key, value }: Entry): Finding<Fix>[] {
    const written = this.file.text.slice(value.start, value.end);
    if (value.kind === "string" || written.startsWith("*") || key.value === "<<") return [];
    const message = `Dataform's variables are text. Put the value of "${key.value}" in quotes.`;
    if (value.kind === "object" || value.kind === "array" || NULL.test(written)) return [this.fault(key, message)];
    const edits = [replace(this.file, value, JSON.stringify(written))];
    return [this.fault(value, message, { title: "Put the value in quotes", safe: true, edits })];
  }

  private fault(span: Span, message: string, subject?: Fix): Finding<Fix> {
    return { file: this.file.path, span: trimmed(this.file, span), message, subject };
  }
}
