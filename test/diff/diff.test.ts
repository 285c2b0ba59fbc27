import { describe, expect, test } from "vitest";
import { SETTINGS, sqlx, view } from "../support/projects";
import { BASE, diff, overlay, short } from "./support";

const brokenBy = (changes) => [...new Set(changes.flatMap(({ breaks }) => breaks.map(place)))];
const place = ({ action, column }) => [short(action), column].filter(Boolean).join(".");

/** What changes in one query, as `kind column to`. */
async function changes(before, after, make = view) {
  const found = await diff({ "q.sqlx": make(before) }, { "q.sqlx": make(after) });
  return found.changes.map(({ kind, column, to }) => [kind, column, to].filter(Boolean).join(" ")).join(", ");
}

describe("the same meaning", () => {
  test.each([
    ["SELECT a + b AS s FROM {t} WHERE 'y' != 'x'", 'select\n  `A`+b s, -- the sum\nfrom {t} where "y" <> "x"'],
    ["SELECT x.a FROM {t} x JOIN {raw} y ON x.b = y.k", "SELECT o.a FROM {t} AS o INNER JOIN {raw} r ON o.b = r.k"],
    [
      "WITH w AS (SELECT a * 2 AS d FROM {t}) SELECT d AS e FROM w",
      "WITH v AS (SELECT a * 2 AS twice FROM {t}) SELECT twice AS e FROM v",
    ],
    ["SELECT * FROM {t}", "SELECT a, b, c FROM {t}"],
    [
      "SELECT x.a, r.k, net.host('a') AS h FROM {t} x, {raw} r",
      "SELECT x.A, r.K, NET.HOST('a') AS h FROM {t} x, {raw} r",
    ],
    [
      "SELECT s.userId AS v FROM (SELECT STRUCT(1 AS userId) AS s)",
      "SELECT s.userid AS v FROM (SELECT STRUCT(1 AS userId) AS s)",
    ],
    ["SELECT a, b + 1 AS n FROM {t} GROUP BY 1, 2", "SELECT a, b + 1 AS n FROM {t} GROUP BY n, a"],
    ["SELECT a, SUM(b) AS n FROM {t} GROUP BY a", "SELECT a, SUM(b) AS n FROM {t} GROUP BY ALL"],
    ["SELECT r.* FROM {raw} r", "WITH w AS (SELECT * FROM {raw}) SELECT * FROM w"],
    ["SELECT a FROM {t}", "SELECT a FROM demo.shop.t"],
    ["SELECT a FROM {t}", "WITH unused AS (SELECT 1) SELECT a FROM {t}"],
    ["SELECT a FROM {t}", "WITH all_rows AS (SELECT * FROM {t}) SELECT a FROM all_rows"],
    ["SELECT a - b + c * 2 AS s, a FROM {t}", "SELECT ((a - b) + (c * 2)) AS s, (a) FROM {t} x"],
    ["SELECT a FROM {t} WHERE a > 0 AND b > 0 AND c > 0", "SELECT x.a FROM {t} x WHERE (a > 0) AND (b > 0 AND c > 0)"],
    ["SELECT a FROM {t} GROUP BY a, b", "SELECT x.a FROM {t} x GROUP BY (x.a, b)"],
    ["SELECT (SELECT MAX(b) FROM {t}) AS m", "SELECT ((SELECT MAX((y.b)) FROM {t} y)) AS m"],
    [
      "SELECT 1 AS n UNION ALL SELECT 2 UNION ALL SELECT 3",
      "((SELECT 1 AS n) UNION ALL SELECT 2) UNION ALL (SELECT 3)",
    ],
    ...["SELECT * FROM v UNION ALL SELECT * FROM w", "SELECT DISTINCT * FROM v, w", "SELECT x + y AS s FROM w, v"].map(
      (query) => {
        const [v, w] = ["v AS (SELECT a * 2 AS x FROM {t} WHERE b > 0)", "w AS (SELECT k + 1 AS y FROM {raw})"];
        return [`WITH ${v}, ${w} ${query}`, `WITH ${w}, ${v} ${query}`];
      },
    ),
    ...[
      "SELECT @.sku, @ AS whole FROM {raw} r, UNNEST(r.items) @ WHERE @.qty > 1",
      "SELECT @_at AS n, @ + 1 AS m FROM {raw} r, r.numbers @ WITH OFFSET @_at",
      "SELECT (SELECT @.value FROM UNNEST(r.params) @ WHERE @.key = 'a') AS v FROM {raw} r",
      "SELECT k FROM {raw} r WHERE EXISTS (SELECT @ FROM UNNEST(r.tags) @ WHERE @ = 'a')",
      "SELECT @1 - @2 AS d FROM {raw} r, UNNEST(r.numbers) @1, UNNEST(r.numbers) @2",
    ].map((query) => [query.replaceAll("@", "i"), query.replaceAll("@", "item")]),
    ["SELECT s.x FROM UNNEST([STRUCT(1 AS x)]) s", "SELECT x FROM UNNEST([STRUCT(1 AS x)])"],
  ])("%s | %s", async (before, after) => expect(await changes(before, after)).toBe(""));
});

