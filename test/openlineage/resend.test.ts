import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { listBatches, OUTBOX } from "../../server/src/openlineage/delivery/outbox";
import { view, writeProject } from "../support/projects";
import { emit, jsonLines } from "./support/emit";
import { runsOf, startReceiver } from "./support/receiver";
import { invoked } from "./support/shop";

const reading = (source) => ({
  "a.sqlx": view(`SELECT x FROM d.${source}`),
  "b.sqlx": view(`SELECT y FROM d.${source}`),
});
const linksIn = (events) =>
  events.flatMap(({ job, eventType, inputs }) =>
    inputs.map(({ name }) => `${job.name.at(-1)} ${eventType} ${name.slice(-3)}`),
  );
const ofJob = (job, events) => linksIn(events).filter((link) => link.startsWith(job));

/** A project that reads `old`, and a catalog that answers 503 to the events for which `isDown` holds. */
async function failedEmit({ isDown = () => true, path = "", flags = [], files = {} } = {}) {
  let isUp = false;
  const catalog = await startReceiver(({ event }) => (!isUp && isDown(event) ? { status: 503 } : undefined));
  const root = writeProject({ ...reading("old"), ...files });
  const send = (...more) => emit(root, ["--url", catalog.url + path, "--retries", "0", ...more]);
  expect(await send(...flags)).toMatchObject({ code: 1 });
  writeProject(reading("new"), root);
  return { ...catalog, root, send, recover: () => (isUp = true) };
}

describe("newer static lineage", () => {
  it.each([[[]], [["--job-events"]]])(
    "supersedes what is kept, so that failed emits do not pile up: %j",
    async (flags) => {
      const { root, send, recover, accepted } = await failedEmit({ flags });
      await send(...flags);
      expect(readdirSync(join(root, OUTBOX)).filter((name) => name !== ".gitignore")).toHaveLength(1);
      recover();
      await send();
      expect((await send("--resend")).stderr).toContain("No undelivered events");
      expect(ofJob("a", accepted)).toEqual(["a START new", "a COMPLETE new"]);
      expect(existsSync(join(root, OUTBOX))).toBe(false);
    },
  );

  it("supersedes only its own jobs", async () => {
    const { send, recover, accepted } = await failedEmit();
    recover();
    await send("--select", "a");
    await send("--resend");
    expect(linksIn(accepted)).toEqual(["a START new", "a COMPLETE new", "b START old", "b COMPLETE old"]);
    expect(runsOf(accepted)).toEqual(Array(4).fill("START COMPLETE"));
  });

  it("supersedes nothing at another destination, unless the kept events are taken there", async () => {
    const { root, url, send, recover, accepted } = await failedEmit({ path: "/in?tenant=one" });
    recover();
    await emit(root, ["--url", `${url}/in?tenant=two`]);
    expect(linksIn(jsonLines((await send("--resend", "--dry-run")).stdout))).toHaveLength(4);
    expect(await emit(root, ["--resend", "--url", `${url}/in?tenant=two`])).toMatchObject({ code: 0 });
    expect(linksIn(accepted).filter((link) => link.endsWith("old"))).toEqual([]);
  });

  it("ends the runs that the older emit started, without their lineage", async () => {
    const { send, recover, accepted } = await failedEmit({ isDown: ({ eventType }) => eventType !== "START" });
    recover();
    await send();
    expect(ofJob("a", accepted)).toEqual(["a START old", "a ABORT new", "a START new", "a COMPLETE new"]);
    expect(runsOf(accepted)).toEqual([...Array(3).fill("START ABORT"), ...Array(3).fill("START COMPLETE")]);
  });

  it("supersedes an emit that is still retrying", async () => {
    const root = writeProject(reading("old"));
    let newer;
    const { url, accepted } = await startReceiver(async ({ event }) => {
      if (!linksIn([event])[0]?.endsWith("COMPLETE old")) return;
      await (newer ??= emit(writeProject(reading("new"), root), ["--url", url, "--select", "a"]));
      return event.job.name.endsWith("a") ? { status: 503 } : undefined;
    });
    const older = await emit(root, ["--url", url, "--timeout", "60"]);
    expect(older).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("1 event that a newer emit has superseded"),
    });
    expect(ofJob("a", accepted).at(-1)).toBe("a COMPLETE new");
    expect(ofJob("b", accepted)).toEqual(["b START old", "b COMPLETE old"]);
    expect(existsSync(join(root, OUTBOX))).toBe(false);
  });

  it("never supersedes a real run", async () => {
    const files = { "run.json": JSON.stringify({ workflowInvocationActions: [invoked("a", "FAILED")] }) };
    const { send, recover, accepted } = await failedEmit({ files, flags: ["--invocation", "run.json"] });
    recover();
    await send();
    await send("--resend");
    expect(runsOf(accepted).slice(3)).toEqual(["START FAIL", "START FAIL"]);
  });
});

describe("a resend", () => {
  it("keeps the query of the URL", async () => {
    const { root, recover, requests } = await failedEmit({ path: "/in?tenant=one&api-version=2" });
    recover();
    expect(await emit(root, ["--resend"])).toMatchObject({ code: 0 });
    expect(requests.at(-1).url).toBe("/in?tenant=one&api-version=2");
  });

  it("asks for a URL whose query may hold a key, which is not stored", async () => {
    const { root, send, recover, accepted } = await failedEmit({ path: "/in?tenant=one&k=s3cret" });
    recover();
    expect(readFileSync(listBatches(root)[0].file, "utf8")).not.toContain("s3cret");
    expect(await emit(root, ["--resend"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("query of its URL"),
    });
    expect(accepted).toEqual([]);
    expect(await send("--resend")).toMatchObject({ code: 0 });
    expect(accepted).toHaveLength(4);
  });

  it("moves a catalog's events to a file only when a flag says so", async () => {
    const { root } = await failedEmit({
      path: "/in",
      files: { "openlineage.yml": "transport: { type: file, location: out.jsonl }" },
    });
    expect(await emit(root, ["--resend"])).toMatchObject({ code: 1 });
    expect(await emit(root, ["--resend", "--output", "out.jsonl"])).toMatchObject({ code: 0 });
    expect(jsonLines(readFileSync(join(root, "out.jsonl"), "utf8"))).toHaveLength(4);
  });

  it("sends a batch of the first release whole", async () => {
    const [root, { url, accepted }] = [writeProject(reading("new")), await startReceiver()];
    cpSync("test/openlineage/fixtures/undelivered", join(root, OUTBOX), { recursive: true });
    const stored = jsonLines(readFileSync(listBatches(root)[0].file, "utf8")).flatMap(({ events = [] }) => events);
    expect(await emit(root, ["--resend", "--url", url])).toMatchObject({ code: 0 });
    expect(stored).toHaveLength(4);
    expect(accepted.map((event) => JSON.stringify(event)).sort()).toEqual(
      stored.map((event) => JSON.stringify(event)).sort(),
    );
  });
});
