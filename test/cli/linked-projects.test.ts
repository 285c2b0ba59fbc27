import { describe, expect, test } from "vitest";
import { runCli } from "../support/cli";
import { commitAll } from "../support/git";
import { customers, writeLinked } from "../support/linked-projects";
import { contentsOf, declaration, SETTINGS, sqlx, view, writeProject } from "../support/projects";

const json = async (...args) => JSON.parse((await runCli([...args, "--format", "json"])).stdout);
const findings = async (root) =>
  (await json("lint", root)).diagnostics
    .filter(({ rule }) => rule !== "lineage-not-enabled")
    .map(({ severity, rule, file }) => `${severity} ${rule} ${file}`);
const BOTH_WAYS = { "sqlx-lineage.yaml": "projects: [../marts]" };
const MISSPELT = { "bad.sqlx": view("SELECT ctiy FROM {customers}") };
const IS_REPORTED = ["error unknown-column definitions/bad.sqlx"];

describe("lint", () => {
  test("knows the columns, types and policy tags of the other project's tables, and reports only its own", async () => {
    const { marts } = writeLinked({
      platform: { ...BOTH_WAYS, "own.sqlx": view("SELECT nope FROM {customers}") },
      marts: {
        ...MISSPELT,
        "copy.sqlx": sqlx("table", "SELECT email FROM {customers}"),
        "typed.sqlx": view("SELECT id FROM `demo.core.unrelated`, {customers} WHERE n = city"),
      },
    });
    expect(await findings(marts)).toEqual([
      ...IS_REPORTED,
      "warning policy-tag-lost definitions/copy.sqlx",
      "info undeclared-source definitions/typed.sqlx",
      "error type-mismatch definitions/typed.sqlx",
    ]);
  });

  test.each([
    ["in its settings", { "workflow_settings.yaml": `${SETTINGS.replace("shop", "core")}datasetSuffix: dev\n` }],
    ["in its compile options", { "sqlx-lineage.yaml": "compile: { tablePrefix: my }" }],
  ])("keeps the link under a suffix %s", async (_, platform) => {
    const { marts } = writeLinked({ platform, marts: MISSPELT });
    expect(await findings(marts)).toEqual(IS_REPORTED);
  });

  test.each([
    ["is missing", { marts: { "sqlx-lineage.yaml": "projects: [../gone]" } }],
    ["has unreadable settings", { platform: { "workflow_settings.yaml": "defaultDataset: [core" } }],
    ["does not compile", { platform: { "customers.sqlx": customers("SELECT ${"), "b.sqlx": view("SELECT ${x}") } }],
  ])("says once that a project %s, and takes its tables for unknown", async (_, { platform, marts }) => {
    const roots = writeLinked({ platform, marts: { ...marts, ...MISSPELT } });
    expect(await findings(roots.marts)).toEqual(["warning linked-project sqlx-lineage.yaml"]);
  });

  test("links a table that two projects build to neither", async () => {
    const { marts, parent } = writeLinked({
      marts: { ...MISSPELT, "sqlx-lineage.yaml": "projects: [../platform, ../copy]" },
    });
    writeProject({ "customers.sqlx": view("SELECT 1 AS other", 'schema: "core"') }, `${parent}/copy`);
    expect(await findings(marts)).toEqual([]);
  });

  test("takes no error from a schema that the other project has saved", async () => {
    const saved = { ".sqlx-lineage/schemas/demo.raw.visits.json": '[{ "name": "old" }]' };
    const visits = { "visits.sqlx": declaration('schema: "raw"') };
    const { marts } = writeLinked({
      platform: { ...saved, ...visits },
      marts: { ...visits, "new.sqlx": view("SELECT newer FROM {visits}") },
    });
    expect(await findings(marts)).toEqual([]);
  });

  test("sees no cycle in projects that read each other, and --fix edits only its own", async () => {
    const { marts, platform } = writeLinked({
      platform: {
        ...BOTH_WAYS,
        "cities.sqlx": declaration('schema: "shop"'),
        "customers.sqlx": customers("SELECT id, 'a' AS email, city FROM {cities}, demo.raw.a"),
      },
    });
    const before = contentsOf(platform);
    await runCli(["lint", marts, "--fix"]);
    expect(await findings(marts)).toEqual([]);
    expect(contentsOf(platform)).toEqual(before);
  });
});

test("trace crosses both ways, under a suffix too, and names the project", async () => {
  const { marts, platform } = writeLinked({ platform: BOTH_WAYS });
  const down = await runCli(["trace", "customers.city", platform, "--downstream", "--schema-suffix", "dev"]);
  expect(down.stdout).toContain("1  cities.city [marts]");
  expect(down.stdout).toContain("../marts/definitions/cities.sqlx:2");
  expect(down.stdout).toContain("dataform run --actions demo.core_dev.customers\n");
  expect((await runCli(["trace", "cities.city", marts, "--upstream"])).stdout).toContain(
    "1  customers.city [platform]",
  );
});

test("the graph has what is connected of the other project, and emit none of it", async () => {
  const { marts } = writeLinked();
  const { actions, linked } = await json("graph", marts);
  expect(actions.map(({ id, type, project }) => [id, type, project])).toEqual([
    ["demo.core.customers", "declaration", "platform"],
    ["demo.shop.cities", "view", undefined],
  ]);
  expect(actions[1].columns.map(({ type }) => type)).toEqual(["INT64", "STRING"]);
  expect(linked).toMatchObject([{ id: "demo.core.customers", file: "../platform/definitions/customers.sqlx" }]);
  const mermaid = (await runCli(["graph", marts, "--format", "mermaid"])).stdout;
  expect(mermaid).toContain("in platform");
  expect(mermaid).not.toContain("unrelated");
  const events = (await runCli(["emit", marts, "--dry-run"])).stdout;
  expect(events).toContain("demo.shop.cities");
  expect(events).not.toMatch(/unrelated|\.\.\/platform/);
});

describe("diff", () => {
  const breaks = async (root) =>
    (await json("diff", root, "--base", "HEAD")).changes.flatMap(({ breaks = [] }) =>
      breaks.map(({ action }) => action ?? ""),
    );

  test.each([
    ["a removed column", customers("SELECT 1 AS id, 'a' AS email")],
    ["a changed type", customers("SELECT 'x' AS id, 'a' AS email, 'b' AS city")],
    ["a table that is gone", 'config { type: "view", name: "clients" }\nSELECT 2 AS n'],
  ])("calls %s breaking for a reader in the other project", async (_, text) => {
    const { platform } = writeLinked({
      platform: BOTH_WAYS,
      marts: { "cities.sqlx": view("SELECT id + 1 AS n, city FROM {customers}") },
    });
    commitAll(platform);
    writeProject({ "customers.sqlx": text, "workflow_settings.yaml": undefined }, platform);
    const { code, stdout } = await runCli(["diff", platform, "--base", "HEAD"]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("cities")]);
    expect(await breaks(platform)).toContain("demo.shop.cities");
  });

  test("reads a project of the same repository at the same commit", async () => {
    const { parent, platform, marts } = writeLinked();
    commitAll(parent);
    writeProject(
      { "customers.sqlx": customers("SELECT 1 AS id, 'a' AS email"), "workflow_settings.yaml": undefined },
      platform,
    );
    const { diagnostics } = await json("lint", marts, "--base", "HEAD");
    expect(diagnostics.map(({ rule }) => rule)).toContain("unknown-column");
  });
});

test("the linked example loses a policy tag of the other example", async () => {
  expect(await findings("examples-linked")).toEqual(["warning policy-tag-lost definitions/key_accounts.sqlx"]);
});
