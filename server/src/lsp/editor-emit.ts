import { resolve } from "node:path";
import type { Snapshot } from "../analysis/snapshot";
import { labelOf, type Destination, type Route } from "../openlineage/config/destination";
import { deliver, type Delivery, type DeliveryHost } from "../openlineage/delivery/deliver";
import { findUndelivered, resend } from "../openlineage/delivery/resend";
import type { EmitHost } from "../openlineage/emit-host";
import { eventsFor } from "../openlineage/events/catalog-form";
import { refusalOf } from "../openlineage/opt-out";
import { buildEvents, readEmitConfig, routeFor, type EmitConfig } from "../openlineage/prepare";
import type { LineageEvent } from "../openlineage/spec";
import { describeDelivery, describeEvents, totalOf } from "../openlineage/summary";
import { GOOGLE_NOTICE } from "../openlineage/transports/google";
import { isWebUrl, withoutSecrets } from "../project/network";
import type {
  EmitNotice,
  EmitParams,
  EmitPlan,
  EmitPreview,
  EmitSecrets,
  EmitSummary,
  PlannedDestination,
} from "../protocol/emit";
import { pathWithin } from "../protocol/paths";
import { UserError } from "../text/errors";
import { uniqueBy } from "../text/maps";
import { sortedUnique } from "../text/order";
import { counted, withCommas } from "../text/plural";
import { createEmitHost } from "../workspace/emit-host";
import { deliveryNotice, describeHeldBack, describeLeftOut, refusalNotice } from "./emit-notices";
import type { LiveProject } from "./live-project";
import { diskPathOf } from "./paths";

/** More would make a document that an editor is slow to open. */
const MAX_PREVIEWED_EVENTS = 1000;

type Log = (line: string) => void;
type Progress = Pick<DeliveryHost, "cancel" | "onProgress">;

/** The events that a request is about, and where they would go. */
interface PreparedEmit {
  readonly events: readonly LineageEvent[];
  readonly destinations: readonly PlannedDestination[];
  /** Sentences on the actions that have no events: those with a fault, and those with nothing to report. */
  readonly heldBack?: string;
  readonly leftOut?: string;
  readonly lines: readonly string[];
  readonly problems: readonly string[];
  send(addSecrets: (destination: Destination) => Destination, host: DeliveryHost): Promise<Delivery[]>;
}

/** One request of the editor to plan, preview or send the events of a project as its text is now. */
export class EditorEmit {
  private constructor(
    private readonly params: EmitParams,
    private readonly project: LiveProject,
    private readonly snapshot: Snapshot,
    private readonly path: string,
    private readonly host: EmitHost,
  ) {}

  static async open(project: LiveProject, params: EmitParams, log: Log): Promise<EditorEmit> {
    const { snapshot } = await project.fresh();
    const [problem] = snapshot.config.problems;
    if (problem) throw new UserError(`${problem.file} must be mended first: ${problem.message}`);
    const path = pathWithin(project.root, diskPathOf(params.uri) ?? project.root) ?? "";
    return new EditorEmit(params, project, snapshot, path, hostFor(project, params, log));
  }

  async plan(): Promise<EmitPlan> {
    const refusal = this.refusal("Nothing was sent");
    if (refusal) return { refusal, events: 0, destinations: [] };
    const prepared = await this.prepare();
    const events = prepared.events.length;
    return {
      refusal: events === 0 ? this.whyEmpty(prepared) : undefined,
      events,
      destinations: uniqueBy(prepared.destinations, ({ description }) => description),
    };
  }

