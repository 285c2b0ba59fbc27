import { v7 as uuidV7 } from "uuid";
import { jobEvent, runEvent, STATIC_ANALYSIS, type Lineage, type LineageEvent, type Sequence } from "../spec";
import type { EventBuilder, EventSource } from "./builder";

/** What the source code says: for each job, a run that is marked as no execution, or else a JobEvent. */
export function staticEvents(builder: EventBuilder, now: number): EventSource {
  const start = new Date(now).toISOString();
  // Catalogs order a run's events by time.
  const end = new Date(now + 1).toISOString();
  const parentRunId = uuidV7({ msecs: now });
  const runOf = (run: LineageEvent["run"], lineage: Lineage): Sequence => [
    runEvent("START", start, run, lineage),
    runEvent("COMPLETE", end, run, lineage),
  ];
  return {
    eventsOf(job, links) {
      const lineage = builder.lineageOf(job, links);
      if (builder.context.jobEvents) return [jobEvent(start, lineage)];
      const facets = { ...STATIC_ANALYSIS, ...builder.runFacetsOf(job, parentRunId) };
      return runOf({ runId: uuidV7({ msecs: now }), facets }, lineage);
    },
    parentRun: () =>
      builder.context.jobEvents ? [] : runOf({ runId: parentRunId, facets: STATIC_ANALYSIS }, builder.parentLineage()),
  };
}
