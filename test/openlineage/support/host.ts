// An `EmitHost` for tests: real files and real HTTP, but no credentials and a clock that never waits.
import { setImmediate } from "node:timers/promises";
import { googleCredentials } from "../../../server/src/host/google-credentials";
import { createHttp } from "../../../server/src/host/http";
import { buildEvents, readEmitConfig } from "../../../server/src/openlineage/prepare";
import { eventsFor } from "../../../server/src/openlineage/events/catalog-form";
import { runEvent, STATIC_ANALYSIS } from "../../../server/src/openlineage/spec";
import { analyze, temporaryFolder } from "../../support/projects";

export const NOW = Date.parse("2026-03-01T12:00:00Z");

/** Sleeping moves the time on at once. */
export function fastClock() {
  let time = NOW;
  return {
    now: () => time,
    async sleep(milliseconds, cancel) {
      const end = time + milliseconds;
      await setImmediate();
      cancel?.throwIfAborted();
      time = Math.max(time, end);
    },
  };
}

export function testHost(overrides = {}) {
  const root = overrides.root ?? temporaryFolder();
  const [printed, notes] = [[], []];
  return {
    root,
    folders: [root],
    home: temporaryFolder(),
    environment: {},
    clock: fastClock(),
    http: createHttp({}),
    googleCredentials: (keyFile) => googleCredentials({}, keyFile),
    repository: async () => undefined,
    print: (line) => void printed.push(line),
    note: (message) => void notes.push(message),
    printed,
    notes,
    ...overrides,
  };
}

/** A project's events as a receiver would see them. */
export async function eventsOf(files, request = {}, host = testHost()) {
  const { sequences } = await buildEvents(await analyze(files), request, readEmitConfig({}, host).config, host);
  return JSON.parse(JSON.stringify(eventsFor(sequences, request.catalog)));
}

export function lastEventOf(events, name) {
  return events.findLast(({ job }) => job.name.endsWith(`.${name}`));
}

export const table = (name) => ({ namespace: "bigquery", name });

/** A START and a COMPLETE for each of so many actions, without compiling any. */
export function staticRuns(count, lineageOf = () => ({})) {
  return Array.from({ length: count }, (_, index) => {
    const name = `demo.shop.t${index}`;
    const job = { namespace: "dataform", name };
    const lineage = { job, inputs: [table("demo.raw.source")], outputs: [table(name)], ...lineageOf(index) };
    const run = { runId: `00000000-0000-7000-8000-${String(index).padStart(12, "0")}`, facets: STATIC_ANALYSIS };
    return ["START", "COMPLETE"].map((type) => runEvent(type, new Date(NOW).toISOString(), run, lineage));
  });
}
