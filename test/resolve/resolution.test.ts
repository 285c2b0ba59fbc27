import { describe, expect, test } from "vitest";
import { namesAt, resolveAction, resolveDetail } from "../../server/src/resolve/resolve-action";
import { FLOAT64, INT64, UNKNOWN } from "../../server/src/types/type";
import { action, CASES, catalogOf } from "./cases";
import { lineageLines, textAt } from "./notation";

const catalog = catalogOf();

test("a resolution is plain data", () => {
  for (const { sql, catalog } of CASES) {
    const resolution = resolveAction(sql, catalog);
    expect(JSON.parse(JSON.stringify(resolution))).toEqual(resolution);
  }
});

test("detail has the columns of the resolution", () => {
  for (const { sql, catalog } of CASES) {
    const lines = lineageLines({
      ...resolveAction(sql, catalog),
      outputs: [],
      stars: [],
      influences: [],
      candidates: [],
    });
    const own = resolveDetail(sql, catalog).columns.filter(({ table }) => table === "self");
    expect(own.map(({ column }) => column)).toEqual(lines.map((line) => line.split(" =")[0]));
  }
});

test("an incremental run that repeats the full one is not resolved again", () => {
  const [piece] = action("SELECT nope FROM loans").pieces;
  const { problems } = resolveAction({ self: "self", pieces: [piece, { ...piece, run: "incremental" }] }, catalog);
  expect(problems.map(({ at }) => at.piece)).toEqual([0]);
});

test("the action's own table does not come from the catalog", () => {
  const { problems } = resolveAction({ ...action("SELECT other FROM loans", "script"), self: "loans" }, catalog);
  expect(problems).toEqual([]);
});

test("a schema file names the columns that a script inserts by position", () => {
  const statedSchema = { columns: [{ name: "amount", type: UNKNOWN }], open: false };
  const sql = { ...action("INSERT self SELECT fee FROM loans", "script"), statedSchema };
  expect(lineageLines(resolveAction(sql, catalog))).toEqual(["amount = loans.fee"]);
});

test("a declared column is known to exist, though not where", () => {
  const declared = catalogOf(new Map([["feed", { columns: [{ name: "x", type: UNKNOWN }], open: true }]]));
  const lines = (text) => lineageLines(resolveAction(action(text), declared));
  expect(lines("SELECT x FROM feed, logs")).toEqual(["x = feed.x"]);
  expect(lines("SELECT a AS v FROM logs UNION ALL SELECT * FROM feed")).toEqual(["v = logs.a ? ?feed.v"]);
});

test("an unknown column lists what would have been right", () => {
  const [problem] = resolveAction(action("SELECT fea FROM loans"), catalog).problems;
  expect(problem).toMatchObject({ known: ["book_id", "reader", "fee"], tables: ["loans"] });
});

test.each([
  ["SELECT fee FROM books JOIN loans USING (id)", "The right side of the join has no column named id."],
  ["SELECT fee FROM loans JOIN books USING (id)", "The left side of the join has no column named id."],
  ["SELECT b.id FROM books", "There is no table or column named b here."],
])("%s says where the name was looked for", (sql, message) => {
  expect(resolveAction(action(sql), catalog).problems).toMatchObject([{ message }]);
});

test("a table in an executed string is read through that string", () => {
  const sql = action("EXECUTE IMMEDIATE 'SELECT\\nfee FROM loans'", "script");
  const [read] = resolveAction(sql, catalog).reads;
  expect([textAt(sql, read.at), read.indirect]).toEqual(["'SELECT\\nfee FROM loans'", true]);
});

test("the default dataset of a script completes its paths", () => {
  const paths = { ...catalog, table: (path) => ({ ...catalog.table(path), id: path.join(".") }) };
  const { reads } = resolveAction(action("SET @@dataset_id = 'd'; SELECT fee FROM loans", "script"), paths);
  expect(reads.map(({ table }) => table)).toEqual(["d.loans"]);
});

test("a name has the sources and the type of its value", () => {
  const { names } = resolveDetail(action("SELECT n FROM (SELECT COUNT(fee) AS n FROM loans)"), catalog);
  const sources = [{ table: "loans", column: "fee", type: "DIRECT", subtype: "AGGREGATION", masking: true }];
  expect(names[0]).toMatchObject({ name: "n", type: INT64, sources, symbols: names[2].symbols });
  expect(names[2].defines).toBe(true);
});

test("a star lists what it gives, and an unsettled name says why", () => {
  const sql = action("SELECT * EXCEPT (fee, reader), x FROM loans, feed, logs");
  const { stars, names } = resolveDetail(sql, catalog);
  const open = ["feed", "logs"].map((table) => ({ table, column: "" }));
  expect(stars).toMatchObject([{ at: { start: 7, end: 8 }, columns: [{ name: "book_id" }], isOpen: true, open }]);
  expect(names.at(-1).unknown).toMatch(/may come from feed or logs/);
});

test("a completion says where its column is from", () => {
  const [name] = namesAt(action("SELECT  FROM (SELECT fee AS f FROM loans) l"), catalog, 0, 7);
  expect(name).toEqual({
    kind: "column",
    name: "f",
    type: FLOAT64,
    owner: "l",
    origin: { table: "loans", column: "fee" },
  });
});

describe("another warehouse", () => {
  test.each([
    ["postgres", 'WITH c AS (SELECT a::text FROM "s"."loans") SELECT * FROM c JOIN s.books USING (a)'],
    ["redshift", 'SELECT * FROM "s"."loans", "s"."books"'],
    [
      "snowflake",
      'SELECT a FROM "D"."S"."loans" JOIN "D"."S"."books" ON TRUE QUALIFY ROW_NUMBER() OVER (ORDER BY a) = 1',
    ],
    ["sqldatawarehouse", 'SELECT TOP 1 a FROM "s"."loans", [s].[books]'],
  ])("%s gives tables and an open star", (dialect, text) => {
    const resolution = resolveAction({ ...action(text), dialect }, catalog);
    expect(resolution.reads.map(({ table }) => table)).toEqual(["loans", "books"]);
    expect(lineageLines(resolution)).toEqual(["* = ?"]);
  });

  test("a script gives what it writes", () => {
    const sql = { ...action("INSERT INTO s.books SELECT * FROM s.loans", "script"), dialect: "postgres" };
    expect(resolveAction(sql, catalog)).toMatchObject({
      reads: [{ table: "loans" }],
      writes: [{ table: "books", how: "insert" }],
    });
  });

  test("text that cannot be read is a gap and no problem", () => {
    const resolution = resolveAction({ ...action("SELECT FROM WHERE ("), dialect: "postgres" }, catalog);
    expect(resolution).toMatchObject({ problems: [], gaps: [{ reason: "unsupported" }] });
  });
});
