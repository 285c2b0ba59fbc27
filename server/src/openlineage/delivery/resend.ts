// Sends the events that earlier emits could not deliver.
import { isWebUrl } from "../../project/network";
import { messageOf } from "../../text/errors";
import { catalogAt } from "../config/catalog";
import type { RouteChoice } from "../config/choose-route";
import { labelOf, type Destination, type Route } from "../config/destination";
import { eventsFor } from "../events/catalog-form";
import { countEvents, jobNamesIn, type Sequence } from "../spec";
import { isAddressOf, type Address } from "./address";
import { redeliver, type Delivery, type DeliveryHost } from "./deliver";
import { listBatches, readBatch, type BatchFile } from "./outbox";
import { SupersededJobs } from "./superseded-jobs";

export interface UndeliveredBatch extends BatchFile {
  /** Without those that newer lineage has superseded. */
  readonly sequences: readonly Sequence[];
  readonly destination: Destination;
  /** The label of the destination that it was meant for, if that is another. */
  readonly meantFor?: string;
}

export interface Undelivered {
  readonly batches: readonly UndeliveredBatch[];
  /** Why other batches stay where they are. */
  readonly problems: readonly string[];
}

/** What the user has said of this resend. */
type ResendOptions = Pick<RouteChoice, "gzip" | "retries" | "timeoutSeconds" | "catalog" | "transport" | "output">;

/** The waiting batches, each with where it goes now. */
export async function findUndelivered(root: string, route?: Route, options: ResendOptions = {}): Promise<Undelivered> {
  const batches: UndeliveredBatch[] = [];
  const problems: string[] = [];
  for (const batch of listBatches(root).filter(({ isWaiting }) => isWaiting)) {
    const { file } = batch;
    try {
      const { address, sequences } = await readBatch(file);
      const destination = route ? currentDestinationOf(address, route, options) : storedDestinationOf(address, options);
      if (!destination) {
        const why = address.needsUrl ? " The query of its URL was not stored, since it may hold a key." : "";
        problems.push(`${file} is for ${address.label}.${why} Name that destination to resend it.`);
        continue;
      }
      const superseded = new SupersededJobs(file, destination);
      const meantFor = isAddressOf(address, destination) ? undefined : address.label;
      batches.push({ ...batch, sequences: sequences.filter((one) => !superseded.has(one)), destination, meantFor });
    } catch (error) {
      problems.push(`${file} cannot be resent: ${messageOf(error)}.`);
    }
  }
  return { batches, problems };
}

/** How many events wait to be resent, wherever to. Those of a damaged batch cannot be, and do not count. */
export async function countWaiting(root: string): Promise<number> {
  let count = 0;
  for (const { file } of listBatches(root).filter(({ isWaiting }) => isWaiting)) {
    count += await readBatch(file).then(
      ({ sequences }) => countEvents(sequences),
      () => 0,
    );
  }
  return count;
}

export async function resend(batches: readonly UndeliveredBatch[], host: DeliveryHost): Promise<Delivery[]> {
  const deliveries: Delivery[] = [];
  const stopped = new Set<string>();
  for (const batch of batches) {
    const { sequences, destination } = batch;
    const label = labelOf(destination);
    if (destination.type === "console") {
      // Showing events does not deliver them, so they stay.
      for (const event of eventsFor(sequences, destination.catalog)) await host.print(JSON.stringify(event));
    } else if (stopped.has(label) || host.cancel?.aborted) {
      deliveries.push({
        destination: label,
        sent: 0,
        aborted: 0,
        superseded: 0,
        undelivered: countEvents(sequences),
        undeliveredJobs: jobNamesIn(sequences),
        failures: new Map(),
      });
    } else {
      const delivery = await redeliver(batch, destination, host);
      if (delivery) deliveries.push(delivery);
      if (delivery?.stoppedBy) stopped.add(label);
    }
  }
  return deliveries;
}

/** The destination that the batch was meant for or, since a wrong URL is a common cause, the one in its place. */
function currentDestinationOf(address: Address, route: Route, options: ResendOptions): Destination | undefined {
  const destinations = route.destinations.map((to) =>
    to.type === "gcplineage"
      ? { ...to, project: to.project ?? address.project, location: to.location ?? address.location }
      : to,
  );
  const own = destinations.find((to) => isAddressOf(address, to));
  if (own) return own;
  const [only, another] = destinations;
  if (!only || another) return undefined;
  // A file takes a catalog's events only when the user chose it, and not because openlineage.yml names one.
  const isChosenFile = only.type === "file" && (options.transport === "file" || options.output !== undefined);
  return only.type === address.type || only.type === "console" || address.type === "file" || isChosenFile
    ? only
    : undefined;
}

/** A file in the project names this destination, so it counts as chosen by the workspace. */
function storedDestinationOf(address: Address, options: ResendOptions): Destination | undefined {
  const { type, url, project, location, needsUrl } = address;
  if (needsUrl || (url !== undefined && !isWebUrl(url))) return undefined;
  const { gzip, retries, timeoutSeconds } = options;
  const timeoutMs = timeoutSeconds && Math.ceil(timeoutSeconds * 1000);
  const common = { chosenBy: "workspace", retries, timeoutMs } as const;
  if (type === "gcplineage") return { ...common, type, url, project, location };
  if (type !== "http" || !url) return undefined;
  return { ...common, type, url, gzip, catalog: options.catalog ?? address.catalog ?? catalogAt(url) };
}
