// What an emit would send and where, worked out before anything is sent.
import { Pacer } from "../analysis/pacer";
import type { Snapshot } from "../analysis/snapshot";
import { UserError } from "../text/errors";
import { addTo } from "../text/maps";
import { chooseRoute, type RouteChoice } from "./config/choose-route";
import { readClientConfig, type ClientConfig } from "./config/client-config";
import type { Route } from "./config/destination";
import { parentFrom } from "./config/parent";
import type { EmitHost } from "./emit-host";
import { EventBuilder } from "./events/builder";
import { failedFiles, heldBackActions, settingsFaults } from "./events/held-back";
import { linksOf, ownJobs } from "./events/links";
import type { EventOptions } from "./events/options";
import { staticEvents } from "./events/static-events";
import type { Invocation } from "./invocation/load";
import { invocationEvents } from "./invocation/run-events";
import type { Sequence } from "./spec";

const NO_PROJECT =
  "No default project is set, so a catalog cannot match the tables that name none. Set one, or give --default-database.";

export interface EmitConfig {
  readonly config: ClientConfig;
  /** Undefined when nothing names a destination. */
  readonly route?: Route;
}

export interface EventRequest extends EventOptions {
  /** The variables that the command line gave. */
  readonly vars?: Readonly<Record<string, string>>;
  readonly selected?: ReadonlySet<string>;
  /** A real run to report, in place of static analysis. */
  readonly invocation?: Invocation;
}

export interface Events {
  readonly sequences: readonly Sequence[];
  /** The ids of the jobs that have no events, by what they are. */
  readonly skippedKinds: ReadonlyMap<string, readonly string[]>;
  readonly withGaps: number;
  /** What has no events because of a fault: an action, a file, or the whole project. */
  readonly heldBack: readonly { readonly name: string; readonly cause: string }[];
}

export function readEmitConfig(choice: RouteChoice, host: EmitHost): EmitConfig {
  const config = readClientConfig(host, host.note);
  return { config, route: chooseRoute(choice, config, host.environment) };
}

/** Completes a route with what only the project and the events can tell. */
export function routeFor(route: Route, snapshot: Snapshot, { jobEvents }: EventOptions): Route {
  const destinations = route.destinations.map((destination) => {
    const name =
      destination.type === "gcplineage" ? "Google" : destination.catalog === "openmetadata" && "OpenMetadata";
    if (jobEvents && name) throw new UserError(`${name} takes RunEvents only, so JobEvents cannot be sent to it.`);
    if (destination.type !== "gcplineage") return destination;
    return { ...destination, location: destination.location ?? snapshot.compiled.defaults.location };
  });
  return { ...route, destinations };
}

export async function buildEvents(
  snapshot: Snapshot,
  request: EventRequest,
  config: ClientConfig,
  host: EmitHost,
): Promise<Events> {
  const faults = settingsFaults(snapshot).map(({ file, message }) => ({
    name: "the whole project",
    cause: `${file}: ${message}`,
  }));
  if (faults.length > 0) return { sequences: [], skippedKinds: new Map(), withGaps: 0, heldBack: faults };

  const causes = await heldBackActions(snapshot, !request.asDataform);
  const { warehouse, defaults } = snapshot.compiled;
  if (warehouse === "bigquery" && !defaults.database) host.note(NO_PROJECT);
  const builder = new EventBuilder(snapshot, {
    ...request,
    faulty: new Set(causes.keys()),
    namespace: request.namespace || host.environment.OPENLINEAGE_NAMESPACE || undefined,
    repository: await host.repository(),
    parent: parentFrom(host.environment, host.note),
    jobTags: config.jobTags,
    runTags: config.runTags,
  });
  const source = request.invocation
    ? invocationEvents(builder, request.invocation)
    : staticEvents(builder, host.clock.now());
  const sequences: Sequence[] = [];
  const skippedKinds = new Map<string, string[]>();
  const heldBack = (request.selected ? [] : failedFiles(snapshot)).map(({ file, message }) => ({
    name: file,
    cause: message,
  }));
  let withGaps = 0;
  const pacer = new Pacer();
  for (const job of ownJobs(snapshot, request.selected)) {
    const links = config.isFiltered(job.id) ? "filtered job" : linksOf(snapshot, job, request);
    const events = typeof links === "string" ? links : source.eventsOf(job, links);
    const cause = causes.get(job.id);
    if (typeof events === "string") addTo(skippedKinds, events, job.id);
    else if (cause !== undefined) heldBack.push({ name: job.id, cause });
    else {
      sequences.push(events);
      if (job.gaps.length > 0) withGaps++;
    }
    if (pacer.due) await pacer.pause();
  }
  const parentRun = sequences.length > 0 && !builder.context.parent ? source.parentRun() : [];
  if (parentRun.length > 0) sequences.push(parentRun);
  return { sequences, skippedKinds, withGaps, heldBack };
}
