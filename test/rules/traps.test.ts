// Mistakes that a dry run does not find.
import { describe, expect, test } from "vitest";
import { adviceOf, check, fixOf, lint, operation, table } from "./support";

const incremental = (sql, config = "") => `config { type: "incremental"${config && `, ${config}`} }\n${sql}`;
const declared = (name) => `config { type: "declaration", name: "${name}" }`;

describe("self-before-first-run", () => {
  const RULE = "self-before-first-run";
  const before = (statement) => incremental(`pre_operations {\n${statement}\n}\nSELECT 1 AS id`);

  test("guards a statement that changes rows", async () => {
    const fix = await fixOf(RULE, { "a.sqlx": before("DELETE FROM [|${self()}|] WHERE id > 0;") });
    expect(fix.textOf("a.sqlx")).toBe(before("${when(incremental(), `DELETE FROM ${self()} WHERE id > 0;`)}"));
  });

  test.each([
    before("DECLARE last DEFAULT (SELECT MAX(id) FROM [|${self()}|])"),
    incremental("SELECT 1 AS id FROM UNNEST([1]) WHERE 1 > (SELECT MAX(id) FROM [|${self()}|])"),
    table("pre_operations { TRUNCATE TABLE [|${self()}|] }\nSELECT 1 AS id"),
  ])("reports %s", (text) => adviceOf(RULE, { "a.sqlx": text }));

  test.each([
    before("${when(incremental(), `DELETE FROM ${self()} WHERE TRUE`)}"),
    before("CREATE TABLE IF NOT EXISTS ${self()} (id INT64);\nDELETE FROM ${self()} WHERE TRUE"),
    before("DROP TABLE IF EXISTS ${self()}"),
    before("ALTER TABLE IF EXISTS ${self()} ADD COLUMN IF NOT EXISTS n INT64"),
    before(
      "IF (SELECT COUNT(*) > 0 FROM shop.INFORMATION_SCHEMA.TABLES) THEN DELETE FROM ${self()} WHERE TRUE; END IF",
    ),
    before("BEGIN DELETE FROM ${self()} WHERE TRUE; EXCEPTION WHEN ERROR THEN SELECT 1; END"),
    incremental("post_operations { DELETE FROM ${self()} WHERE id < 0 }\nSELECT 1 AS id"),
  ])("accepts %s", (text) => check(RULE, { "a.sqlx": text }));
});

test.each([
  'bigquery: { partitionBy: "day", [|updatePartitionFilter|]: "day > \'2020-01-01\'" }',
  'uniqueKey: ["day"], bigquery: { partitionBy: "day", updatePartitionFilter: "day > \'2020-01-01\'" }',
  'incrementalStrategy: "insert_overwrite", bigquery: { partitionBy: "day", updatePartitionFilter: "day > \'2020-01-01\'" }',
])("partition-filter-ignored: %s", (config) =>
  check("partition-filter-ignored", { "a.sqlx": incremental("SELECT CURRENT_DATE() AS day", config) }),
);

test.each([
  table("SELECT day FROM raw.t [|ORDER BY DATE(day)|]", 'bigquery: { partitionBy: "day" }'),
  table("SELECT id FROM raw.t [|ORDER BY id|]", 'bigquery: { clusterBy: ["id"] }'),
  table("SELECT id FROM raw.t ORDER BY id"),
  table("SELECT id FROM raw.t ORDER BY id LIMIT 9", 'bigquery: { clusterBy: ["id"] }'),
  table("SELECT id, RANK() OVER (ORDER BY id) AS n FROM raw.t -- ORDER BY id", 'bigquery: { clusterBy: ["id"] }'),
  incremental("SELECT id FROM raw.t ${when(incremental(), 'ORDER BY id')}", 'bigquery: { clusterBy: ["id"] }'),
])("ordered-partitioned-table: %s", (text) => check("ordered-partitioned-table", { "a.sqlx": text }));

