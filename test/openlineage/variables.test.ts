import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { listBatches } from "../../server/src/openlineage/delivery/outbox";
import { parsePage } from "../../server/src/openlineage/invocation/reply";
import { SETTINGS, view, writeProject } from "../support/projects";
import { emit, jsonLines } from "./support/emit";
import { startReceiver } from "./support/receiver";
import { invoked } from "./support/shop";
import { eventsOf } from "./support/host";

/** `V` stands for the variable. */
const code = (text) => text.replaceAll(/\bV\b/g, "dataform.projectConfig.vars.v");
const project = (v, sql, config = "") => ({
  "sqlx-lineage.yaml": JSON.stringify({ compile: { vars: { v } } }),
  "a.sqlx": view(code(sql), code(config)),
});

describe("the value of a variable", () => {
  it.each([
    ["s3cret", "SELECT SHA256(CONCAT(e, '${V}', 'kept')) AS h", "SELECT SHA256(CONCAT(e, '${v}', 'kept')) AS h"],
    [
      "s3cret",
      `SELECT r"a\${V}b" AS a, b'\${V}' AS b, """\n\${V}""" AS c`,
      "SELECT '${v}' AS a, b'${v}' AS b, '${v}' AS c",
    ],
    ["s3cret", "SELECT '${V.toUpperCase()}' AS a ${`/* with ${V} */`}", "SELECT '${v}' AS a /* with ${v} */"],
    ['s3"cr\\et', "SELECT ${JSON.stringify(V)} AS a", "SELECT '${v}' AS a"],
    ["'s3cret', 'other'", "SELECT a IN (${V}) AS b", "SELECT a IN ('${v}', '${v}') AS b"],
    ["918273", "SELECT a + ${V} AS b", "SELECT a + ${v} AS b"],
    ["1", "SELECT a + 1 AS b", "SELECT a + 1 AS b"],
    ["", "SELECT 'kept${V}' AS a", "SELECT 'kept' AS a"],
  ])("%j is replaced in %s", async (value, sql, expected) => {
    const [{ job }] = await eventsOf(project(value, `${sql} FROM d.t`));
    expect(job.facets.sql.query).toBe(`${expected} FROM d.t`);
  });

  it("is in no description or tag", async () => {
    const config = "description: `With ${V}.`, tags: [V], columns: { a: { description: V, tags: [V] } }";
    for (const catalog of ["generic", "marquez"]) {
      const events = await eventsOf(project("s3cret", "SELECT a FROM d.t", config), { catalog });
      expect(JSON.stringify(events)).not.toContain("s3cret");
      expect(events[1].job.facets.documentation.description).toBe("With ${v}.");
    }
  });

  it("stays in the names of tables", async () => {
    const sql = "SELECT '${V}' AS a FROM `demo.raw_${V}.t`";
    const [{ job, inputs }] = await eventsOf(project("prod", sql, "description: `From raw_${V}.t`"));
    expect(inputs[0].name).toBe("demo.raw_prod.t");
    expect(job.facets).toMatchObject({
      sql: { query: "SELECT '${v}' AS a FROM `demo.raw_prod.t`" },
      documentation: { description: "From raw_prod.t" },
    });
  });

  const SALTED = "SELECT '${V}' AS a, 'kept' AS b";
  it.each([
    ["given", project("s3cret", SALTED)],
    ["not given", { "workflow_settings.yaml": `${SETTINGS}vars: { v: local }`, "a.sqlx": view(code(SALTED)) }],
  ])("is not in the SQL or the error of a real run, when it is %s", async (_, files) => {
    const action = invoked("a", "FAILED", {
      bigqueryAction: { sqlScript: "CREATE VIEW `demo.shop.a` AS SELECT 's3cret' AS a, 'kept' AS b" },
      failureReason: "Bad int64 value: s3cret in demo:shop.a",
    });
    const { actions } = parsePage({ workflowInvocationActions: [action] }, "the reply");
    const events = await eventsOf(files, { invocation: { actions, statistics: new Map() } });
    expect(JSON.stringify(events)).not.toContain("s3cret");
    expect(events[1].job.facets.sql.query).toMatch(/`demo.shop.a` AS SELECT '\$\{\w+\}' AS a, 'kept' AS b/);
    expect(events[1].run.facets.errorMessage.message).toMatch(/value: \$\{\w+\} in demo:shop.a/);
  });

  it("of --vars is neither sent nor kept, unless --var-values says so", async () => {
    const root = writeProject({ "a.sqlx": view(code(SALTED)) });
    const { url, requests } = await startReceiver(() => ({ status: 404 }));
    await emit(root, ["--vars", "v=s3cret", "--url", `${url}/in`]);
    for (const text of [requests[0].text, readFileSync(listBatches(root)[0].file, "utf8")]) {
      expect(text).toContain("'${v}'");
      expect(text).not.toContain("s3cret");
    }
    const [{ job }] = jsonLines((await emit(root, ["--vars", "v=s3cret", "--var-values", "--dry-run"])).stdout);
    expect(job.facets.sql.query).toContain("'s3cret'");
  });
});
