import { resolve } from "node:path";
import type { Snapshot } from "../analysis/snapshot";
import { pathWithin } from "../host/paths";
import { labelOf, type Destination, type Route } from "../openlineage/config/destination";
import { deliver, type Delivery, type DeliveryHost } from "../openlineage/delivery/deliver";
import { findUndelivered, resend } from "../openlineage/delivery/resend";
import type { EmitHost } from "../openlineage/emit-host";
import { eventsFor } from "../openlineage/events/catalog-form";
import { optOutMessage } from "../openlineage/opt-out";
import { buildEvents, readEmitConfig, routeFor, type EmitConfig } from "../openlineage/prepare";
import type { LineageEvent } from "../openlineage/spec";
import { describeDelivery, describeEvents, describeFailures, describeSkipped, totalOf } from "../openlineage/summary";
import { GOOGLE_NOTICE } from "../openlineage/transports/google";
import { isWebUrl, withoutSecrets } from "../project/network";
import type { EmitParams, EmitPlan, EmitPreview, EmitSecrets, EmitSummary, PlannedDestination } from "../protocol/emit";
import { UserError } from "../text/errors";
import { createEmitHost } from "../workspace/emit-host";
import type { LiveProject } from "./live-project";
import { diskPathOf } from "./paths";

/** More would make a document that an editor is slow to open. */
const MAX_PREVIEWED_EVENTS = 1000;

type Progress = Pick<DeliveryHost, "cancel" | "onProgress">;

/** The events that a request is about, and where they would go. */
interface PreparedEmit {
  readonly events: readonly LineageEvent[];
  readonly destinations: readonly PlannedDestination[];
  readonly skipped?: string;
  readonly heldBack: boolean;
  readonly lines: readonly string[];
  readonly problems: readonly string[];
  send(addSecrets: (destination: Destination) => Destination, host: DeliveryHost): Promise<Delivery[]>;
}

/** One request of the editor to plan, preview or send the events of a project as its text is now. */
export class EditorEmit {
  private constructor(
    private readonly params: EmitParams,
    private readonly snapshot: Snapshot,
    private readonly path: string,
    private readonly host: EmitHost,
  ) {}

  static async open(project: LiveProject, params: EmitParams, log: (line: string) => void): Promise<EditorEmit> {
    const { snapshot } = await project.fresh();
    const [problem] = snapshot.config.problems;
    if (problem) throw new UserError(`${problem.file} must be mended first: ${problem.message}`);
    const { root } = project;
    const folders = [root, diskPathOf(params.workspaceFolder ?? params.uri) ?? root];
    const host = createEmitHost({ root, folders, print: log, note: (message) => log(`[lineage] ${message}`) });
    return new EditorEmit(params, snapshot, pathWithin(root, diskPathOf(params.uri) ?? root) ?? "", host);
  }

  async plan(): Promise<EmitPlan> {
    const refusal = optOutMessage(this.snapshot.files, this.host.environment);
    if (refusal) return { skipped: refusal, events: 0, destinations: [] };
    const { events, destinations, skipped, heldBack } = await this.prepare();
    const distinct = new Map(destinations.map((destination) => [destination.description, destination]));
    return {
      ...(events.length === 0 && { skipped, heldBack }),
      events: events.length,
      destinations: [...distinct.values()],
    };
  }

  async preview(): Promise<EmitPreview> {
    const { events, skipped, heldBack } = await this.prepare();
    if (events.length === 0 && heldBack) throw new UserError(skipped);
    const shown = events.slice(0, MAX_PREVIEWED_EVENTS);
    return { json: `${JSON.stringify(shown, undefined, 2)}\n`, shown: shown.length, events: events.length };
  }

  async send(confirmed: readonly string[], secrets: EmitSecrets, progress: Progress): Promise<EmitSummary> {
    const skipped = optOutMessage(this.snapshot.files, this.host.environment);
    if (skipped) throw new UserError(skipped);
    const prepared = await this.prepare();
    if (!prepared.destinations.every(({ description }) => confirmed.includes(description))) {
      throw new UserError("Nothing was sent, because the destination has just changed. Emit again to confirm it.");
    }
    const deliveries = await prepared.send((destination) => withSecrets(destination, secrets), {
      ...this.host,
      ...progress,
    });
    return {
      sent: totalOf(deliveries, "sent"),
      failed: totalOf(deliveries, "undelivered"),
      skipped: prepared.skipped,
      heldBack: prepared.heldBack,
      cancelled: progress.cancel?.aborted ?? false,
      reasons: [...deliveries.flatMap(describeFailures), ...prepared.problems],
      denied: deliveries.some(({ stoppedBy }) => stoppedBy?.skipReason === "permission_denied"),
      lines: [...prepared.lines, ...prepared.problems, ...deliveries.flatMap(describeDelivery)],
    };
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
      skipped: describeSkipped(events),
      heldBack: events.heldBack.length > 0,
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
      heldBack: false,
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
    const starts = action === undefined ? this.snapshot.actionsIn(this.path).map(({ id }) => id) : [action];
    if (starts.length === 0) throw new UserError(`${this.path || "The open file"} defines no action.`);
    return new Set(scope === "action" ? starts : this.snapshot.graph.jobs.reach(starts, scope));
  }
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
