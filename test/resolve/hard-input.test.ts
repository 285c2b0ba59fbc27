import { describe, expect, test } from "vitest";
import { NESTING_LIMIT } from "../../server/src/sql/limits";
import { resolveAction, resolveDetail } from "../../server/src/resolve/resolve-action";
import { action, catalogOf } from "./cases";
import { HARD_QUERIES, times } from "./hard-queries";
import { lineageLines } from "./notation";

const catalog = catalogOf();
const gapsOf = ({ gaps }) => [...new Set(gaps.map(({ reason }) => reason))];

describe("large but honest input", () => {
  test.each(HARD_QUERIES)("$title", ({ write, size, columns, last, role }) => {
    const sql = action(write(size), role);
    const resolution = resolveAction(sql, catalog);
    expect([...resolution.gaps, ...resolution.problems]).toEqual([]);
    expect(resolution.columns).toHaveLength(columns);
    expect(lineageLines({ ...resolution, influences: [] }).at(-1)).toBe(last);
    expect(resolveDetail(sql, catalog).columns.at(-1).steps.length).toBeGreaterThan(0);
  });
});

describe("past a limit", () => {
  const doubling = (select) =>
    `WITH c0 AS (SELECT fee FROM loans), ${times(50, (n) => `c${n + 1} AS (SELECT ${select} FROM c${n} a, c${n} b)`)} SELECT * FROM c50`;

  test("structs that double keep their sources and lose their deepest fields", () => {
    const resolution = resolveAction(action(doubling("a, b")), catalog);
    expect(gapsOf(resolution)).toEqual(["limit"]);
    expect(resolution.columns.map(({ sources }) => sources.map(({ column }) => column))).toEqual([["fee"], ["fee"]]);
  });

  test("columns that double leave the table open", () => {
    const resolution = resolveAction(action(doubling("*")), catalog);
    expect(resolution.gaps[0].message).toMatch(/more than 100,000 columns/);
    expect(resolution).toMatchObject({ schema: { open: true }, problems: [], reads: [{ table: "loans" }] });
  });

  test("functions that double cost their own statement", () => {
    const functions = times(40, (n) => `CREATE TEMP FUNCTION f${n + 1}(x INT64) AS (f${n}(x) + f${n}(x))`, ";");
    const script = `${functions}; SELECT f40(1); CREATE TABLE self AS SELECT fee FROM loans`;
    const resolution = resolveAction(action(script, "script"), catalog);
    expect(gapsOf(resolution)).toEqual(["limit"]);
    expect(lineageLines(resolution)).toEqual(["fee = loans.fee"]);
  });

  test("adding 10,000 columns one by one is within it, and listing them after each is not", () => {
    const resolved = (after) => {
      const statements = times(10_000, (n) => `ALTER TABLE self ADD COLUMN c${n} INT64 ${after}`, ";");
      return resolveAction(action(`CREATE TABLE self AS SELECT fee FROM loans; ${statements}`, "script"), catalog);
    };
    expect(resolved("")).toMatchObject({ gaps: [], schema: { open: false, columns: { length: 10_001 } } });
    const listing = resolved("; SELECT fee FROM self");
    expect(gapsOf(listing)).toEqual(["limit"]);
    expect(listing).toMatchObject({ schema: { open: true }, problems: [] });
  });

  test("a recursive CTE that descends for ever ends", () => {
    const text = "WITH RECURSIVE r AS (SELECT j FROM feed UNION ALL SELECT IF(TRUE, j.a, j.b) FROM r) SELECT j FROM r";
    const { sources } = resolveAction(action(text), catalog).columns[0];
    expect(sources.map(({ column }) => column)).toEqual(["j", "j.a", "j.a.b", "j.b", "j.b.a"]);
    expect(resolveDetail(action(text), catalog).columns[0].column).toBe("j");
  });

  test("a path of a thousand fields reads all that is at the greatest depth", () => {
    const text = `SELECT j${".a".repeat(1000)} AS v FROM (SELECT IF(TRUE, j, NULL) AS j FROM feed)`;
    const { sources } = resolveAction(action(text), catalog).columns[0];
    expect(sources.map(({ column }) => column)).toEqual([`j${".a".repeat(32)}`]);
  });

  const NESTINGS = [
    ["SELECT fee FROM (", "SELECT fee FROM loans", ")"],
    ["SELECT (", "SELECT fee FROM loans", ") AS fee"],
    ["WITH c AS (", "SELECT fee FROM loans", ") SELECT * FROM c"],
  ];

  test.each(NESTINGS)("nesting in %s is resolved up to the parser's limit", (before, core, after) => {
    const nested = (depth) => resolveAction(action(before.repeat(depth) + core + after.repeat(depth)), catalog);
    expect(lineageLines(nested(NESTING_LIMIT / 4))).toEqual(["fee = loans.fee"]);
    expect(gapsOf(nested(NESTING_LIMIT * 20))).toEqual(["limit"]);
  });
});
