import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { deliver } from "../../server/src/openlineage/delivery/deliver";
import { listBatches, OUTBOX } from "../../server/src/openlineage/delivery/outbox";
import { findUndelivered, resend } from "../../server/src/openlineage/delivery/resend";
import { googleError, runsOf, startReceiver } from "./support/receiver";
import { NOW, staticRuns, testHost } from "./support/host";

const to = ({ url }, more = {}) => ({ type: "http", chosenBy: "user", url: `${url}/in`, ...more });
const waitingBatches = (root) => listBatches(root).flatMap(({ file, isWaiting }) => (isWaiting ? file : []));
const route = (...destinations) => ({ destinations });
const keptIn = async ({ root }) =>
  (await findUndelivered(root, undefined)).batches.flatMap(({ sequences }) => sequences.flat());
const resendTo = async (host, newRoute) => resend((await findUndelivered(host.root, newRoute)).batches, host);

async function send(runs, answer, more, observer = {}) {
  const [receiver, host] = [await startReceiver(answer), testHost()];
  const [delivery] = await deliver(runs, route(to(receiver, more)), { ...host, ...observer });
  return { receiver, host, delivery };
}

describe("delivery", () => {
  it("sends a bounded number at once, each START before its end, and leaves nothing behind", async () => {
    let [active, most] = [0, 0];
    const { receiver, host, delivery } = await send(staticRuns(40), async () => {
      most = Math.max(most, ++active);
      await new Promise((resolve) => setTimeout(resolve, 2));
      active--;
    });
    expect(runsOf(receiver.accepted)).toEqual(Array(40).fill("START COMPLETE"));
    expect(most).toBeLessThanOrEqual(8);
    expect(delivery).toMatchObject({ sent: 80, undelivered: 0 });
    expect(readdirSync(host.root)).toEqual([]);
  });

  it.each([
    ["7", 7000],
    [new Date(NOW + 30_000).toUTCString(), 30_000],
  ])("waits as Retry-After: %s says", async (after, milliseconds) => {
    const busy = { status: 429, headers: { "retry-after": after } };
    const { host, delivery } = await send(staticRuns(1), (_, count) => (count === 1 ? busy : undefined));
    expect(host.clock.now() - NOW).toBe(milliseconds);
    expect(delivery.sent).toBe(2);
  });

  it("keeps everything rather than wait for an hour", async () => {
    const { receiver, delivery } = await send(staticRuns(1), () => ({
      status: 503,
      headers: { "retry-after": "3600" },
    }));
    expect([receiver.requests.length, delivery.undelivered]).toEqual([1, 2]);
  });

  it("never sends the end of a run whose START was refused, and goes on with the others", async () => {
    const refuse = ({ event }) =>
      event.job.name.endsWith("t1") ? { status: 400, body: { message: "Bad." } } : undefined;
    const { receiver, host, delivery } = await send(staticRuns(3), refuse);
    expect(receiver.requests).toHaveLength(5);
    expect([...delivery.failures]).toEqual([["HTTP 400: Bad.", 1]]);
    expect(runsOf(await keptIn(host))).toEqual(["START COMPLETE"]);
  });

  it("gives up on a server that is down without trying every event", async () => {
    const { receiver, delivery } = await send(staticRuns(500), () => ({ status: 500 }));
    expect(receiver.requests.length).toBeLessThan(120);
    expect(delivery).toMatchObject({ sent: 0, undelivered: 1000, stoppedBy: { message: "HTTP 500" } });
  });

  it("knows Google's disabled API behind a plain URL", async () => {
    const { delivery } = await send(staticRuns(1), () => googleError(403, "SERVICE_DISABLED"));
    expect(delivery.stoppedBy).toEqual({ skipReason: "api_disabled", message: expect.stringContaining("gcloud") });
  });

  it("stops at a refused key, and neither repeats nor stores it", async () => {
    const echo = ({ headers }) => ({ status: 401, body: { message: `Bad: ${headers.authorization}` } });
    const { receiver, host, delivery } = await send(staticRuns(50), echo, { apiKey: "s3cret" });
    expect(receiver.requests.length).toBeLessThanOrEqual(8);
    expect(delivery.stoppedBy.skipReason).toBe("permission_denied");
    expect(delivery.stoppedBy.message + readFileSync(waitingBatches(host.root)[0], "utf8")).not.toContain("s3cret");
  });

  it("closes started runs with ABORT when cancelled, and completes a run of every job on a resend", async () => {
    const controller = new AbortController();
    const cancel = (_, count) => void (count === 5 && controller.abort());
    const { receiver, host, delivery } = await send(staticRuns(50), cancel, {}, { cancel: controller.signal });
    const runs = runsOf(receiver.accepted);
    expect(runs).toContain("START ABORT");
    expect(runs.filter((run) => !/^START (ABORT|COMPLETE)$/.test(run))).toEqual([]);
    expect(receiver.accepted.at(-1).outputs).toHaveLength(1);
    expect(await keptIn(host)).toHaveLength(delivery.undelivered);
    await resendTo(host, undefined);
    expect(runsOf(receiver.accepted).filter((run) => run !== "START ABORT")).toEqual(Array(50).fill("START COMPLETE"));
    const completed = receiver.accepted.filter(({ eventType }) => eventType === "COMPLETE");
    expect(new Set(completed.map(({ job }) => job.name)).size).toBe(50);
  });

  it.each([
    ["text/html", "<h1>Sign in</h1>", 0],
    ["text/plain", "\n<!DOCTYPE html><p>Sign in", 0],
    ["text/html", "OK", 2],
  ])("counts a 200 of %s with %j as %i events", async (type, page, sent) => {
    for (const more of [{}, { type: "gcplineage" }]) {
      const { delivery } = await send(
        staticRuns(1),
        () => ({ status: 200, headers: { "content-type": type }, page }),
        more,
      );
      expect(delivery).toMatchObject({ sent, undelivered: 2 - sent });
      expect(delivery.stoppedBy?.message.includes("sign-in")).toBe(sent === 0 || undefined);
    }
  });

  it.each([
    ["ABORTED", 2],
    ["ALREADY_EXISTS", 0],
  ])("repeats a request after Google's 409 only if it is ABORTED: %s", async (status, sent) => {
    const conflict = (_, count) => (count === 1 ? { status: 409, body: { error: { code: 409, status } } } : undefined);
    expect((await send(staticRuns(1), conflict, { type: "gcplineage" })).delivery.sent).toBe(sent);
  });

  it("sends although the project's folder cannot hold undelivered events", async () => {
    const [receiver, host] = [await startReceiver(), testHost()];
    writeFileSync(join(host.root, ".sqlx-lineage"), "");
    expect(await deliver(staticRuns(1), route(to(receiver)), host)).toMatchObject([{ sent: 2 }]);
  });
});

