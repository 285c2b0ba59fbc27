import { describe, expect, it } from "vitest";
import { readEmitConfig } from "../../server/src/openlineage/prepare";
import { parsePage } from "../../server/src/openlineage/invocation/reply";
import { view, writeProject } from "../support/projects";
import { emit } from "./support/emit";
import { runsOf, startReceiver } from "./support/receiver";
import { invoked, SHOP } from "./support/shop";
import { eventsOf, lastEventOf, testHost } from "./support/host";

const DATAHUB = "/openapi/openlineage/api/v1/lineage";
const ATLAN = "/events/openlineage/generic-openlineage/api/v1/lineage";
const OPENMETADATA = "/api/v1/openlineage/lineage";
const namesIn = ({ facets }) => facets.schema?.fields.map(({ name }) => name);
const FILES = { "a.sqlx": view("SELECT id FROM d.t WHERE id IN (SELECT id FROM d.filter)") };

it.each([
  ["", undefined, "marquez", "/api/v1/lineage"],
  ["/marquez/api/v1/lineage", undefined, "marquez"],
  [`/api/gms${DATAHUB}`, undefined, "datahub"],
  [OPENMETADATA, undefined, "openmetadata"],
  [ATLAN, undefined, "atlan"],
  ["/other/api/v1/lineage", undefined, "generic"],
  ["", "generic", "generic", "/api/v1/lineage"],
  ["", "datahub", "datahub", DATAHUB],
  ["", "openmetadata", "openmetadata", OPENMETADATA],
  ["/gateway", "marquez", "marquez"],
])("the path %j with --catalog %s is %s", (path, catalog, expected, fullPath = path) => {
  const [destination] = readEmitConfig({ url: `http://a.test${path}`, catalog }, testHost()).route.destinations;
  expect(destination).toMatchObject({ catalog: expected, url: `http://a.test${fullPath}` });
});

it.each(["generic", "marquez", "datahub", "openmetadata", "atlan"])(
  "%s gets a type for every field",
  async (catalog) => {
    const all = (fields = []) => fields.flatMap((field) => [field, ...all(field.fields)]);
    const events = await eventsOf(SHOP, { catalog });
    const datasets = events.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
    const types = datasets.flatMap(({ facets }) => all(facets.schema?.fields)).map(({ type }) => type);
    expect(types).toContain("UNKNOWN");
    expect(types).not.toContain(undefined);
    expect(JSON.stringify(events)).not.toContain("partialSchema");
  },
);

describe("Marquez", () => {
  it("gets a partial schema only for a table whose columns are linked", async () => {
    const schemas = async (request) => lastEventOf(await eventsOf(FILES, request), "a").inputs.map(namesIn);
    expect(await schemas({ catalog: "marquez" })).toEqual([undefined, ["id"]]);
    expect(await schemas({ catalog: "marquez", schemas: "complete" })).toEqual([undefined, undefined]);
    expect(await schemas({ catalog: "datahub" })).toEqual([undefined, undefined]);
    expect(await schemas({ catalog: "datahub", schemas: "partial" })).toEqual([["id"], ["id"]]);
  });

  it.each(["marquez", "atlan"])("and Atlan get the parent's events round the others: %s", async (catalog) => {
    const { url, accepted } = await startReceiver();
    await emit(writeProject(FILES), ["--url", url, "--catalog", catalog]);
    expect(accepted.map(({ job, eventType }) => `${job.name} ${eventType}`)).toEqual([
      "demo START",
      "demo.shop.a START",
      "demo.shop.a COMPLETE",
      "demo COMPLETE",
    ]);
    expect(accepted[1].run.facets.parent.run.runId).toBe(accepted[3].run.runId);
  });

  it("gets no events for a scheduler's run", async () => {
    const environment = { OPENLINEAGE_PARENT_ID: "airflow/dag.task/0190c1f2-0000-7000-8000-000000000001" };
    expect(await eventsOf(FILES, { catalog: "marquez" }, testHost({ environment }))).toHaveLength(2);
  });

  it.each([
    ["SUCCEEDED", "START COMPLETE"],
    ["FAILED", "START FAIL"],
    ["CANCELLED", "START ABORT"],
    ["RUNNING", "START"],
  ])("gets the outcome of an invocation with an action that is %s", async (state, run) => {
    const workflowInvocationActions = [invoked("orders", "SUCCEEDED"), invoked("cities", state)];
    const invocation = { ...parsePage({ workflowInvocationActions }, "the reply"), statistics: new Map() };
    const events = await eventsOf(SHOP, { catalog: "marquez", invocation });
    expect(runsOf(events)[0]).toBe(run);
    expect(events[1].run.facets.parent.run.runId).toBe(events[0].run.runId);
  });
});

describe("DataHub", () => {
  it("gets an engine, no parent, and nested fields by dotted names", async () => {
    const { run, outputs } = lastEventOf(await eventsOf(SHOP, { catalog: "datahub" }), "orders");
    expect(run.facets.processing_engine).toMatchObject({ name: "Dataform", version: "3.0.62" });
    expect(run.facets.parent).toBeUndefined();
    expect(namesIn(outputs[0])).toEqual(["id", "email_hash", "ship", "ship.city", "ship.zone"]);
  });

  it("gets its own form of the events that were kept for a URL without its path", async () => {
    const { url, accepted } = await startReceiver((request) => (request.url === DATAHUB ? undefined : { status: 404 }));
    const root = writeProject(FILES);
    await emit(root, ["--url", url]);
    expect(await emit(root, ["--resend", "--url", url + DATAHUB])).toMatchObject({ code: 0 });
    expect(accepted.every(({ run }) => run.facets.processing_engine && !run.facets.parent)).toBe(true);
    expect(lastEventOf(accepted, "a").inputs.map(namesIn)).toEqual([undefined, undefined]);
  });
});

describe("OpenMetadata", () => {
  it.each([
    ["success", 0, /Sent 2 events/],
    ["partial_success", 1, /1 dataset\(s\) could not be resolved[^]*1 event not delivered/],
  ])("gets column lineage among the output facets too, and may answer 200 with %s", async (status, code, message) => {
    const { url, requests } = await startReceiver(({ event }) => ({
      status: 200,
      body: { status: event.eventType === "START" ? "success" : status, message: "1 dataset(s) could not be resolved" },
    }));
    const result = await emit(writeProject(FILES), ["--url", url + OPENMETADATA]);
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
    const [{ facets, outputFacets }] = requests[1].event.outputs;
    expect(Object.keys(outputFacets.columnLineage.fields)).toEqual(["id"]);
    expect(outputFacets.columnLineage).toEqual(facets.columnLineage);
  });
});
