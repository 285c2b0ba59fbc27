import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runCli } from "../support/cli";
import { declaration, SETTINGS, sqlx, temporaryFolder, view, writeProject } from "../support/projects";

const SHOP = {
  "raw.sqlx": declaration(),
  "stg.sqlx": view("SELECT id, MD5(email) AS hashed, payload.* EXCEPT (junk) FROM {raw} JOIN crm.people p ON p.ok"),
  "simple.sqlx": view("SELECT r.id, MD5(r.email) AS hashed, r.payload.* EXCEPT (junk) FROM {raw} r WHERE r.kept"),
};
const source = (column, subtype, more) => ({ table: "demo.shop.raw", column, type: "DIRECT", subtype, ...more });

test("json has the documented shape, and the same bytes each time", async () => {
  const args = ["graph", writeProject(SHOP), "--format", "json", "--select", "simple"];
  const { code, stdout, stderr } = await runCli(args);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    version: 1,
    actions: [
      {
        id: "demo.shop.simple",
        type: "view",
        file: "definitions/simple.sqlx",
        dependencies: ["demo.shop.raw"],
        reads: ["demo.shop.raw"],
        writes: ["demo.shop.simple"],
        columns: [
          { name: "id", sources: [source("id", "IDENTITY")] },
          { name: "hashed", type: "BYTES", sources: [source("email", "TRANSFORMATION", { masking: true })] },
        ],
        passthrough: [{ table: "demo.shop.raw", path: "payload", except: ["junk"], position: 2 }],
        influences: [source("kept", "FILTER", { type: "INDIRECT" })],
        outputs: [],
        uses: expect.arrayContaining([{ table: "demo.shop.raw", column: "payload.junk" }]),
        gaps: [],
      },
    ],
    externals: [],
  });
  expect(stderr).toContain("2 of 2 columns resolved (100%); 1 open star");
  expect((await runCli(args)).stdout).toBe(stdout);
});

test("text shows each column's sources and what would raise the coverage", async () => {
  const { stdout } = await runCli(["graph"], { cwd: join(writeProject(SHOP), "definitions") });
  expect(stdout).toMatch(/hashed +<- raw\.email \(transformation, masked\)/);
  expect(stdout).toMatch(/\(rows\) <- raw\.kept \(filter\)/);
  expect(stdout).toMatch(/demo\.crm\.people: 2 unknown columns/);
});

test("Dataform's flags reach the compiler, and --output writes a file", async () => {
  const root = writeProject({ "t.sqlx": view("SELECT 1 AS ${dataform.projectConfig.vars.name}") });
  const output = join(root, "out/graph.json");
  const flags = [
    "--vars",
    "name=n,other=a=b",
    "--schema-suffix",
    "dev",
    "--default-database",
    "p",
    "--table-prefix",
    "x",
  ];
  expect((await runCli(["graph", root, "--format", "json", "--output", output, ...flags])).stdout).toBe("");
  expect(JSON.parse(readFileSync(output, "utf8")).actions).toMatchObject([
    { id: "p.shop_dev.x_t", columns: [{ name: "n" }] },
  ]);
});

test("a broken file costs that file and one message", async () => {
  const root = writeProject({ ...SHOP, "broken.sqlx": view("SELECT\n  ${nope()} AS x") });
  const { code, stdout, stderr } = await runCli(["graph", root, "--format", "json"]);
  expect(code).toBe(0);
  expect(stderr.match(/^definitions\/.*/gm)).toEqual([
    expect.stringMatching(/^definitions\/broken.sqlx:3:\d+: .*nope/),
  ]);
  expect(JSON.parse(stdout).actions.map(({ gaps }) => gaps.length)).toEqual([1, 0, 0, 0]);
});

test.each([
  ["do not parse", `${SETTINGS}vars: [`, /^workflow_settings\.yaml:5:\d+: This is not valid YAML/],
  ["have a misspelt key", SETTINGS.replace("Project", "Projct"), /^workflow_settings\.yaml:1:1: .*"defaultProject"/],
])("settings that %s are told, since they decide the names of tables", async (_, settings, message) => {
  const root = writeProject({ "workflow_settings.yaml": settings, "a.sqlx": view("SELECT 1 AS id") });
  expect(await runCli(["graph", root])).toMatchObject({ code: 0, stderr: expect.stringMatching(message) });
});

test("a wanted schema that no import fetches is marked", async () => {
  const made = sqlx("operations", "EXECUTE IMMEDIATE @sql", "hasOutput: true");
  const root = writeProject({ ...SHOP, "made.sqlx": made, "all.sqlx": view("SELECT * FROM {made}") });
  const { stdout } = await runCli(["graph", root]);
  expect(stdout).toMatch(/demo\.shop\.made: .*not fetched/);
  expect(stdout).toMatch(/demo\.shop\.raw: .*stars?\n/);
});

test("--output tells when the file's name promises another format than the default", async () => {
  const graph = (...args) => runCli(["graph", "--output", ...args], { cwd: writeProject(SHOP) });
  expect((await graph("lineage.html")).stderr).toContain("add --format html");
  expect((await graph("lineage.html", "--format", "text")).stderr).toBe("");
  expect((await graph("lineage.txt")).stderr).toBe("");
});

describe("a wrong call exits with 2 and says why", () => {
  test.each([
    ["a folder that is no project", () => [temporaryFolder()], /looked for workflow_settings\.yaml or dataform\.json/],
    ["an unknown format", () => [writeProject(SHOP), "--format", "pdf"], /Allowed choices/],
    ["a variable without a value", () => [writeProject(SHOP), "--vars", "a"], /name=value/],
    ["a selector that matches nothing", () => [writeProject(SHOP), "--select", "tag:none"], /matches no/],
    ["Dataform's --tags", () => [writeProject(SHOP), "--tags", "daily"], /--select tag:NAME/],
    ["Dataform's --actions", () => [writeProject(SHOP), "--actions", "stg"], /--select NAME/],
    ["Dataform's --json", () => [writeProject(SHOP), "--json"], /--format json/],
    ["a faulty sqlx-lineage.yaml", () => [writeProject({ "sqlx-lineage.yaml": "compil: {}" })], /yaml:1:1: compil/],
  ])("%s", async (_, args, message) => {
    expect(await runCli(["graph", ...args()])).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  });
});

test("a chart that Mermaid would refuse is written, with a word of why and of --select", async () => {
  const root = writeProject({
    "definitions/many.js": 'for (let n = 0; n < 501; n++) publish(`v${n}`).query("SELECT 1 AS n FROM raw.t");',
  });
  const chart = (...flags) => runCli(["graph", root, "--format", "mermaid", ...flags]);
  expect(await chart()).toMatchObject({ code: 0, stderr: expect.stringMatching(/501 edges.*--select/) });
  expect((await chart("--select", "+v1")).stderr).not.toContain("Mermaid");
});
