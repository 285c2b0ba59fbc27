// What `emit` does. It is loaded only for that command.
import { findProject } from "../host/discover";
import { readProjectFiles } from "../host/disk";
import { deliver, type Delivery, type DeliveryHost } from "../openlineage/delivery/deliver";
import { findUndelivered, resend } from "../openlineage/delivery/resend";
import type { EmitHost } from "../openlineage/emit-host";
import { eventsFor } from "../openlineage/events/catalog-form";
import { loadInvocation } from "../openlineage/invocation/load";
import { DRY_RUN, optOutMessage } from "../openlineage/opt-out";
import { buildEvents, readEmitConfig, routeFor, type EmitConfig } from "../openlineage/prepare";
import type { LineageEvent } from "../openlineage/spec";
import { describeDelivery, describeEvents, totalOf } from "../openlineage/summary";
import { GOOGLE_NOTICE } from "../openlineage/transports/google";
import { select } from "../semantics/selectors";
import { UserError } from "../text/errors";
import { createEmitHost } from "../workspace/emit-host";
import { eventOptionsOf, routeChoiceOf, type EmitOptions } from "./emit-options";
import { EXIT_FINDINGS } from "./exit-codes";
import { openProject } from "./open-project";

const NO_DESTINATION = "No destination is set, so the events are printed. Give --url, or set OPENLINEAGE_URL.";
const NO_RESEND_DESTINATION = "No destination is set, so each batch goes to its first address, with no API key.";
const PROGRESS_EVERY_MS = 5000;

export async function runEmit(dir: string, options: EmitOptions): Promise<void> {
  const root = findProject(dir);
  const host = createEmitHost({ root, folders: [process.cwd(), root], print, note: log });
  const choice = routeChoiceOf(options);
  const skip = optOutMessage(readProjectFiles(root), process.env, options.emitLineage);
  if (skip) return log(skip);

  const isComplete = await (options.resend ? resendUndelivered : emitProject)(
    readEmitConfig(choice, host),
    options,
    host,
  );
  if (!isComplete && !options.bestEffort) process.exitCode = EXIT_FINDINGS;
}

async function emitProject({ config, route }: EmitConfig, options: EmitOptions, host: EmitHost): Promise<boolean> {
  const eventOptions = eventOptionsOf(options);
  const { snapshot } = await openProject(host.root, options);
  const toConsole = { type: "console", chosenBy: "user", catalog: options.catalog } as const;
  const fullRoute = routeFor(route ?? { destinations: [toConsole] }, snapshot, eventOptions);
  const catalog = fullRoute.destinations[0]?.catalog;
  const selected = options.select && select(snapshot, options.select);
  const { invocation: name } = options;
  const invocation =
    name === undefined ? undefined : await loadInvocation(snapshot, { ...options, invocation: name, selected }, host);
  const events = await buildEvents(
    snapshot,
    { ...eventOptions, vars: options.vars, selected, invocation },
    config,
    host,
  );
  describeEvents(events, catalog).forEach(log);
  const isWhole = events.heldBack.length === 0;
  if (options.dryRun) return (await preview(eventsFor(events.sequences, catalog))) && isWhole;

  if (!route) log(NO_DESTINATION);
  if (fullRoute.destinations.some(({ type }) => type === "gcplineage")) log(GOOGLE_NOTICE);
  return (await withProgress(host, (host) => deliver(events.sequences, fullRoute, host))) && isWhole;
}

async function resendUndelivered({ route }: EmitConfig, options: EmitOptions, host: EmitHost): Promise<boolean> {
  // The kept address is read from a file in the project, which must not decide where a key goes.
  if (!route && (options.apiKey || options.header || options.proxy)) {
    throw new UserError("With --resend, --api-key, --header and --proxy need the --url that they are meant for.");
  }
  const { batches, problems } = await findUndelivered(host.root, route, routeChoiceOf(options));
  if (!route && batches.length > 0) log(NO_RESEND_DESTINATION);
  problems.forEach(log);
  if (batches.length + problems.length === 0) log("No undelivered events are kept for this project.");
  if (options.dryRun)
    return preview(batches.flatMap(({ sequences, destination }) => eventsFor(sequences, destination.catalog)));
  return (await withProgress(host, (host) => resend(batches, host))) && problems.length === 0;
}

async function preview(events: readonly LineageEvent[]): Promise<true> {
  for (const event of events) await print(JSON.stringify(event));
  log(DRY_RUN);
  return true;
}

/** Shows progress and the outcome. The first interrupt closes the started runs; a second ends the process. */
async function withProgress(host: EmitHost, work: (host: DeliveryHost) => Promise<Delivery[]>): Promise<boolean> {
  const interrupted = new AbortController();
  const stopListening = (): void => void process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  const interrupt = (): void => {
    stopListening();
    log("Cancelled. Closing the runs that have started.");
    interrupted.abort();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  let progress = "Waiting for the first answer.";
  const timer = setInterval(() => log(progress), PROGRESS_EVERY_MS);
  try {
    const deliveries = await work({
      ...host,
      cancel: interrupted.signal,
      onProgress: (settled, total) => (progress = `${settled} of ${total} so far.`),
    });
    deliveries.flatMap(describeDelivery).forEach(log);
    if (deliveries.some(({ undelivered, notKept }) => undelivered > 0 && notKept === undefined)) {
      log("To send them later, run `sqlx-lineage emit --resend` with the same destination.");
    }
    return totalOf(deliveries, "undelivered") === 0 && !interrupted.signal.aborted;
  } finally {
    clearInterval(timer);
    stopListening();
  }
}

/** Waits for a slow reader, so that a large project's events do not pile up in memory. */
function print(line: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${line}\n`, () => resolve()));
}

function log(message: string): void {
  console.error(`[lineage] ${message}`);
}
