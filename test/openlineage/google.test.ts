import { describe, expect, it } from "vitest";
import { deliver } from "../../server/src/openlineage/delivery/deliver";
import { findUndelivered, resend } from "../../server/src/openlineage/delivery/resend";
import { describeDelivery } from "../../server/src/openlineage/summary";
import { googleMessages } from "../../server/src/openlineage/transports/google-event";
import { NetworkError } from "../../server/src/project/network";
import { googleError, runsOf, startReceiver } from "./support/receiver";
import { staticRuns, table, testHost } from "./support/host";

const google = (more) => ({ destinations: [{ type: "gcplineage", chosenBy: "user", location: "EU", ...more }] });

/** Stands in for the network and for credentials, so that Google's real addresses can be seen but never reached. */
function offline(answer = () => 200) {
  const calls = [];
  const host = testHost({
    googleCredentials: () => ({ headersFor: async () => ({}) }),
    async http({ url }) {
      calls.push({ url: new URL(url), time: host.clock.now() });
      return { status: answer(new URL(url)), headers: {}, text: "" };
    },
  });
  return { host, calls };
}

describe("Google's Data Lineage API", () => {
  it("gets each event in its table's project, with a request id that a retry repeats", async () => {
    const receiver = await startReceiver((_, count) => (count === 1 ? { status: 503 } : undefined));
    const runs = staticRuns(1, () => ({ outputs: [table("acme.com:other.d.t")] }));
    await deliver(runs, google({ url: receiver.url }), testHost());
    const [first, retry, end] = receiver.requests.map(({ url }) => url.split("?requestId="));
    expect(first[0]).toBe("/v1/projects/acme.com%3Aother/locations/eu:processOpenLineageRunEvent");
    expect(first[1]).toMatch(/^[\da-f-]{36}$/);
    expect([retry[1] === first[1], end[1] === first[1]]).toEqual([true, false]);
    expect(receiver.accepted[0].job.facets.gcp_lineage).toMatchObject({
      displayName: "Dataform static analysis: demo.shop.t0",
      origin: { sourceType: "CUSTOM" },
    });
  });

  it.each([
    ["redirects", () => 302],
    [
      "does not exist",
      () => {
        throw new NetworkError("no such host", "ENOTFOUND");
      },
    ],
  ])("is reached at the global endpoint when the regional one %s", async (_, regional) => {
    const { host, calls } = offline(({ host }) => (host.includes(".rep.") ? regional() : 200));
    expect(await deliver(staticRuns(1), google(), host)).toMatchObject([{ sent: 2 }]);
    expect(calls.map(({ url }) => url.host)).toEqual([
      "datalineage.eu.rep.googleapis.com",
      "datalineage.googleapis.com",
      "datalineage.googleapis.com",
    ]);
  });

  it("is not looked for at a host that a project's location makes up", async () => {
    const { host, calls } = offline();
    await expect(deliver(staticRuns(1), google({ location: "x.test/" }), host)).rejects.toThrow(/no Google location/);
    expect(calls).toEqual([]);
  });

  it.each([
    ["EU", 1000],
    ["europe-west1", 2000],
  ])("gets fewer calls in any minute than the quota of %s", async (location, quota) => {
    const { host, calls } = offline();
    await deliver(staticRuns(1500), google({ location }), host);
    expect(calls).toHaveLength(3000);
    expect(calls.slice(quota).filter(({ time }, index) => time - calls[index].time < 60_000)).toEqual([]);
  });

  it.each([
    [
      googleError(403, "SERVICE_DISABLED", { consumer: "projects/77" }),
      /skip_reason=api_disabled .*services enable.* 77/,
    ],
    [googleError(403, "IAM_PERMISSION_DENIED"), /skip_reason=permission_denied .*roles\/datalineage.producer .* demo/],
    [googleError(403, "USER_PROJECT_DENIED"), /skip_reason=permission_denied .*GOOGLE_CLOUD_QUOTA_PROJECT/],
    [googleError(401, "CREDENTIALS_MISSING"), /skip_reason=unauthenticated .*no token was sent/],
  ])("stops the run and names the remedy for %j", async (error, remedy) => {
    const receiver = await startReceiver(() => error);
    const [delivery] = await deliver(staticRuns(100), google({ url: receiver.url }), testHost());
    expect(describeDelivery(delivery).slice(0, 2)).toEqual([
      expect.stringMatching(remedy),
      expect.stringMatching(/^Sent 0 /),
    ]);
    expect(receiver.requests.length).toBeLessThanOrEqual(8);
    expect(delivery.undelivered).toBe(200);
  });

  it("gets an ABORT for each started run when cancelled during a wait for the quota", async () => {
    const [receiver, cancellation] = [await startReceiver(), new AbortController()];
    const host = testHost({ note: () => cancellation.abort() });
    await deliver(staticRuns(2), google({ url: receiver.url, requestsPerMinute: 2 }), {
      ...host,
      cancel: cancellation.signal,
    });
    expect(runsOf(receiver.accepted)).toEqual(["START ABORT", "START ABORT"]);
  });

  it("gets every event of 2,000 actions in order, through faults, a refusal and a resend", async () => {
    const faults = new Map([
      [701, "hang"],
      [97, "reset"],
      [53, { status: 500 }],
      [41, { ...googleError(429, "RATE_LIMIT_EXCEEDED"), headers: { "retry-after": "2" } }],
    ]);
    const receiver = await startReceiver((_, count) =>
      count === 3000
        ? googleError(403, "IAM_PERMISSION_DENIED")
        : [...faults].find(([each]) => count % each === 0)?.[1],
    );
    const [host, runs, route] = [testHost(), staticRuns(2000), google({ url: receiver.url, timeoutMs: 1500 })];
    const keyOf = ({ run, eventType }) => `${run.runId} ${eventType}`;
    const keysOf = (events) => [...new Set(events.map(keyOf))];

    const [delivery] = await deliver(runs, route, host);
    const { batches } = await findUndelivered(host.root, route);
    const kept = batches.flatMap(({ sequences }) => sequences.flat());
    expect(delivery).toMatchObject({
      undelivered: 4000 - delivery.sent,
      stoppedBy: { skipReason: "permission_denied" },
    });
    expect(kept).toHaveLength(delivery.undelivered);
    expect(keysOf([...receiver.accepted, ...kept])).toHaveLength(4000);

    expect(await resend(batches, host)).toMatchObject([{ sent: kept.length, undelivered: 0 }]);
    // As Google does, a repeated request id counts once.
    const stored = new Map(receiver.accepted.map((event) => [keyOf(event), event]));
    expect(runsOf([...stored.values()])).toEqual(Array(2000).fill("START COMPLETE"));
  });
});

