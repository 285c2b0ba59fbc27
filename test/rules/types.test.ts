import { describe, expect, test } from "vitest";
import { declaration, view } from "../support/projects";
import { adviceOf, check, errorCodes, fixOf, lint, operation, table } from "./support";

const ORDERS = table("SELECT 1 AS id, 'new' AS status, 1.5 AS amount, CURRENT_TIMESTAMP() AS placed_at");
const withOrders = (sql) => ({ "orders.sqlx": ORDERS, "report.sqlx": view(sql.replace("orders", '${ref("orders")}')) });
const withRaw = (text) => ({ "raw.sqlx": declaration(), "report.sqlx": text.replaceAll("raw", '${ref("raw")}') });
const sqlAfter = (fix) =>
  fix
    .textOf("report.sqlx")
    .replace(/^.*\n/, "")
    .replace(/\$\{ref\("(\w+)"\)\}/g, "$1");
const incremental = (sql, config = "") => `config { type: "incremental"${config && `, ${config}`} }\n${sql}`;

describe("type-mismatch", () => {
  test("says what was found, and links to where each type was made", async () => {
    const [{ message, related, fixes }] = await check("type-mismatch", {
      "orders.sqlx": ORDERS,
      "stg.sqlx": view('SELECT\n  CAST(id AS STRING) AS order_id\nFROM ${ref("orders")}'),
      "copy.sqlx": view('SELECT * FROM ${ref("stg")}'),
      "report.sqlx": view('SELECT o.id FROM ${ref("orders")} o JOIN ${ref("copy")} ON o.id = [|order_id|]'),
    });
    expect(message).toBe(
      "= needs values of one type, but o.id is INT64 (set in orders.sqlx:2), and order_id is STRING (cast in stg.sqlx:3).",
    );
    expect(related.map(({ file }) => file)).toEqual(["definitions/orders.sqlx", "definitions/stg.sqlx"]);
    expect(sqlAfter(fixes[0])).toContain("o.id = CAST(order_id AS INT64)");
    expect(fixes[0].safe).toBe(false);
  });

  test("takes the quotes off a number", async () => {
    const fix = await fixOf("type-mismatch", withOrders("SELECT id FROM orders WHERE id = [|'7'|]"));
    expect(sqlAfter(fix)).toBe("SELECT id FROM orders WHERE id = 7");
  });

  test("says how two large structs differ", async () => {
    const fields = Array.from({ length: 20 }, (_, at) => `1 AS field_${at}`).join(", ");
    const message = await adviceOf("type-mismatch", {
      "report.sqlx": view(
        `SELECT IF(TRUE, a, [|b|]) AS c FROM (SELECT STRUCT(${fields}, 1 AS z) AS a, STRUCT(${fields}, 'x' AS z) AS b)`,
      ),
    });
    expect(message).toMatch(/a is STRUCT whose field 21 is z INT64 .* b is STRUCT whose field 21 is z STRING/);
  });

  test("knows the types of a saved schema", async () => {
    const files = {
      ...withRaw(view("SELECT [|tag|] + 1 AS n FROM raw")),
      ".sqlx-lineage/schemas/demo.shop.raw.json": '[{ "name": "tag", "type": "BOOLEAN" }]',
    };
    const [{ message }] = await check("type-mismatch", files);
    expect(message).toContain("tag is BOOL (in the saved schema of demo.shop.raw)");
  });

  test.each([
    ["the GA4 export", "SELECT 1 AS n FROM `p.analytics_123.events_*` WHERE event_date = [|CURRENT_DATE()|]"],
    ["INFORMATION_SCHEMA", "SELECT 1 AS n FROM shop.INFORMATION_SCHEMA.TABLES WHERE creation_time = [|1|]"],
    ["a routine's result", "SELECT UPPER([|shop.twice(2)|]) AS n"],
    ["a routine's parameter", "SELECT shop.twice([|TRUE|]) AS n"],
    ["a routine of any type", "SELECT UPPER([|shop.same(2)|]) AS a, UPPER(shop.same('b')) AS b"],
  ])("knows the types of %s", async (_, sql) => {
    const routines = "CREATE FUNCTION shop.twice(x INT64) AS (x * 2); CREATE FUNCTION shop.same(x ANY TYPE) AS (x)";
    expect(
      await check("type-mismatch", { "routines.sqlx": operation(routines), "report.sqlx": view(sql) }),
    ).toHaveLength(1);
  });

  test("checks the arguments of a procedure", async () => {
    const script = "CREATE PROCEDURE shop.keep(days INT64) BEGIN SELECT days; END; CALL shop.keep([|'many'|])";
    expect(await adviceOf("type-mismatch", { "report.sqlx": operation(script) })).toMatch(/days of keep needs INT64/);
  });

  test("holds the incremental query to the columns of the full one", async () => {
    const errorsWith = async (items) =>
      (
        await lint({
          "log.sqlx": incremental(`SELECT 1 AS id, \${when(incremental(), "${items}", "CURRENT_DATE() AS day")}`),
        })
      ).all
        .filter(({ severity }) => severity === "error")
        .map(({ message }) => message);
    expect(await errorsWith("DATE '2030-01-01' AS day, 1")).toEqual([]);
    expect(await errorsWith("CURRENT_TIMESTAMP() AS day")).toEqual([
      expect.stringMatching(/day.* needs DATE, but .* TIMESTAMP/),
    ]);
    expect(await errorsWith("CURRENT_DATE() AS today")).toEqual([expect.stringMatching(/has no column named day/)]);
  });

  test("checks the incremental query against the table's own types", async () => {
    const sql =
      "SELECT CURRENT_DATE() AS day FROM UNNEST([1]) ${when(incremental(), `WHERE 1 > (SELECT MAX(day) FROM ${self()})`)}";
    expect(await errorCodes({ "log.sqlx": incremental(sql) })).toEqual(["type-mismatch"]);
  });

  test("only warns of a cast that fails when it is evaluated", async () => {
    const [{ severity }] = await check("type-mismatch", {
      "report.sqlx": view("SELECT CAST([|'soon'|] AS DATE) AS day"),
    });
    expect(severity).toBe("warning");
  });

  test.each([
    ["an unknown column", withRaw(view("SELECT a + 1 AS n, a || 'x' AS s, IFNULL(b, 0) = '1' AS t FROM raw"))],
    ["a value past an unread pipe operator", withOrders("FROM UNNEST([1]) x |> ASSERT x > 0 |> SELECT x + 1 AS n")],
    ["a timestamp's precision", withOrders("SELECT TIMESTAMP_TRUNC(placed_at, PICOSECOND) AS t FROM orders")],
    ["a parameter", withOrders("SELECT id FROM orders WHERE id = @id AND status = @id")],
    [
      "a routine from elsewhere",
      withOrders("SELECT tools.total(id) AS n, status FROM orders GROUP BY status HAVING n > 'a'"),
    ],
    [
      "a table that is disabled",
      { ...withOrders("SELECT UPPER(id) AS a FROM orders"), "orders.sqlx": table("SELECT 1 AS id", "disabled: true") },
    ],
    [
      "a table that is altered",
      {
        ...withOrders("SELECT UPPER(id) AS a FROM orders"),
        "alter.sqlx": operation('ALTER TABLE ${ref("orders")} ALTER COLUMN id SET DATA TYPE STRING'),
      },
    ],
  ])("says nothing of %s", async (_, files) => {
    expect(await errorCodes(files)).toEqual([]);
  });
});

