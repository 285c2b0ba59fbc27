// Shapes that are long enough to be indexed, or that would double without end.
import { describe, expect, test } from "vitest";
import { embed } from "../../server/src/formats/view/embed";
import { SnapshotModel } from "../../server/src/formats/view/snapshot-model";
import { trace } from "../../server/src/semantics/trace";
import { lint } from "../rules/support";
import { analyze, sqlx, view } from "../support/projects";

const MANY = 120;
const range = (count) => Array.from({ length: count }, (_, at) => at);
const filesOf = (count, file) => Object.fromEntries(range(count).map(file));
const SOURCE = { "source.sqlx": view("SELECT 1 AS id, 2 AS amount") };
const short = ({ table, column }) => `${table.replace("demo.shop.", "")}.${column}`;
const described = (edges) => edges.map(({ from, to }) => `${short(from)} > ${short(to)}`).sort();

describe("many operations that write one table", () => {
  const writers = () =>
    analyze({
      ...SOURCE,
      ...filesOf(MANY, (at) => [
        `write${at}.sqlx`,
        sqlx("operations", `INSERT shop.log (id, c${at}) SELECT id, ${at === 7 ? "amount" : 0} FROM {source}`),
      ]),
      "copy.sqlx": sqlx("operations", "CREATE OR REPLACE TABLE shop.log AS SELECT * FROM raw.old_log"),
    });

  test("a column has the edges of those that list it, and of one with an open star", async () => {
    const { graph } = await writers();
    expect(described(graph.edgesInto("demo.shop.log", "C7"))).toEqual([
      "demo.raw.old_log.C7 > log.C7",
      "source.amount > log.c7",
    ]);
    expect(described(graph.edgesFrom({ table: "demo.shop.source", column: "amount" }))).toEqual([
      "source.amount > log.c7",
    ]);
    expect(graph.jobsNaming({ table: "demo.shop.source", column: "id" })).toHaveLength(MANY);
  });

  test("the page asks only those for a column's SQL", async () => {
    const model = new SnapshotModel(await writers(), "shop");
    expect(model.writers({ table: "demo.shop.log", column: "c9" })).toEqual(["demo.shop.copy", "demo.shop.write9"]);
  });
});

test("a script that writes many tables has the edges of each", async () => {
  const statements = range(MANY).map(
    (at) => `INSERT shop.out${at} (a) SELECT ${at % 60 ? "id" : "amount"} FROM {source};`,
  );
  const { graph } = await analyze({ ...SOURCE, "script.sqlx": sqlx("operations", statements.join("\n")) });
  expect(described(graph.edgesFrom({ table: "demo.shop.source", column: "amount" }))).toEqual([
    "source.amount > out0.a",
    "source.amount > out60.a",
  ]);
});

test("a field of a much used struct leads to its own readers, and to those of the whole", async () => {
  const fields = range(MANY).map((at) => `s.g${at % 2}.f${at}`);
  const { graph } = await analyze({ "flat.sqlx": view(`SELECT ${fields.join(", ")}, s AS whole FROM shop.wide`) });
  const from = (column) => described(graph.edgesFrom({ table: "demo.shop.wide", column }));
  expect(from("s.g1.f7")).toEqual(["wide.s.g1.f7 > flat.f7", "wide.s.g1.f7 > flat.whole.g1.f7"]);
  expect(from("s.g1")).toHaveLength(MANY / 2 + 1);
});

test("a reader sees every column of a long chain of ALTERs", async () => {
  const snapshot = await analyze({
    ...SOURCE,
    ...filesOf(MANY, (at) => [
      `add${at}.sqlx`,
      sqlx("operations", `ALTER TABLE {source} ADD COLUMN c${at} INT64`, at ? `dependencies: ["add${at - 1}"]` : ""),
    ]),
    "half.sqlx": view("SELECT * FROM {source}", 'dependencies: ["add59"]'),
  });
  expect(snapshot.schemaOf("demo.shop.half").columns.map(({ name }) => name)).toEqual([
    "id",
    "amount",
    ...range(60).map((at) => `c${at}`),
  ]);
  // Otherwise each link of the chain would work out a schema of its own.
  expect(snapshot.action("demo.shop.add59").inputs).toMatchObject({
    tables: [],
    tableIds: [{ answer: "demo.shop.source" }],
  });
});

test("the changes that one script makes to a table are seen in their order", async () => {
  const changes = [
    "ADD COLUMN a INT64, ADD COLUMN b INT64",
    "RENAME COLUMN id TO ID",
    "DROP COLUMN a",
    "RENAME COLUMN amount TO a",
    "ADD COLUMN IF NOT EXISTS B STRING",
    "ADD COLUMN amount STRING",
  ];
  const snapshot = await analyze({
    ...SOURCE,
    "migrate.sqlx": sqlx("operations", changes.map((change) => `ALTER TABLE {source} ${change};`).join("\n")),
    "reader.sqlx": view("SELECT * FROM {source}", 'dependencies: ["migrate"]'),
  });
  expect(snapshot.schemaOf("demo.shop.reader").columns.map(({ name }) => name)).toEqual(["ID", "a", "b", "amount"]);
});

test("hundreds of missing names are all reported, without suggestions", async () => {
  const files = filesOf(MANY, (at) => [`table_${at}.sqlx`, view(`SELECT 1 AS a FROM {tabel_${at}}`)]);
  const { all } = await lint(files);
  const messages = all.flatMap(({ rule, message }) => (rule === "unknown-ref" ? message : []));
  expect(messages).toHaveLength(MANY);
  expect(messages.filter((message) => message.includes("Did you mean"))).toEqual([]);
});

describe("a struct that doubles at each of 24 levels", () => {
  const DOUBLED = "SELECT STRUCT(s AS l, s AS r) AS s";

  test("across actions, it is traced to the end and exported", async () => {
    const snapshot = await analyze({
      "t0.sqlx": view("SELECT STRUCT(1 AS a) AS s"),
      ...filesOf(24, (at) => [`t${at + 1}.sqlx`, view(`${DOUBLED} FROM {t${at}}`)]),
    });
    const { sure } = trace(snapshot, [{ table: "demo.shop.t0", column: "s" }], "downstream");
    expect(new Set(sure.map(({ table }) => table)).size).toBe(24);
    const model = new SnapshotModel(snapshot, "shop");
    expect(embed(model, model.ids()).refs.length).toBeLessThan(25 * 12_000);
  });

  test("in one query, a field whose own fields are left out is no copy of their source", async () => {
    const ctes = range(24).map((at) => `c${at + 1} AS (${DOUBLED} FROM c${at})`);
    const { graph } = await analyze({
      "t.sqlx": view(`WITH c0 AS (SELECT s FROM shop.raw), ${ctes} SELECT s FROM c24`),
    });
    const edges = graph.edgesInto("demo.shop.t", `s${".l".repeat(16)}`);
    expect(edges.map(({ from }) => [from.column, from.subtype])).toEqual([["s", "TRANSFORMATION"]]);
  });
});