describe("missing-partition-filter", () => {
  const RULE = "missing-partition-filter";
  const partitioned = 'bigquery: { partitionBy: "DATE(ts)", requirePartitionFilter: true }';
  const events = { "events.sqlx": table("SELECT CURRENT_TIMESTAMP() AS ts, 1 AS id", partitioned) };
  const filter = "> TIMESTAMP '2020-01-01'";

  test.each([
    table('SELECT id FROM [|${ref("events")}|] WHERE id > 0'),
    table(`SELECT id FROM \${ref("events")} WHERE ts ${filter}`),
    table(`WITH e AS (SELECT id, ts AS seen FROM \${ref("events")}) SELECT id FROM e WHERE seen ${filter}`),
    table('SELECT id FROM ${ref("events")} WHERE FALSE'),
    table('SELECT id FROM ${ref("events")} WHERE ts = (SELECT MAX(ts) FROM [|${ref("events")}|])'),
    incremental(`SELECT id FROM [|\${ref("events")}|] \${when(incremental(), "WHERE ts ${filter}")}`),
    'config { type: "view" }\nSELECT id FROM ${ref("events")}',
  ])("%s", (text) => check(RULE, { ...events, "a.sqlx": text }));

  test("a built-in assertion has no filter", () =>
    adviceOf(RULE, {
      "a.sqlx": table(
        "SELECT CURRENT_TIMESTAMP() AS ts, 1 AS id",
        `${partitioned}, [|assertions|]: { nonNull: ["id"] }`,
      ),
    }));
});

describe("missing-dependency", () => {
  const RULE = "missing-dependency";
  const make = (config) => operation("CREATE OR REPLACE TABLE shop.rates AS SELECT 1 AS usd", config);
  const files = { "make.sqlx": make(), "rates.sqlx": declared("rates"), "b.sqlx": table("SELECT 1 AS n") };

  test("adds the operation to the dependencies", async () => {
    const reader = table('SELECT usd FROM [|${ref("rates")}|]', 'dependencies: ["b"]');
    const fix = await fixOf(RULE, { ...files, "a.sqlx": reader });
    expect(fix.textOf("a.sqlx")).toContain('dependencies: ["b", "make"]');
  });

  test("accepts a wait at any distance, and an operation that is meant to run later", async () => {
    const reader = table('SELECT usd FROM ${ref("rates")}, ${ref("b")}');
    await check(RULE, { ...files, "a.sqlx": reader, "b.sqlx": table("SELECT 1 AS n", 'dependencies: ["make"]') });
    await check(RULE, { ...files, "a.sqlx": reader, "make.sqlx": make('dependencies: ["a"]') });
  });
});

describe("missing-comma", () => {
  const known = "FROM (SELECT 'a' AS source, 'b' AS medium)";

  test("adds the comma before a comment", async () => {
    const fix = await fixOf("missing-comma", {
      "a.sqlx": table(`SELECT\r\n  source[||] -- s\r\n  medium\r\n${known}`),
    });
    expect(fix.textOf("a.sqlx")).toContain("source, -- s");
  });

  test.each([
    "SELECT\n  source[||]\n  medium\nFROM raw.visits",
    `SELECT\n  LOWER(source)[||]\n  medium\n${known}`,
    `SELECT\n  source\n  origin\n${known}`,
    `SELECT\n  source AS\n  medium\n${known}`,
    `SELECT\n  LOWER(medium)\n  medium\n${known}`,
    `SELECT source medium ${known}`,
    "SELECT\n  visit.traffic.source\n    origin\nFROM raw.visits",
  ])("%s", (sql) => check("missing-comma", { "a.sqlx": table(sql) }));
});

