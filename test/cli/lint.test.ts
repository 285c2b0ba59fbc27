import { writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { table } from "../rules/support";
import { runCli } from "../support/cli";
import { commitAll } from "../support/git";
import { writeProject } from "../support/projects";

const WARNING = { "orders.sqlx": table("SELECT 1 AS id"), "a.sqlx": table("SELECT id\nFROM shop.orders") };

test("json counts from 1, and the exit code follows --fail-on", async () => {
  const root = writeProject(WARNING);
  const { code, stdout } = await runCli(["lint", root, "--format", "json"]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    diagnostics: [
      { rule: "hardcoded-table", severity: "warning", file: "definitions/a.sqlx", line: 3, column: 6 },
      { rule: "lineage-not-enabled", severity: "info", file: "workflow_settings.yaml", line: 1, column: 1 },
    ],
  });
  const strict = await runCli(["lint", root, "--fail-on", "warning"]);
  expect(strict.code).toBe(1);
  expect(strict.stdout).toMatch(/^definitions\/a\.sqlx:3:6: warning: .* \[hardcoded-table\]\n/);
  expect(strict.stdout).toContain("1 warning, 1 info. --fix can mend 1 finding.");
  expect((await runCli(["lint", root, "--fail-on", "never"])).code).toBe(2);
});

test("names and messages stay text in annotations and SARIF", async () => {
  const root = writeProject({ "definitions/a, b%.js": 'throw new Error("50%\\n::error::[x](y)");' });
  const github = await runCli(["lint", root, "--format", "github"], { env: { GITHUB_WORKSPACE: dirname(root) } });
  const [line] = github.stdout.split("\n");
  expect(github.code).toBe(1);
  expect(line).toContain(`::error file=${basename(root)}/definitions/a%2C b%25.js,line=1,`);
  expect(line).toMatch(/title=compile-error::.*50%25.*::error::/);

  const [run] = JSON.parse((await runCli(["lint", root, "--format", "sarif", "--path-prefix", "./dw"])).stdout).runs;
  const [result] = run.results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("dw/definitions/a%2C%20b%25.js");
  expect(result.message.text).toContain("\\[x\\](y)");
  expect(run.tool.driver.rules[result.ruleIndex].id).toBe("compile-error");
});

test.each(["../dw", "/dw"])("--path-prefix %s is refused, not passed over", async (prefix) => {
  expect(await runCli(["lint", writeProject({}), "--format", "github", "--path-prefix", prefix])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("from the repository's root"),
  });
});

const findings = async (root, ...args) =>
  JSON.parse((await runCli(["lint", ...args, "--format", "json"], { cwd: root })).stdout).diagnostics;
const places = async (...args) => (await findings(...args)).map(({ file, line }) => `${basename(file)}:${line}`);

test("one line that serves many actions is one finding, in every format", async () => {
  const root = writeProject({
    "orders.sqlx": table("SELECT 1 AS id"),
    "definitions/many.js":
      '["x", "y", "z"].forEach((n) =>\n  publish(n).query((c) => `SELECT idd FROM ${c.ref("orders")}`));',
  });
  expect(await findings(root, "definitions/many.js")).toMatchObject([
    { rule: "unknown-column", line: 2, count: 3, actions: ["demo.shop.x", "demo.shop.y", "demo.shop.z"] },
  ]);
  for (const format of ["text", "github", "sarif"]) {
    const { stdout } = await runCli(["lint", root, "--format", format]);
    expect(stdout.match(/Found in 3 actions: x, y and z\./g)).toHaveLength(1);
  }
});

test("files and selectors narrow the findings, the exit code and the fixes", async () => {
  const root = writeProject({ ...WARNING, "b.sqlx": WARNING["a.sqlx"], "c.sqlx": table("SELECT FROM") });
  expect(await places(root, "definitions/a.sqlx", join(root, "definitions/b.sqlx"))).toEqual(["a.sqlx:3", "b.sqlx:3"]);
  expect(await places(root, "--select", "b")).toEqual(["b.sqlx:3"]);
  expect((await runCli(["lint", "a.sqlx", "--fix"], { cwd: join(root, "definitions") })).code).toBe(0);
  expect(await places(root, "--select", "a,b")).toEqual(["b.sqlx:3"]);
  expect(await runCli(["lint", "definitions/typo.sqlx"], { cwd: root })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("typo.sqlx does not exist"),
  });
});

test("--base reports what is new, and not what has moved", async () => {
  const root = commitAll(writeProject({ ...WARNING, "c.sqlx": table('SELECT nope FROM ${ref("orders")}') }));
  writeFileSync(join(root, "definitions/c.sqlx"), table('\n\nSELECT nope FROM ${ref("orders")}'));
  expect(await runCli(["lint", root, "--base", "HEAD"])).toMatchObject({ code: 0, stdout: "No findings.\n" });
  writeFileSync(join(root, "definitions/orders.sqlx"), table("SELECT 1 AS order_id"));
  expect(await places(root, "--base", "main", "--merge-base")).toEqual(["a.sqlx:2"]);
});

test.each([
  ["before", "nope + 2 AS b,\nnope + 1 AS a", "c.sqlx:3"],
  ["after", "nope + 1 AS a,\nnope + 2 AS b", "c.sqlx:4"],
])("--base reports a new fault that stands %s an old one like it", async (_, items, place) => {
  const reading = (list) => table(`SELECT\n${list},\nFROM \${ref("orders")}`);
  const root = commitAll(writeProject({ ...WARNING, "c.sqlx": reading("nope + 1 AS a") }));
  writeFileSync(join(root, "definitions/c.sqlx"), reading(items));
  expect(await places(root, "--base", "HEAD")).toEqual([place]);
});