describe("Google's limits", () => {
  it("divide more than 1,000 links among messages of one run", () => {
    const inputs = Array.from({ length: 1200 }, (_, index) => table(`p.d.in${index}`));
    const [run] = staticRuns(1, () => ({ inputs, outputs: [table("p.d.a"), table("p.d.b")] }));
    const messages = run.flatMap(googleMessages);
    expect(messages.map(({ eventType }) => eventType)).toEqual(["START", "RUNNING", "RUNNING", "COMPLETE"]);
    expect(Math.max(...messages.map(({ inputs, outputs }) => inputs.length * outputs.length))).toBe(1000);
    expect(messages.slice(1).flatMap((message) => message.inputs)).toEqual(inputs);
  });

  it("shed the facets of a huge event, and fit the display name", () => {
    const job = {
      namespace: "dataform",
      name: `p.d.é/${"x".repeat(300)}`,
      facets: { sql: { query: "x".repeat(6e6) } },
    };
    const [message] = googleMessages(staticRuns(1, () => ({ job }))[0][1]);
    expect(JSON.stringify(message).length).toBeLessThan(2000);
    expect(message.job.facets.gcp_lineage.displayName).toMatch(/^[\w \-:&.]{200}$/);
    expect(message.inputs).toEqual([table("demo.raw.source")]);
  });
});
