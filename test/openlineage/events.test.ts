import { describe, expect, it } from "vitest";
import { datasetName } from "../../server/src/openlineage/events/dataset-name";
import { sourceLocationFacet } from "../../server/src/openlineage/events/source-location";
import { googleMessages } from "../../server/src/openlineage/transports/google-event";
import { sqlx, view } from "../support/projects";
import { runsOf } from "./support/receiver";
import { SHOP } from "./support/shop";
import { eventsOf, lastEventOf, testHost } from "./support/host";

const short = (datasets) => datasets.map(({ name }) => name.replace("demo.", "")).join(" ");
const linksOf = (events) =>
  Object.fromEntries(events.map(({ job, inputs, outputs }) => [short([job]), `${short(inputs)} > ${short(outputs)}`]));
const edgesOf = (inputFields) =>
  inputFields.flatMap(({ name, field, transformations }) =>
    transformations.map(({ subtype, masking }) => `${name}:${field} ${subtype}${masking ? " masked" : ""}`),
  );
const columnsOf = ({ facets }) =>
  Object.fromEntries(Object.entries(facets.columnLineage.fields).map(([name, of]) => [name, edgesOf(of.inputFields)]));
const schemaOf = ({ facets }) => facets.schema?.fields.map(({ name }) => name);

describe("who reports", () => {
  it("links what the SQL reads, and the declared tables where it has a gap", async () => {
    expect(linksOf(await eventsOf(SHOP))).toEqual({
      "shop.cities": "shop.orders > shop.cities",
      "shop.dynamic": "shop.cities > shop.dynamic",
      "shop.everything": "raw.orders > shop.everything",
      "shop.grants": " > ",
      "shop.made": "other.codes > shop.made",
      "shop.orders": "raw.orders > shop.orders",
      "shop.positive": "shop.orders > shop.positive",
    });
  });

  it("adds the writes of operations without hasOutput when asked", async () => {
    const grants = lastEventOf(await eventsOf(SHOP, { operationWrites: true }), "grants");
    expect(linksOf([grants])).toEqual({ "shop.grants": "shop.orders > audit.log" });
    expect(columnsOf(grants.outputs[0])).toEqual({ id: ["demo.shop.orders:id IDENTITY"] });
  });

  it("gives only declared links as Dataform", async () => {
    const events = await eventsOf(SHOP, { asDataform: true });
    expect(linksOf(events)).toMatchObject({
      "shop.cities": "shop.grants shop.orders shop.positive > shop.cities",
      "shop.grants": " > ",
      "shop.made": " > shop.made",
    });
    expect(JSON.stringify(events)).not.toMatch(/columnLineage|"schema"|"sql"/);
  });

  it("adds what is stated by hand, except as Dataform", async () => {
    const stated = {
      actions: {
        grants: { inputs: ["cities"], outputs: ["demo.crm.deals"], columns: { "demo.crm.deals.size": ["cities.n"] } },
      },
      consumers: { Board: { inputs: ["cities"] } },
    };
    const files = { ...SHOP, "sqlx-lineage.yaml": JSON.stringify({ lineage: stated }) };
    const events = await eventsOf(files);
    expect(linksOf(events)).toMatchObject({
      "shop.grants": "shop.cities shop.orders > audit.log crm.deals",
      "consumer:Board": "shop.cities > ",
    });
    expect(columnsOf(lastEventOf(events, "grants").outputs[1])).toEqual({
      size: ["demo.shop.cities:n TRANSFORMATION"],
    });
    expect(linksOf(await eventsOf(files, { asDataform: true }))).toEqual(
      linksOf(await eventsOf(SHOP, { asDataform: true })),
    );
  });

  it("counts the table that an UPDATE takes values from as an input", async () => {
    const [event] = await eventsOf({
      "t.sqlx": sqlx("operations", "UPDATE ${self()} SET a = b WHERE TRUE", "hasOutput: true"),
    });
    expect(linksOf([event])).toEqual({ "shop.t": "shop.t > shop.t" });
  });
});

describe("a job with several outputs", () => {
  const script = (sql) => ({ "a.sqlx": view("SELECT 1 AS x"), "t.sqlx": sqlx("operations", sql, "hasOutput: true") });
  const SEPARATE = script(`CREATE TABLE \${self()} AS SELECT COUNT(*) AS n FROM \${ref("a")};
    INSERT INTO d.log (m) SELECT m FROM d.messages WHERE id IN (SELECT id FROM d.open); DROP TABLE d.old`);

  it("says which input feeds which", async () => {
    const { entries } = lastEventOf(await eventsOf(SEPARATE), "t").job.facets.lineage;
    const tables = (inputs) => short(inputs.filter(({ field }) => !field));
    expect(entries.map((entry) => `${tables(entry.inputs)} > ${short([entry])}`)).toEqual([
      "d.messages d.open > d.log",
      " > d.old",
      "shop.a > shop.t",
    ]);
    expect(edgesOf(entries[0].fields.m.inputs)).toEqual(["demo.d.messages:m IDENTITY"]);
  });

  it("gives Google only those links", async () => {
    const events = (await eventsOf(SEPARATE)).filter(({ job }) => job.name.endsWith(".t"));
    expect(events.flatMap(googleMessages).map((one) => `${one.eventType} ${linksOf([one])["shop.t"]}`)).toEqual([
      "START shop.a > shop.t",
      "RUNNING d.messages d.open > d.log",
      "RUNNING  > d.old",
      "COMPLETE shop.a > shop.t",
    ]);
  });

  it("needs no more words where every input feeds every output", async () => {
    const files = script("CREATE TABLE ${self()} AS SELECT * FROM d.s; INSERT INTO d.copy (x) SELECT x FROM d.s");
    expect(lastEventOf(await eventsOf(files), "t").job.facets.lineage).toBeUndefined();
  });
});

