import { describe, expect, test } from "vitest";
import { adviceOf, check, errorCodes, fixOf, operation, table } from "./support";

const ORDERS = "SELECT 1 AS id, 2 AS amount, STRUCT('x' AS city) AS address, CURRENT_TIMESTAMP() AS created";
const orders = { "orders.sqlx": table(ORDERS) };

describe("unknown-column", () => {
  const RULE = "unknown-column";

  test("reports every bad name once, though an incremental table runs twice", async () => {
    const sql = 'SELECT o.[|amout|], address.[|town|] FROM ${ref("orders")} AS o WHERE [|gone|] > 0';
    const found = await check(RULE, { ...orders, "a.sqlx": `config { type: "incremental" }\r\n-- é😀\r\n${sql}` });
    expect(found[0].fixes[0].textOf("a.sqlx")).toContain("o.amount");
    expect(found[0].related).toMatchObject([{ file: "definitions/orders.sqlx" }]);
  });

  test("SQL that no literal spells is blamed on its placeholder and not edited", () =>
    adviceOf(RULE, {
      ...orders,
      "a.sqlx": table('SELECT [|${"tuoma".split("").reverse().join("")}|] FROM ${ref("orders")}'),
    }));

  test.each([
    'ALTER TABLE ${ref("orders")} ADD COLUMN note STRING',
    'CREATE OR REPLACE TABLE ${ref("orders")} AS SELECT 1 AS note',
  ])("is silent, also behind a star, after %s", (sql) =>
    check(RULE, {
      ...orders,
      "op.sqlx": operation(sql),
      "a.sqlx": table('SELECT * FROM ${ref("orders")} WHERE note IS NULL', 'columns: { note: "x" }'),
      "b.sqlx": table('SELECT note FROM ${ref("a")}'),
    }),
  );

  test("an ALTER that leaves the columns alone hides nothing", () =>
    check(RULE, {
      ...orders,
      "op.sqlx": operation('ALTER TABLE ${ref("orders")} SET OPTIONS (description = "x")'),
      "a.sqlx": table('SELECT [|note|] FROM ${ref("orders")}'),
    }));

  test("a disabled action fails no run", async () => {
    const sql = 'SELECT note FROM ${ref("orders")}';
    expect(await errorCodes({ ...orders, "a.sqlx": table(sql, "disabled: true") })).toEqual([]);
    expect(await errorCodes({ "orders.sqlx": table(ORDERS, "disabled: true"), "a.sqlx": table(sql) })).toEqual([]);
  });

  test.each([
    ["sql-syntax", "SELECT 1 AS id, (2 +"],
    ["compile-error", "SELECT ${nothing} AS id"],
    ["unknown-ref", 'SELECT * FROM ${ref("gone")}'],
  ])("%s upstream brings no error downstream", async (code, sql) => {
    const files = {
      "orders.sqlx": table(sql, 'assertions: { nonNull: ["x"] }'),
      "a.sqlx": table('SELECT x FROM ${ref("orders")}'),
    };
    expect(await errorCodes(files)).toEqual([code]);
  });
});

test("the other SQL errors are at their tokens", async () => {
  await check("ambiguous-column", {
    ...orders,
    "a.sqlx": table('SELECT [|id|] FROM ${ref("orders")} AS a, ${ref("orders")} AS b'),
  });
  const [duplicate] = await check("duplicate-column", {
    "a.sqlx": table("SELECT 1 AS a, 2 AS [|A|]", 'assertions: { nonNull: ["a"] }'),
  });
  expect(duplicate.related).toHaveLength(1);
  await check("sql-syntax", { "a.sqlx": table("SELECT 1 AS a FROM [|WHERE|] a") });
  await check("sql-syntax", { "a.sqlx": table("SELECT 1 AS a", '[|assertions|]: { rowConditions: ["a >"] }') });
});

test("another warehouse's SQL is not held to GoogleSQL", async () => {
  const files = {
    "dataform.json": '{ "warehouse": "postgres", "defaultSchema": "s" }',
    "a.sqlx": table("SELECT '1'::int AS a"),
  };
  expect(await errorCodes(files)).toEqual([]);
});

