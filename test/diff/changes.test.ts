// Which edits to SQL are a change, and of what kind.
import { describe, expect, test } from "vitest";
import { SETTINGS, sqlx, view } from "../support/projects";
import { diff, place } from "./support";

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