describe("a changed query", () => {
  test.each([
    ["SELECT a FROM {t}", "SELECT a, b FROM {t}", "added b"],
    ["SELECT x.* FROM {t} x", "SELECT x.*, (SELECT MAX(y.c) FROM {t} y) AS m FROM {t} x", "added m"],
    ["SELECT a, b FROM {t}", "SELECT a FROM {t}", "removed b"],
    ["SELECT a + b AS s FROM {t}", "SELECT a + b AS total FROM {t}", "renamed s total"],
    ["SELECT a + b AS s FROM {t}", "SELECT a - b AS d FROM {t}", "added d, removed s"],
    ["SELECT a AS x, a AS y FROM {t}", "SELECT a AS z FROM {t}", "removed x, removed y, added z"],
    ["SELECT a, 'eur' AS k FROM {t}", "SELECT a, 'EUR' AS k FROM {t}", "modified k"],
    [
      "WITH w AS (SELECT a AS x, b AS y FROM {t}) SELECT x - y AS d, y FROM w",
      "WITH w AS (SELECT a AS x, b AS y FROM {t}) SELECT y - x AS d, y FROM w",
      "modified d",
    ],
    [
      "WITH w AS (SELECT a * 2 AS x, b FROM {t}) SELECT * FROM w",
      "WITH w AS (SELECT a * 3 AS x, b FROM {t}) SELECT * FROM w",
      "modified x",
    ],
    ["SELECT l.a FROM {t} l JOIN {t} r ON l.b = r.c", "SELECT r.a FROM {t} l JOIN {t} r ON l.b = r.c", "modified a"],
    [
      "SELECT SUM(a) OVER w AS s FROM {t} WINDOW w AS (ORDER BY b)",
      "SELECT SUM(a) OVER w AS s FROM {t} WINDOW w AS (ORDER BY b DESC)",
      "modified s",
    ],
    ["SELECT a FROM {t} UNION ALL SELECT 1", "SELECT a FROM {t} UNION ALL SELECT 2", "modified a"],
    [
      "SELECT STRUCT(a, b) AS s FROM {t}",
      "SELECT STRUCT(a + 1 AS a, b AS bb) AS s FROM {t}",
      "modified s.a, renamed s.b s.bb",
    ],
    ["SELECT a, b FROM {t}", "SELECT b, a FROM {t}", "modified"],
    [
      "SELECT 1 AS n UNION ALL SELECT 1 UNION ALL SELECT 2",
      "SELECT 1 AS n UNION ALL SELECT 2 UNION ALL SELECT 2",
      "modified n",
    ],
    ...[
      ["j.userId", "j.userid"],
      ["STRING(j.user.Id)", "STRING(j.user.id)"],
      ["j.list[0].Id", "j.list[0].id"],
      ["shop.Clean(1)", "shop.clean(1)"],
    ].map((pair) => [...pair.map((value) => `SELECT ${value} AS v FROM (SELECT JSON '{}' AS j)`), "modified v"]),
    [
      "SELECT 1 AS n FROM (SELECT JSON '{}' AS j) WHERE BOOL(j.isOk)",
      "SELECT 1 AS n FROM (SELECT JSON '{}' AS j) WHERE BOOL(j.isok)",
      "rows",
    ],
    ["SELECT r.j.userId AS v FROM {raw} r", "SELECT r.j.userid AS v FROM {raw} r", "unknown v"],
    ["SELECT a FROM x.Log", "SELECT a FROM x.log", "rows, modified a"],
    ["SELECT w FROM (SELECT a AS x FROM {t}) w", "SELECT w FROM (SELECT a AS y FROM {t}) w", "renamed w.x w.y"],
    ["SELECT TO_JSON(w) j FROM (SELECT 1 AS x) w", "SELECT TO_JSON(w) j FROM (SELECT 1 AS y) w", "modified j"],
    ["SELECT l.* EXCEPT (b, c) FROM {t} l, {t} r", "SELECT r.* EXCEPT (b, c) FROM {t} l, {t} r", "modified a"],
    ["SELECT ANY_VALUE(r HAVING MAX k).* FROM {raw} r", "SELECT ANY_VALUE(r HAVING MIN k).* FROM {raw} r", "unknown"],
    ["SELECT * FROM {raw} UNION ALL SELECT 1", "SELECT * FROM {raw} UNION ALL SELECT 2", "unknown"],
    [
      "SELECT k FROM (SELECT DISTINCT * EXCEPT (x) FROM {raw})",
      "SELECT k FROM (SELECT DISTINCT * EXCEPT (y) FROM {raw})",
      "unknown",
    ],
    ["SELECT a FROM {t} GROUP BY a, b", "SELECT a FROM {t} GROUP BY a, c", "rows"],
    ["SELECT a FROM {t} GROUP BY 1", "SELECT MAX(b) AS m, a FROM {t} GROUP BY 2", "added m"],
    ["SELECT 1 AS n FROM {raw}, x.log GROUP BY p", "SELECT 1 AS n FROM {raw}, x.log GROUP BY q", "rows"],
    [
      "SELECT i AS n FROM UNNEST([1]) WITH OFFSET i, UNNEST([1, 2]) WITH OFFSET j",
      "SELECT j AS n FROM UNNEST([1]) WITH OFFSET i, UNNEST([1, 2]) WITH OFFSET j",
      "modified n",
    ],
    ["SELECT a FROM {t} WHERE b > 1", "SELECT a FROM {t} WHERE b > 2", "rows"],
    ...[
      ["a - b - c", "a - (b - c)"],
      ["a + b * c", "(a + b) * c"],
      ["a > 0 OR b > 0 AND c > 0", "(a > 0 OR b > 0) AND c > 0"],
      ["a IN (1, 2)", "a NOT IN (1, 2)"],
      ["CAST(a AS STRING)", "SAFE_CAST(a AS STRING)"],
      ["SUM(a) OVER (ORDER BY b ROWS 1 PRECEDING)", "SUM(a) OVER (ORDER BY b ROWS 2 PRECEDING)"],
      ["(SELECT x FROM UNNEST([a]) x, UNNEST([b]) y)", "(SELECT y FROM UNNEST([a]) x, UNNEST([b]) y)"],
    ].map(([before, after]) => [`SELECT ${before} AS v FROM {t}`, `SELECT ${after} AS v FROM {t}`, "modified v"]),
    ...[
      ["SELECT @1 - @2 AS v FROM {raw} r, UNNEST(r.numbers) x, UNNEST(r.numbers) y", "modified v"],
      ["SELECT @1.qty - @2.qty AS v FROM {raw} r, UNNEST(r.items) x, UNNEST(r.items) y", "modified v"],
      ["SELECT k FROM {raw} r, r.numbers x WHERE EXISTS (SELECT 1 FROM r.numbers y WHERE @1 > @2)", "rows"],
      [
        "WITH x AS (SELECT 1 AS v), y AS (SELECT 2 AS v) SELECT v FROM @1 EXCEPT DISTINCT SELECT v FROM @2",
        "rows, modified v",
      ],
    ].map(([query, expected]) => [
      query.replace("@1", "x").replace("@2", "y"),
      query.replace("@1", "y").replace("@2", "x"),
      expected,
    ]),
    ["SELECT a FROM {t} GROUP BY a, b", "SELECT a FROM {t} GROUP BY ROLLUP (a, b)", "rows"],
    ["FROM {t} |> AGGREGATE GROUP BY a", "FROM {t} |> AGGREGATE GROUP BY a ASC", "rows"],
    ["SELECT a FROM {t}", "SELECT DISTINCT a FROM {t} LIMIT 5", "rows"],
    ["SELECT a FROM {t} JOIN {raw} r ON r.k = b", "SELECT a FROM {t} LEFT JOIN {raw} r ON r.k = b", "rows"],
    ["SELECT * FROM {raw}", "SELECT *, 1 AS n FROM {raw}", "added n"],
    ["SELECT *, 1 AS n FROM {raw}", "SELECT * FROM {raw}", "removed n"],
    ["SELECT * FROM {raw}", "SELECT * EXCEPT (k) FROM {raw}", "removed k"],
    ["SELECT * FROM {raw}", "SELECT * REPLACE (k + 1 AS k) FROM {raw}", "modified k"],
    ["SELECT * FROM {raw}", "SELECT k FROM {raw}", "unknown"],
    ["SELECT a FROM {t}", "SELECT a FROM {t} WHERE (", "unknown"],
  ])("%s | %s", async (before, after, expected) => expect(await changes(before, after)).toBe(expected));
});