describe("config-unknown-column", () => {
  const RULE = "config-unknown-column";

  test.each([
    'columns: { [|amout|]: "x", ID: "y" }',
    'columns: { address: { columns: { "[|citty|]": "x" } } }',
    'bigquery: { partitionBy: "TIMESTAMP_TRUNC([|creatd|], DAY)", clusterBy: ["id"] }',
    'clusterBy: ["id", "`[|amout|]`"]',
    'assertions: { nonNull: ["[|amout|]"], uniqueKey: ["id"] }',
    'assertions: { uniqueKeys: [["id"], ["id", "[|amout|]"]] }',
    'assertions: { rowConditions: ["address.[|citty|] IS NOT NULL AND DATE_DIFF(CURRENT_DATE, DATE(created), DAY) > 0"] }',
  ])("respells %s", async (config) => {
    await fixOf(RULE, { "orders.sqlx": table(ORDERS, config) });
    expect(await errorCodes({ "orders.sqlx": table(ORDERS, config.replace(/\[\||\|\]/g, "")) })).toEqual([]);
  });

  test("a computed config is blamed on its key", async () => {
    const docs = { "includes/docs.js": 'module.exports = { columns: { gone: "x", also: "y" }, keys: ["lost"] };' };
    await check(RULE, {
      ...docs,
      "a.sqlx": table(ORDERS, "[|columns|]: docs.columns, [|assertions|]: { uniqueKey: docs.keys }"),
    });
  });

  test("is placed in a chain of calls", () =>
    check(RULE, {
      "definitions/a.js": `publish("a", { type: "incremental", uniqueKey: ["[|key|]"] })\n.bigquery({ clusterBy: ["[|gone|]"] }).query("SELECT 1 AS id");`,
    }));

  test("is silent for an open table, unless the column was left out", () =>
    check(RULE, { "a.sqlx": table("SELECT * EXCEPT (secret) FROM raw.t", 'columns: { any: "x", [|secret|]: "y" }') }));
});

describe("policy-tag-lost", () => {
  const RULE = "policy-tag-lost";
  const TAG = 'bigqueryPolicyTags: ["pii"]';
  const users = { "users.sqlx": table("SELECT 1 AS id, 'x' AS email", `columns: { email: { ${TAG} } }`) };

  test.each([
    ["", `columns: { mail: { ${TAG} } }`],
    ['columns: { id: "Key" }', `columns: { id: "Key", mail: { ${TAG} } }`],
    ['columns: { mail: "To" }', `columns: { mail: { description: "To", ${TAG} } }`],
    ['columns: { mail: { description: "To" } }', `columns: { mail: { description: "To", ${TAG} } }`],
  ])("carries the tag into %j", async (before, after) => {
    const fix = await fixOf(RULE, {
      ...users,
      "a.sqlx": table('SELECT id, email AS [|mail|] FROM ${ref("users")}', before),
    });
    expect([fix.textOf("a.sqlx"), fix.safe]).toEqual([
      table('SELECT id, email AS mail FROM ${ref("users")}', after),
      true,
    ]);
  });

  test("follows views and stars to the first table, and no further", () =>
    check(RULE, {
      ...users,
      "v.sqlx": 'config { type: "view" }\nSELECT * FROM ${ref("users")}',
      "a.sqlx": table('SELECT [|*|] FROM ${ref("v")}'),
      "b.sqlx": table('SELECT email FROM ${ref("a")}'),
    }));

  test("tags a field of a struct", async () => {
    const fix = await fixOf(RULE, {
      ...users,
      "a.sqlx": table('SELECT STRUCT(id, email AS [|m|]) AS who FROM ${ref("users")}'),
    });
    expect(fix.textOf("a.sqlx")).toContain(`columns: { who: { columns: { m: { ${TAG} } } } }`);
  });

  test("a hash, a count or a filter loses nothing", () =>
    check(RULE, {
      ...users,
      "a.sqlx": table('SELECT SHA256(email) AS h, COUNT(email) AS n FROM ${ref("users")} WHERE email > "" GROUP BY 1'),
    }));
});

test("unused-column is off until asked for, and counts filters and config keys as use", async () => {
  const sql = (mark) =>
    table(`SELECT 1 AS id, 2 AS kind, 3 AS part, 4 AS ${mark}`, 'clusterBy: ["part"], assertions: { nonNull: ["id"] }');
  const reader = { "a.sqlx": table('SELECT id FROM ${ref("orders")} WHERE kind = 1') };
  await check("unused-column", { ...reader, "orders.sqlx": sql("old") });
  await check("unused-column", {
    ...reader,
    "orders.sqlx": sql("[|old|]"),
    "sqlx-lineage.yaml": "rules: { unused-column: hint }",
  });
});