describe("a composite transport", () => {
  const refuseSecond = ({ event }) => (event.job.name.endsWith("t1") ? { status: 422 } : undefined);
  it.each([
    [{}, 6, [2, 0]],
    [{ continueOnFailure: false }, 4, [2, 2]],
    [{ continueOnSuccess: false }, 2, [0, 0]],
  ])("with %j", async (policy, secondGets, undelivered) => {
    const [first, second, host] = [await startReceiver(refuseSecond), await startReceiver(), testHost()];
    const deliveries = await deliver(staticRuns(3), { ...route(to(first), to(second)), ...policy }, host);
    expect([first.accepted.length, second.accepted.length]).toEqual([4, secondGets]);
    expect(deliveries.map((delivery) => delivery.undelivered)).toEqual(undelivered);
    expect(await keptIn(host)).toHaveLength(undelivered[0] + undelivered[1]);
  });

  it("resends only to the destination that failed", async () => {
    let isUp = false;
    const [first, second] = [await startReceiver(() => (isUp ? undefined : { status: 404 })), await startReceiver()];
    const [host, both] = [testHost(), route(to(first), to(second))];
    await deliver(staticRuns(2), both, host);
    isUp = true;
    await resendTo(host, both);
    expect([first.accepted.length, second.accepted.length]).toEqual([4, 4]);
  });
});

describe("kept events", () => {
  const refuseEnds = ({ event }) => (event.eventType === "COMPLETE" ? { status: 400 } : undefined);

  it("survive a failed resend, and go unchanged to a corrected URL", async () => {
    const runs = staticRuns(3);
    const { host } = await send(runs, refuseEnds);
    expect(await resendTo(host, undefined)).toMatchObject([{ sent: 0, undelivered: 3 }]);
    const corrected = await startReceiver();
    await resendTo(host, route(to(corrected)));
    expect(corrected.requests.map(({ text }) => text).sort()).toEqual(runs.map(([, end]) => JSON.stringify(end)));
    expect(existsSync(join(host.root, OUTBOX))).toBe(false);
  });

  it("stay when they are only printed, or meant for another kind of catalog", async () => {
    const { host } = await send(staticRuns(1), refuseEnds);
    await resendTo(host, route({ type: "console" }));
    expect(host.printed).toHaveLength(1);
    expect(await findUndelivered(host.root, route({ type: "gcplineage" }))).toMatchObject({
      batches: [],
      problems: [/is for/],
    });
    expect(await keptIn(host)).toHaveLength(1);
  });

  it("are left alone while another process sends them, but not for ever", async () => {
    const { host } = await send(staticRuns(1), refuseEnds);
    const [file] = waitingBatches(host.root);
    const taken = file.replace(".jsonl", `.sending-${process.ppid}.jsonl`);
    renameSync(file, taken);
    expect(waitingBatches(host.root)).toEqual([]);
    utimesSync(taken, 0, 0);
    expect(waitingBatches(host.root)).toEqual([taken]);
  });

  it("outlast a log that a crash cut short", async () => {
    const { host } = await send(staticRuns(2), () => ({ status: 404 }));
    appendFileSync(waitingBatches(host.root)[0], '{"settled":[0,0]}\n{"sett');
    expect(runsOf(await keptIn(host))).toEqual(["COMPLETE", "START COMPLETE"]);
  });

  it.each([
    [(text) => text.replace('"version":1', '"version":2'), /newer version/],
    [(text) => text.slice(0, -20), /line 2 is damaged/],
  ])("are never touched in a file that cannot be read", async (damage, problem) => {
    const { host } = await send(staticRuns(1), () => ({ status: 404 }));
    const [file] = waitingBatches(host.root);
    const text = damage(readFileSync(file, "utf8"));
    writeFileSync(file, text);
    expect(await findUndelivered(host.root, undefined)).toEqual({
      batches: [],
      problems: [expect.stringMatching(problem)],
    });
    expect(readFileSync(file, "utf8")).toBe(text);
  });
});
