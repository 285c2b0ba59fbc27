import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { table } from "../rules/support";
import { runCli } from "../support/cli";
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
