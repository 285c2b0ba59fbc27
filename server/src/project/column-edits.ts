// Adds to the `columns` of a config, at any depth, and keeps what is there.
import { entryOf, type ObjectValue, type Value } from "../sqlx/values";
import type { TextEdit } from "../text/edit";
import { groupBy } from "../text/maps";
import type { ConfigSite } from "./config-sites";
import type { SourceFile } from "./files";
import { indentedAsLine, insert, objectText, replace, setEntries } from "./object-edits";

export interface ColumnSetting {
  readonly path: readonly string[];
  readonly key: "description" | "bigqueryPolicyTags";
  /** The value, as source text. */
  readonly text: string;
}

/** One value to put at a path of keys. */
interface Addition {
  readonly keys: readonly string[];
  readonly text: string;
}

/** Nothing where the config is YAML, a part that would change is computed, or a value is already there. */
export function setColumns(config: ConfigSite, settings: readonly ColumnSetting[]): TextEdit[] | undefined {
  // Core 3 takes `columns` by name only beside a `type`.
  if (!config.object || config.form === "yaml" || !entryOf(config, "type")) return undefined;
  if (entryOf(config, "columns") !== entryOf(config.object, "columns")) return undefined;
  const additions = settings.map(({ path, key, text }) => ({
    keys: [...path.flatMap((name) => ["columns", name]), key],
    text,
  }));
  return addTo(config.file, config.object, additions);
}

function byFirstKey(additions: readonly Addition[]): [string, Addition[]][] {
  return [...groupBy(additions, ({ keys: [first = ""] }) => first)].map(([key, group]) => [
    key,
    group.map(({ keys, text }) => ({ keys: keys.slice(1), text })),
  ]);
}

function addTo(file: SourceFile, object: ObjectValue, additions: readonly Addition[]): TextEdit[] | undefined {
  if (object.open) return undefined;
  const groups = byFirstKey(additions).map(([key, group]) => {
    const entry = object.entries.findLast((each) => each.key.value.toLowerCase() === key.toLowerCase());
    return { key, group, value: entry?.value };
  });
  const inEntries = groups.map(({ group, value }) => (value ? addToValue(file, value, group) : []));
  const fresh = groups.filter(({ value }) => !value).map(({ key, group }) => [key, textOf(group)] as const);
  // Dataform takes the first of two entries for one field, so a dotted key is not repeated in nested form.
  const dotted = object.entries.map(({ key }) => key.value.toLowerCase()).filter((key) => key.includes("."));
  const isRepeated = additions.some(({ keys }) =>
    dotted.some((key) => `${keys.filter((_, at) => at % 2 === 0).join(".")}.`.toLowerCase().startsWith(`${key}.`)),
  );
  if (isRepeated || inEntries.includes(undefined)) return undefined;
  return [...inEntries.flatMap((edits) => edits ?? []), ...setEntries(file, object, Object.fromEntries(fresh))];
}

function addToValue(file: SourceFile, value: Value, additions: readonly Addition[]): TextEdit[] | undefined {
  const replacedBy = (all: readonly Addition[]): TextEdit[] => [
    replace(file, value, indentedAsLine(file, value.start, textOf(all))),
  ];
  const isEmpty = (value.kind === "string" && value.value === "") || (value.kind === "array" && !value.items[0]);
  const [first] = additions;
  if (first?.keys.length === 0) return isEmpty ? replacedBy(additions) : undefined;
  if (value.kind === "object") return addTo(file, value, additions);
  if (value.kind !== "string") return undefined;
  if (isEmpty) return replacedBy(additions);
  // A bare string is the column's description.
  if (additions.some(isDescription)) return undefined;
  const wrapped = textOf([{ keys: ["description"], text: "\0" }, ...additions]);
  const [before = "", after = ""] = indentedAsLine(file, value.start, wrapped).split("\0");
  return [insert(file, value.start, before), insert(file, value.end, after)];
}

function isDescription({ keys }: Addition): boolean {
  return keys.length === 1 && keys[0] === "description";
}

function textOf(additions: readonly Addition[]): string {
  const [only, other] = additions;
  if (only && !other && (only.keys.length === 0 || isDescription(only))) return only.text;
  return objectText(byFirstKey(additions).map(([key, group]) => [key, textOf(group)]));
}
