// .sqlx-lineage/schemas/PROJECT.DATASET.TABLE.json: a table's schema as `bq show` prints it.
import * as z from "zod";
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import { UserError } from "../text/errors";
import { isRecord, parseJson } from "../text/json";
import { parseType } from "../types/spelling";
import { arrayOf, structOf } from "../types/type";
import type { ColumnNote, KnownTable } from "./known-table";

export const SCHEMAS_FOLDER = ".sqlx-lineage/schemas/";

export const field = z.object({
  name: z.string().min(1),
  type: z.string().nullish(),
  mode: z.string().nullish(),
  rangeElementType: z.object({ type: z.string().nullish() }).nullish(),
  description: z.string().nullish(),
  policyTags: z.object({ names: z.array(z.string()).nullish() }).nullish(),
  get fields() {
    return z.array(field).nullish();
  },
});
type Field = z.infer<typeof field>;

/** Characters that Windows forbids in a file name, such as the star of a wildcard table, are percent-encoded. */
export function schemaFileOf(table: string): string {
  const name = table.replace(/[%*:/\\?"<>|]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  return `${SCHEMAS_FOLDER}${name}.json`;
}

export function tableOfSchemaFile(path: string): string | undefined {
  if (!path.startsWith(SCHEMAS_FOLDER) || !path.endsWith(".json")) return undefined;
  const name = path.slice(SCHEMAS_FOLDER.length, -".json".length);
  return name.replace(/%([0-7][0-9A-F])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** Throws a UserError that names the cause. */
export function parseSchemaFile(text: string): KnownTable {
  const json = parseJson(text);
  const holder = isRecord(json) && isRecord(json.schema) ? json.schema : json;
  const list = isRecord(holder) ? holder.fields : holder;
  if (!Array.isArray(list) || list.length === 0) {
    throw new UserError("Expected a list of fields, as `bq show --schema` or `bq show --format=json` prints it.");
  }
  const fields = z.array(field).safeParse(list);
  if (!fields.success) {
    const [issue] = fields.error.issues;
    throw new UserError(`Field ${issue?.path.join(".")}: ${issue?.message}`);
  }
  const description = isRecord(json) && typeof json.description === "string" ? json.description : undefined;
  return { schema: schemaOf(fields.data), description, columns: fields.data.flatMap((each) => notesOf(each, [])) };
}

function schemaOf(fields: Field[]): TableSchema {
  return { columns: fields.map(columnOf), open: false };
}

function columnOf({ name, type, mode, fields, rangeElementType }: Field): SchemaColumn {
  const bounds = rangeElementType?.type;
  const element = fields?.length ? structOf(schemaOf(fields)) : parseType(bounds ? `RANGE<${bounds}>` : (type ?? ""));
  return { name, type: mode?.toUpperCase() === "REPEATED" ? arrayOf(element) : element };
}

function notesOf({ name, description, policyTags, fields }: Field, parent: string[]): ColumnNote[] {
  const path = [...parent, name];
  const own = { path, description: description ?? undefined, policyTags: policyTags?.names ?? [] };
  const nested = (fields ?? []).flatMap((each) => notesOf(each, path));
  return own.description || own.policyTags.length > 0 ? [own, ...nested] : nested;
}
