import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runCli } from "../support/cli";
import { cdap, change, endPoint, read, reply, startApi, write } from "../support/json-api";
import { declaration, temporaryFolder, view, writeProject } from "../support/projects";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const CLIENT_EVENTS = pathOf("../sources/fixtures/client-events.jsonl");
const AIRFLOW_LOG = pathOf("../sources/fixtures/airflow-3.log");
const EVENTS_FILE = ".sqlx-lineage/imports/openlineage.json";
const CDAP_FILE = ".sqlx-lineage/imports/cdap.json";
const textOf = (root, path) => readFileSync(join(root, path), "utf8");
const importInto = (root, args, env) => runCli(["import", ...args, "--project", root], { env });

const PAYOUTS = {
  application: "payouts",
  time: 1_750_000_000,
  operations: [
    read("File.Read", endPoint("provider.payouts"), ["ref", "gross"]),
    change("Wrangler.Parse", "Parsed gross as a number", { gross: "File.Read" }, ["amount"]),
    write("BigQuery.Write", { amount: "Wrangler.Parse" }, endPoint("sink", "bigquery:acme-shop.landing.refunds")),
  ],
};

test("a column is followed from a CDAP field, through an Airflow task and the example, to a dashboard", async () => {
  const root = temporaryFolder();
  cpSync(pathOf("../../examples"), root, { recursive: true });
  const { url } = await startApi(cdap([PAYOUTS]));
  const imports = await Promise.all([
    importInto(root, ["cdap", "--url", url]),
    importInto(root, ["openlineage", AIRFLOW_LOG]),
  ]);
  expect(imports).toMatchObject([
    { code: 0, stderr: "" },
    { code: 0, stderr: "" },
  ]);

  const { stdout } = await runCli(["trace", "cdap:default/provider.payouts.gross", root, "--format", "json"]);
  const { downstream, details } = JSON.parse(stdout);
  expect(downstream).toEqual([
    { depth: 1, table: "acme-shop.landing.refunds", column: "amount", arrives: "transformed" },
    { depth: 2, table: "acme-shop.raw.refunds", column: "amount_cents", arrives: "transformed" },
    { depth: 3, table: "acme-shop.marts.fct_orders", column: "revenue", arrives: "transformed" },
    ...downstream.slice(3),
  ]);
  expect(downstream).toContainEqual({
    depth: 4,
    table: "acme-shop.reports.daily_revenue",
    column: "revenue",
    arrives: "transformed",
  });
  expect(downstream).toContainEqual({ depth: 5, table: "consumer:Revenue dashboard" });
  expect(details.downstream.links.filter(({ origin }) => origin !== "dataform")).toMatchObject([
    { origin: "cdap", operations: [{ expression: "Wrangler.Parse: Parsed gross as a number" }] },
    { origin: "openlineage", operations: [{ expression: "ROUND(amount * 100)" }] },
    { origin: "stated" },
  ]);
});

test("imports add up, repeat to the byte, and leave out the project's own events", async () => {
  const root = writeProject({
    "customers.sqlx": declaration('schema: "raw"'),
    "v.sqlx": view("SELECT id FROM {customers}"),
  });
  const emitted = await runCli(["emit", root, "--transport", "console"]);
  writeProject({ "own.jsonl": `${emitted.stdout}{"eventTime": "20` }, root);
  await importInto(root, ["openlineage", CLIENT_EVENTS]);
  const first = textOf(root, EVENTS_FILE);

  const again = await importInto(root, ["openlineage", join(root, "own.jsonl"), CLIENT_EVENTS]);
  expect(again.stdout).toMatch(/^Imported 2 jobs .* has 1 of their 4 datasets. Left out 1 job .* Skipped 1 item/);
  expect(again.stderr).toMatch(/^Skipped .*own.jsonl:\d+: The event is cut off/);
  expect(textOf(root, EVENTS_FILE)).toBe(first);

  await importInto(root, ["openlineage", AIRFLOW_LOG]);
  expect(JSON.parse(textOf(root, EVENTS_FILE)).jobs).toHaveLength(3);
});

test("an import of a newer format is kept, unless it is to be replaced", async () => {
  const root = writeProject({ [EVENTS_FILE]: '{"version": 2}' });
  const refused = await importInto(root, ["openlineage", CLIENT_EVENTS]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("Update SQLX Lineage. The file is left") });
  expect(textOf(root, EVENTS_FILE)).toBe('{"version": 2}');
  await importInto(root, ["openlineage", CLIENT_EVENTS, "--replace"]);
  expect(JSON.parse(textOf(root, EVENTS_FILE)).version).toBe(1);
});

test("a CDAP token is sent but never shown or stored, and a failure leaves the earlier import", async () => {
  const root = writeProject({});
  const answer = cdap([PAYOUTS]);
  const { url, requests } = await startApi(([api, ...parts], query, { headers }) => {
    const isRefused = parts.includes("operations") && headers.authorization !== "Bearer good-token";
    return isRefused ? reply(401, `Bad: ${headers.authorization}`) : api === "api" && answer(parts, query);
  });
  await importInto(root, ["cdap", "--url", `${url}/api/`], { CDAP_TOKEN: "good-token" });
  const first = textOf(root, CDAP_FILE);
  expect(first).toContain("payouts.DataPipelineWorkflow");
  expect(first).not.toContain("good-token");
  expect(requests.every(({ authorization }) => authorization === "Bearer good-token")).toBe(true);

  const failed = await importInto(root, ["cdap", "--url", `${url}/api/v3`, "--token", "old-token", "--replace"]);
  expect(failed).toMatchObject({ code: 2, stderr: expect.stringMatching(/CDAP answered 401 .*Bad: Bearer \*\*\*\n$/) });
  expect(textOf(root, CDAP_FILE)).toBe(first);
});

test("schemas are fetched for declared and outside tables, and one that is refused stops nothing", async () => {
  const root = writeProject({
    "hits.sqlx": declaration('schema: "raw", name: "hits_*"'),
    "v.sqlx": view("SELECT * FROM other.hr.pay, raw.INFORMATION_SCHEMA.TABLES, raw.orders"),
  });
  const { url } = await startApi(([, , , project, , , , name]) => {
    if (project === "other") return reply(403, { error: { message: "Access Denied" } });
    return name ? { schema: { fields: [{ name }] } } : { tables: [{ tableReference: { tableId: "hits_1" } }] };
  });
  const { code, stdout, stderr } = await importInto(root, ["bigquery", "--url", url, "--token", "t"]);
  expect([code, stdout]).toEqual([
    0,
    "Saved the schemas of 2 of 3 tables in .sqlx-lineage/schemas/. Skipped 1 item.\n",
  ]);
  expect(stderr).toMatch(/^Skipped other.hr.pay: BigQuery answered 403 .*: Access Denied\n$/);
  expect(readdirSync(join(root, ".sqlx-lineage/schemas"))).toEqual(["demo.raw.hits_%2A.json", "demo.raw.orders.json"]);
});

test.each([
  [["openlineage", "absent.json"], "absent.json cannot be read: there is no such file."],
  [["cdap", "--url", "localhost:11015"], "The address must be an http:// or https:// URL."],
])("%j is a wrong call", async (args, message) => {
  const root = writeProject({});
  expect(await importInto(root, args)).toMatchObject({ code: 2, stderr: `sqlx-lineage: ${message}\n` });
  expect(existsSync(join(root, ".sqlx-lineage"))).toBe(false);
});
