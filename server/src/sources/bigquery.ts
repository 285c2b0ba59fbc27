// Fetches table schemas from BigQuery's REST API.
import pLimit from "p-limit";
import * as z from "zod";
import { compareText } from "../text/order";
import { counted } from "../text/plural";
import type { ImportObserver } from "./import-progress";
import { allPages, Api, CONCURRENT_REQUESTS, Refusal, type Get } from "./rest";
import { field } from "./schema-file";

export const BIGQUERY_URL = "https://bigquery.googleapis.com";

/** It drops all else, such as row counts and times, so a schema file changes only when the schema does. */
const table = z.object({
  description: z.string().optional(),
  schema: z.object({ fields: z.array(field).default([]) }).optional(),
});

const listed = z.object({
  tableReference: z.object({ tableId: z.string() }),
  type: z.string().optional(),
  creationTime: z.coerce.number().default(0),
});
const page = z.object({ tables: z.array(listed).default([]), nextPageToken: z.string().optional() });

type Listed = z.infer<typeof listed>;

/** The text of each table's schema file. A table that cannot be read is skipped. */
export async function fetchSchemas(
  ids: readonly string[],
  get: Get,
  observer: ImportObserver,
): Promise<Map<string, string>> {
  const api = new Api("BigQuery", get, observer.signal);
  let done = 0;
  const fetchOne = async (id: string): Promise<{ id: string; text?: string; cause?: string }> => {
    try {
      return { id, text: await schemaText(api, id) };
    } catch (error) {
      // Credentials that are refused would be refused for every table.
      if (!(error instanceof Refusal) || error.status === 401) throw error;
      return { id, cause: error.message };
    } finally {
      observer.progress(`${++done} of ${counted(ids.length, "table")}`);
    }
  };
  const results = await pLimit(CONCURRENT_REQUESTS)
    .map(ids, fetchOne)
    .finally(() => api.end());
  for (const { id, cause } of results) if (cause) observer.skipped(`${id}: ${cause}`);
  return new Map(results.flatMap(({ id, text }) => (text ? [[id, text]] : [])));
}

async function schemaText(api: Api, id: string): Promise<string> {
  // From the right, since a project of a domain has a dot in its name.
  const [, project, dataset = "", name = ""] = /^(.+)\.([^.]+)\.([^.]+)$/s.exec(id) ?? [];
  if (project === undefined) throw new Refusal(400, "Its project is not known. Give --default-database.");
  const tables = ["bigquery", "v2", "projects", project, "datasets", dataset, "tables"];
  const shard = name.endsWith("*") ? await newestShard(api, tables, name.slice(0, -1)) : name;
  const { description, schema } = await api.read(table, [...tables, shard]);
  if (!schema?.fields.length) throw new Refusal(404, "It has no schema.");
  return `${JSON.stringify({ description, schema }, null, 2)}\n`;
}

async function newestShard(api: Api, tables: readonly string[], prefix: string): Promise<string> {
  const pages = await allPages((query) => api.read(page, tables, { maxResults: "1000", ...query }));
  const shards = pages
    .flatMap((reply) => reply.tables)
    .filter((each) => nameOf(each).startsWith(prefix) && each.type !== "VIEW");
  // BigQuery gives a wildcard the schema of the table that was created last, whatever its name.
  const newest = shards.sort((a, b) => a.creationTime - b.creationTime || compareText(nameOf(a), nameOf(b))).at(-1);
  if (!newest) throw new Refusal(404, "No table matches the wildcard.");
  return nameOf(newest);
}

function nameOf({ tableReference }: Listed): string {
  return tableReference.tableId;
}
