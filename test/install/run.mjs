// Checks, from outside the checkout, that the packed tarball and a git URL each install a working command.
import { connectMcp } from "../support/mcp-client.mjs";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { packageExtension } from "../../scripts/package.mjs";

const home = mkdtempSync(join(tmpdir(), "sqlx-lineage-install-"));
after(() => rmSync(home, { recursive: true }));

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

function installAndUse(name, source) {
  const folder = join(home, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  run(folder, "npm", "install", source);
  return use(folder, join(folder, "node_modules/.bin/sqlx-lineage"));
}

async function use(folder, program, ...prefix) {
  cpSync("examples", join(folder, "shop"), { recursive: true });
  const command = (...args) => run(folder, program, ...prefix, ...args);
  const { upstream } = JSON.parse(command("trace", "dim_products.unit_cost", "shop", "--format", "json"));
  assert.ok(upstream.some(({ table, column }) => table === "acme-shop.raw.products" && column === "cost_cents"));
  assert.match(command("graph", "shop", "--format", "html"), /<script/);
  assert.match(command("show", "fct_orders", "shop", "--sql"), /SELECT/);
  assert.match(command("trace", "--policy-tags", "shop", "--format", "csv"), /newsletter_audience,email,plain/);
  assert.match(command("emit", "shop", "--dry-run"), /"columnLineage"/);
  const git = (...args) =>
    run(join(folder, "shop"), "git", "-c", "user.name=t", "-c", "user.email=t@example.com", ...args);
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) git(...args);
  assert.match(command("document", "shop", "--write"), /^Wrote \d+ descriptions/m);
  assert.deepEqual(JSON.parse(command("diff", "shop", "--base", "HEAD", "--format", "json")).changes, []);
  assert.deepEqual(JSON.parse(command("lint", "shop", "--base", "HEAD", "--format", "json")).diagnostics, []);
  assert.match(command("lint", "shop/definitions/marts/fct_orders.sqlx", "--format", "json"), /"diagnostics"/);

  const { client, ask } = await connectMcp(program, [...prefix, "mcp", join(folder, "shop")]);
  const { actions } = await ask("search", { query: "fct_orders" }).finally(() => client.close());
  assert.equal(actions[0].id, "acme-shop.marts.fct_orders");
}

test("the packed tarball installs a working command", () => {
  const tarball = run(".", "npm", "pack", "--silent", "--pack-destination", home).trim().split("\n").at(-1);
  return installAndUse("from-tarball", join(home, tarball));
});

test("a git URL installs a working command", () => {
  return installAndUse("from-git", `git+${pathToFileURL(process.cwd())}`);
});

test("the extension is under 3 MB, and holds a working command", async () => {
  const vsix = resolve(await packageExtension());
  assert.ok(statSync(vsix).size < 3_000_000);
  const folder = join(home, "from-vsix");
  run(home, "unzip", "-q", vsix, "-d", folder);
  await use(folder, process.execPath, join(folder, "extension/dist/cli.js"));
});
