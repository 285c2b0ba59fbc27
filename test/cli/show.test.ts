import { expect, test } from "vitest";
import { table } from "../rules/support";
import { runCli } from "../support/cli";
import { writeProject } from "../support/projects";

const FILES = {
  "orders.sqlx": table("SELECT 1 AS id, STRUCT('a' AS city) AS address", 'columns: { id: "The order." }'),
  "latest.sqlx": `config { type: "incremental", description: "New orders.", tags: ["daily"], uniqueKey: ["id"] }
pre_operations { SELECT 1 -- warm up
}
SELECT id, address FROM \${ref("orders")} \${when(incremental(), "WHERE idd > 0")}`,
  "raw.sqlx": 'config { type: "declaration" }',
};

test("shows an action with its columns, neighbours and findings", async () => {
  const root = writeProject(FILES);
  expect(JSON.parse((await runCli(["show", "latest", root, "--format", "json"])).stdout)).toMatchObject({
    id: "demo.shop.latest",
    file: "definitions/latest.sqlx",
    description: "New orders.",
    tags: ["daily"],
    config: { uniqueKey: ["id"] },
    columns: [
      { name: "id", type: "INT64", description: "The order.", describedAt: "demo.shop.orders.id" },
      { name: "address", type: "STRUCT<city STRING>", fields: [{ name: "city", type: "STRING" }] },
    ],
    upstream: ["demo.shop.orders"],
    findings: [{ rule: "unknown-column", line: 4 }],
  });
  const { stdout } = await runCli(["show", "orders", root]);
  expect(stdout).toMatch(
    /\n {2}id +INT64 +The order\.\n {2}address +STRUCT\n {4}city +STRING\n\nDownstream\n {2}latest\n$/,
  );
});

test("shows the SQL of each run, and says why there is none", async () => {
  const root = writeProject(FILES);
  const show = (...args) => runCli(["show", ...args], { cwd: root });
  const full = "SELECT 1 -- warm up\n;\n\nSELECT id, address FROM `demo.shop.orders`";
  expect((await show("latest", "--sql")).stdout).toBe(`${full}\n`);
  expect((await show("latest", "--sql", "--incremental")).stdout).toBe(`${full} WHERE idd > 0\n`);
  expect(await show("raw", "--sql")).toMatchObject({ code: 2, stderr: expect.stringContaining("runs no SQL") });
  expect((await show("latset")).stderr).toContain('Did you mean "latest"?');
});
