// A run that ended with ABORT cannot complete later, so what is kept for a resend is a new run of the same job.
import { v7 as uuidV7 } from "uuid";
import type { Parent } from "../events/options";
import { isParentRun, isStaticAnalysis, openRunEnds, type Facet, type LineageEvent, type Sequence } from "../spec";

/** `left` is what was not sent, and `aborted` the START and the end of each run that got ABORT in place of that end. */
export function withNewRuns(left: readonly Sequence[], aborted: readonly Sequence[], now: number): Sequence[] {
  const newIds = new Map(aborted.map(([start]) => [start?.run?.runId, uuidV7({ msecs: now })]));
  const renew = (event: LineageEvent): LineageEvent => {
    if (!event.run) return event;
    const { runId, facets } = event.run;
    const parent = facets?.parent as (Facet & Parent) | undefined;
    const parentId = newIds.get(parent?.run.runId);
    const newParent = parent && parentId ? { run: { runId: parentId }, job: parent.job } : undefined;
    return {
      ...event,
      // Later than the ABORT, since catalogs order runs by time.
      eventTime: new Date(now + (event.eventType === "START" ? 2 : 3)).toISOString(),
      run: {
        runId: newIds.get(runId) ?? runId,
        facets: { ...facets, parent: parent && { ...parent, ...newParent, ...(newParent && { root: newParent }) } },
      },
    };
  };
  const isParentAborted = aborted.some(isParentRun);
  const belongsToAborted = (sequence: Sequence): boolean =>
    isParentAborted && openRunEnds(sequence).length === 0 && sequence.every(isStaticAnalysis);
  return [
    ...aborted.map((run) => run.map(renew)),
    ...left.map((rest) => (belongsToAborted(rest) ? rest.map(renew) : rest)),
  ];
}