describe("swallowed-backslash", () => {
  const RULE = "swallowed-backslash";
  const using = (code) => ({
    "includes/lib.js": `exports.sql = (x) => ${code};`,
    "a.sqlx": table("SELECT ${lib.sql(\"'1'\")} AS n"),
  });

  test("escapes every backslash of the pattern, twice over where the SQL string is not raw", async () => {
    const raw = await fixOf(RULE, using("`REGEXP_EXTRACT(${x}, r'[|\\d|]+\\.')`"));
    expect(raw.textOf("includes/lib.js")).toContain("r'\\\\d+\\\\.'");
    const plain = await fixOf(RULE, using('"REGEXP_CONTAINS(" + x + ", \'[|\\s|]\')"'));
    expect(plain.textOf("includes/lib.js")).toContain("'\\\\\\\\s'");
  });

  test("finds the pattern of each action, and of each column, that one script writes", () =>
    check(RULE, {
      "definitions/many.js": [
        "const unused = `r'\\w'`;",
        "publish('a').query(`SELECT REGEXP_EXTRACT('1', r'[|\\d|]') AS x, REGEXP_EXTRACT('1', r'[|\\s|]+') AS y`);",
        "publish('b').query(`SELECT REGEXP_EXTRACT('1', r'^[|\\w|]\\d') AS x`);",
      ].join("\n"),
    }));

  test("looks into a placeholder of SQLX, but not at its SQL", () =>
    check(RULE, {
      "a.sqlx": table("SELECT r'\\d' AS a ${when(true, `, REGEXP_CONTAINS('a', r'[|\\w|]') AS b`)}"),
    }));

  test("looks into the body of a JavaScript function, for which it has no fix", async () => {
    const body = `r"""/* a\\.b */ return /^[|\\d|]+$/.test(x);"""`;
    const [{ fixes }] = await check(RULE, {
      "definitions/f.js": `operate("f", \`CREATE TEMP FUNCTION f(x STRING) RETURNS BOOL LANGUAGE js AS ${body}; SELECT f('1')\`);`,
    });
    expect(fixes).toEqual([]);
  });

  test.each([
    "String.raw`REGEXP_EXTRACT(${x}, r'\\d+')`",
    "`REGEXP_EXTRACT(${x}, r'\\\\d+\\/')`",
    "`CONCAT(${x}, 'a\\.b') /* \\d */`",
    '(new RegExp("\\d"), x)',
  ])("accepts %s", (code) => check(RULE, using(code)));
});

test.each([
  "SELECT '[|{{ ds }}|]' AS day",
  "SELECT id FROM `[|{project}|].raw.orders`",
  "SELECT id FROM `[|<PROJECT_ID>|].raw.orders`",
  "SELECT id FROM raw.orders WHERE day = '[|%(day)s|]'",
  "SELECT REPLACE(body, '{{ name }}', 'x') AS body FROM raw.mails WHERE body LIKE '%{{ name }}%'",
  "SELECT id FROM raw.visits WHERE campaign != '{{campaign.name}}' -- {{ ds }}",
  'SELECT JSON \'{"a": {"b": 1}}\' AS `size <kg>`',
])("leftover-placeholder: %s", (sql) => check("leftover-placeholder", { "a.sqlx": table(sql) }));

test("leftover-placeholder: a JavaScript string that is no template", () =>
  check("leftover-placeholder", { "definitions/a.js": "publish('a').query(\"SELECT '[|${day}|]' AS day\");" }));

test("leftover-placeholder: an object that a template turns into text", () =>
  check("leftover-placeholder", {
    "definitions/a.js":
      "const size = { name: 'S' };\n" +
      "publish('a').query(`SELECT '[|${size}|]' AS size FROM raw.shirts WHERE colour != '[object Object]'`);",
  }));

test("padded-name", () =>
  check("padded-name", {
    "a.sqlx": table("SELECT 1 AS [|`id `|], 2 AS `unit price`", 'name: [|" orders"|]'),
    "b.sqlx": table('SELECT * FROM ${ref(" orders")}'),
  }));

describe("unit-test-columns", () => {
  const RULE = "unit-test-columns";
  const project = {
    "orders.sqlx": declared("orders"),
    "totals.sqlx": table('SELECT id, SUM(amount) AS total FROM ${ref("orders")} GROUP BY id'),
    "copy.sqlx": table('SELECT * FROM ${ref("orders")}'),
  };
  const sqlx = (tested, name, input, expected) => ({
    ...project,
    "t.sqlx": `config { type: "test", dataset: ${tested} }\ninput ${name} {\n${input}\n}\n${expected}`,
  });

  test("an input lacks a column", async () => {
    const files = sqlx('"totals"', '[|"orders"|]', "SELECT 1 AS id", "SELECT 1 AS id, 2 AS total");
    expect(await adviceOf(RULE, files)).toBe("This input has no column amount, which the query of totals reads.");
  });

  test("the expected columns differ, in JavaScript too", async () => {
    const code =
      'test("t").dataset([|"totals"|]).input("orders", `SELECT 1 AS id, 2 AS amount`).expect(`SELECT 1 AS id`);';
    expect(await adviceOf(RULE, { ...project, "definitions/t.js": code })).toBe(
      "The expected rows lack total, which totals gives.",
    );
  });

  test("a star gives the input's columns, in any order and letter case", () =>
    check(RULE, sqlx('"copy"', '"orders"', "SELECT 1 AS id, 2 AS n", "SELECT 2 AS N, 1 AS id")));

  test("computed rows are not judged", () =>
    check(RULE, sqlx('"totals"', '"orders"', 'SELECT ${"1 AS id, 2 AS amount"}', 'SELECT ${"1 AS id, 2 AS total"}')));
});