describe("unknown-function", () => {
  test.each([
    ["[|NVL|](status, '')", "COALESCE(status, '')", true],
    ["[|BOOL_OR|](id > 1)", "LOGICAL_OR(id > 1)", true],
    ["[|NOW|]()", "CURRENT_TIMESTAMP()", true],
    ["CAST(id AS [|VARCHAR|])", "CAST(id AS STRING)", true],
    ["[|LEN|](status)", "LENGTH(status)", false],
    ["[|COALESE|](status, '')", "COALESCE(status, '')", false],
  ])("%s becomes %s", async (written, fixed, safe) => {
    const fix = await fixOf("unknown-function", withOrders(`SELECT ${written} AS a FROM orders`));
    expect([sqlAfter(fix), fix.safe]).toEqual([`SELECT ${fixed} AS a FROM orders`, safe]);
  });

  test("knows a temporary function of the pre-operations", async () => {
    const text = table("pre_operations { CREATE TEMP FUNCTION nvl(a INT64) AS (a); }\nSELECT nvl(1) AS a");
    expect(await errorCodes({ "report.sqlx": text })).toEqual([]);
  });
});

test("invalid-call takes the quotes off a date part, over an unknown table", async () => {
  const fix = await fixOf("invalid-call", withRaw(view("SELECT DATE_TRUNC(day, [|'month'|]) AS a FROM raw")));
  expect(sqlAfter(fix)).toBe("SELECT DATE_TRUNC(day, MONTH) AS a FROM raw");
});

