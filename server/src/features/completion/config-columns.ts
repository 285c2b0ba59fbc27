// The action's own columns, in the keys of its config that name them.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { joinPath, pathBelow, withFields } from "../../graph/column-path";
import { actionSitesAt } from "../../semantics/action-sites";
import { schemaColumnOf } from "../../semantics/column-notes";
import { schemaPathsOf } from "../../semantics/column-search";
import type { Cursor } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { quoteIdentifier } from "../../sql/keywords";
import { configBlockOf } from "../../sqlx/javascript/script";
import { entryOf, type Entry, type Value } from "../../sqlx/values";
import { touches } from "../../text/span";
import { shortTypeName } from "../../types/spelling";
import { draftOf } from "../draft";
import type { Completion, Completions } from "./model";

const KEYS_WITH_SQL = /^(uniqueKeys?|partitionBy|updatePartitionFilter|clusterBy|nonNull|rowConditions)$/;
const KEYS_WITH_KEYS = /^(bigquery|assertions|uniqueKeys)$/;

/** Where in the config the cursor stands. */
interface Slot {
  /** The struct whose fields are wanted, or empty for the table. */
  readonly parent: string;
  readonly spell: (name: string) => string;
  readonly taken?: readonly string[];
}

export function completeConfigColumn(cursor: Cursor): Completions | undefined {
  const { snapshot, file, offset } = cursor;
  const { entries, action } = configAt(cursor) ?? {};
  const slot = entries && slotIn(cursor, entries);
  if (!action || !slot) return undefined;
  const taken = new Set(slot.taken?.map((name) => name.toLowerCase()));
  const items = columnPathsOf(cursor, action).flatMap((path): Completion[] => {
    const label = pathBelow(slot.parent, path);
    if (!label || label.includes(".") || taken.has(label.toLowerCase())) return [];
    const known = schemaColumnOf(snapshot, { table: action.id, column: path });
    return [
      {
        label,
        kind: slot.parent ? "field" : "column",
        insert: slot.spell(label),
        detail: known && shortTypeName(known.type),
      },
    ];
  });
  return { span: wordAt(file.text, offset), items };
}

function configAt({
  snapshot,
  file,
  offset,
}: Cursor): { entries: readonly Entry[]; action?: AnalyzedAction } | undefined {
  if (file.path.endsWith(".sqlx")) {
    const action = snapshot.actionsIn(file.path).find(({ compiled }) => compiled.parent === undefined);
    return { entries: configBlockOf(file)?.entries ?? [], action };
  }
  const [site] = snapshot.files.get(file.path) === file ? actionSitesAt(snapshot, file, offset) : [];
  return site?.config.file === file ? { entries: site.config.entries, action: site.action } : undefined;
}

function slotIn(cursor: Cursor, entries: readonly Entry[]): Slot | undefined {
  const { key, value } = entries.find((entry) => touches(entry.value, cursor.offset)) ?? {};
  if (!key || !value) return undefined;
  return key.value === "columns" ? keySlot(cursor, value, "") : valueSlot(cursor, key.value, value);
}

function valueSlot(cursor: Cursor, key: string, value: Value): Slot | undefined {
  const { file, offset } = cursor;
  if (value.kind === "object") return KEYS_WITH_KEYS.test(key) ? slotIn(cursor, value.entries) : undefined;
  const item = value.kind === "array" ? value.items.find((each) => touches(each, offset)) : undefined;
  if (item) return valueSlot(cursor, key, item);
  if (value.kind !== "string" || !KEYS_WITH_SQL.test(key) || !touches(value.content, offset)) return undefined;
  const before = file.text.slice(value.content.start, wordAt(file.text, offset).start);
  const parent = /([\p{L}\p{N}_.]+)\.$/u.exec(before)?.[1] ?? "";
  return { parent, spell: file.text[value.start] === "`" ? String : quoteIdentifier };
}

/** In `columns: { address: { columns: { … } } }`, the keys at any depth. */
function keySlot(cursor: Cursor, columns: Value, parent: string): Slot | undefined {
  const { offset } = cursor;
  if (columns.kind !== "object" || offset === columns.start) return undefined;
  const entry = columns.entries.find((each) => touches(each, offset));
  if (entry && !touches(entry.key, offset)) {
    const inner = entryOf(entry.value, "columns")?.value;
    const path = joinPath(parent, entry.key.value);
    return inner && touches(inner, offset) ? keySlot(cursor, inner, path) : undefined;
  }
  const isQuoted = entry !== undefined && entry.key.content.start > entry.key.start;
  const spell = (name: string): string =>
    isQuoted || /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : JSON.stringify(name);
  return { parent, spell, taken: columns.entries.flatMap((other) => (other === entry ? [] : other.key.value)) };
}

/** A half-typed key breaks the config, and then the columns come from a draft of the SQL. */
function columnPathsOf(cursor: Cursor, action: AnalyzedAction): string[] {
  const { snapshot } = cursor;
  const draft = action.compiled.failure && draftOf(cursor);
  if (draft)
    return snapshot.detailOf(draft.action).columns.flatMap(({ table, column }) => (table === action.id ? column : []));
  const listed = [...withFields(snapshot.graph.columnsOf(action.id))].map(({ path }) => path);
  return [...new Set([...listed, ...schemaPathsOf(action.schema)])];
}
