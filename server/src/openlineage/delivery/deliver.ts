// Takes events along a route, and keeps what does not arrive.
import { messageOf } from "../../text/errors";
import { idOf, labelOf, type Destination, type Route } from "../config/destination";
import { sequencesFor } from "../events/catalog-form";
import { countEvents, isParentRun, isStaticAnalysis, jobKeyOf, openRunEnds, type Sequence } from "../spec";
import type { Surroundings } from "../surroundings";
import { createTransport } from "../transports/create";
import type { SkipReason, Transport } from "../transports/transport";
import { addressOf } from "./address";
import { withNewRuns } from "./cancelled-runs";
import { Courier } from "./courier";
import { Batch, type BatchFile } from "./outbox";
import { findOverlaps, markSuperseded, supersede, withAborts } from "./supersede";
import { SupersededJobs } from "./superseded";

export interface Watcher {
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
  /** Why the undelivered events could not be kept. */
  readonly notKept?: string;
  /** Why single events were given up, and how many for each reason. */
  readonly failures: ReadonlyMap<string, number>;
  readonly stoppedBy?: { readonly message: string; readonly skipReason?: SkipReason };
}

interface Connected {
  readonly destination: Destination;
  readonly transport: Transport;
}

/** A destination with the events that are meant for it. */
interface Leg extends Connected {
  readonly sequences: readonly Sequence[];
  readonly batch?: Batch;
  /** Why there is no batch. */
  readonly notKept?: string;
  readonly superseded?: SupersededJobs;
}

export async function deliver(
  sequences: readonly Sequence[],
  route: Route,
  world: Surroundings,
  watcher: Watcher,
): Promise<Delivery[]> {
  const members = route.destinations.map((destination) => connect(destination, world));
  if (route.continueOnSuccess === false) return deliverWithFallback(sequences, members, world, watcher);

  const legs: Leg[] = [];
  for (const member of members) legs.push(await keep(sequences, member, world));
  const deliveries: Delivery[] = [];
  let missedJobs = new Set<string>();
  for (const leg of legs) {
    const isWithheld = (sequence: Sequence): boolean => missedJobs.has(jobKeyOf(sequence));
    const offered = leg.sequences.map((sequence) => (isWithheld(sequence) ? [] : sequence));
    const { courier, left } = await carry(offered, leg, world, watcher);
    const missed = [...left, ...leg.sequences.filter(isWithheld)];
    if (route.continueOnFailure === false) missedJobs = actionsIn(missed);
    deliveries.push(await finish(leg, courier, missed, world));
  }
  return deliveries;
}

/** Sends a batch that was kept. Undefined when another process has taken it. */
export async function redeliver(
  kept: BatchFile,
  destination: Destination,
  world: Surroundings,
  watcher: Watcher,
): Promise<Delivery | undefined> {
  const connected = connect(destination, world);
  const batch = await Batch.claim(kept.file);
  if (!batch) return undefined;
  const { sequences } = batch;
  const leg = { ...connected, sequences, batch, superseded: new SupersededJobs(batch.file, idOf(destination)) };
  for (const older of await findOverlaps(world.root, sequences, destination, kept.id))
    markSuperseded(older, destination);
  const { courier, left } = await carry(sequences, leg, world, watcher);
  return finish(leg, courier, left, world);
}

/** Each destination gets the runs that those before it did not start. A run that one has started is its to end. */
async function deliverWithFallback(
  sequences: readonly Sequence[],
  members: readonly Connected[],
  world: Surroundings,
  watcher: Watcher,
): Promise<Delivery[]> {
  const deliveries: Delivery[] = [];
  const [first, ...fallbacks] = members;
  for (let leg = first && (await keep(sequences, first, world)); leg;) {
    const { courier, left } = await carry(leg.sequences, leg, world, watcher);
    const next = watcher.cancel?.aborted ? undefined : fallbacks.shift();
    const { superseded } = leg;
    const passed = actionsIn(next ? left.filter((rest) => isUnstarted(rest) && !superseded?.has(rest)) : []);
    const offered = sequences.filter((sequence) => passed.has(jobKeyOf(sequence)) || isParentRun(sequence));
    const nextLeg = next && passed.size > 0 ? await keep(offered, next, world) : undefined;
    const owed = left.map((rest) => (passed.has(jobKeyOf(rest)) ? openRunEnds(rest) : rest));
    deliveries.push(await finish(leg, courier, owed, world));
    leg = nextLeg;
  }
  return deliveries;
}

function connect(destination: Destination, world: Surroundings): Connected {
  return { destination, transport: createTransport(destination, world) };
}

/** A project folder that cannot be written to does not keep events from being sent. */
async function keep(all: readonly Sequence[], connected: Connected, { root }: Surroundings): Promise<Leg> {
  const { destination } = connected;
  const newer = sequencesFor(all, destination.catalog);
  if (destination.type === "console") return { ...connected, sequences: newer, notKept: "they were for the console" };
  let leg: Leg = { ...connected, sequences: newer };
  try {
    const overlaps = await findOverlaps(root, newer, destination);
    const sequences = withAborts(newer, overlaps);
    const batch = await Batch.create(root, addressOf(destination), sequences);
    leg = { ...connected, sequences, batch, superseded: new SupersededJobs(batch.file, idOf(destination)) };
    await supersede(overlaps, destination);
    return leg;
  } catch (error) {
    return leg.batch ? leg : { ...leg, notKept: messageOf(error) };
  }
}

async function carry(
  sequences: readonly Sequence[],
  { destination, transport, batch, superseded }: Leg,
  { clock }: Surroundings,
  { cancel, onProgress }: Watcher,
): Promise<{ courier: Courier; left: Sequence[] }> {
  const [total, label] = [countEvents(sequences), labelOf(destination)];
  let settled = 0;
  const onSettled = (sequence: number, event: number): void => {
    batch?.settle(sequence, event);
    onProgress?.(++settled, total, label);
  };
  const isSuperseded = (sequence: Sequence): boolean => superseded?.has(sequence) ?? false;
  const { retries, backoffMs } = destination;
  const courier = new Courier(transport, { retries, backoffMs, clock, cancel, isSuperseded, onSettled });
  return { courier, left: await courier.deliver(sequences) };
}

async function finish(
  leg: Leg,
  courier: Courier,
  left: readonly Sequence[],
  { clock }: Surroundings,
): Promise<Delivery> {
  const { sent, aborted, failures, stoppedBy } = courier;
  const unsent = withNewRuns(left, aborted, clock.now());
  const current = unsent.filter((sequence) => !leg.superseded?.has(sequence));
  // A parent of static analysis that never started is needless once it has no runs to hold.
  const isNeedless = (rest: Sequence): boolean => isUnstarted(rest) && rest.every(isStaticAnalysis);
  const kept = actionsIn(current).size > 0 ? current : current.filter((rest) => !isNeedless(rest));
  await leg.batch?.close(kept);
  return {
    destination: labelOf(leg.destination),
    sent,
    aborted: aborted.length,
    superseded: countEvents(unsent) - countEvents(current),
    undelivered: countEvents(kept),
    notKept: leg.notKept,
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