  async preview(): Promise<EmitPreview> {
    const refusal = this.refusal("Emit would send nothing");
    const prepared = await this.prepare();
    const { events, heldBack, leftOut } = prepared;
    if (events.length === 0) return { json: "[]\n", events: 0, notice: refusal ?? this.whyEmpty(prepared) };
    const shown = events.slice(0, MAX_PREVIEWED_EVENTS);
    const cut =
      shown.length < events.length &&
      `These are the first ${counted(shown.length, "event")} of ${withCommas(events.length)}.`;
    const message = [refusal?.message, heldBack, cut, leftOut].filter(Boolean).join(" ");
    return {
      json: `${JSON.stringify(shown, undefined, 2)}\n`,
      events: events.length,
      notice: message ? { severity: heldBack ? "warning" : "info", ...refusal, message } : undefined,
    };
  }

  async send(confirmed: readonly string[], secrets: EmitSecrets, progress: Progress): Promise<EmitSummary> {
    const refusal = this.refusal("Nothing was sent");
    if (refusal) throw new UserError(refusal.message);
    const prepared = await this.prepare();
    if (!prepared.destinations.every(({ description }) => confirmed.includes(description))) {
      throw new UserError("Nothing was sent, because the destination has just changed. Emit again to confirm it.");
    }
    const deliveries = await prepared.send((destination) => withSecrets(destination, secrets), {
      ...this.host,
      ...progress,
    });
    const { heldBack, problems, lines } = prepared;
    const cancelled = progress.cancel?.aborted ?? false;
    return {
      sent: totalOf(deliveries, "sent"),
      failed: totalOf(deliveries, "undelivered"),
      notice: deliveryNotice(this.snapshot, deliveries, heldBack ? [heldBack, ...problems] : problems, cancelled),
      heldBack: heldBack !== undefined,
      cancelled,
      denied: deliveries.some(({ stoppedBy }) => stoppedBy?.skipReason === "permission_denied"),
      lines: [
        ...lines,
        ...problems,
        ...deliveries.flatMap((delivery) => [
          ...describeDelivery(delivery),
          ...(delivery.undeliveredJobs.length > 0 ? [`Not delivered: ${delivery.undeliveredJobs.join(", ")}.`] : []),
        ]),
      ],
    };
  }

  private refusal(outcome: string): EmitNotice | undefined {
    const { project, snapshot, host } = this;
    const refusal = refusalOf(snapshot.files, host.environment);
    return refusal && refusalNotice({ project, snapshot }, refusal, outcome);
  }

  private whyEmpty({ heldBack, leftOut }: PreparedEmit): EmitNotice {
    if (this.params.scope === "kept") return { message: "No undelivered events are kept.", severity: "info" };
    const message = [heldBack, "There are no events to send.", leftOut].filter(Boolean).join(" ");
    return { message, severity: heldBack ? "error" : "info" };
  }

  private prepare(): Promise<PreparedEmit> {
    const { config, route } = readEmitConfig(this.params.settings, this.host);
    const located = route && { ...route, destinations: route.destinations.map((to) => inFolder(to, this.host.root)) };
    return this.params.scope === "kept" ? this.prepareResend(located) : this.prepareNew({ config, route: located });
  }

  private async prepareNew({ config, route }: EmitConfig): Promise<PreparedEmit> {
    const { snapshot, host, params } = this;
    const fullRoute = routeFor(route ?? { destinations: [] }, snapshot, params.settings);
    const events = await buildEvents(snapshot, { ...params.settings, selected: this.selected() }, config, host);
    const catalog = (fullRoute.destinations[0] ?? params.settings).catalog;
    return {
      events: eventsFor(events.sequences, catalog),
      destinations: fullRoute.destinations.map((destination) => plannedOf(destination)),
      heldBack: describeHeldBack(snapshot, events),
      leftOut: describeLeftOut(snapshot, events),
      lines: describeEvents(events, catalog),
      problems: [],
      send: (addSecrets, host) =>
        deliver(events.sequences, { ...fullRoute, destinations: fullRoute.destinations.map(addSecrets) }, host),
    };
  }