describe("a changed script", () => {
  const script = (sql) => sqlx("operations", sql);
  test.each([
    ["INSERT x.log (v) SELECT a FROM {t}", "insert into x.log (v) select a from {t};", ""],
    ["INSERT x.log (v) SELECT a FROM {t}", "INSERT x.log (v) SELECT b FROM {t}", "modified v"],
    ["IF 1 = 1 THEN DELETE x.log WHERE v = 1; END IF", "IF 1 = 2 THEN DELETE x.log WHERE v = 1; END IF", "modified"],
    ["INSERT x.log (a) SELECT a FROM {t}", "INSERT x.log (a, b) SELECT a, b FROM {t}", "modified b"],
    ["UPDATE {t} SET a = 1 WHERE TRUE", "UPDATE {t} SET b = 1 WHERE TRUE", "modified a, modified b"],
    ["CREATE TABLE x.log AS SELECT a, b FROM {t}", "CREATE TABLE x.log AS SELECT a FROM {t}", "removed b"],
    ["INSERT x.log SELECT a, b FROM {t}", "INSERT x.log SELECT b, a FROM {t}", "modified"],
    ["ASSERT (SELECT MAX(a) FROM {t}) > 0", "ASSERT (SELECT MAX(b) FROM {t}) > 0", "modified"],
    ["ALTER TABLE x.log DROP COLUMN a", "ALTER TABLE x.log DROP COLUMN b", "modified"],
    ["CREATE FUNCTION x.f(p INT64, q INT64) AS (p)", "CREATE FUNCTION x.f(p INT64, q INT64) AS (q)", "modified"],
    ["WITH w AS (SELECT 1 AS n) SELECT n FROM w", "WITH v AS (SELECT 1 AS n) SELECT n FROM v", ""],
    [
      "WITH v AS (SELECT 1 AS x), w AS (SELECT 2 AS y) SELECT x, y, i FROM v, w, UNNEST([x]) i",
      "WITH w AS (SELECT (2) AS y), v AS (SELECT 1 AS x) SELECT x, y, j FROM v, w, UNNEST([x]) j",
      "",
    ],
    ["CREATE TABLE x.log (a INT64)", "CREATE OR REPLACE TABLE x.log (a INT64)", "modified"],
    ["CREATE TABLE x.log (a INT64)", "CREATE TABLE x.log (a INT64, b DATE)", "added b"],
    ["GRANT `r` ON SCHEMA x TO 'user:a'", "GRANT `r` ON SCHEMA x TO 'user:b'", "modified"],
  ])("%s | %s", async (before, after, expected) => expect(await changes(before, after, script)).toBe(expected));
});

