// The events of a real run: what Dataform says happened, with the lineage that the source code shows.
import { createHash } from "node:crypto";
import { v7 as uuidV7 } from "uuid";
import { targetId } from "../../project/action";
import { compareText } from "../../text/order";
import type { EventBuilder, EventSource } from "../events/builder";
import { facet, runEvent, type EventType, type Lineage, type Sequence } from "../spec";
import type { OutputStatistics } from "./job-statistics";
import type { Invocation } from "./load";
import type { InvokedAction } from "./reply";

const END_EVENTS: Readonly<Record<string, EventType>> = { SUCCEEDED: "COMPLETE", FAILED: "FAIL", CANCELLED: "ABORT" };

interface Started extends InvokedAction {
  readonly startTime: string;
}

export function invocationEvents(builder: EventBuilder, { actions, statistics }: Invocation): EventSource {
  const started = actions.filter(hasStarted);
  const byId = new Map(started.map((action) => [targetId(action.target), action]));
  // A saved reply does not name its invocation. So the parent's run id comes from the first action to start.
  const [first] = started.toSorted(
    (a, b) => Date.parse(a.startTime) - Date.parse(b.startTime) || compareText(targetId(a.target), targetId(b.target)),
  );

  const eventsOf: EventSource["eventsOf"] = (job, links) => {
    const action = byId.get(job.id);
    if (!action || !first) return "unstarted action";
    const { state, startTime, endTime = startTime, jobId, failureReason } = action;
    const lineage = builder.lineageOf(job, links, action.sql);
    const facets = {
      ...builder.runFacetsOf(job, runIdOf(first, "invocation")),
      externalQuery: jobId ? facet("ExternalQueryRun", { externalQueryId: jobId, source: "bigquery" }) : undefined,
    };
    const runId = runIdOf(action, "action");
    const start = runEvent("START", startTime, { runId, facets }, lineage);
    const endType = END_EVENTS[state];
    if (!endType) return [start];

    const error = failureReason && builder.errorFacet(job, failureReason, action.sql);
    const run = { runId, facets: { ...facets, errorMessage: error || undefined } };
    return [start, runEvent(endType, endTime, run, withStatistics(lineage, statistics.get(action)))];
  };

  const parentRun = (): Sequence => {
    if (!first) return [];
    const [run, lineage] = [{ runId: runIdOf(first, "invocation") }, builder.parentLineage()];
    const start = runEvent("START", first.startTime, run, lineage);
    const has = (state: InvokedAction["state"]): boolean => actions.some((action) => action.state === state);
    if (has("RUNNING") || has("PENDING")) return [start];
    const endTime = started
      .map(({ startTime, endTime = startTime }) => endTime)
      .reduce((a, b) => (Date.parse(a) < Date.parse(b) ? b : a));
    return [start, runEvent(has("FAILED") ? "FAIL" : has("CANCELLED") ? "ABORT" : "COMPLETE", endTime, run, lineage)];
  };
  return { eventsOf, parentRun };
}

/** Pending, skipped and disabled actions did not run, whatever times they carry. */
function hasStarted(action: InvokedAction): action is Started {
  return action.startTime !== undefined && (action.state === "RUNNING" || Object.hasOwn(END_EVENTS, action.state));
}

/** A UUID v7 made of the start time and the action, so that an invocation has the same ids whenever it is sent. */
function runIdOf({ target, startTime }: Started, role: "action" | "invocation"): string {
  const msecs = Date.parse(startTime);
  const random = createHash("sha256")
    .update(`${role} ${targetId(target)} ${msecs}`)
    .digest()
    .subarray(0, 16);
  return uuidV7({ msecs, random });
}

function withStatistics(lineage: Lineage, statistics: OutputStatistics | undefined): Lineage {
  if (!statistics) return lineage;
  const outputFacets = { outputStatistics: facet("OutputStatisticsOutputDataset", statistics) };
  const outputs = lineage.outputs.map((output) =>
    output.name === lineage.job.name ? { ...output, outputFacets } : output,
  );
  return { ...lineage, outputs };
}