  private async prepareResend(route: Route | undefined): Promise<PreparedEmit> {
    const { batches, problems } = await findUndelivered(this.host.root, route, this.params.settings);
    if (batches.length === 0 && problems.length > 0) throw new UserError(problems.join(" "));
    return {
      events: batches.flatMap(({ sequences, destination }) => eventsFor(sequences, destination.catalog)),
      destinations: batches.map(({ destination, meantFor }) => plannedOf(destination, meantFor)),
      lines: [],
      problems,
      send: (addSecrets, host) =>
        resend(
          batches.map((batch) => ({ ...batch, destination: addSecrets(batch.destination) })),
          host,
        ),
    };
  }

  private selected(): Set<string> | undefined {
    const { scope, action } = this.params;
    if (scope === "project" || scope === "kept") return undefined;
    const { snapshot } = this;
    // A file's actions include the assertions of its config, so an action that is named brings them too.
    const starts =
      action === undefined
        ? snapshot.actionsIn(this.path).map(({ id }) => id)
        : [action, ...snapshot.actions.filter(({ compiled }) => compiled.parent === action).map(({ id }) => id)];
    if (starts.length === 0) throw new UserError(`${this.path || "The open file"} defines no action.`);
    return new Set(scope === "action" ? starts : snapshot.graph.jobs.reach(starts, scope));
  }
}

/** Where no destination is set, a resend goes to the addresses that were kept with the events. */
export async function endpointsOf(project: LiveProject, params: EmitParams, log: Log): Promise<string[]> {
  const { route } = readEmitConfig(params.settings, hostFor(project, params, log));
  const destinations =
    route?.destinations ?? (await findUndelivered(project.root)).batches.map(({ destination }) => destination);
  return sortedUnique(destinations.filter(({ type }) => type === "http").map(labelOf));
}

function hostFor({ root }: LiveProject, params: EmitParams, log: Log): EmitHost {
  const folders = [root, diskPathOf(params.workspaceFolder ?? params.uri) ?? root];
  return createEmitHost({ root, folders, print: log, note: (message) => log(`[lineage] ${message}`) });
}

/** Relative paths start at the project, since the user does not choose the server's working folder. */
function inFolder(destination: Destination, root: string): Destination {
  if (destination.type === "file") return { ...destination, path: resolve(root, destination.path) };
  if (destination.type !== "gcplineage" || !destination.credentialsFile) return destination;
  return { ...destination, credentialsFile: resolve(root, destination.credentialsFile) };
}

/** `meantFor` is the other destination that kept events were meant for. */
function plannedOf(destination: Destination, meantFor?: string): PlannedDestination {
  const { type, chosenBy } = destination;
  const label = labelOf(destination);
  const google = destination.type === "gcplineage" ? destination : undefined;
  const { proxy, verify } = destination.type === "http" ? destination : (google ?? {});
  // The console only shows kept events.
  const isRedirected = meantFor !== undefined && type !== "console";
  const details = [
    google?.project && `in the project ${google.project}`,
    google?.credentialsFile && `with the credentials in ${google.credentialsFile}`,
    proxy && `through ${isWebUrl(proxy) ? withoutSecrets(proxy) : proxy.replace(/.*@/, "")}`,
    verify === false && "without checking its certificate",
    typeof verify === "string" && `trusting the certificates in ${verify}`,
    isRedirected && `in place of ${meantFor}`,
  ];
  return {
    type,
    label,
    description: [label, ...details.filter(Boolean)].join(", "),
    fromWorkspace: chosenBy === "workspace" && type !== "console",
    isRedirected,
    notice: google ? GOOGLE_NOTICE : isRedirected ? "They will no longer be kept for that destination." : undefined,
  };
}

function withSecrets(destination: Destination, { keys, headers, proxy }: EmitSecrets): Destination {
  if (destination.type === "console" || destination.type === "file") return destination;
  const routed = { ...destination, proxy: destination.proxy ?? proxy };
  if (routed.type === "gcplineage") return routed;
  return { ...routed, apiKey: keys[labelOf(routed)] ?? routed.apiKey, headers: { ...routed.headers, ...headers } };
}