test("a change in an include or a variable counts where it is used", async () => {
  const before = {
    "includes/lib.js": "exports.rate = 2;",
    "workflow_settings.yaml": `${SETTINGS}vars: { floor: "1" }`,
    "q.sqlx": view("SELECT a * ${lib.rate} AS x, b FROM {t}"),
    "r.sqlx": view("SELECT a FROM {t} WHERE b > ${dataform.projectConfig.vars.floor}"),
  };
  const found = await diff(before, {
    "includes/lib.js": "exports.rate = 3;",
    "workflow_settings.yaml": `${SETTINGS}vars: { floor: "2" }`,
  });
  expect(found.changes.map((change) => `${change.kind} ${place(change)}`)).toEqual(["modified q.x", "rows r"]);
});

test("a new order of columns changes a union of stars, and no reader that goes by name", async () => {
  const before = {
    "both.sqlx": view("SELECT 7 AS a, 8 AS b, 9 AS c UNION ALL SELECT * FROM {t}"),
    "named.sqlx": view("SELECT a, b FROM {t}"),
  };
  const found = await diff(before, { "t.sqlx": view("SELECT 2 AS b, 1 AS a, 3 AS c") });
  expect(found.changes.map(place)).toEqual(["both.a", "both.b", "t"]);
  expect(found.changes.flatMap(({ affects }) => affects)).toEqual([]);
});

