import { describe, expect, it } from "vitest";
import { readProjectFiles } from "../../server/src/host/disk";
import { CATALOGS } from "../../server/src/openlineage/config/catalog";
import { parsePage } from "../../server/src/openlineage/invocation/reply";
import { googleMessages } from "../../server/src/openlineage/transports/google-event";
import { invoked, SHOP } from "./support/shop";
import { haveSpec, SPEC_FOLDER, specChecker } from "./support/spec";
import { eventsOf, testHost } from "./support/host";

const isSkipped = !haveSpec && !process.env.CI;
if (isSkipped) {
  process.stderr.write(`Skipped checking events against OpenLineage's schemas: ${SPEC_FOLDER} is missing.\n`);
}

const host = () =>
  testHost({
    environment: { OPENLINEAGE__TAGS: '{"job": {"team": "data"}, "run": {"attempt": 1}}' },
    repository: async () => ({ remote: "git@github.com:acme/dw.git", commit: "abc", branch: "main", prefix: "" }),
  });

describe.skipIf(isSkipped)("OpenLineage's schemas", () => {
  it("are there", () => {
    expect(haveSpec, `Put OpenLineage's spec folder at ${SPEC_FOLDER}, or name it in OPENLINEAGE_SPEC.`).toBe(true);
  });

  const options = [
    {},
    { schemas: "partial", operationWrites: true },
    { asDataform: true },
    { jobEvents: true },
    ...CATALOGS.map((catalog) => ({ catalog })),
  ];
  it.each(options)("accept every event and facet with %j", async (request) => {
    const several = {
      ...SHOP,
      "several.sqlx": `config { type: "table" }
        SELECT a FROM d.a WHERE b post_operations { INSERT INTO d.log (m) SELECT m FROM d.m }`,
    };
    const events = [
      ...(await eventsOf(several, request, host())),
      ...(await eventsOf(readProjectFiles("examples"), request, host())),
    ];
    expect(events.length).toBeGreaterThan(20);
    expect(events.flatMap(specChecker())).toEqual([]);
  });

  it("accept a real run, also in Google's form", async () => {
    const workflowInvocationActions = [
      invoked("orders", "SUCCEEDED"),
      invoked("cities", "FAILED", { failureReason: "Not found" }),
      invoked("made", "CANCELLED"),
    ];
    const { actions } = parsePage({ workflowInvocationActions }, "the reply");
    const statistics = new Map([[actions[0], { rowCount: 3, size: 90 }]]);
    const events = await eventsOf(SHOP, { invocation: { actions, statistics } }, host());
    expect(events).toHaveLength(6);
    const forGoogle = JSON.parse(JSON.stringify(events.flatMap(googleMessages)));
    expect([...events, ...forGoogle].flatMap(specChecker())).toEqual([]);
  });

  it("refuse a faulty facet", async () => {
    const [event] = await eventsOf(SHOP);
    delete event.outputs[0].facets.columnLineage.fields;
    expect(specChecker()(event)).toEqual([expect.stringMatching(/^columnLineage: .*fields/)]);
  });
});
