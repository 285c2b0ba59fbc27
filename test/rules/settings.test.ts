import { describe, expect, test } from "vitest";
import { Engine } from "../../server/src/analysis/engine";
import { Pacer } from "../../server/src/analysis/pacer";
import { ProjectFiles } from "../../server/src/project/files";
import { Linter } from "../../server/src/rules/linter";
import { adviceOf, check, errorCodes, fixOf, table } from "./support";

const FILE = "workflow_settings.yaml";
const NEW = "defaultDataset: shop\ndataformCoreVersion: 3.0.64\n";
const settings = (text, more = {}) => ({ [FILE]: text, "a.sqlx": table("SELECT 1 AS x"), ...more });
const core = (range) => ({ "package.json": JSON.stringify({ dependencies: { "@dataform/core": range } }) });

describe("lineage-not-enabled", () => {
  test.each([
    [
      "keeps comments, quotes and CRLF",
      '# ours\r\n[|defaultDataset|]: shop\r\ndataformCoreVersion: "3.0.0" # pinned\r\nvars:\r\n    a: b # last\r\n\r\n# end\r\n',
      '# ours\r\ndefaultDataset: shop\r\ndataformCoreVersion: "3.0.64" # pinned\r\nvars:\r\n    a: b # last\r\nlineage:\r\n    enabled: true\r\n\r\n# end\r\n',
    ],
    [
      "needs no final newline",
      "[|dataformCoreVersion|]: 3.0.9",
      "dataformCoreVersion: 3.0.64\nlineage:\n  enabled: true",
    ],
    [
      "keeps flow style",
      "{ [|dataformCoreVersion|]: 3.0.70 }",
      "{ dataformCoreVersion: 3.0.70, lineage: { enabled: true } }",
    ],
    [
      "fills an empty block",
      "[|dataformCoreVersion|]: 3.0.64\nlineage: {}\n",
      "dataformCoreVersion: 3.0.64\nlineage: { enabled: true }\n",
    ],
    [
      "stays inside the document",
      "---\n[|dataformCoreVersion|]: 3.0.64\ndefaultDataset: >-\n  shop\n...\n",
      "---\ndataformCoreVersion: 3.0.64\ndefaultDataset: >-\n  shop\nlineage:\n  enabled: true\n...\n",
    ],
  ])("the fix %s", async (_, before, after) => {
    expect((await fixOf("lineage-not-enabled", settings(before))).textOf(FILE)).toBe(after);
  });

  test("a fix that raises the core says so and is not applied unseen", async () => {
    expect(await fixOf("lineage-not-enabled", settings("[|dataformCoreVersion|]: 3.0.62\n"))).toMatchObject({
      title: "Turn lineage on, and raise dataformCoreVersion to 3.0.64",
      safe: false,
    });
  });

  test("a core from package.json is never pinned here", async () => {
    const text = "[|defaultDataset|]: shop\n";
    expect(await adviceOf("lineage-not-enabled", settings(text, core("^3.0.0")))).toContain("package.json");
    const fix = await fixOf("lineage-not-enabled", settings(text, core("3.0.65")));
    expect(fix.textOf(FILE)).toBe("defaultDataset: shop\nlineage:\n  enabled: true\n");
  });

  test("where package.json pins the core too, both pins count", async () => {
    const text = "[|dataformCoreVersion|]: 3.0.62\n";
    expect(await adviceOf("lineage-not-enabled", settings(text, core("3.0.62")))).toContain("in package.json");
    const fix = await fixOf("lineage-not-enabled", settings(text, core("3.0.65")));
    expect(fix.textOf(FILE)).toBe("dataformCoreVersion: 3.0.65\nlineage:\n  enabled: true\n");
    const raised = settings(`${NEW}lineage:\n  [|enabled: true|]`, core("3.0.62"));
    expect(await adviceOf("lineage-needs-newer-core", raised)).toMatch(/core 3.0.62 refuses it.*package.json/);
  });

  test("a 2.x project is told to move, unless it is on another warehouse", async () => {
    const files = { "dataform.json": '{ [|"warehouse"|]: "bigquery", "defaultSchema": "s" }', ...core("2.9.0") };
    expect(await adviceOf("lineage-not-enabled", files)).toMatch(/3\.0\.64.*workflow_settings\.yaml/);
    await check("lineage-not-enabled", { "dataform.json": '{ "warehouse": "postgres", "defaultSchema": "s" }' });
  });
});

test("an opt-out is overridden only on request", async () => {
  const fix = await fixOf("lineage-opted-out", settings(`${NEW}lineage:\n  [|enabled: false|] # cost\n`));
  expect(fix.safe).toBe(false);
  expect(fix.textOf(FILE)).toBe(`${NEW}lineage:\n  enabled: true # cost\n`);
});

describe("lineage-needs-newer-core", () => {
  test("versions compare as numbers", async () => {
    const fix = await fixOf(
      "lineage-needs-newer-core",
      settings("dataformCoreVersion: 3.0.7\nlineage: { [|enabled: false|] }"),
    );
    expect(fix.textOf(FILE)).toBe("dataformCoreVersion: 3.0.64\nlineage: { enabled: false }");
    await check("lineage-needs-newer-core", settings("dataformCoreVersion: 3.0.100\nlineage: { enabled: true }"));
  });

  test("a range is at fault only when it rules out every newer core", async () => {
    await check("lineage-needs-newer-core", settings("lineage: { enabled: true }", core("^3.0.0")));
    const advice = await adviceOf(
      "lineage-needs-newer-core",
      settings("lineage: { [|enabled: true|] }", core("3.0.20")),
    );
    expect(advice).toContain("npm install");
  });
});

