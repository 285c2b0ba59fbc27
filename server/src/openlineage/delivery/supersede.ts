// Newer static lineage takes the place of what older batches hold for the same job and destination, whether they are
// waiting or another process is still sending them.
import { groupBy } from "../../text/maps";
import { type Destination } from "../config/destination";
import { isParentRun, isStaticAnalysis, jobKeyOf, openRunEnds, type LineageEvent, type Sequence } from "../spec";
import { isAddressOf } from "./address";
import { Batch, listBatches, readBatch, type BatchFile } from "./outbox";
import { canBeSuperseded, SupersededJobs } from "./superseded-jobs";

/** What newer events mean for one older batch. */
export interface Overlap extends BatchFile {
  readonly superseded: readonly Sequence[];
  /** The batch was meant for the destination of the newer events. Otherwise a resend may yet take it there. */
  readonly isSameDestination: boolean;
  /** The parent runs of a waiting batch that has nothing else left. */
  readonly parentRuns: readonly Sequence[];
}

/** Looks at the batches that are older than the one with the id `before`. One that cannot be read is left alone. */
export async function findOverlaps(
  root: string,
  newer: readonly Sequence[],
  destination: Destination,
  before?: string,
): Promise<Overlap[]> {
  const jobs = new Set(newer.filter(canBeSuperseded).map(jobKeyOf));
  const overlaps: Overlap[] = [];
  for (const batch of jobs.size > 0 ? listBatches(root) : []) {
    const older =
      before === undefined || batch.id < before ? await readBatch(batch.file).catch(() => undefined) : undefined;
    if (!older) continue;
    const earlier = new SupersededJobs(batch.file, destination);
    const live = older.sequences.filter((sequence) => !earlier.has(sequence));
    const superseded = live.filter((sequence) => canBeSuperseded(sequence) && jobs.has(jobKeyOf(sequence)));
    const parentRuns = live.filter((sequence) => isParentRun(sequence) && sequence.every(isStaticAnalysis));
    const isEmptied = batch.isWaiting && superseded.length + parentRuns.length === live.length;
    const isSameDestination = isAddressOf(older.address, destination);
    overlaps.push({ ...batch, superseded, isSameDestination, parentRuns: isEmptied ? parentRuns : [] });
  }
  return overlaps;
}

/**
 * The newer events, each job's after an ABORT for any run of it that a superseded batch has started. A catalog takes a
 * job's links from the end of a run, so the ABORT carries the newer lineage.
 */
export function withAborts(newer: readonly Sequence[], overlaps: readonly Overlap[]): Sequence[] {
  const own = overlaps.filter(({ isSameDestination }) => isSameDestination);
  const aborts = (sequence: Sequence): LineageEvent[] =>
    openRunEnds(sequence).map((end) => ({ ...end, eventType: "ABORT" }));
  const olderByJob = groupBy(
    own.flatMap(({ superseded }) => superseded),
    jobKeyOf,
  );
  const parentAborts = own.flatMap(({ parentRuns }) => parentRuns.map(aborts)).filter(({ length }) => length > 0);
  const actions = newer.map((sequence) => {
    const [first] = sequence;
    if (!first || !canBeSuperseded(sequence)) return sequence;
    const { job, inputs, outputs } = first;
    const ends = (olderByJob.get(jobKeyOf(sequence)) ?? []).flatMap(aborts);
    return [...ends.map((end) => ({ ...end, job, inputs, outputs })), ...sequence];
  });
  return [...parentAborts, ...actions];
}

/** Call it once the newer events are safe in a batch of their own, with the ABORTs. */
export async function supersede(overlaps: readonly Overlap[], destination: Destination): Promise<void> {
  for (const overlap of overlaps) markSuperseded(overlap, destination);
  for (const { file, superseded, isWaiting, isSameDestination, parentRuns } of overlaps) {
    if (!isWaiting || !isSameDestination || superseded.length + parentRuns.length === 0) continue;
    const [batch, jobs] = [await Batch.claim(file), new SupersededJobs(file, destination)];
    await batch?.close(parentRuns.length > 0 ? [] : batch.sequences.filter((sequence) => !jobs.has(sequence)));
  }
}

export function markSuperseded({ file, superseded }: Overlap, destination: Destination): void {
  if (superseded.length > 0) new SupersededJobs(file, destination).add(superseded);
}