describe("runs", () => {
  it("are a START and a later COMPLETE, marked as static, under one parent", async () => {
    const events = await eventsOf(SHOP);
    expect(runsOf(events)).toEqual(Array(7).fill("START COMPLETE"));
    expect(events[0].eventTime < events[1].eventTime).toBe(true);
    expect(new Set(events.map(({ run }) => run.facets.parent.run.runId)).size).toBe(1);
    expect(events.every(({ run }) => run.facets.sqlxLineage_staticAnalysis.staticAnalysis)).toBe(true);
    expect(events[0].job).toMatchObject({ namespace: "dataform", name: "demo.shop.cities" });
  });

  it("become one JobEvent each when asked", async () => {
    const events = await eventsOf(SHOP, { jobEvents: true });
    expect(events).toHaveLength(7);
    expect(events.filter((event) => event.run || event.eventType || !event.schemaURL.endsWith("JobEvent"))).toEqual([]);
  });

  it("tell of gaps", async () => {
    const events = await eventsOf(SHOP);
    expect(lastEventOf(events, "dynamic").run.facets.extractionError.errors[0].errorMessage).toMatch(/^dynamic_sql/);
    expect(lastEventOf(events, "orders").run.facets.extractionError).toBeUndefined();
  });

  const [task, dag] = ["0190c1f2-0000-7000-8000-000000000001", "0190c1f2-0000-7000-8000-000000000002"];
  const context = JSON.stringify({ parent: { run: { runId: dag }, job: { namespace: "a/b", name: "c" } } });
  it.each([
    [{ OPENLINEAGE_PARENT_ID: `airflow/dag.task/${task}` }, "dag.task", "dag.task", 0],
    [{ OPENLINEAGE_PARENT_ID: `a/dag.task/${task}`, OPENLINEAGE_ROOT_PARENT_ID: `a/dag/${dag}` }, "dag.task", "dag", 0],
    [{ OPENLINEAGE_PARENT_ID: `a/dag.task/${task}`, OPENLINEAGE_CONTEXT: context }, "c", "c", 0],
    [{ OPENLINEAGE_PARENT_ID: `a/dag.task/${task}`, OPENLINEAGE_CONTEXT: "{" }, "dag.task", "dag.task", 1],
    [{ OPENLINEAGE_PARENT_ID: "a/b/no-uuid" }, "demo", "demo", 1],
  ])("nest under a scheduler's run with %j", async (environment, parent, root, notes) => {
    const host = testHost({ environment });
    const [{ run }] = await eventsOf(SHOP, {}, host);
    expect(run.facets.parent).toMatchObject({ job: { name: parent }, root: { job: { name: root } } });
    expect(host.notes).toHaveLength(notes);
  });
});

describe("column lineage", () => {
  it("has transformations, nested fields and dataset-wide inputs", async () => {
    const [orders] = lastEventOf(await eventsOf(SHOP), "orders").outputs;
    expect(columnsOf(orders)).toMatchObject({
      id: ["demo.raw.orders:id IDENTITY"],
      email_hash: ["demo.raw.orders:email TRANSFORMATION masked"],
      "ship.city": ["demo.raw.orders:addr.city IDENTITY"],
      "ship.zone": [],
    });
    expect(edgesOf(orders.facets.columnLineage.dataset)).toEqual(["demo.raw.orders:paid FILTER"]);
  });

  it("leaves an unknown column out", async () => {
    const [{ outputs }] = await eventsOf({ "v.sqlx": view("SELECT a.id, who FROM d.a AS a CROSS JOIN d.b AS b") });
    expect(columnsOf(outputs[0])).toEqual({ id: ["demo.d.a:id IDENTITY"] });
  });

  it("spells a column one way in every event", async () => {
    const files = { "a.sqlx": view("SELECT Geo.City AS x FROM d.t"), "b.sqlx": view("SELECT GEO.CITY AS x FROM d.t") };
    const [a, , b] = await eventsOf(files, { schemas: "partial" });
    expect(columnsOf(b.outputs[0])).toEqual(columnsOf(a.outputs[0]));
    expect(schemaOf(b.inputs[0])).toContain(b.outputs[0].facets.columnLineage.fields.x.inputFields[0].field);
  });
});