describe("downstream", () => {
  const READERS = {
    "star.sqlx": view("SELECT * FROM {t}"),
    "uses_a.sqlx": view("SELECT a * 2 AS twice FROM {star}"),
    "uses_b.sqlx": view("SELECT b FROM {star}"),
    "filters.sqlx": view("SELECT c FROM {t} WHERE a > 0"),
  };
  const only = async (before, edits) => {
    const { changes: found } = await diff(before, edits);
    expect(found).toHaveLength(1);
    return { ...found[0], affects: found[0].affects.map(place), breaks: found[0].breaks.map(place) };
  };

  test("a modified column reaches only what uses it", async () => {
    expect(await only(READERS, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") })).toMatchObject({
      breaking: false,
      affects: ["filters", "star.a", "uses_a.twice"],
    });
  });

  test("a removed column breaks what names it, also behind a star", async () => {
    expect(await only(READERS, { "t.sqlx": view("SELECT 2 AS b, 3 AS c") })).toMatchObject({
      kind: "removed",
      breaking: true,
      breaks: ["filters", "uses_a"],
    });
  });

  test.each([
    ["'none'", ["q"]],
    ["JSON '{}'", []],
    ["shop.elsewhere()", []],
  ])("a struct that becomes %s breaks the readers of its fields: %j", async (value, broken) => {
    const before = { "t.sqlx": view("SELECT STRUCT(1 AS a) AS s"), "q.sqlx": view("SELECT s.a FROM {t}") };
    const { changes } = await diff(before, { "t.sqlx": view(`SELECT ${value} AS s`) });
    expect(brokenBy(changes)).toEqual(broken);
  });

  test("so does a struct that becomes a string in a saved schema", async () => {
    const path = ".sqlx-lineage/schemas/demo.shop.raw.json";
    const before = {
      [path]: '[{"name": "s", "type": "RECORD", "fields": [{"name": "a", "type": "INT64"}]}]',
      "q.sqlx": view("SELECT s.a FROM {raw}"),
    };
    const { changes } = await diff(before, { [path]: '[{"name": "s", "type": "STRING"}]' });
    expect(brokenBy(changes)).toEqual(["q"]);
  });

  test("a saved schema that calls a written struct a string does not take its fields away", async () => {
    const script = (n) =>
      sqlx("operations", `CREATE OR REPLACE TABLE raw.made AS SELECT STRUCT(1 AS a) AS s, ${n} AS n`);
    const before = {
      ".sqlx-lineage/schemas/demo.raw.made.json": '[{"name": "s", "type": "STRING"}]',
      "make.sqlx": script(1),
      "q.sqlx": view("SELECT s.a FROM raw.made"),
    };
    expect(await only(before, { "make.sqlx": script(2) })).toMatchObject({ kind: "modified", column: "n" });
  });

  test("an edit to a notebook may affect what waits for it", async () => {
    const notebook = (code) => JSON.stringify({ cells: [{ cell_type: "code", source: [code] }] });
    const before = {
      "definitions/actions.yaml": "actions:\n- notebook:\n    filename: train.ipynb\n",
      "definitions/train.ipynb": notebook("fit(1)"),
      "q.sqlx": view("SELECT 1 AS n", 'dependencies: ["train"]'),
    };
    const change = await only(before, { "definitions/train.ipynb": notebook("fit(2)") });
    expect([change.kind, change.possiblyAffects.map(place)]).toEqual(["unknown", ["q"]]);
  });

  test("a column that is excepted from an open star breaks what names it", async () => {
    const before = {
      "stg.sqlx": view("SELECT * FROM {raw}"),
      "mid.sqlx": view("SELECT * FROM {stg}"),
      "top.sqlx": view("SELECT k FROM {mid}"),
    };
    expect(await only(before, { "stg.sqlx": view("SELECT * EXCEPT (k) FROM {raw}") })).toMatchObject({
      breaks: ["top"],
    });
  });

  test.each([
    [
      "its own config",
      { "t.sqlx": sqlx("table", "SELECT 1 AS a, 2 AS b", 'bigquery: { partitionBy: "DATE(b)" }') },
      "t",
    ],
    ["an EXCEPT list", { "q.sqlx": view("SELECT * EXCEPT (b) FROM {t}") }, "q"],
  ])("a name in %s is enough to break", async (_, before, broken) => {
    const edited = { ...BASE, ...before }["t.sqlx"].replace(", 2 AS b", "");
    expect(await only(before, { "t.sqlx": edited })).toMatchObject({ breaks: [broken] });
  });

  test("a rename that every reader follows is one change, and does not break", async () => {
    const edits = {
      "t.sqlx": view("SELECT 1 AS z, 2 AS b, 3 AS c"),
      "uses_a.sqlx": view("SELECT z * 2 AS twice FROM {star}"),
      "filters.sqlx": view("SELECT c FROM {t} WHERE z > 0"),
    };
    expect(await only(READERS, edits)).toMatchObject({ kind: "renamed", column: "a", to: "z", breaking: false });
  });

  test("the graph draws the links of a renamed column from its new name", async () => {
    const found = await overlay(
      { "q.sqlx": view("SELECT a AS x FROM {t}") },
      { "t.sqlx": view("SELECT 1 AS z, 2 AS b, 3 AS c") },
    );
    expect(found.links).toEqual([
      { from: { table: "demo.shop.t", column: "z" }, to: { table: "demo.shop.q", column: "x" } },
    ]);
  });

  test("a removed action breaks its refs and its hard-coded readers", async () => {
    const before = { "q.sqlx": view("SELECT a FROM {t}"), "h.sqlx": view("SELECT a FROM shop.t") };
    expect(await only(before, { "t.sqlx": undefined })).toMatchObject({ kind: "removed", breaks: ["h", "q"] });
  });

  test("a renamed action breaks only the readers that do not follow", async () => {
    const before = { "q.sqlx": view("SELECT a FROM {t}"), "r.sqlx": view("SELECT a FROM {t}") };
    const edits = { "t.sqlx": undefined, "u.sqlx": BASE["t.sqlx"], "q.sqlx": view("SELECT a FROM {u}") };
    expect(await only(before, edits)).toMatchObject({ kind: "renamed", to: "demo.shop.u", breaks: ["r"] });
  });

  test("a change does not travel along the mere wait for an assertion", async () => {
    const before = {
      "check.sqlx": sqlx("assertion", "SELECT 1 AS n FROM {t} WHERE a < 0"),
      "waits.sqlx": view("SELECT 1 AS n", 'dependencies: ["check"]'),
    };
    expect(await only(before, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") })).toMatchObject({
      affects: ["check"],
    });
  });

  test("a changed function affects its callers", async () => {
    const routine = (body) => `CREATE FUNCTION shop.f(x INT64) AS (${body})`;
    const before = { "f.sqlx": routine("x"), "q.sqlx": view("SELECT shop.f(a) AS v FROM {t}") };
    expect(await only(before, { "f.sqlx": routine("x + 1") })).toMatchObject({ kind: "modified", affects: ["q"] });
  });

  test("a removed function breaks its callers", async () => {
    const before = { "f.sqlx": "CREATE FUNCTION shop.f(x INT64) AS (x)", "q.sqlx": view("SELECT shop.f(1) AS v") };
    expect(await only(before, { "f.sqlx": undefined })).toMatchObject({ kind: "removed", breaks: ["q"] });
  });

  test("a removed action breaks the consumers that are still stated to read it", async () => {
    const stated = (more) => ({ "sqlx-lineage.yaml": `lineage: { consumers: { A: { columns: [t.a] }, B: ${more} } }` });
    const edits = { "t.sqlx": undefined, ...stated("{ inputs: [raw] }") };
    expect(await only(stated("{ inputs: [t] }"), edits)).toMatchObject({ breaks: ["consumer:A"] });
  });

  test.each([
    ["b", true],
    ["r.b", false],
  ])("an edited reader that names a lost column as %s, beside an open table, breaks: %s", async (name, breaking) => {
    const reader = (list) => view(`SELECT ${list} FROM {t} JOIN {raw} r ON r.k = a`);
    const edits = { "t.sqlx": view("SELECT 1 AS a, 3 AS c"), "q.sqlx": reader(`${name}, c`) };
    const found = await diff({ "q.sqlx": reader("b") }, edits);
    expect(found.changes.at(-1)).toMatchObject({ kind: "removed", column: "b", breaking });
  });

  test("an action whose file stops compiling is not taken for removed", async () => {
    const script = 'publish("p").query("SELECT 1 AS a")';
    const before = { "definitions/p.js": script, "q.sqlx": view("SELECT a FROM {p}") };
    const change = await only(before, { "definitions/p.js": script.slice(0, -1) });
    expect(change).toMatchObject({ kind: "unknown", breaking: false, possiblyAffects: [{ action: "demo.shop.q" }] });
  });

  test("a declaration that JavaScript moves to another dataset is renamed", async () => {
    const declared = (schema) => ({ "definitions/d.js": `declare({ schema: "${schema}", name: "d" })` });
    expect(await only(declared("one"), declared("two"))).toMatchObject({ kind: "renamed", to: "demo.two.d" });
  });

  test("a new dependency is a change that reaches nothing", async () => {
    const edits = { "t.sqlx": view("SELECT 1 AS a, 2 AS b, 3 AS c", 'dependencies: ["raw"]') };
    expect(await only(READERS, edits)).toMatchObject({ kind: "modified", affects: [] });
  });

  test.each([
    [
      [
        { name: "x", type: "STRING" },
        { name: "y", type: "INT64" },
      ],
      { kind: "modified", breaking: false },
    ],
    [[{ name: "y", type: "INT64" }], { kind: "removed", breaking: true }],
  ])("a saved schema is compared by field and type: %j", async (fields, expected) => {
    const saved = (fields) => ({
      ".sqlx-lineage/schemas/demo.shop.raw.json": JSON.stringify([{ name: "s", type: "RECORD", fields }]),
    });
    const before = {
      ...saved(["x", "y"].map((name) => ({ name, type: "INT64" }))),
      "q.sqlx": view("SELECT s.x FROM {raw}"),
    };
    expect(await only(before, saved(fields))).toMatchObject({ column: "s.x", affects: ["q.x"], ...expected });
  });

  test("a new column that a reader's open star excepts at once was never the reader's", async () => {
    const before = { "stg.sqlx": view("SELECT * FROM {raw}"), "top.sqlx": view("SELECT * FROM {stg}") };
    const edits = {
      "stg.sqlx": view("SELECT *, 1 AS n FROM {raw}"),
      "top.sqlx": view("SELECT * EXCEPT (n) FROM {stg}"),
    };
    expect(await only(before, edits)).toMatchObject({ action: "demo.shop.stg", kind: "added" });
  });

  test("a reader with dynamic SQL is possibly affected", async () => {
    const before = { "dyn.sqlx": sqlx("operations", "EXECUTE IMMEDIATE (SELECT CAST(b AS STRING) FROM {t})") };
    const change = await only(before, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") });
    expect([change.affects, change.possiblyAffects.map(place)]).toEqual([[], ["dyn"]]);
  });
});

describe("a changed type", () => {
  const retyped = (list) => ({ "t.sqlx": view(`SELECT ${list}, 3 AS c`) });
  const verdicts = ({ changes }) =>
    changes.flatMap(({ type, breaks, ...change }) =>
      type ? `${place(change)} ${type.before} to ${type.after}: ${breaks.map(place)}` : [],
    );

  test("is listed, and breaks only the readers that no longer check", async () => {
    const readers = {
      "star.sqlx": view("SELECT * FROM {t}"),
      "adds.sqlx": view("SELECT a + 1 AS n, b FROM {star}"),
      "copies.sqlx": view("SELECT a, b FROM {star}"),
    };
    const found = await diff(readers, retyped("'1' AS a, '2' AS b"));
    expect(verdicts(found)).toEqual(["t.a INT64 to STRING: adds", "t.b INT64 to STRING: "]);
    expect(found.changes[0].note).toContain("INT64 to STRING");
  });

  test.each([
    ["a + 2", "q"],
    ["CONCAT(a, CAST(c + 'y' AS STRING))", ""],
  ])("breaks an edited reader of %s only by its own doing", async (value, broken) => {
    const edits = { ...retyped("'1' AS a, 2 AS b"), "q.sqlx": view(`SELECT ${value} AS n, 1 AS m FROM {t}`) };
    expect(verdicts(await diff({ "q.sqlx": view("SELECT a + 1 AS n FROM {t}") }, edits)).at(-1)).toBe(
      `t.a INT64 to STRING: ${broken}`,
    );
  });

  test("breaks the config that cannot take it", async () => {
    const table = (value) => ({ "q.sqlx": sqlx("table", `SELECT ${value} AS d`, 'bigquery: { partitionBy: "d" }') });
    expect(verdicts(await diff(table("CURRENT_DATE()"), table("'today'")))).toEqual(["q.d DATE to STRING: q"]);
  });

  test("in a saved schema breaks a reader too", async () => {
    const saved = (type) => ({ ".sqlx-lineage/schemas/demo.shop.raw.json": JSON.stringify([{ name: "k", type }]) });
    const found = await diff({ ...saved("INTEGER"), "q.sqlx": view("SELECT k + 1 AS n FROM {raw}") }, saved("STRING"));
    expect(verdicts(found)).toEqual(["raw.k INT64 to STRING: q"]);
  });

  test("requires a full refresh downstream, also in a field", async () => {
    const found = await diff(
      { "inc.sqlx": sqlx("incremental", "SELECT STRUCT(a) AS s, b FROM {t}") },
      retyped("1.5 AS a, 2 AS b"),
    );
    expect(found.fullRefresh).toMatchObject([
      { need: "required", reason: expect.stringContaining("s.a (INT64 to FLOAT64)") },
    ]);
  });
});

describe("full refresh", () => {
  const need = async (config, after, before = "SELECT a, b FROM {t}") => {
    const { fullRefresh } = await diff(
      { "q.sqlx": sqlx("incremental", before, config) },
      { "q.sqlx": sqlx("incremental", after, config) },
    );
    return fullRefresh.map((refresh) => `${refresh.need}${refresh.protected ? " protected" : ""}`).join();
  };

  test.each([
    ["IGNORE", "required", "required", "required"],
    ["FAIL", "required", "required", "required"],
    ["EXTEND", "advised", "required", "required"],
    ["SYNCHRONIZE", "advised", "", "required"],
  ])("under %s, a new column: %j; a removed one: %j; a renamed one: %j", async (policy, ...expected) => {
    const needs = [];
    for (const list of ["a, b, c", "a", "a, b AS z"])
      needs.push(await need(`onSchemaChange: "${policy}"`, `SELECT ${list} FROM {t}`));
    expect(needs).toEqual(expected);
  });

  test("a new calculation leaves old rows behind, and `protected` is told", async () => {
    expect(await need("protected: true", "SELECT a + 1 AS a, b FROM {t}")).toBe("advised protected");
  });

  test("a new type needs one", async () => {
    expect(await need("", "SELECT CAST(a AS STRING) AS a, b FROM {t}")).toBe("required");
  });

  const guarded = "${when(incremental(), `DELETE ${self()} WHERE a > 5`)}";
  test.each([
    ...["pre", "post"].map((when) => [
      `SELECT a FROM {t}\n${when}_operations { DELETE \${self()} WHERE a > 5 }`,
      `SELECT a FROM {t}\n${when}_operations { ${guarded} }`,
      "",
    ]),
    ["SELECT a FROM {t}", "SELECT a FROM {t} ${when(incremental(), `WHERE a > 1`)}", ""],
    ["SELECT a FROM {t}", "SELECT a FROM {t} ${when(!incremental(), `WHERE a > 1`)}", "advised"],
    ["SELECT a FROM {t}", "SELECT a FROM {t}\npost_operations { DELETE ${self()} WHERE a > 5 }", "advised"],
  ])("only an edit that a rebuild would show calls for one: %j to %j", async (before, after, expected) =>
    expect(await need("", after, before)).toBe(expected),
  );

  test("a column that arrives through a star counts", async () => {
    const found = await diff(
      { "q.sqlx": sqlx("incremental", "SELECT * FROM {t}") },
      { "t.sqlx": view("SELECT 1 AS a, 2 AS b, 3 AS c, 4 AS d") },
    );
    expect(found.changes.map(place)).toEqual(["t.d"]);
    expect(found.fullRefresh).toMatchObject([{ action: "demo.shop.q", need: "required" }]);
  });
});
