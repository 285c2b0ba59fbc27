import { expect, test } from "vitest";
import { ga4SchemaOf } from "../../server/src/sources/ga4";
import { parseSchemaFile, schemaFileOf, tableOfSchemaFile } from "../../server/src/sources/schema-file";
import { parseType } from "../../server/src/types/spelling";

const FIELDS = [
  { name: "id", type: "INTEGER", mode: "REQUIRED" },
  {
    name: "contacts",
    type: "RECORD",
    mode: "REPEATED",
    fields: [{ name: "email", type: "STRING", description: "Where to write.", policyTags: { names: ["pii"] } }],
  },
];

test.each([
  ["bq show --schema", FIELDS],
  ["bq show --format=json", { id: "p:d.t", schema: { fields: FIELDS } }],
])("the output of %s closes a table", (_, json) => {
  expect(parseSchemaFile(JSON.stringify(json))).toEqual({
    schema: {
      open: false,
      columns: [
        { name: "id", type: parseType("INT64") },
        { name: "contacts", type: parseType("ARRAY<STRUCT<email STRING>>") },
      ],
    },
    columns: [{ path: ["contacts", "email"], description: "Where to write.", policyTags: ["pii"] }],
  });
});

test.each([
  ["[{", /not JSON/],
  ["[]", /list of fields/],
  ['{"error": "Not found"}', /list of fields/],
  ['[{"name": "a", "fields": [{"type": "STRING"}]}]', /Field 0\.fields\.0\.name/],
])("%s is refused with its cause", (text, cause) => {
  expect(() => parseSchemaFile(text)).toThrow(cause);
});

test("a wildcard table's file has a name that Windows allows, and either spelling is read", () => {
  expect(schemaFileOf("p.d.events_*")).toBe(".sqlx-lineage/schemas/p.d.events_%2A.json");
  expect(tableOfSchemaFile(".sqlx-lineage/schemas/p.d.events_%2A.json")).toBe("p.d.events_*");
  expect(tableOfSchemaFile(".sqlx-lineage/schemas/p.d.events_*.json")).toBe("p.d.events_*");
});

test.each([
  ["p.analytics_123.events_*", true],
  ["p.analytics_123.events_intraday_20300101", true],
  ["analytics_XXXXXX.events_2030*", true],
  ["p.analytics_123.users_20300101", true],
  ["p.export.pseudonymous_users_*", true],
  ["p.crm.users_*", false],
  ["p.analytics_123.events_summary", false],
  ["p.analytics_prod.events_*", false],
  ["p.logs.events_*", false],
])("%s is a table of the GA4 export: %s", (table, isExport) => {
  expect(ga4SchemaOf(table) !== undefined).toBe(isExport);
});
