// Google's Data Lineage API, which feeds Knowledge Catalog.
import { v5 as uuidV5 } from "uuid";
import { NetworkError, type GoogleCredentials, type HttpReply } from "../../project/network";
import { UserError } from "../../text/errors";
import { getOrCreate } from "../../text/maps";
import { counted } from "../../text/plural";
import type { GoogleDestination } from "../config/destination";
import type { LineageEvent } from "../spec";
import type { EmitHost } from "../emit-host";
import { googleMessages } from "./google-event";
import { RateLimiter } from "./rate-limiter";
import { describeReply, disabledApi, Failure, failureOfReply, isSuccess, type Transport } from "./transport";

const GLOBAL_ENDPOINT = "https://datalineage.googleapis.com";
const DEFAULT_TIMEOUT_MS = 10_000;
const MULTI_REGIONS = ["us", "eu", "asia"];
/** Nine tenths of the quota, which Dataform and BigQuery draw on as well. */
const CALLS_PER_MINUTE = { region: 1800, multiRegion: 900 };

export const GOOGLE_NOTICE =
  "Google keeps only the table links of these events, not their column lineage. It keeps them for 30 days and " +
  "bills for them, and it may already get the same links from Dataform and BigQuery.";

export class GoogleTransport implements Transport {
  readonly concurrency = 8;
  private readonly credentials: GoogleCredentials;
  private readonly location: string;
  private readonly limiters = new Map<string, RateLimiter>();
  private endpoint: string;

  constructor(
    private readonly destination: GoogleDestination,
    private readonly host: EmitHost,
  ) {
    this.credentials = host.googleCredentials(destination.credentialsFile);
    this.location = (destination.location ?? "us").toLowerCase();
    // It becomes part of a host name, and may come from the project's settings.
    if (!/^[a-z][a-z0-9-]*$/.test(this.location)) throw new UserError(`"${this.location}" is no Google location.`);
    this.endpoint = destination.url ?? `https://datalineage.${this.location}.rep.googleapis.com`;
  }

  async send(event: LineageEvent, cancel?: AbortSignal): Promise<void> {
    if (!event.run) throw new Failure("Google takes RunEvents only", "event");
    const project = this.destination.project ?? projectOf(event);
    if (!project) throw new Failure("the action names no Google Cloud project; give --google-project", "event");
    for (const [part, message] of googleMessages(event).entries()) {
      // The few events that close runs after a cancellation fit in the share of the quota that is left unused.
      if (!cancel?.aborted) await this.limiterOf(project).take(cancel);
      // The same on every attempt, so that Google stores the message once.
      const requestId = uuidV5(`${event.run.runId}/${event.eventType}/${part}`, uuidV5.URL);
      await this.post(project, requestId, JSON.stringify(message));
    }
  }

  /** Not every location has an endpoint of its own. Where it has none, the global one serves from then on. */
  private async post(project: string, requestId: string, json: string): Promise<void> {
    const { endpoint } = this;
    const mayFallBack = !this.destination.url && endpoint !== GLOBAL_ENDPOINT;
    const url = callUrl(endpoint, project, this.location, requestId);
    const headers = await this.headersFor(url);
    const { timeoutMs = DEFAULT_TIMEOUT_MS, proxy, verify } = this.destination;
    try {
      const reply = await this.host.http({ url, headers, json, timeoutMs, proxy, verify });
      if (isSuccess(reply)) return;
      if (!mayFallBack || ![301, 302].includes(reply.status)) throw googleFailure(reply, project, headers);
    } catch (error) {
      if (!mayFallBack || !(error instanceof NetworkError) || !/^(ENOTFOUND|EAI_)/.test(error.code)) throw error;
    }
    this.endpoint = GLOBAL_ENDPOINT;
    await this.post(project, requestId, json);
  }

  private async headersFor(url: string): Promise<Record<string, string>> {
    try {
      return await this.credentials.headersFor(url, this.destination.chosenBy);
    } catch (error) {
      throw error instanceof UserError ? new Failure(error.message, "all", { skipReason: "unauthenticated" }) : error;
    }
  }

  private limiterOf(project: string): RateLimiter {
    const usual = CALLS_PER_MINUTE[MULTI_REGIONS.includes(this.location) ? "multiRegion" : "region"];
    const perMinute = this.destination.requestsPerMinute ?? usual;
    const explain = (): void =>
      this.host.note(`Keeping to ${counted(perMinute, "call")} a minute in ${project}, to stay under Google's quota.`);
    return getOrCreate(this.limiters, project, () => new RateLimiter(perMinute, this.host.clock, explain));
  }
}

/** That of the action's own table, else of another that it writes, else of the action, else of one that it reads. */
function projectOf({ job, inputs, outputs }: LineageEvent): string | undefined {
  const tables = (datasets: typeof inputs): string[] =>
    datasets.filter(({ namespace }) => namespace === "bigquery").map(({ name }) => name);
  const written = tables(outputs);
  const names = [...written.filter((name) => name === job.name), ...written, job.name, ...tables(inputs)];
  // A project of a domain is written example.com:project.
  return names.map((name) => /^((?:[^:]+:)?[^.:]+)\.[^.]+\./.exec(name)?.[1]).find(Boolean);
}

function callUrl(endpoint: string, project: string, location: string, requestId: string): string {
  const url = new URL(endpoint);
  if (!url.pathname.endsWith(":processOpenLineageRunEvent")) {
    const parent = `projects/${encodeURIComponent(project)}/locations/${location}`;
    url.pathname = `${url.pathname.replace(/(\/v1)?\/?$/, "")}/v1/${parent}:processOpenLineageRunEvent`;
  }
  url.searchParams.set("requestId", requestId);
  return url.href;
}

function googleFailure(reply: HttpReply, project: string, sent: Readonly<Record<string, string>>): Failure {
  const said = describeReply(reply);
  const payer = sent["x-goog-user-project"] ?? project;
  const says = (pattern: RegExp): boolean => pattern.test(reply.text);
  const disabled = disabledApi(reply, payer);
  if (disabled) return disabled;
  if (reply.status === 401) {
    const remedy = sent.authorization
      ? "run 'gcloud auth application-default login'"
      : "no token was sent: it needs credentials, and an address that is Google's or that you set outside the workspace";
    return new Failure(`${said}; ${remedy}`, "all", { skipReason: "unauthenticated" });
  }
  if (reply.status !== 403) return failureOfReply(reply);
  if (says(/RATE_LIMIT_EXCEEDED/)) return failureOfReply({ ...reply, status: 429 });
  const remedy = says(/USER_PROJECT_DENIED/)
    ? `grant roles/serviceusage.serviceUsageConsumer on the quota project ${payer}, or set GOOGLE_CLOUD_QUOTA_PROJECT`
    : `grant roles/datalineage.producer on the project ${project}`;
  return new Failure(`${said}; ${remedy}`, "all", { skipReason: "permission_denied" });
}
