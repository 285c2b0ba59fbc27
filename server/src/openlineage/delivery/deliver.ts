// Takes events along a route, and keeps what does not arrive.
import { messageOf } from "../../text/errors";
import { labelOf, type Destination, type Route } from "../config/destination";
import type { EmitHost } from "../emit-host";
import { sequencesFor } from "../events/catalog-form";
import { countEvents, isParentRun, isStaticAnalysis, jobKeyOf, jobNamesIn, openRunEnds, type Sequence } from "../spec";
import { createTransport } from "../transports/create";
import type { SkipReason } from "../transports/transport";
import { addressOf } from "./address";
import { withNewRuns } from "./cancelled-runs";
import { Batch, type BatchFile } from "./outbox";
import { EventSender } from "./sender";
import { findOverlaps, markSuperseded, supersede, withAborts } from "./supersede";
import { SupersededJobs } from "./superseded-jobs";

export interface DeliveryHost extends EmitHost {
  readonly cancel?: AbortSignal;
  readonly onProgress?: (settled: number, total: number, destination: string) => void;
}

/** What became of the events at one destination. */
export interface Delivery {
  readonly destination: string;
  readonly sent: number;
  readonly aborted: number;
  /** The events that were dropped, because a newer emit has the lineage of their jobs. */
  readonly superseded: number;
  readonly undelivered: number;
  /** The names of the jobs that those belong to. */
  readonly undeliveredJobs: readonly string[];
  /** Why the undelivered events could not be kept. */
  readonly notKept?: string;
  /** Why single events were given up, and how many for each reason. */
  readonly failures: ReadonlyMap<string, number>;
  readonly stoppedBy?: { readonly message: string; readonly skipReason?: SkipReason };
}

/** A destination with the events that are meant for it. */
interface Outgoing {
  readonly destination: Destination;
  readonly sequences: readonly Sequence[];
  readonly batch?: Batch;
  /** Why there is no batch. */
  readonly notKept?: string;
  readonly superseded?: SupersededJobs;
}

export async function deliver(sequences: readonly Sequence[], route: Route, host: DeliveryHost): Promise<Delivery[]> {
  // A destination that cannot be used is refused before any other gets an event.
  for (const destination of route.destinations) createTransport(destination, host);
  if (route.continueOnSuccess === false) return deliverWithFallback(sequences, route, host);

  const queue: Outgoing[] = [];
  for (const destination of route.destinations) queue.push(await keep(sequences, destination, host));
  const deliveries: Delivery[] = [];
  let missedJobs = new Set<string>();
  for (const outgoing of queue) {
    const isWithheld = (sequence: Sequence): boolean => missedJobs.has(jobKeyOf(sequence));
    const offered = outgoing.sequences.map((sequence) => (isWithheld(sequence) ? [] : sequence));
    const { sender, left } = await sendAll(offered, outgoing, host);
    const missed = [...left, ...outgoing.sequences.filter(isWithheld)];
    if (route.continueOnFailure === false) missedJobs = actionsIn(missed);
    deliveries.push(await finish(outgoing, sender, missed, host));
  }
  return deliveries;
}

/** Sends a batch that was kept. Undefined when another process has taken it. */
export async function redeliver(
  kept: BatchFile,
  destination: Destination,
  host: DeliveryHost,
): Promise<Delivery | undefined> {
  // It may throw, which must not leave the batch claimed.
  createTransport(destination, host);
  const batch = await Batch.claim(kept.file);
  if (!batch) return undefined;
  const { sequences } = batch;
  const outgoing = { destination, sequences, batch, superseded: new SupersededJobs(batch.file, destination) };
  for (const older of await findOverlaps(host.root, sequences, destination, kept.id))
    markSuperseded(older, destination);
  const { sender, left } = await sendAll(sequences, outgoing, host);
  return finish(outgoing, sender, left, host);
}

