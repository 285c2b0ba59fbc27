import { expect, test } from "vitest";
import { impactOf, nodeNamed } from "../../server/src/semantics/impact";
import { analyze, declaration, view } from "../support/projects";

const SOURCES = {
  "hooks.sqlx": declaration(),
  ".sqlx-lineage/schemas/demo.shop.hooks.json": JSON.stringify([
    { name: "body", type: "JSON" },
    { name: "text", type: "STRING" },
  ]),
};

test.each([
  ["JSON_VALUE(body, '$.email')", ["email"]],
  ["LOWER(SAFE.JSON_EXTRACT_SCALAR(text, \"$['user'].email\"))", ["user.email"]],
  ["JSON_VALUE(body, '$.items[0].\"a b\"')", ["items.a b"]],
  ["STRING(body.user.email)", ["user.email"]],
  ["LAX_STRING(body['user'].mails[1])", ["user.mails"]],
  ["JSON_VALUE(JSON_QUERY(PARSE_JSON(text), '$.user'), '$.email')", ["user.email"]],
  ["COALESCE(JSON_VALUE(body, '$.b'), JSON_VALUE(body.a))", ["a", "b"]],
  ["(SELECT MAX(JSON_VALUE(item, '$.sku')) FROM UNNEST(JSON_QUERY_ARRAY(body, '$.items')) AS item)", ["items.sku"]],
  ["JSON_VALUE(body.user[CAST(RAND() AS STRING)].email)", ["user"]],
  ["JSON_VALUE(body, CONCAT('$.', 'a'))", undefined],
  ["JSON_VALUE(body, '$')", undefined],
  ["JSON_VALUE(REPLACE(text, 'a', 'b'), '$.email')", undefined],
  ["CONCAT(JSON_VALUE(text, '$.email'), text)", undefined],
])("%s reads %j", async (sql, keys) => {
  const snapshot = await analyze({ ...SOURCES, "a.sqlx": view(`SELECT ${sql} AS x FROM {hooks}`) });
  const [{ sources }] = snapshot.graph.columnsOf("demo.shop.a");
  expect(sources.filter(({ type }) => type === "DIRECT").map((source) => source.keys)).toEqual([keys]);
});

test.each([
  ["hooks.body.email", ["a.contact", "a.whole", "b.again"]],
  ["hooks.body.user.name", ["a.user.name", "a.whole", "b.name"]],
  ["hooks.body.user", ["a.user", "a.whole", "b.city", "b.name"]],
  ["hooks.body.kind", ["a", "a.whole", "b"]],
])("a trace of %s reaches %j", async (target, reached) => {
  const snapshot = await analyze({
    ...SOURCES,
    "a.sqlx": view(`WITH h AS (SELECT body AS b FROM {hooks})
      SELECT JSON_VALUE(b, '$.email') AS contact, JSON_VALUE(b, '$.total') AS total, b.user, b AS whole
      FROM h WHERE JSON_VALUE(b, '$.kind') = 'x'`),
    "b.sqlx": view("SELECT user.name, JSON_VALUE(user, '$.city') AS city, whole.email AS again FROM {a}"),
  });
  const { sure } = impactOf(snapshot, nodeNamed(snapshot, target), "downstream");
  const names = sure.map(({ table, column }) => [table.split(".")[2], column].filter(Boolean).join("."));
  expect(names.map((name) => name.replace(/^a\.whole.*/, "a.whole")).sort()).toEqual(reached);
});