describe("ungrouped-column", () => {
  test.each([
    ["SELECT a, [|b|], COUNT(*) AS n FROM raw GROUP BY a", "GROUP BY a, b"],
    ["SELECT a, [|b|], COUNT(*) AS n FROM raw GROUP BY 1", "GROUP BY 1, 2"],
    ["SELECT a, DATE([|b|]) AS day FROM raw GROUP BY a ORDER BY a", "GROUP BY a, day ORDER BY a"],
    ["SELECT SUM(a) / [|r.b|] AS n FROM raw r WHERE a > 0", "WHERE a > 0\nGROUP BY r.b"],
    ["SELECT [|a|], COUNT(*) AS n FROM raw LIMIT 1", "FROM raw\nGROUP BY a LIMIT 1"],
  ])("%s gets its key", async (sql, end) => {
    expect(sqlAfter(await fixOf("ungrouped-column", withRaw(view(sql)))).slice(-end.length)).toBe(end);
  });

  test("a GROUP BY that leaves out several columns, with no aggregate, is one error", async () => {
    const fix = await fixOf("ungrouped-column", withRaw(view("SELECT a, b, c FROM raw [|GROUP BY a|]")));
    expect(sqlAfter(fix)).toMatch(/GROUP BY a, b, c$/);
    await check("ungrouped-column", withRaw(view("SELECT a, [|b|], [|c|], COUNT(*) AS n FROM raw GROUP BY a")));
  });

  test.each([
    ["would mean an alias", "SELECT a, SUM(c) / [|b|] AS b FROM raw GROUP BY a"],
    [
      "would stand before a clause of the other run",
      "SELECT [|a|], COUNT(*) AS n FROM raw ${when(false, 'WHERE a > 1')}",
    ],
  ])("offers no key that %s", async (_, sql) => {
    expect(await adviceOf("ungrouped-column", withRaw(view(sql)))).toMatch(
      /^[ab] is neither grouped nor aggregated\.$/,
    );
  });

  test.each([
    ["a variable", "pre_operations { DECLARE since INT64; }\nSELECT since, COUNT(*) AS n FROM raw"],
    [
      "a variable of a block round the query",
      "pre_operations { BEGIN DECLARE since INT64; }\nSELECT since, COUNT(*) AS n FROM raw\npost_operations { SET since = 1; END }",
    ],
    ["a name that an outer query may have", "SELECT (SELECT MAX(x) + a FROM UNNEST(b) x) AS n FROM raw"],
    ["a name that an inner query may have", "SELECT a, (SELECT MAX(b) FROM raw) AS n FROM raw GROUP BY a"],
    ["a position within an open star", "SELECT *, b + 1 AS c FROM raw GROUP BY 1, 2, 3"],
  ])("says nothing of %s", async (_, text) => {
    expect(await errorCodes(withRaw(table(text)))).toEqual([]);
  });
});

describe("invalid-query", () => {
  test.each([
    view("SELECT a, [|COUNT(*)|] FROM raw GROUP BY a"),
    view("SELECT a FROM raw WHERE [|ROW_NUMBER|]() OVER () = 1"),
    view("SELECT [|(SELECT a, b FROM raw)|] AS c"),
    operation("[|UPDATE|] raw SET a = 1"),
    operation("INSERT raw (a, b) [|SELECT 1|]"),
    operation("DECLARE a INT64; SET [|b|] = 1"),
    operation("IF TRUE THEN EXECUTE IMMEDIATE '[|DELETE|] FROM shop.log'; END IF"),
  ])("needs no schema for %s", async (text) => {
    expect(await check("invalid-query", withRaw(text))).toHaveLength(1);
  });

  test("tells two tables of one name apart by their datasets", async () => {
    expect(await errorCodes({ "report.sqlx": view("SELECT 1 AS n FROM `p.a.t`, `p.b.t`") })).toEqual([]);
    expect(await errorCodes({ "report.sqlx": view("SELECT 1 AS n FROM `p.a.t`, `p.a.t`") })).toEqual(["invalid-query"]);
  });

  test("does not count the columns of a table that is altered", async () => {
    const files = { "orders.sqlx": ORDERS, "fill.sqlx": operation('INSERT ${ref("orders")} SELECT 1') };
    expect(await errorCodes(files)).toEqual(["invalid-query"]);
    expect(
      await errorCodes({ ...files, "alter.sqlx": operation('ALTER TABLE ${ref("orders")} DROP COLUMN amount') }),
    ).toEqual([]);
  });
});

describe("config-type", () => {
  const configured = (config) => ({
    "report.sqlx": incremental("SELECT CURRENT_TIMESTAMP() AS at_time, 1.5 AS amount, [1] AS ids, 'a' AS name", config),
  });

  test("puts DATE() round a timestamp", async () => {
    const fix = await fixOf("config-type", configured('bigquery: { partitionBy: "[|at_time|]" }'));
    expect(fix.textOf("report.sqlx")).toContain('partitionBy: "DATE(at_time)"');
  });

  test.each([
    'bigquery: { partitionBy: "DATE([|name|])" }',
    'bigquery: { clusterBy: ["name", "[|amount|]"] }',
    'uniqueKey: ["[|ids|]"]',
  ])("refuses %s", async (config) => {
    expect(await adviceOf("config-type", configured(config))).toMatch(/ needs .*, but \w+ is /);
  });
});
