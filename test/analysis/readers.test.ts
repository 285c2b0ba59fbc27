// Readers that name no action with `ref()` in a query of their own, as trace, diff, references and rename see them.
import { describe, expect, it } from "vitest";
import { referencesAt } from "../../server/src/features/references";
import { ProjectFiles } from "../../server/src/project/files";
import { impactOf, nodeNamed } from "../../server/src/semantics/impact";
import { compareVersions } from "../../server/src/workspace/diff";
import { diagnosticsOf } from "../features/rename/outcome";
import { rename } from "../features/rename/support";
import { expectPlaces } from "../features/support";
import { analyze, createProject, projectTexts, sharedProject, sqlx, view } from "../support/projects";

const table = (sql, config) => sqlx("table", sql, config);
const operation = (sql, config) => sqlx("operations", sql, config);
const short = (...parts) => parts.filter(Boolean).join(".").replace("demo.shop.", "");
const references = (files) => expectPlaces(files, (cursor) => referencesAt(cursor, false));
const atConfig = (text) => text.replace("config", "con$0fig");

async function traced(files, target, direction = "downstream") {
  const snapshot = await analyze(files);
  return impactOf(snapshot, nodeNamed(snapshot, target), direction).sure.map((hop) => short(hop.table, hop.column));
}

async function broken(files, edits) {
  const { changes } = await compareVersions(
    sharedProject(),
    await analyze(files),
    await analyze({ ...files, ...edits }),
  );
  return changes.flatMap(({ breaks }) => breaks.map(({ action }) => short(action)));
}

async function errorsOf(files) {
  return (await diagnosticsOf(await analyze(files)))
    .filter(({ severity }) => severity === "error")
    .map(({ rule }) => rule);
}

describe("an action that a table's code defines", () => {
  const check = 'js { assert("a_check").query((c) => `SELECT n FROM ${c.ref("a")}`); }\n';
  const files = { "a.sqlx": table(`${check}SELECT 1 AS id, 2 AS n`) };

  it("breaks without a column that it reads", async () => {
    expect(await broken(files, { "a.sqlx": table(`${check}SELECT 1 AS id`) })).toEqual(["a_check"]);
  });

  it("is not taken for removed while its file does not compile", async () => {
    const { changes } = await compareVersions(
      sharedProject(),
      await analyze(files),
      await analyze({ "a.sqlx": table(`${check}SELECT \${`) }),
    );
    expect(changes.map(({ kind }) => kind)).toEqual(["unknown", "unknown"]);
  });

  it("follows a rename", async () => {
    const renamed = await rename({ "a.sqlx": atConfig(files["a.sqlx"]) }, "b");
    expect(renamed.text("a.sqlx")).toContain('c.ref("b")');
    const { left, text } = await rename({ "a.sqlx": files["a.sqlx"].replace("AS n", "AS $0n") }, "m");
    expect(left).toEqual([]);
    expect(text("a.sqlx")).toContain("SELECT m FROM");
  });
});

