import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/cli";
import { commitAll } from "../support/git";
import { writeLinked } from "../support/linked-projects";
import { connectMcp } from "../support/mcp-client.mjs";
import { contentsOf, view, writeProject } from "../support/projects";

const FILES = {
  "orders.sqlx": view("SELECT 1 AS id, 2 AS amount"),
  "report.sqlx": view("SELECT SUM(amount) AS total FROM {orders}"),
};
const WITHOUT_AMOUNT = view("SELECT 1 AS id");
const BROKEN = { rule: "unknown-column", file: "definitions/report.sqlx", line: 2 };

async function start(root, ...flags) {
  const server = await connectMcp(process.execPath, [CLI, "mcp", root, ...flags]);
  onTestFinished(() => server.client.close());
  return server;
}

test("lists six read-only tools, and answers small questions", async () => {
  const { client, ask } = await start(writeProject(FILES));
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["search", "show", "trace", "lint", "diff", "try_edit"]);
  expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  expect(await ask("search", { query: "amo" })).toEqual({ actions: [], columns: ["demo.shop.orders.amount"] });
  expect(await ask("show", { action: "report", sql: "full" })).toMatchObject({
    columns: [{ name: "total", type: "INT64" }],
    sql: expect.stringContaining("`demo.shop.orders`"),
  });
  expect((await ask("trace", { target: "orders.amount" })).downstream).toEqual([
    { table: "demo.shop.report", column: "total", depth: 1, arrives: "transformed" },
  ]);
});

test("gives the nearest name for a wrong one, and says when it cuts a list", async () => {
  const { ask } = await start(writeProject(FILES));
  await expect(ask("show", { action: "ordres" })).rejects.toThrow('Did you mean "orders"?');
  await expect(ask("trace", { target: "orders.amuont" })).rejects.toThrow('Did you mean "amount"?');
  await expect(ask("lint", { files: ["definitions/order.sqlx"] })).rejects.toThrow("definitions/orders.sqlx");
  expect((await ask("search", { query: "amuont" })).nearest).toEqual(["amount"]);
  expect(await ask("search", { query: "r", limit: 1 })).toMatchObject({
    actions: [{ id: "demo.shop.report" }],
    cut: ["actions: 1 of 2", expect.any(String)],
  });
});

test("tries an edit without writing it, and follows the disk at once", async () => {
  const root = writeProject(FILES);
  commitAll(root);
  const before = contentsOf(root);
  const { ask } = await start(root);
  const breaking = { findings: [BROKEN], breaks: ["demo.shop.report"] };
  expect(await ask("try_edit", { files: { "definitions/orders.sqlx": WITHOUT_AMOUNT } })).toMatchObject(breaking);
  expect((await ask("try_edit", { files: { "definitions/orders.sqlx": null } })).breaks).toEqual(["demo.shop.report"]);
  await expect(ask("try_edit", { files: { "../a.sqlx": "" } })).rejects.toThrow("outside the project");
  expect(await ask("lint", { severity: "error" })).toEqual({ errors: 0, total: 0, findings: [] });
  expect(contentsOf(root)).toEqual(before);

  writeProject({ "orders.sqlx": WITHOUT_AMOUNT }, root);
  expect((await ask("lint", { base: "HEAD" })).findings).toMatchObject([BROKEN]);
  expect(await ask("diff")).toMatchObject(breaking);
});

test("links only the projects that --link-within allows", async () => {
  const { parent, marts } = writeLinked();
  const columnsWithin = async (folder) => {
    const { ask } = await start(marts, "--link-within", folder);
    return (await ask("show", { action: "cities" })).columns.map(({ type }) => type);
  };
  expect(await columnsWithin(parent)).toEqual(["INT64", "STRING"]);
  expect(await columnsWithin(marts)).toEqual([undefined, undefined]);
});
