// The keys of a config, and their values.
import type { Cursor } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { sortedUnique } from "../../text/order";
import type { ConfigKey } from "../config/keys";
import { configSlotAt, keyIn, type ConfigSlot } from "../config/slot";
import type { Completion, Completions } from "./model";

const FORMS = {
  text: { detail: "text", snippet: '"$1"' },
  choice: { detail: "text", snippet: '"$1"' },
  texts: { detail: "list", snippet: '["$1"]' },
  boolean: { detail: "true or false", snippet: "${1:true}" },
  number: { detail: "number", snippet: "$1" },
  map: { detail: "object", snippet: "{ $1 }" },
  columns: { detail: "object", snippet: "{\n\t$1\n}" },
};
/** More can be offered as soon as one of these is written. */
const HAS_SUGGESTIONS = /^(schema|tags|dependencies|uniqueKey|partitionBy|clusterBy|nonNull)$/;

export function completeConfig(cursor: Cursor): Completions | undefined {
  const slot = configSlotAt(cursor);
  if (!slot) return undefined;
  const items = slot.valueOf === undefined ? keyItems(slot) : valueItems(cursor, slot);
  // An unquoted value may also be JavaScript, such as a constant of an include.
  if (items.length === 0 && slot.valueOf !== undefined && slot.token?.kind !== "string") return undefined;
  const word = wordAt(cursor.file.text, cursor.offset);
  // A tag may have a dash or a space in it.
  return { span: slot.token?.kind === "string" ? { start: slot.token.start + 1, end: word.end } : word, items };
}

function keyItems({ keys, taken, token, hasColon }: ConfigSlot): Completion[] {
  return Object.entries(keys)
    .filter(([name]) => !taken.includes(name))
    .map(([label, { value, help }]) => {
      const { detail, snippet } = FORMS[typeof value === "object" ? "columns" : value];
      const item: Completion = { label, kind: "key", detail, description: help };
      if (hasColon || token?.kind === "string") return item;
      const continues =
        typeof value === "object" || ["choice", "columns"].includes(value) || HAS_SUGGESTIONS.test(label);
      return { ...item, snippet: `${label}: ${label === "uniqueKeys" ? `[${snippet}]` : snippet}`, continues };
    });
}

function valueItems(cursor: Cursor, slot: ConfigSlot): Completion[] {
  const key = keyIn(slot, slot.valueOf);
  const isQuoted = slot.token?.kind === "string";
  if (!key || slot.isInList !== (key.value === "texts")) return [];
  if (key.value === "boolean") return isQuoted ? [] : ["true", "false"].map((label) => ({ label, kind: "value" }));
  if (!isQuoted && !key.choices) return [];
  return Object.entries(choicesOf(cursor, slot, key)).map(([label, description]) => ({
    label,
    kind: "value",
    insert: isQuoted ? label : `"${label}"`,
    description,
  }));
}

/** A tag or a dataset is most often one that other files have. */
function choicesOf({ snapshot, file }: Cursor, slot: ConfigSlot, key: ConfigKey): Record<string, string | undefined> {
  if (key.choices || slot.path.length > 0) return key.choices ?? {};
  const used = snapshot.actions.flatMap(({ compiled: { config, refTarget, file: path, parent } }) => {
    if (path === file.path || parent !== undefined) return [];
    return slot.valueOf === "tags" ? config.tags : slot.valueOf === "schema" ? (refTarget.schema ?? []) : [];
  });
  return Object.fromEntries(sortedUnique(used).map((name) => [name, undefined]));
}
