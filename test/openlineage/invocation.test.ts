import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadInvocation } from "../../server/src/openlineage/invocation/load";
import { analyze, temporaryFolder } from "../support/projects";
import { googleError, startReceiver } from "./support/receiver";
import { invoked, SHOP } from "./support/shop";
import { eventsOf, lastEventOf, testHost } from "./support/host";

const NAME = "projects/billing/locations/europe-west1/repositories/dw/workflowInvocations/1-a";
const ACTIONS = [
  invoked("orders", "SUCCEEDED"),
  invoked("cities", "FAILED", { failureReason: "Not found: Dataset demo:shop" }),
  invoked("made", "CANCELLED"),
  invoked("everything", "RUNNING"),
  invoked("positive", "SKIPPED"),
  invoked("dynamic", "CANCELLED", { invocationTiming: {} }),
];

function saved(content) {
  const file = join(temporaryFolder(), "reply.json");
  writeFileSync(file, Array.isArray(content) ? JSON.stringify({ workflowInvocationActions: content }) : content);
  return file;
}

async function eventsFor(request, host = testHost()) {
  return eventsOf(SHOP, { invocation: await loadInvocation(await analyze(SHOP), request, host) }, host);
}

describe("a workflow invocation", () => {
  it("gives the true outcome, times, error and job, with column lineage", async () => {
    const events = await eventsFor({ invocation: saved(ACTIONS) });
    expect(events.map(({ job, eventType }) => `${job.name.split(".")[2]} ${eventType}`)).toEqual([
      "cities START",
      "cities FAIL",
      "everything START",
      "made START",
      "made ABORT",
      "orders START",
      "orders COMPLETE",
    ]);
    const [start, fail] = events;
    expect([start.eventTime, fail.eventTime]).toEqual(["2026-02-01T03:00:01.123456789Z", "2026-02-01T03:00:09Z"]);
    expect(fail.run.facets).toMatchObject({
      errorMessage: { message: "Not found: Dataset demo:shop" },
      externalQuery: { externalQueryId: "job-cities", source: "bigquery" },
    });
    expect(fail.job.facets.sql.query).toBe("-- ran cities");
    expect(Object.keys(fail.outputs[0].facets.columnLineage.fields)).toEqual(["city", "n"]);
    expect(JSON.stringify(events)).not.toContain("staticAnalysis");
  });

  it("has the same events from a file and from all the pages of the API", async () => {
    const api = await startReceiver(({ url }, count) => {
      if (count === 1) return { status: 503 };
      const body = url.endsWith("pageToken=more")
        ? { workflowInvocationActions: ACTIONS.slice(0, 2) }
        : { workflowInvocationActions: ACTIONS.slice(2), nextPageToken: "more" };
      return { status: 200, body };
    });
    const fetched = await eventsFor({ invocation: NAME, dataformUrl: api.url });
    expect(api.requests[0].url).toBe(`/v1/${NAME}:query`);
    expect(fetched).toEqual(await eventsFor({ invocation: saved(ACTIONS) }));
  });

  it("has other run ids than the next one", async () => {
    const later = invoked("orders", "SUCCEEDED", { invocationTiming: { startTime: "2026-02-02T03:00:00Z" } });
    const [[a], [b]] = [
      await eventsFor({ invocation: saved([ACTIONS[0]]) }),
      await eventsFor({ invocation: saved([later]) }),
    ];
    expect(new Set([a, b].flatMap(({ run }) => [run.runId, run.facets.parent.run.runId])).size).toBe(4);
  });

  it("has the rows and bytes that the script's statements wrote to the table", async () => {
    const child = (jobId, tableId) => ({
      jobReference: { jobId },
      statistics: { query: { ddlTargetTable: { projectId: "demo", datasetId: "shop", tableId } } },
    });
    const queryPlan = [{ recordsWritten: "999" }, { recordsWritten: "12", shuffleOutputBytes: "480" }];
    const replies = {
      "/job-orders?location=EU": { statistics: { numChildJobs: "2" } },
      "?parentJobId=job-orders&projection=full": { jobs: [child("other", "scratch"), child("own", "orders")] },
      "/own?location=EU": { statistics: { query: { queryPlan } } },
    };
    const api = await startReceiver(({ url }) => ({
      body: replies[url.replace("/bigquery/v2/projects/demo/jobs", "")],
    }));
    const events = await eventsFor({ invocation: saved(ACTIONS), bigqueryUrl: api.url });
    expect(lastEventOf(events, "orders").outputs[0].outputFacets.outputStatistics).toMatchObject({
      rowCount: 12,
      size: 480,
    });
    expect(api.requests).toHaveLength(3);
  });

  it("finds the statements of another account's job, and counts no deleted row as written", async () => {
    const query = { numDmlAffectedRows: "9", dmlStats: { insertedRowCount: "4", deletedRowCount: "5" } };
    const destinationTable = { projectId: "demo", datasetId: "shop", tableId: "orders" };
    const merge = { configuration: { query: { destinationTable } }, statistics: { query } };
    const api = await startReceiver(({ url }) => ({
      body: url.includes("allUsers=true") ? { jobs: [merge] } : { statistics: { numChildJobs: "1" } },
    }));
    const events = await eventsFor({ invocation: saved(ACTIONS), bigqueryUrl: api.url });
    expect(lastEventOf(events, "orders").outputs[0].outputFacets.outputStatistics.rowCount).toBe(4);
  });

  it("is sent without statistics when its jobs cannot be read", async () => {
    const [api, host] = [await startReceiver(() => googleError(403, "IAM_PERMISSION_DENIED")), testHost()];
    const events = await eventsFor({ invocation: saved(ACTIONS), bigqueryUrl: api.url }, host);
    expect(lastEventOf(events, "orders").outputs[0].outputFacets).toBeUndefined();
    expect(host.notes).toEqual([expect.stringMatching(/rows and bytes are left out.*HTTP 403/)]);
  });

  it("tells of actions that the project lacks", async () => {
    const host = testHost();
    expect(await eventsFor({ invocation: saved([ACTIONS[0], invoked("gone", "SUCCEEDED")]) }, host)).toHaveLength(2);
    expect(host.notes).toEqual([expect.stringMatching(/lacks 1 action .* demo.shop.gone/)]);
  });

  it.each([
    [() => saved([invoked("gone", "SUCCEEDED")]), /--schema-suffix/],
    [() => saved("{"), /reply.json is not JSON/],
    [() => saved('{"name": "x"}'), /has no workflowInvocationActions/],
    [
      () => saved([invoked("orders", "FAILED", { invocationTiming: { startTime: "noon" } })]),
      /0.invocationTiming.startTime/,
    ],
    [() => saved([invoked("orders", "failed")]), /0.state: .*"FAILED"/],
    [() => "missing.json", /neither a file/],
  ])("that cannot be used is refused", async (invocation, message) => {
    await expect(eventsFor({ invocation: invocation() })).rejects.toThrow(message);
  });
});
