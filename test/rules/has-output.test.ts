import { describe, expect, test } from "vitest";
import { SETTINGS } from "../support/projects";
import { adviceOf, check, errorCodes, fixOf, operation, table } from "./support";

const CREATE = "CREATE OR REPLACE TABLE shop.rates AS SELECT 1 AS usd";
const TO_SELF = CREATE.replace("shop.rates", "${self()}");
const flagged = (sql, config) => operation(sql, config).replace("config", "[|config|]");

describe("missing-has-output", () => {
  const RULE = "missing-has-output";

  test.each([
    [flagged(CREATE, 'name: "rates"'), operation(TO_SELF, 'name: "rates", hasOutput: true')],

    [flagged(CREATE, '...{ tags: ["a"] }'), operation(TO_SELF, '...{ tags: ["a"] }, hasOutput: true, name: "rates"')],
    [
      '[|config|] {\r\n\ttype: "operations" // nightly\r\n}\r\nCREATE TABLE `other-1.fx.rates` (a INT64)',
      'config {\r\n\ttype: "operations", // nightly\r\n\thasOutput: true,\r\n\tdatabase: "other-1",\r\n\tschema: "fx",\r\n\tname: "rates"\r\n}\r\nCREATE TABLE ${self()} (a INT64)',
    ],
    [
      "[|config|] {}\nCREATE TABLE fx.load (a INT64)",
      'config { hasOutput: true, dataset: "fx" }\nCREATE TABLE ${self()} (a INT64)',
    ],
    [`[|${CREATE}|]`, `config {\n  type: "operations",\n  hasOutput: true,\n  name: "rates"\n}\n\n${TO_SELF}`],
  ])("names the action after its table in %j", async (before, after) => {
    const fix = await fixOf(RULE, { "load.sqlx": before });
    expect([fix.textOf("load.sqlx"), fix.safe]).toEqual([after, true]);
  });

  test("an explicit hasOutput: false is overridden only on request", async () => {
    const fix = await fixOf(RULE, { "load.sqlx": flagged(CREATE, "hasOutput: false") });
    expect([fix.textOf("load.sqlx"), fix.safe]).toEqual([operation(TO_SELF, 'hasOutput: true, name: "rates"'), false]);
  });

  test("dependents follow the new name", async () => {
    const fix = await fixOf(RULE, {
      "load.sqlx": flagged(CREATE),
      "a.sqlx": table("SELECT 1 AS x", "dependencies: ['shop.load']"),
      "definitions/b.js": 'publish("b").dependencies([{ schema: "shop", name: "load" }]).query("SELECT 1 AS x");',
    });
    expect(fix.textOf("a.sqlx")).toContain("dependencies: ['shop.rates']");
    expect(fix.textOf("definitions/b.js")).toContain('{ schema: "shop", name: "rates" }');
  });

  test.each([
    ["${self()}", { "definitions/a.js": '[|operate("load")|].queries("CREATE TABLE fx.rates (a INT64)");' }],
    [
      "${self()}",
      {
        "definitions/actions.yaml": "actions:\n  - operation:\n      filename: load.sql\n",
        "definitions/load.sql": `[|${CREATE}|]`,
      },
    ],
    [
      "write its data to demo.logs.x",
      { "load.sqlx": flagged(CREATE), "a.sqlx": operation("DELETE logs.x WHERE id IN (SELECT usd FROM shop.rates)") },
    ],
    ["split", { "load.sqlx": flagged(`${CREATE};\nINSERT shop.log (a) VALUES (1)`) }],
    ["suffix", { "load.sqlx": flagged(CREATE), "workflow_settings.yaml": `${SETTINGS}datasetSuffix: dev` }],
    ["computed", { "load.sqlx": flagged('CREATE TABLE shop.rates_${"eu"} (a INT64)') }],
    ["Rename it", { "load.sqlx": flagged(CREATE), "rates.sqlx": operation("SELECT 1") }],
    [
      "ambiguous",
      {
        "load.sqlx": flagged(CREATE),
        "rates.sqlx": table("SELECT 1 AS x", 'schema: "fx"'),
        "a.sqlx": table('SELECT x FROM ${ref("rates")}'),
      },
    ],
    [
      "update the reference",
      { "load.sqlx": flagged(CREATE), "a.sqlx": table("SELECT 1 AS x", 'dependencies: ["lo" + "ad"]') },
    ],
  ])("has advice instead of a fix: %s", async (words, files) => {
    expect(await adviceOf(RULE, files)).toContain(words);
  });

  test("of two writers, the creator gets the table", async () => {
    const found = await check(RULE, {
      "a.sqlx": flagged("INSERT shop.rates (usd) VALUES (1)"),
      "b.sqlx": flagged(CREATE),
    });
    expect(found.map(({ fixes }) => fixes.map(({ safe }) => safe))).toEqual([[], [true]]);
    expect(found[1].fixes[0].textOf("a.sqlx")).toContain('INSERT ${ref("rates")} (usd)');
  });
});