describe("names beside a table of unknown schema", () => {
  const files = { "partners.sqlx": table("SELECT 1 AS id, 'a' AS partner_name"), "odds.sqlx": declared("odds") };
  const query = (items, rest = "ON TRUE") => ({
    ...files,
    "a.sqlx": table(`SELECT ${items} FROM \${ref("partners")} AS part JOIN \${ref("odds")} AS o ${rest}`),
  });

  test("a misspelt alias is unknown, and no struct of that table", async () => {
    expect((await fixOf("misspelt-alias", query("[|p|].partner_name"))).textOf("a.sqlx")).toContain(
      "part.partner_name",
    );
    const { snapshot } = await lint(query("p.partner_name"));
    expect(snapshot.graph.columnsOf("demo.shop.a")).toMatchObject([{ sources: [], unknown: expect.any(String) }]);
  });

  test.each(["[|partner|].id", "device.id", "p.price", "p.partner_name, o.p.id"])("misspelt-alias: %s", (items) =>
    check("misspelt-alias", query(items)),
  );

  test.each([
    ["[|id|]", "ON part.id = o.id"],
    ["[|id|], o.id AS other", "ON TRUE"],
    ["id", "ON part.id = o.partner_id"],
    ["id, o.id AS other", "USING (id)"],
    ["part.id", "ON part.id = o.id ORDER BY id"],
    ["id, item.id AS other", "ON TRUE, UNNEST(o.items) AS item"],
    ["[|price|]", "ON TRUE JOIN raw.bets AS b ON b.price = o.price"],
  ])("ambiguous-column: %s %s", (items, rest) => check("ambiguous-column", query(items, rest)));
});

test.each([
  "SELECT 1 AS a, 2 AS b, 3 AS c UNION ALL SELECT 1 AS a, 3 AS [|c|], 2 AS b",
  "SELECT a, b FROM raw.x UNION ALL SELECT [|b|], a FROM raw.y",
  "SELECT a, b FROM raw.x UNION ALL SELECT b, a FROM raw.x",
  "SELECT a, b FROM raw.x UNION ALL BY NAME SELECT b, a FROM raw.y",
  "SELECT a, b FROM raw.x UNION ALL SELECT b, c FROM raw.y",
])("union-order: %s", (sql) => check("union-order", { "a.sqlx": table(sql) }));

test("null-comparison", async () => {
  const fix = await fixOf("null-comparison", { "a.sqlx": table("SELECT a FROM raw.x WHERE [|a <> NULL|]") });
  expect(fix.textOf("a.sqlx")).toContain("WHERE a IS NOT NULL");
  await check("null-comparison", { "a.sqlx": operation("UPDATE raw.x SET a = NULL WHERE a IS DISTINCT FROM NULL") });
});

test.each([
  "x.a > 0 AND [|y.b = 1|]",
  "[|y.b IN (1, 2)|]",
  "y.b IS NULL",
  "y.b = 1 OR y.b IS NULL",
  "IFNULL(y.b, 0) = 0",
])("left-join-filtered: %s", (where) =>
  check("left-join-filtered", { "a.sqlx": table(`SELECT x.a FROM raw.x LEFT JOIN raw.y USING (id) WHERE ${where}`) }),
);

test("a config that an include writes is blamed in there, and not edited", () =>
  adviceOf("config-unknown-column", {
    "includes/make.js":
      'module.exports = (name) =>\n  publish(name, { columns: { [|idd|]: "The id." } }).query("SELECT 1 AS id");',
    "definitions/all.js": '["a"].forEach((name) => make(name));',
  }));
