// An error is at the place to mend, and hides no other that is sure.
import { describe, expect, test } from "vitest";
import { check, errorCodes, operation, table } from "./support";

describe("in SQL that JavaScript wrote", () => {
  const lib = { "includes/lib.js": 'exports.total = "SUM(a) AS total";\nexports.day = "2024-01-01";' };

  test.each([
    ["a comma that lacks after a part", "SELECT\n  ${lib.total}[||]\n  MAX(a) AS most\nFROM raw.t"],
    ["a comma that lacks before a part", "SELECT\n  MAX(a) AS most[||]\n  ${lib.total}\nFROM raw.t"],
    ["a doubled quote round a value", "SELECT a FROM raw.t WHERE day = [|''|]${lib.day}''"],
  ])("%s is at the caller", (_, sql) => check("sql-syntax", { ...lib, "a.sqlx": table(sql) }));

  test("an unclosed bracket is in the include that opens it", () =>
    check("sql-syntax", {
      "includes/lib.js": "exports.asDate = (x) => `CAST[|(|]${x} AS DATE`;",
      "a.sqlx": table("SELECT ${lib.asDate('a')} AS day FROM raw.t"),
    }));

  test("a clause that a sum of strings writes starts at its own operand", () =>
    check("invalid-query", {
      "definitions/a.js": 'const n = 3;\npublish("a").query("SELECT a " +\n"FROM raw.t " +\n[|"HAVING a > " + n|]);',
    }));
});

test.each([
  ["SELECT 1 AS a, 2 AS c UNION ALL SELECT 1 AS a, 3 AS [|b|], 2 AS c", "That one lacks b."],
  ["SELECT 1 AS a, 3 AS b, 2 AS c UNION ALL SELECT 1 AS [|a|], 2 AS c", "This one lacks b."],
  ["SELECT 1 AS a, 2 AS b UNION ALL [|SELECT 1 AS x|]", "has 2."],
  ["SELECT 1 AS a, 2 AS b, 3 AS c UNION ALL [|SELECT 1 AS c, 2 AS a|]", "has 3."],
])("union-width is at the odd column, where the names show it: %s", async (sql, end) => {
  const [{ message }] = await check("union-width", { "a.sqlx": table(sql) });
  expect(message.slice(-end.length)).toBe(end);
});

describe("a syntax error", () => {
  const FAULTY = "SELECT nope FROM (SELECT 1 AS a)";

  test.each([
    ["statement", operation(`${FAULTY};\nSELECT 1 +`)],
    ["CTE", table(`WITH w AS (${FAULTY}), v AS (SELECT 1 +) SELECT 1 AS a`)],
    ["CTE of the same query", table(`WITH w AS (${FAULTY}) SELECT 1 +`)],
    ["block of the file", table(`${FAULTY}\npost_operations { SELECT 1 + }`)],
  ])("does not hide an error in an earlier %s", async (_, text) => {
    expect(await errorCodes({ "a.sqlx": text })).toEqual(["unknown-column", "sql-syntax"]);
  });

  test.each([
    ["a CTE that is closed too early", table("WITH w AS (SELECT ABS(a)), b FROM raw.t) SELECT * FROM w")],
    [
      "a recursive CTE",
      table("WITH RECURSIVE w AS (SELECT a FROM (SELECT * FROM v)), v AS (SELECT 1 +) SELECT 1 AS a"),
    ],
    ["a statement that a semicolon cuts short", operation("SELECT a;\nFROM raw.t WHERE a > 0")],
    ["what follows it", table("pre_operations { DECLRE n INT64 }\nSELECT n")],
  ])("brings no other error in %s", async (_, text) => {
    expect(await errorCodes({ "a.sqlx": text })).toEqual(["sql-syntax"]);
  });
});