/** Each destination gets the runs that those before it did not start. A run ends at the destination where it started. */
async function deliverWithFallback(
  sequences: readonly Sequence[],
  route: Route,
  host: DeliveryHost,
): Promise<Delivery[]> {
  const deliveries: Delivery[] = [];
  const [first, ...fallbacks] = route.destinations;
  for (let outgoing = first && (await keep(sequences, first, host)); outgoing;) {
    const { sender, left } = await sendAll(outgoing.sequences, outgoing, host);
    const next = host.cancel?.aborted ? undefined : fallbacks.shift();
    const { superseded } = outgoing;
    const passed = actionsIn(next ? left.filter((rest) => isUnstarted(rest) && !superseded?.has(rest)) : []);
    const offered = sequences.filter((sequence) => passed.has(jobKeyOf(sequence)) || isParentRun(sequence));
    const nextOutgoing = next && passed.size > 0 ? await keep(offered, next, host) : undefined;
    const remaining = left.map((rest) => (passed.has(jobKeyOf(rest)) ? openRunEnds(rest) : rest));
    deliveries.push(await finish(outgoing, sender, remaining, host));
    outgoing = nextOutgoing;
  }
  return deliveries;
}

/** A project folder that cannot be written to does not keep events from being sent. */
async function keep(all: readonly Sequence[], destination: Destination, { root }: EmitHost): Promise<Outgoing> {
  const newer = sequencesFor(all, destination.catalog);
  if (destination.type === "console") return { destination, sequences: newer, notKept: "they were for the console" };
  let outgoing: Outgoing = { destination, sequences: newer };
  try {
    const overlaps = await findOverlaps(root, newer, destination);
    const sequences = withAborts(newer, overlaps);
    const batch = await Batch.create(root, addressOf(destination), sequences);
    outgoing = { destination, sequences, batch, superseded: new SupersededJobs(batch.file, destination) };
    await supersede(overlaps, destination);
    return outgoing;
  } catch (error) {
    return outgoing.batch ? outgoing : { ...outgoing, notKept: messageOf(error) };
  }
}

async function sendAll(
  sequences: readonly Sequence[],
  { destination, batch, superseded }: Outgoing,
  host: DeliveryHost,
): Promise<{ sender: EventSender; left: Sequence[] }> {
  const { clock, cancel, onProgress } = host;
  const [total, label] = [countEvents(sequences), labelOf(destination)];
  let settled = 0;
  const onSettled = (sequence: number, event: number): void => {
    batch?.settle(sequence, event);
    onProgress?.(++settled, total, label);
  };
  const isSuperseded = (sequence: Sequence): boolean => superseded?.has(sequence) ?? false;
  const { retries, backoffMs } = destination;
  const sender = new EventSender(createTransport(destination, host), {
    retries,
    backoffMs,
    clock,
    cancel,
    isSuperseded,
    onSettled,
  });
  return { sender, left: await sender.deliver(sequences) };
}

async function finish(
  outgoing: Outgoing,
  sender: EventSender,
  left: readonly Sequence[],
  host: EmitHost,
): Promise<Delivery> {
  const { sent, aborted, failures, stoppedBy } = sender;
  const unsent = withNewRuns(left, aborted, host.clock.now());
  const current = unsent.filter((sequence) => !outgoing.superseded?.has(sequence));
  // A parent of static analysis that never started is needless once it has no runs to hold.
  const isNeedless = (rest: Sequence): boolean => isUnstarted(rest) && rest.every(isStaticAnalysis);
  const kept = actionsIn(current).size > 0 ? current : current.filter((rest) => !isNeedless(rest));
  await outgoing.batch?.close(kept);
  return {
    destination: labelOf(outgoing.destination),
    sent,
    aborted: aborted.length,
    superseded: countEvents(unsent) - countEvents(current),
    undelivered: countEvents(kept),
    undeliveredJobs: jobNamesIn(kept),
    notKept: outgoing.notKept,
    failures,
    stoppedBy: stoppedBy && { message: stoppedBy.message, skipReason: stoppedBy.details.skipReason },
  };
}

/** The keys of the jobs that have events here, apart from the parent. */
function actionsIn(sequences: readonly Sequence[]): Set<string> {
  return new Set(sequences.filter((sequence) => sequence.length > 0 && !isParentRun(sequence)).map(jobKeyOf));
}

function isUnstarted(sequence: Sequence): boolean {
  return openRunEnds(sequence).length < sequence.length;
}