describe("a wildcard that matches actions", () => {
  const files = {
    "ev_1.sqlx": table("SELECT 1 AS id, 2 AS amount"),
    "ev_2.sqlx": table("SELECT 1 AS id"),
    "ev_view.sqlx": view("SELECT 1 AS id"),
    "fill.sqlx": operation("CREATE TABLE shop.ev_3 AS SELECT 1 AS id"),
    "total.sqlx": table("SELECT id, amount, _TABLE_SUFFIX AS part FROM `demo.shop.ev_*`"),
  };
  const starred = {
    ...files,
    "total.sqlx": table("SELECT * FROM shop.ev_*"),
    "z.sqlx": view("SELECT amount FROM {total}"),
  };

  it("reads each stored table that has the column", async () => {
    expect(await traced(files, "ev_1")).toEqual(["total"]);
    expect(await traced(files, "ev_1.amount")).toEqual(["total.amount"]);
    expect(await traced(files, "total.id", "upstream")).toEqual(["ev_*.id", "ev_1.id", "ev_2.id", "ev_3.id"]);
    expect(await traced(files, "total.part", "upstream")).toEqual(["ev_*._TABLE_SUFFIX"]);
    expect(await traced(starred, "ev_1.amount")).toEqual(["total.amount", "z.amount"]);
    for (const each of [files, starred])
      expect(await traced(each, "total.amount", "upstream")).not.toContain("ev_2.amount");
    expect(await errorsOf(files)).toEqual([]);
  });

  it("breaks without a column, or without its last table", async () => {
    const narrow = { "ev_1.sqlx": table("SELECT 1 AS id") };
    expect(await broken(files, narrow)).toEqual(["total"]);
    expect(await broken(starred, narrow)).toEqual(["z"]);
    expect(await broken(files, { "ev_2.sqlx": undefined })).toEqual([]);
    expect(
      await broken({ ...files, "ev_2.sqlx": undefined, "fill.sqlx": undefined }, { "ev_1.sqlx": undefined }),
    ).toEqual(["total"]);
  });

  it("is among the references", async () => {
    await references({ "ev_1.sqlx": atConfig(files["ev_1.sqlx"]), "b.sqlx": view("SELECT id FROM [|`shop.ev_*`|]") });
    await references({ "ev_1.sqlx": table("SELECT 1 AS $0id"), "b.sqlx": view("SELECT [|id|] FROM `shop.ev_*`") });
  });

  it("is listed by a rename, and left as it is", async () => {
    const column = await rename({ ...starred, "ev_1.sqlx": table("SELECT 1 AS id, 2 AS $0amount") }, "paid");
    expect(column.left).toEqual(["uncertain amount"]);
    expect(column.warnings).toEqual([expect.stringContaining("This wildcard matches demo.shop.ev_1.")]);
    expect(column.sql("z.sqlx")).toBe("SELECT amount FROM {total}");
    const marked = { ...files, "ev_1.sqlx": atConfig(files["ev_1.sqlx"]) };
    expect((await rename(marked, "first")).left).toEqual(["uncertain `demo.shop.ev_*`"]);
    expect((await rename(marked, "ev_9")).warnings).toEqual([expect.stringContaining("another _TABLE_SUFFIX")]);
    const joining = await rename({ ...files, "x.sqlx": atConfig(table("SELECT 1 AS id")) }, "ev_9");
    expect(joining.warnings).toEqual(["This wildcard will match ev_9 too."]);
  });
});

describe("a property graph", () => {
  const PEOPLE = "SELECT 1 AS id, 'a' AS name, 3 AS age, 4 AS spare";
  const tables = { "people.sqlx": table(PEOPLE), "knows.sqlx": table("SELECT 1 AS a, 2 AS b, 3 AS since") };
  const statement = `CREATE OR REPLACE PROPERTY GRAPH \${self()}
    NODE TABLES ({people} KEY (id) LABEL Person OPTIONS (description = 'p') PROPERTIES (name, age + 1 AS next OPTIONS (synonyms = ['a', 'b'])))
    EDGE TABLES ({knows} AS K KEY (a, b) SOURCE KEY (a) REFERENCES people (id) DESTINATION KEY (b) REFERENCES people)`;
  const inSql = { ...tables, "net.sqlx": operation(statement, "hasOutput: true") };
  const inYaml = {
    ...tables,
    "definitions/graph.yaml": `name: net
entities: [{ name: people, ref: people, keys: id, fields: [name, { name: next, expression: age + 1 }] }]
relationships: [{ name: K, ref: knows, source: { entity: people, joinKeys: [a] }, destination: { entity: people, joinKeys: [b] } }]`,
  };

  it.each([
    ["SQL", inSql],
    ["graph.yaml", inYaml],
  ])("reads its tables and columns, in %s", async (_form, files) => {
    expect(await errorsOf(files)).toEqual([]);
    expect(await traced(files, "people")).toEqual(["net"]);
    expect(await traced(files, "people.age")).toEqual(["net.people.next"]);
    expect(await traced(files, "people.id")).toEqual(["net"]);
    expect(await traced(files, "knows.since")).toEqual(["net.K.since"]);
    expect(await traced(files, "people.spare")).toEqual([]);
    const without = (item) => ({ "people.sqlx": table(PEOPLE.replace(item, "")) });
    expect(await broken(files, without("1 AS id, "))).toEqual(["net"]);
    expect(await broken(files, without(", 3 AS age"))).toEqual(["net"]);
    expect(await broken(files, without(", 4 AS spare"))).toEqual([]);
    expect(await errorsOf({ ...files, ...without(", 3 AS age") })).toEqual(["unknown-column"]);
  });

  it("is among the references", () =>
    references({
      "people.sqlx": table("SELECT 1 AS $0id, 2 AS n"),
      "net.sqlx": operation(
        "CREATE PROPERTY GRAPH shop.g NODE TABLES ({people} KEY ([|id|]) PROPERTIES ARE ALL COLUMNS EXCEPT ([|id|]))",
      ),
    }));

  it("follows a rename in SQL, and keeps the name of its node", async () => {
    const column = await rename({ ...inSql, "people.sqlx": table(PEOPLE.replace("AS id", "AS $0id")) }, "pid");
    expect(column.sql("net.sqlx")).toBe(statement.replaceAll("(id)", "(pid)"));
    const action = await rename({ ...inSql, "people.sqlx": atConfig(table(PEOPLE)) }, "folk");
    expect(action.sql("net.sqlx")).toBe(statement.replace("{people}", "{folk} AS people"));
  });

  it("has a rename list the queries that may use a property", async () => {
    const query = view("SELECT * FROM GRAPH_TABLE({net} MATCH (p:Person) RETURN p.name)");
    const { sql, left } = await rename(
      { ...inSql, "q.sqlx": query, "people.sqlx": table(PEOPLE.replace("AS name", "AS $0name")) },
      "title",
    );
    expect(sql("net.sqlx")).toContain("PROPERTIES (title, ");
    expect(left).toEqual(["uncertain name"]);
  });

  it("follows a table's rename in graph.yaml, and is listed for a column's", async () => {
    const action = await rename({ ...inYaml, "knows.sqlx": atConfig(tables["knows.sqlx"]) }, "likes");
    expect(action.text("definitions/graph.yaml")).toContain("ref: likes");
    const { plan } = await rename({ ...inYaml, "people.sqlx": table(PEOPLE.replace("AS age", "AS $0age")) }, "years");
    expect(plan.notices).toMatchObject([{ kind: "generated", file: "definitions/graph.yaml" }]);
  });
});

