import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { runCli } from "../support/cli";
import { commitAll, git } from "../support/git";
import { startServer } from "../support/language-server";
import { sqlx, temporaryFolder, view, writeProject } from "../support/projects";

const SHOP = { "a.sqlx": view("SELECT 1 AS id, 2 AS total"), "b.sqlx": view("SELECT total FROM {a}") };
const BROKEN = { "a.sqlx": view("SELECT 1 AS id") };
const brokenShop = () => writeProject(BROKEN, commitAll(writeProject(SHOP)));
const diff = (root, ...args) => runCli(["diff", root, "--base", "main", ...args]);

test("a breaking change in a project in a subfolder exits with 1, and git's state is untouched", async () => {
  const repository = temporaryFolder();
  const root = writeProject(SHOP, join(repository, "data form"));
  commitAll(repository);
  writeProject(BROKEN, root);
  const index = readFileSync(join(repository, ".git/index"));

  const { code, stdout } = await diff(repository, "--format", "json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    changes: [
      {
        action: "demo.shop.a",
        column: "total",
        kind: "removed",
        breaking: true,
        affects: [{ action: "demo.shop.b", column: "total", file: "definitions/b.sqlx" }],
      },
    ],
  });
  expect(readFileSync(join(repository, ".git/index"))).toEqual(index);
  expect(git(repository, "status", "--porcelain")).toBe(' M "data form/definitions/a.sqlx"\n');
});

test("an include that git ignores serves the base too", async () => {
  const files = {
    ".gitignore": "includes/\n",
    "includes/local.js": "exports.n = 1;",
    "a.sqlx": view("SELECT ${local.n} AS n"),
  };
  expect(await diff(commitAll(writeProject(files)))).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Nothing/),
  });
});

test("--merge-base leaves out what the base gained meanwhile", async () => {
  const root = commitAll(writeProject(SHOP));
  git(root, "branch", "work");
  commitAll(writeProject({ "later.sqlx": view("SELECT 1 AS n") }, root));
  git(root, "checkout", "work");
  expect((await diff(root)).stdout).toMatch(/demo\.shop\.later.*\n +The action is removed/);
  expect((await diff(root, "--merge-base")).stdout).toMatch(/^Nothing/);
});

test("markdown has a table and a chart, and names stay text", async () => {
  const root = brokenShop();
  writeProject({ "b.sqlx": view("SELECT total, 1 AS `x|<b>@all` FROM {a}") }, root);
  const { stdout } = await diff(root, "--format", "markdown");
  expect(stdout).toContain("| `a` | Column `total` is removed. | `b` |");
  expect(stdout).toContain("Column x\\|\\<b\\>@\u200Ball is new.");
  expect(stdout).toMatch(/```mermaid\nflowchart LR\n[^`]*n0 --> n1/);
});

test("the chart links a script to what it reads", async () => {
  const script = sqlx("operations", "INSERT archive.totals (total) SELECT total FROM {a}");
  const root = commitAll(writeProject({ "a.sqlx": view("SELECT 1 AS total"), "keep.sqlx": script }));
  writeProject({ "a.sqlx": view("SELECT 2 AS total") }, root);
  expect((await diff(root, "--format", "markdown")).stdout).toMatch(/n1.*keep[^`]*n0 --> n1/);
});

test("people see tables before assertions, and JSON stays sorted", async () => {
  const check = (sql) => sqlx("assertion", sql, 'schema: "checks"');
  const root = commitAll(
    writeProject({ ...SHOP, "c.sqlx": check("SELECT total FROM {a}"), "old.sqlx": check("SELECT 1 AS n") }),
  );
  writeProject({ "a.sqlx": view("SELECT 1 AS id, 3 AS total") }, root);
  rmSync(join(root, "definitions/old.sqlx"));

  expect((await diff(root)).stdout).toMatch(
    /^demo\.shop\.a (.*\n){4} +affects b\.total, c\.total\n\ndemo\.checks\.old /,
  );
  expect((await diff(root, "--format", "markdown")).stdout).toMatch(
    /\| `b\.total`, `c\.total` \|.*\n\| `demo\.checks\.old` /,
  );
  const { changes } = JSON.parse((await diff(root, "--format", "json")).stdout);
  expect(changes.map(({ action }) => action)).toEqual(["demo.checks.old", "demo.shop.a"]);
});

test("a new error is listed as lint lists it, is in the headline, and exits with 1", async () => {
  const root = commitAll(writeProject({ ...SHOP, "old.sqlx": view("SELECT nope FROM {a}") }));
  writeProject({ "b.sqlx": view("SELECT total FROM {a} WHERE ("), "old.sqlx": view("\nSELECT nope FROM {a}") }, root);
  const { code, stdout } = await diff(root);
  expect([code, stdout.trim().split("\n").at(-1)]).toEqual([1, "1 change in 1 action since main; 1 new error."]);
  const { diagnostics } = JSON.parse((await runCli(["lint", root, "--format", "json"])).stdout);
  expect(JSON.parse((await diff(root, "--format", "json")).stdout).findings).toEqual(
    diagnostics.filter(({ rule }) => rule === "sql-syntax"),
  );
});

test("the run command has the flags that gave the actions their names", async () => {
  const root = writeProject({ "a.sqlx": view("SELECT 5 AS id, 2 AS total") }, commitAll(writeProject(SHOP)));
  const { run } = JSON.parse(
    (await diff(root, "--format", "json", "--schema-suffix", "dev", "--vars", "key=secret")).stdout,
  );
  expect(run).toBe("dataform run --schema-suffix dev --actions demo.shop_dev.a");
  expect((await diff(root, "--format", "run")).stdout).toBe("dataform run --actions demo.shop.a\n");
});

describe("a base that cannot be had exits with 2", () => {
  const shallowClone = () => {
    const clone = temporaryFolder();
    git(clone, "clone", "--depth=1", pathToFileURL(commitAll(brokenShop())).href, ".");
    return clone;
  };
  test.each([
    ["no repository", () => writeProject(SHOP), "main", /not in a git repository/],
    ["an unknown ref", brokenShop, "nope", /no branch, tag or commit "nope"/],
    ["a ref that looks like an option", brokenShop, "--output=x", /no branch, tag or commit/],
    ["a shallow clone", shallowClone, "HEAD~1", /shallow clone.*--unshallow/],
  ])("%s", async (_, root, base, message) => {
    expect(await runCli(["diff", root(), `--base=${base}`])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});

test("the language server gives the same result for unsaved text", async () => {
  const server = await startServer(commitAll(writeProject(SHOP)));
  await server.type("a.sqlx", BROKEN["a.sqlx"]);
  const uri = server.uri("a.sqlx");
  expect(await server.request("sqlxLineage/branches", { uri })).toEqual(["main"]);
  expect((await server.request("sqlxLineage/changes", { uri, base: "main" })).changes).toMatchObject([
    { node: "demo.shop.a", column: "total", kind: "removed", breaking: true },
    { node: "demo.shop.b", kind: "affected", breaking: true },
    { node: "demo.shop.b", column: "total", kind: "affected" },
  ]);
});
