import { beforeAll, describe, expect, test } from "vitest";
import { runCli } from "../support/cli";
import { declaration, sqlx, view, writeProject } from "../support/projects";

const SHOP = {
  "raw.sqlx": declaration(),
  "stg.sqlx": view("SELECT * EXCEPT (secret), amount * 2 AS doubled FROM {raw}", 'tags: ["daily"]'),
  "report.sqlx": sqlx(
    "table",
    "WITH w AS (\n  SELECT doubled + 1 AS x, city FROM {stg} WHERE paid\n)\nSELECT x, city FROM w",
    'assertions: { nonNull: ["x"] }',
  ),
  "count.sqlx": view("SELECT COUNT(*) AS n FROM {report}"),
  "vague.sqlx": view("SELECT who FROM {stg}, crm.people"),
  "log.sqlx": sqlx("operations", "INSERT archive.log (place) SELECT city FROM {report}"),
  "after_log.sqlx": view("SELECT place FROM archive.log"),
};

let root;
beforeAll(() => void (root = writeProject(SHOP)));

const label = ({ table, column, depth }) =>
  `${depth} ${table.replace(/^demo\.(shop\.)?/, "")}${column ? `.${column}` : ""}`;
const trace = async (target, ...args) =>
  JSON.parse((await runCli(["trace", target, root, "--format", "json", ...args])).stdout);

test("upstream has the values and the filters behind a column, with each operation and its line", async () => {
  const { upstream, downstream, details } = await trace("report.X", "--upstream");
  expect(upstream.map(label)).toEqual(["1 stg.doubled", "1 stg.paid", "2 raw.amount", "2 raw.paid"]);
  expect(downstream).toEqual([]);
  expect(details.upstream.links.find(({ to }) => to.column === "x")).toMatchObject({
    action: "demo.shop.report",
    subtype: "TRANSFORMATION",
    operations: [
      { expression: "x", file: "definitions/report.sqlx", line: 5 },
      { expression: "doubled + 1 AS x", file: "definitions/report.sqlx", line: 3 },
    ],
  });
});

test("a key that both groups and joins shows each clause under its own link", async () => {
  const sql = "WITH g AS (SELECT k FROM shop.t GROUP BY k) SELECT 1 AS n FROM g JOIN shop.u USING (k)";
  const { stdout } = await runCli(["trace", "q.n", writeProject({ "q.sqlx": view(sql) }), "--format", "json"]);
  const links = JSON.parse(stdout).details.upstream.links.filter(({ from }) => from.table === "demo.shop.t");
  expect(links.map(({ subtype, operations }) => [subtype, ...operations.map(({ expression }) => expression)])).toEqual([
    ["GROUP_BY", "GROUP BY k", "k"],
    ["JOIN", "USING (k)", "k"],
  ]);
});

test("downstream follows stars and scripts, and names the run that rebuilds it", async () => {
  const { downstream, details } = await trace("raw.city", "--downstream");
  expect(downstream.map(label)).toEqual([
    "1 stg.city",
    "2 report.city",
    "3 archive.log.place",
    "3 shop_report_assertions_rowConditions.city",
    "4 after_log.place",
  ]);
  expect(details.downstream).toMatchObject({
    actions: ["after_log", "log", "report", "stg"].map((name) => `demo.shop.${name}`),
    assertions: ["demo.shop.shop_report_assertions_rowConditions"],
    tags: ["daily"],
    run: expect.stringMatching(/^dataform run --actions demo\.shop\.after_log --actions /),
  });
});

test("a column that only filters affects a table as a whole, and so its readers", async () => {
  const { downstream } = await trace("stg.paid", "--downstream", "--depth", "2");
  expect(downstream.map(label)).toEqual(["1 report", "2 count", "2 log", "2 shop_report_assertions_rowConditions"]);
});

test("an action is traced both ways", async () => {
  const { upstream, downstream } = await trace("shop.report", "--depth", "1");
  expect(upstream).toEqual([{ table: "demo.shop.stg", depth: 1 }]);
  expect(downstream).toHaveLength(3);
});

test("text says where --depth cut it short, and does not take that for no impact", async () => {
  const text = async (depth) => (await runCli(["trace", "stg", root, "--downstream", "--depth", depth])).stdout;
  expect(await text("1")).toContain("Downstream (impact), up to 1 hop\n");
  expect(await text("0")).toContain("up to 0 hops\n  Not followed.\n");
});

test("what is behind an unknown is listed apart", async () => {
  const { downstream, details } = await trace("stg.who", "--downstream");
  expect([downstream, details.downstream.possible.map(label)]).toEqual([[], ["1 vague.who"]]);
  expect((await runCli(["trace", "stg.who", root, "--downstream"])).stdout).toMatch(
    /Nothing for certain\.\n +Possibly/,
  );
});

test("a column that is named to no effect is told", async () => {
  expect((await trace("raw.secret")).details.downstream.namedBy).toEqual(["demo.shop.stg"]);
});

test("dynamic SQL anywhere keeps it from saying that there is no impact", async () => {
  const files = { "a.sqlx": view("SELECT 1 AS id") };
  expect((await runCli(["trace", "a.id", writeProject(files)])).stdout).toContain("Nothing in the project.");
  const { stdout } = await runCli(["trace", "a.id", writeProject({ ...files, "dyn.sqlx": "EXECUTE IMMEDIATE @sql" })]);
  expect(stdout).not.toContain("Nothing in the project.");
  expect(stdout).toMatch(/Not ruled out.*\n +dyn: /);
});

describe("targets", () => {
  const files = {
    "a.sqlx": view("SELECT 1 AS b"),
    "b.sqlx": view("SELECT 1 AS n", 'schema: "a"'),
    "b2.sqlx": view("SELECT 1 AS n", 'name: "b"'),
  };

  test("one that reads both ways is the action", async () => {
    const { stdout } = await runCli(["trace", "a.b", writeProject(files), "--format", "json"]);
    expect(JSON.parse(stdout).target).toEqual({ table: "demo.a.b" });
  });

  test.each([
    ["b", /may be any of demo\.a\.b, demo\.shop\.b/],
    ["nope.x", /names no action/],
    ["a.c", /has no column "c"\./],
  ])("%s is refused", async (target, message) => {
    expect(await runCli(["trace", target, writeProject(files)])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