describe("a column that an operation adds", () => {
  const alter = (change) => operation(`ALTER TABLE {t} ${change}`);
  const files = {
    "t.sqlx": table("SELECT 1 AS id, 2 AS old"),
    "add.sqlx": operation("ALTER TABLE {t} ADD COLUMN extra INT64; UPDATE {t} SET extra = id WHERE TRUE"),
    "wait.sqlx": view("SELECT 1 AS x", 'dependencies: ["add"]'),
    "r.sqlx": view("SELECT extra FROM {t}", 'dependencies: ["wait"]'),
    "star.sqlx": view("SELECT * FROM {t}", 'dependencies: ["add"]'),
    "early.sqlx": view("SELECT * FROM {t}"),
  };
  const columnsOf = (snapshot, name) =>
    snapshot.graph
      .columnsOf(`demo.shop.${name}`)
      .map((column) => (column.unknown ? "?" : column.name))
      .join();

  it("is known to the actions that wait for it, at any distance", async () => {
    const snapshot = await analyze(files);
    expect(["t", "r", "star", "early"].map((name) => columnsOf(snapshot, name))).toEqual([
      "id,old,extra",
      "extra",
      "id,old,extra",
      "id,old",
    ]);
    expect(await traced(files, "r.extra", "upstream")).toEqual(["t.extra", "t.id"]);
    expect(await broken(files, { "add.sqlx": alter("ADD COLUMN other INT64") })).toEqual(["r"]);
  });

  it("does not come through the star of the table's own query", async () => {
    const open = { ...files, "t.sqlx": table("SELECT * FROM raw.x"), "add.sqlx": alter("ADD COLUMN extra INT64") };
    expect(await traced(open, "r.extra", "upstream")).toEqual(["t.extra"]);
    expect((await analyze(open)).graph.columnsOf("demo.raw.x")).toEqual([]);
  });

  it("is renamed where it is added and where it is read", async () => {
    const { sql } = await rename({ ...files, "add.sqlx": alter("ADD COLUMN $0extra INT64") }, "more");
    expect(sql("r.sqlx")).toBe("SELECT more FROM {t}");
  });

  it("follows each edit, as do columns that are renamed or dropped", async () => {
    const engine = createProject();
    for (const [edit, expected] of [
      [{}, "id,old,extra"],
      [{ "t.sqlx": table("SELECT 1 AS id") }, "id,extra"],
      [{ "add.sqlx": alter("ADD COLUMN more INT64") }, "id,old,more"],
      [{ "add.sqlx": alter("RENAME COLUMN id TO k") }, "k,old"],
      [{ "add.sqlx": alter("DROP COLUMN old") }, "id"],
    ]) {
      const snapshot = await engine.analyze(ProjectFiles.of(projectTexts({ ...files, ...edit })));
      expect(columnsOf(snapshot, "star")).toBe(expected);
    }
  });
});
