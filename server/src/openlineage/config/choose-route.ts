// Flags or editor settings first, then the conventions of OpenLineage's clients.
import { isWebUrl, type ChosenBy, type Environment } from "../../project/network";
import { UserError } from "../../text/errors";
import { isRecord } from "../../text/json";
import type { Catalog } from "./catalog";
import type { ClientConfig } from "./client-config";
import type { Route } from "./destination";
import { normalised, routeOf } from "./transport-config";

const DEFAULT_FILE = "openlineage-events.jsonl";

/** What flags or editor settings say of the destination. */
export interface RouteChoice {
  readonly transport?: "http" | "gcplineage" | "console" | "file" | "composite";
  readonly url?: string;
  /** The file for the file transport. */
  readonly output?: string;
  /** Who chose the three above. */
  readonly chosenBy?: ChosenBy;
  readonly catalog?: Catalog;
  readonly apiKey?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly gzip?: boolean;
  readonly timeoutSeconds?: number;
  readonly proxy?: string;
  readonly retries?: number;
  readonly googleProject?: string;
  readonly googleLocation?: string;
  readonly requestsPerMinute?: number;
}

type Section = Readonly<Record<string, unknown>>;

/** Undefined when nothing names a destination. */
export function chooseRoute(choice: RouteChoice, config: ClientConfig, environment: Environment): Route | undefined {
  const { catalog } = choice;
  const fromVariables = simpleVariables(environment);
  const written = completed(normalised(config.transport), fromVariables);
  const type = choice.transport ?? impliedType(choice, written, fromVariables);
  if (type === undefined && written.url) throw new UserError(`${config.source}: transport.type is missing.`);
  if (type === undefined) return undefined;
  if (type !== "file" && choice.url !== undefined) checkUrl(choice.url, "The URL");

  if (written.type === type && appliesTo(written, choice)) {
    const isOwnAddress = choice.output !== undefined || (choice.url !== undefined && !changesConnection(written));
    const chosenBy = choice.chosenBy === "workspace" ? "workspace" : isOwnAddress ? "user" : config.chosenBy;
    return routeOf(overridden(written, choice), { chosenBy, source: config.source, catalog });
  }
  if (type === "composite")
    throw new UserError("The composite transport needs a list of transports in openlineage.yml.");
  if (type === "http" && choice.url === undefined) {
    if (!fromVariables.url) throw new UserError("The http transport needs a URL. Give --url, or set OPENLINEAGE_URL.");
    checkUrl(environment.OPENLINEAGE_URL ?? "", "OPENLINEAGE_URL");
  }
  const section = type === "http" && appliesTo(fromVariables, choice) ? fromVariables : { type };
  return routeOf(overridden(section, choice), {
    chosenBy: choice.chosenBy ?? "user",
    source: "The emit settings",
    catalog,
  });
}

function impliedType({ url, output }: RouteChoice, written: Section, fromVariables: Section): unknown {
  if (url !== undefined) return /^https:\/\/datalineage\.[^/]*googleapis\.com(\/|$)/i.test(url) ? "gcplineage" : "http";
  if (output !== undefined) return "file";
  return written.type ?? (fromVariables.url ? "http" : undefined);
}

function checkUrl(url: string, what: string): void {
  if (!isWebUrl(url)) throw new UserError(`${what} must start with http:// or https://, as in http://localhost:5000.`);
}

/** A section's key and headers were meant for its own server, so it does not apply to a URL of another origin. */
function appliesTo(section: Section, { url, chosenBy }: RouteChoice): boolean {
  if (url === undefined || section.type !== "http") return true;
  if (typeof section.url !== "string") return chosenBy !== "workspace";
  return URL.canParse(section.url) && new URL(section.url).origin === new URL(url).origin;
}

/** Whether the section could show the events to someone other than the server at the URL. */
function changesConnection(section: Section): boolean {
  return ["proxy", "verify", "sslcontext", "credentialspath", "credentialsfile"].some((key) => key in section);
}

function simpleVariables({ OPENLINEAGE_URL, OPENLINEAGE_ENDPOINT, OPENLINEAGE_API_KEY }: Environment): Section {
  return {
    type: "http",
    url: OPENLINEAGE_URL || undefined,
    endpoint: OPENLINEAGE_ENDPOINT || undefined,
    auth: OPENLINEAGE_API_KEY ? { apikey: OPENLINEAGE_API_KEY } : undefined,
  };
}

/** As in the Python client, OPENLINEAGE_URL completes an http transport, and joins a composite of named members. */
function completed(section: Section, fromVariables: Section): Section {
  if (!fromVariables.url) return section;
  if (section.type === "http" && !section.url) return { ...fromVariables, ...section };
  if (section.type !== "composite" || Array.isArray(section.transports)) return section;
  return { ...section, transports: { default_http: fromVariables, ...recordOf(section.transports) } };
}

function overridden(section: Section, choice: RouteChoice): Section {
  if (section.type === "file") {
    const path = choice.output ?? choice.url ?? ((section.logfilepath ?? section.location) ? undefined : DEFAULT_FILE);
    return path === undefined ? section : { type: "file", logfilepath: path, append: true };
  }
  const hasPath = choice.url !== undefined && new URL(choice.url).pathname !== "/";
  const given = {
    url: choice.url,
    endpoint: hasPath ? "" : undefined,
    auth: choice.apiKey ? { apikey: choice.apiKey } : undefined,
    customheaders: choice.headers && { ...recordOf(section.customheaders), ...choice.headers },
    compression: choice.gzip ? "gzip" : undefined,
    timeout: choice.timeoutSeconds,
    proxy: choice.proxy,
    retry: choice.retries === undefined ? undefined : { ...recordOf(section.retry), total: choice.retries },
    projectid: choice.googleProject,
    location: choice.googleLocation,
    requestsperminute: choice.requestsPerMinute,
  };
  return { ...section, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

function recordOf(value: unknown): Section {
  return isRecord(value) ? value : {};
}
