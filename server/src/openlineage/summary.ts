// What an emit did, as the command line and the editor show it.
import { compareText } from "../text/order";
import { counted } from "../text/plural";
import { capped } from "../text/wording";
import type { Catalog } from "./config/catalog";
import type { Delivery } from "./delivery/deliver";
import { OUTBOX } from "./delivery/outbox";
import { sequencesFor } from "./events/catalog-form";
import type { Events } from "./prepare";
import { countEvents, isParentRun } from "./spec";

const MAX_REASONS = 5;

export function describeEvents(events: Events, catalog?: Catalog): string[] {
  const { sequences, withGaps, heldBack } = events;
  const actions = sequences.filter((sequence) => !isParentRun(sequence)).length;
  return [
    `${counted(countEvents(sequencesFor(sequences, catalog)), "event")} for ${counted(actions, "action")}.`,
    describeSkippedKinds(events),
    heldBack.map(({ name, cause }) => `Held back ${name}: ${cause}`),
    withGaps > 0 ? `The lineage of ${counted(withGaps, "action")} has gaps: see extractionError.` : [],
  ].flat();
}

function describeSkippedKinds({ skippedKinds }: Events): string[] {
  const kinds = [...skippedKinds].sort(([a], [b]) => compareText(a, b)).map(([kind, ids]) => counted(ids.length, kind));
  return kinds.length > 0 ? [`Skipped, with nothing to report: ${kinds.join(", ")}.`] : [];
}

export function describeDelivery(delivery: Delivery): string[] {
  const { destination, sent, aborted, superseded, undelivered, notKept } = delivery;
  const fate = notKept === undefined ? `kept in ${OUTBOX}` : `could not be kept (${notKept})`;
  return [
    ...describeFailures(delivery),
    `Sent ${counted(sent, "event")} to ${destination}.`,
    ...(aborted > 0 ? [`Closed ${counted(aborted, "started run")} with ABORT.`] : []),
    ...(superseded > 0 ? [`Dropped ${counted(superseded, "event")} that a newer emit has superseded.`] : []),
    ...(undelivered > 0 ? [`${counted(undelivered, "event")} not delivered, and ${fate}.`] : []),
  ];
}

function describeFailures({ failures, stoppedBy }: Delivery): string[] {
  const reasons = [...failures]
    .sort(([, a], [, b]) => b - a)
    .map(([reason, count]) => `Failed to emit ${counted(count, "event")}: ${reason}`);
  const lines = capped(reasons, MAX_REASONS, (more) => `Others failed for ${counted(more, "more reason")}.`);
  if (!stoppedBy) return lines;
  const { skipReason, message } = stoppedBy;
  const stop = skipReason
    ? `Skipped lineage emission for the rest of this run: skip_reason=${skipReason} (${message})`
    : `Failed to emit, and stopped: ${message}`;
  return [stop, ...lines];
}

export function totalOf(deliveries: readonly Delivery[], count: "sent" | "undelivered"): number {
  return deliveries.reduce((total, delivery) => total + delivery[count], 0);
}