describe("lineage-setting-invalid", () => {
  test.each([
    ['lineage:\n  enabled: [|"false"|]', "lineage:\n  enabled: false", true],
    ["lineage:\n  enabled: [|no|] # why", "lineage:\n  enabled: false # why", true],
    ["lineage: { enabled: [|off|] }", "lineage: { enabled: false }", true],
    ["[|lineage: true|] # why", "lineage:\n  enabled: true # why", false],
    ["[|lineage.enabled|]: false", "lineage:\n  enabled: false", true],
    ["[|linage|]:\n  enabled: true", "lineage:\n  enabled: true", false],
    ["lineage:\n  [|enable|]: true", "lineage:\n  enabled: true", false],
  ])("mends %j", async (before, after, safe) => {
    const fix = await fixOf("lineage-setting-invalid", settings(NEW + before));
    expect([fix.textOf(FILE), fix.safe]).toEqual([NEW + after, safe]);
    expect(await errorCodes(settings(NEW + before.replace(/\[\||\|\]/g, "")))).toEqual(["lineage-setting-invalid"]);
  });

  test.each([
    "[|lineage:|]",
    "lineage:\n  [|enabled: maybe|]",
    "[|disableLineage|]: true",
    "lineage:\n  enabled: true\n  [|region|]: eu",
  ])("does not guess at %j", async (text) => {
    expect(await adviceOf("lineage-setting-invalid", settings(NEW + text))).toContain("enabled");
  });

  test("a mended setting gets a core that knows it", async () => {
    const fix = await fixOf("lineage-setting-invalid", settings("dataformCoreVersion: 3.0.62\n[|lineage: true|]"));
    expect(fix.textOf(FILE)).toBe("dataformCoreVersion: 3.0.64\nlineage:\n  enabled: true");
  });
});

describe("settings-invalid", () => {
  test.each([
    ["[|defaultProjct|]: demo", "defaultProject: demo"],
    ["[|schemaSuffix|]: dev", "datasetSuffix: dev"],
    ["vars:\n  days: [|30|]", 'vars:\n  days: "30"'],
    ["defaultIcebergConfig:\n  [|bucketname|]: b", "defaultIcebergConfig:\n  bucketName: b"],
  ])("mends %j", async (before, after) => {
    expect((await fixOf("settings-invalid", settings(NEW + before))).textOf(FILE)).toBe(NEW + after);
  });

  test.each([
    `${NEW}[|colour|]: red`,
    `${NEW}[|constructor|]: x`,
    `${NEW}[|vars|]:`,
    `${NEW}[|vars: [a]|]`,
    `${NEW}[|disableAssertions: "false"|]`,
    `${NEW}[|d|]efaultDataset: twice`,
    `${NEW}defaultProject: [|*nowhere|]`,
    "[|dataformCoreVersion: ^3.0.0|]",
    "dataformCoreVersion: 3.0.0\n[|disableAssertions|]: true",
    "[||]",
  ])("reports %j once", async (text) => {
    await check("settings-invalid", settings(text));
    expect(await errorCodes(settings(text.replace(/\[\||\|\]/g, "")))).toEqual(["settings-invalid"]);
  });

  test("lines may end in a lone CR", () => check("settings-invalid", settings(NEW.replaceAll("\n", "\r"))));

  test("a key that a newer core may know is no error", async () => {
    const [finding] = await check("settings-invalid", settings("dataformCoreVersion: 3.1.0\n[|colour|]: red"));
    expect(finding.severity).toBe("info");
  });

  test("dataform.json is read as its core reads it", async () => {
    const json = (rest) => `{\n\t"warehouse": "bigquery",\n\t"defaultSchema": "s"${rest}\n}`;
    await check("settings-invalid", { "dataform.json": json(', "gcloudProjectId": "p"'), ...core("2.9.0") });
    await check("settings-invalid", { "dataform.json": json(', [|"gcloudProjectId"|]: "p"'), ...core("3.0.0") });
    await check("settings-invalid", { "dataform.json": json(' [|"vars"|]: {}') });
    await check("settings-invalid", { "dataform.json": `[||]${json("")}`, [FILE]: NEW });
  });
});

test("config-invalid names an unknown rule and a broken schema file", async () => {
  const fix = await fixOf("config-invalid", { "sqlx-lineage.yaml": "rules:\n  [|unknown-refs|]: off\n" });
  expect(fix.textOf("sqlx-lineage.yaml")).toBe("rules:\n  unknown-ref: off\n");
  await check("config-invalid", { ".sqlx-lineage/schemas/p.d.t.json": "[||]{" });
});

test("settings are checked where no project code may run", async () => {
  const snapshot = await new Engine(undefined).analyze(ProjectFiles.of([[FILE, `${NEW}lineage: true\ncolour: red`]]));
  const found = (await new Linter().lint(snapshot, new Pacer())).get(FILE);
  expect(found.map(({ rule }) => rule)).toEqual(["lineage-setting-invalid", "settings-invalid"]);
});