describe("schemas", () => {
  it("are sent only for tables whose columns are all known", async () => {
    const events = await eventsOf(SHOP);
    const { inputs, outputs } = lastEventOf(events, "orders");
    expect(schemaOf(inputs[0])).toBeUndefined();
    expect(schemaOf(lastEventOf(events, "everything").outputs[0])).toBeUndefined();
    expect(outputs[0].facets.schema.fields).toMatchObject([
      { name: "id", description: "The key." },
      { name: "email_hash" },
      { name: "ship", fields: [{ name: "city" }, { name: "zone" }] },
    ]);
    expect(lastEventOf(events, "cities").inputs[0].facets.schema).toEqual(outputs[0].facets.schema);
  });

  it("take their types from a schema file", async () => {
    const fields = [
      { name: "id", type: "INTEGER" },
      { name: "tags", type: "STRING", mode: "REPEATED" },
    ];
    const files = {
      ".sqlx-lineage/schemas/demo.d.t.json": JSON.stringify(fields),
      "v.sqlx": view("SELECT * FROM d.t"),
    };
    const [{ inputs, outputs }] = await eventsOf(files);
    const expected = [
      { name: "id", type: "INT64" },
      { name: "tags", type: "ARRAY<STRING>" },
    ];
    expect([inputs[0].facets.schema.fields, outputs[0].facets.schema.fields]).toEqual([expected, expected]);
  });

  it("list every name that lineage uses when partial, whatever is selected", async () => {
    const events = await eventsOf(SHOP, { schemas: "partial", selected: new Set(["demo.shop.orders"]) });
    expect(events).toHaveLength(2);
    expect(schemaOf(events[0].inputs[0]).sort()).toEqual(["addr", "addr.city", "email", "id", "paid"]);
    expect(schemaOf(events[0].outputs[0])).toEqual(["id", "email_hash", "ship", "ship.city", "ship.zone"]);
  });

  it("and SQL can be switched off", async () => {
    const text = JSON.stringify(await eventsOf(SHOP, { schemas: "none", sql: false }));
    expect(text).not.toMatch(/"schema"|"sql"|SELECT/);
    expect(text).toContain("columnLineage");
  });
});

describe("other facets", () => {
  it("come with a warning where tables have no project", async () => {
    const host = testHost();
    await eventsOf({ "workflow_settings.yaml": "defaultDataset: d", "v.sqlx": view("SELECT 1 AS a") }, {}, host);
    expect(host.notes).toEqual([expect.stringContaining("--default-database")]);
  });

  it("describe the action and its table", async () => {
    const { job, outputs } = lastEventOf(await eventsOf(SHOP), "orders");
    expect(job.facets).toMatchObject({
      jobType: { processingType: "BATCH", integration: "DATAFORM", jobType: "TABLE" },
      documentation: { description: "Paid orders." },
      tags: { tags: [{ key: "daily", value: "true" }] },
      sql: { query: expect.stringContaining("FROM `demo.raw.orders`") },
    });
    expect(outputs[0].facets).toMatchObject({
      datasetType: { datasetType: "TABLE" },
      tags: { tags: [{ key: "daily" }, { key: "key", field: "id" }] },
    });
  });

  it.each([
    ["https://me:s3cret@github.com/acme/dw.git", "https://github.com/acme/dw/blob/abc/dw/a%20b.sqlx"],
    ["git@gitlab.com:acme/dw.git", "https://gitlab.com/acme/dw/-/blob/abc/dw/a%20b.sqlx"],
    ["ssh://s3cret@git.acme.test:2222/dw.git", "https://git.acme.test/dw.git"],
    ["https://git.acme.test/dw.git?token=s3cret#s3cret", "https://git.acme.test/dw.git"],
    ["me:s3cret@git.acme.test:dw.git", "https://git.acme.test/dw.git"],
    ["https://me:1/s3cret@git.acme.test/dw.git", undefined],
    ["ext::helper s3cret", undefined],
    ["/home/me/dw", undefined],
    ["C:\\dw", undefined],
  ])("locate the source behind %s without its credentials", (remote, url) => {
    const facet = sourceLocationFacet({ remote, commit: "abc", prefix: "dw/" }, "a b.sqlx");
    expect(facet?.url).toBe(url);
    expect(JSON.stringify(facet ?? "")).not.toContain("s3cret");
  });

  it.each([
    ["p.d.t", "bigquery", "p.d.t"],
    ["p.eu.connection/public.users", "p.eu.connection", "public.users"],
    ["projects/p/locations/eu/connections/c/users", "projects/p/locations/eu/connections/c", "users"],
    ["gs://bucket/folder/file.csv", "gs://bucket", "folder/file.csv"],
  ])("name the table %s", (id, namespace, name) => {
    expect(datasetName(id, "bigquery")).toEqual({ namespace, name });
  });
});
