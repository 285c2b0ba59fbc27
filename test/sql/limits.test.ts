import { describe, expect, it } from "vitest";
import { BLAME_LIMIT, LENGTH_LIMIT, NESTING_LIMIT } from "../../server/src/sql/limits";
import { parseExpression, parseScript } from "../../server/src/sql/parse";
import { nodesOf } from "./support";

const repeated = (count, make, separator) => Array.from({ length: count }, (_, index) => make(index)).join(separator);
const depthOf = (statements) => nodesOf(statements).reduce((deepest, { depth }) => Math.max(deepest, depth), 0);

describe("long input gives a flat tree", () => {
  it.each([
    ["10,000 columns", `SELECT ${repeated(10_000, (n) => `a${n} AS b${n}`, ", ")} FROM t`],
    ["a sum of 10,000 terms", `SELECT ${repeated(5_000, (n) => `a${n} * 2 - 1`, " + ")}`],
    ["10,000 conditions", `SELECT 1 FROM t WHERE ${repeated(5_000, (n) => `a = ${n} AND NOT b`, " OR ")}`],
    ["a CASE of 5,000 branches", `SELECT CASE ${repeated(5_000, (n) => `WHEN a = ${n} THEN 'x'`, " ")} END`],
    ["2,000 UNION branches", repeated(2_000, (n) => `(SELECT ${n})`, " UNION ALL ")],
    ["1,000 CTEs", `WITH ${repeated(1_000, (n) => `w${n + 1} AS (SELECT * FROM w${n})`, ", ")} SELECT 1`],
    ["2,000 joins", `SELECT 1 FROM t ${repeated(2_000, (n) => `LEFT JOIN UNNEST(a) u${n}`, " ")}`],
    ["2,000 pipes", `FROM t ${repeated(2_000, (n) => `|> EXTEND ${n} AS a${n}`, " ")}`],
    ["2,000 ELSEIF branches", `IF ${repeated(2_000, (n) => `a = ${n} THEN SELECT 1;`, " ELSEIF ")} END IF`],
    ["a megabyte of rows", `INSERT t VALUES ${repeated(20_000, (n) => `(${n}, '${"x".repeat(40)}')`, ", ")}`],
  ])("%s", (_, sql) => {
    const { statements, errors } = parseScript(sql);
    expect(errors).toEqual([]);
    expect(depthOf(statements)).toBeLessThan(10);
  });
});

const NESTINGS = [
  ["brackets", "SELECT ", "(", "1", ")"],
  ["calls", "SELECT ", "IF(a, 1, ", "1", ")"],
  ["signs", "SELECT ", "- ", "1", ""],
  ["subscripts", "SELECT a", "", "", "[0]"],
  ["chained calls", "SELECT (a)", "", "", ".f()"],
  ["comparisons", "SELECT a", "", "", " IS NULL"],
  ["operators on brackets", "SELECT ", "(", "a", " * 1 + 2)"],
  ["CASE", "SELECT ", "CASE WHEN a THEN ", "1", " END"],
  ["windows", "SELECT ", "f() OVER (ORDER BY ", "1", ")"],
  ["structs", "SELECT ", "STRUCT(", "1", ")"],
  ["types", "DECLARE a ", "STRUCT<a ", "DATE", ">"],
  ["scalar subqueries", "SELECT ", "(SELECT ", "1", ")"],
  ["subqueries in FROM", "SELECT * FROM ", "(SELECT * FROM ", "t", ")"],
  ["queries in brackets", "", "(", "SELECT 1", ")"],
  ["CTEs", "", "WITH w AS (", "SELECT 1", ") FROM w"],
  ["joins in brackets", "FROM ", "(a CROSS JOIN ", "b", ")"],
  ["joins with late conditions", "FROM a", " JOIN b", "", " ON c"],
  ["grouping sets", "SELECT 1 GROUP BY ", "ROLLUP (", "a", ")"],
];

describe.each(NESTINGS)("nested %s", (_, before, open, middle, close) => {
  const nested = (levels) => `${before}${open.repeat(levels)}${middle}${close.repeat(levels)}; SELECT 2`;

  it("parse at 150 levels", () => {
    expect(parseScript(nested(150)).errors).toEqual([]);
  });

  it("cost their statement alone past the limit", () => {
    const { statements, errors } = parseScript(nested(5_000));
    expect(errors).toMatchObject([{ kind: "limit", message: expect.stringContaining(String(NESTING_LIMIT)) }]);
    expect(statements.map(({ kind }) => kind)).toEqual(["unreadable", "query"]);
  });
});

describe("past a limit", () => {
  const kindsOf = ({ errors }) => errors.map(({ kind }) => kind);

  it.each(["BEGIN ", "IF a THEN ", "CREATE PROCEDURE p() BEGIN ", "CREATE TEMP PROCEDURE p() BEGIN "])(
    "blocks opened by %s give no syntax error",
    (open) => {
      const close = open.startsWith("IF") ? "END IF; " : "END; ";
      expect(kindsOf(parseScript(`${open.repeat(5_000)}SELECT 1; ${close.repeat(5_000)}`))).toEqual(["limit"]);
    },
  );

  it("a block keeps the statements round a deep one", () => {
    const { statements } = parseScript(`BEGIN SELECT ${"NOT ".repeat(5_000)} a; DROP TABLE t; END`);
    expect(statements[0].branches[0].statements.map(({ kind }) => kind)).toEqual(["unreadable", "drop"]);
  });

  it("a caller with little stack left gets the same error", () => {
    const sql = `SELECT ${"f(".repeat(500)}1${")".repeat(500)}`;
    const atEndOfStack = () => {
      try {
        return atEndOfStack();
      } catch {
        return parseScript(sql);
      }
    };
    expect(kindsOf(parseScript(sql))).toEqual([]);
    expect(kindsOf(atEndOfStack())).toEqual(["limit"]);
  });

  it("an expression is missing", () => {
    const result = parseExpression("[".repeat(5_000));
    expect([result.expression.kind, kindsOf(result)]).toEqual(["missing", ["limit"]]);
  });

  it("a text is not read", () => {
    expect(kindsOf(parseScript(" ".repeat(LENGTH_LIMIT + 1)))).toEqual(["limit"]);
  });
});

it("seeks the place to mend for the first errors only", () => {
  const { errors } = parseScript("SELECT a +\nFROM t;\n".repeat(BLAME_LIMIT + 1));
  expect(errors.slice(-2).map(({ message }) => message)).toEqual([
    'Expected an expression after "+" but found FROM.',
    "Expected an expression but found FROM.",
  ]);
});