test.each([
  "CREATE TEMP TABLE t AS SELECT 1 AS x",
  "CREATE TABLE shop.scratch AS SELECT 1 AS x; DROP TABLE shop.scratch",
  'INSERT ${ref("orders")} (id) VALUES (1)',
  "DELETE FROM logs.events WHERE TRUE",
  "CREATE FUNCTION shop.f() AS (1)",
])("only a run is reported for %s", async (sql) => {
  const orders = table("SELECT 1 AS id");
  await check("operation-without-lineage", { "orders.sqlx": orders, "op.sqlx": flagged(sql) });
  await check("missing-has-output", { "orders.sqlx": orders, "op.sqlx": operation(sql) });
});

describe("has-output-not-written", () => {
  const RULE = "has-output-not-written";

  test.each([
    "CREATE VIEW ${self()} AS SELECT 1 AS x",
    "CREATE FUNCTION ${self()}() AS (1)",
    "CREATE MODEL ${self()} OPTIONS (model_type = 'kmeans') AS SELECT 1 AS x",
    "MERGE shop.op USING shop.b ON FALSE WHEN NOT MATCHED THEN INSERT ROW",
    "EXECUTE IMMEDIATE (SELECT statement FROM shop.todo)",
    "CALL shop.build()",
  ])("is silent for %s", (sql) => check(RULE, { "op.sqlx": operation(sql, "hasOutput: true") }));

  test("offers the name of the table that is written", async () => {
    const fix = await fixOf(RULE, { "op.sqlx": operation(CREATE, "[|hasOutput: true|]") });
    expect([fix.textOf("op.sqlx"), fix.safe]).toEqual([operation(TO_SELF, 'hasOutput: true, name: "rates"'), false]);
  });

  test("turns hasOutput off only if nothing refers to the operation", async () => {
    const files = { "op.sqlx": operation("SELECT 1", "[|hasOutput: true|]") };
    expect((await fixOf(RULE, files)).textOf("op.sqlx")).toContain("hasOutput: false");
    await adviceOf(RULE, { ...files, "a.sqlx": table('SELECT * FROM ${ref("op")}') });
  });
});

describe("ref-without-output", () => {
  const RULE = "ref-without-output";

  test("is at self() and at each ref, and one fix mends both", async () => {
    const found = await check(RULE, {
      "op.sqlx": operation("CREATE TABLE ${[|self()|]} AS SELECT 1 AS x"),
      "a.sqlx": table('SELECT x FROM ${ref("[|op|]")}'),
    });
    for (const { fixes } of found) expect(fixes[0].textOf("op.sqlx")).toContain("hasOutput: true");
  });

  test("the fix works in JavaScript", async () => {
    const [{ fixes }] = await check(RULE, {
      "definitions/a.js": 'operate("op").queries((ctx) => `CREATE TABLE ${[|ctx.self()|]} (a INT64)`);',
    });
    expect(fixes[0].textOf("definitions/a.js")).toContain("(a INT64)`).hasOutput(true);");
  });

  test("does not promise a table that the operation never makes", async () => {
    const files = { "op.sqlx": operation("SELECT 1"), "a.sqlx": table('SELECT x FROM ${ref("[|op|]")}') };
    expect(await adviceOf(RULE, files)).toContain("dependencies");
  });

  test("brings no other error with it", async () => {
    expect(await errorCodes({ "op.sqlx": operation("CREATE TABLE ${self()} AS SELECT 1 AS x") })).toEqual([RULE]);
  });
});
