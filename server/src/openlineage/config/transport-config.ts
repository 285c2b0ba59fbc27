// The `transport` section of an OpenLineage configuration, under the keys of the Python and of the Java client.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { isWebUrl, type ChosenBy } from "../../project/network";
import { UserError } from "../../text/errors";
import { isRecord } from "../../text/json";
import { catalogAt, ENDPOINTS, type Catalog } from "./catalog";
import { parseOrThrow, textSchema } from "./client-config";
import { MAX_TIMEOUT_SECONDS, type Destination, type HttpDestination, type Route } from "./destination";

/** Their keys are the user's own names. */
const VERBATIM_SECTIONS = ["headers", "customheaders", "urlparams", "transports"];

const url = z
  .string("A URL is needed.")
  .trim()
  .refine(isWebUrl, "Expected a URL that starts with http:// or https://.");
const seconds = z.coerce.number().positive().max(MAX_TIMEOUT_SECONDS);
const milliseconds = z.coerce
  .number()
  .positive()
  .max(MAX_TIMEOUT_SECONDS * 1000);
const texts = z.record(z.string(), textSchema).optional();
const headers = texts.refine(areHeaders, "A name or value holds a character that HTTP does not allow.");
const flag = z.union([z.boolean(), z.stringbool()], "Expected true or false.");
const apiKey = textSchema
  .transform((key) => key.trim())
  .refine((key) => areHeaders({ key }), "It is not one line of text.");

const connection = {
  timeout: seconds.optional(),
  timeoutinmillis: milliseconds.optional(),
  proxy: z.string().optional(),
  verify: z.union([flag, z.string()]).optional(),
  sslcontext: z.object({ cacertpath: z.string().optional() }).optional(),
  retry: z
    .object({ total: z.int().nonnegative().optional(), backofffactor: z.coerce.number().nonnegative().optional() })
    .optional(),
};

const http = z.object({
  ...connection,
  url,
  endpoint: textSchema.optional(),
  urlparams: texts,
  auth: z.object({ type: z.literal("api_key", "Only api_key is supported.").optional(), apikey: apiKey }).optional(),
  compression: z
    .string()
    .regex(/^gzip$/i, "Only gzip is supported.")
    .optional(),
  headers,
  customheaders: headers,
});

const google = z.object({
  ...connection,
  url: url.optional(),
  projectid: textSchema.optional(),
  location: z
    .string()
    .regex(/^[a-z][a-z0-9-]*$/i, "Expected a location such as us or europe-west1.")
    .optional(),
  credentialspath: z.string().optional(),
  credentialsfile: z.string().optional(),
  requestsperminute: z.int().positive().optional(),
});

const file = z.object({ logfilepath: textSchema.optional(), location: textSchema.optional(), append: flag.optional() });

const member = z.looseObject({ priority: z.coerce.number().optional() });
const composite = z.object({
  transports: z
    .union(
      [z.array(member), z.record(z.string(), member).transform((byName) => Object.values(byName))],
      "Expected a list of transports.",
    )
    .refine((members) => members.length > 0, "Expected at least one transport."),
  continueonfailure: flag.optional(),
  continueonsuccess: flag.optional(),
  sorttransports: flag.optional(),
});

export interface TransportSource {
  readonly chosenBy: ChosenBy;
  /** For messages. */
  readonly source: string;
  /** The catalog that the user named. */
  readonly catalog?: Catalog;
}

export function routeOf(section: Readonly<Record<string, unknown>>, from: TransportSource): Route {
  const transport = normalised(section);
  if (transport.type !== "composite") return { destinations: [destinationOf(transport, from)] };
  const { transports: members, ...policy } = parseOrThrow(composite, transport, from.source, ["transport"]);
  if (policy.sorttransports) members.sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
  return {
    destinations: members.map((entry) => {
      const member = destinationOf(normalised(entry), { ...from, catalog: undefined });
      // One name cannot be right for all, so it holds for the URLs whose paths say nothing.
      return member.catalog === "generic" ? { ...member, catalog: from.catalog ?? "generic" } : member;
    }),
    continueOnFailure: policy.continueonfailure,
    continueOnSuccess: policy.continueonsuccess,
  };
}

/** `apiKey`, `api_key` and `apikey` are one key: the clients differ, and variables lose their letter case. */
export function normalised(section: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const entries = Object.entries(section).map(([written, value]) => {
    const key = written.toLowerCase().replaceAll("_", "");
    if (key === "type") return [key, value === "async_http" ? "http" : value] as const;
    return [key, isRecord(value) && !VERBATIM_SECTIONS.includes(key) ? normalised(value) : value] as const;
  });
  return Object.fromEntries(entries);
}

function destinationOf(
  transport: Record<string, unknown>,
  { chosenBy, source, catalog }: TransportSource,
): Destination {
  const read = <T>(shape: z.ZodType<T>): T => parseOrThrow(shape, transport, source, ["transport"]);
  switch (transport.type) {
    case "http":
      return { chosenBy, ...httpDestination(read(http), catalog) };
    case "gcplineage": {
      const config = read(google);
      return {
        type: "gcplineage",
        chosenBy,
        ...connectionOf(config),
        url: config.url,
        project: config.projectid,
        location: config.location,
        credentialsFile: config.credentialspath ?? config.credentialsfile,
        requestsPerMinute: config.requestsperminute,
      };
    }
    case "file": {
      const { logfilepath, location, append = logfilepath === undefined } = read(file);
      return { type: "file", chosenBy, catalog, path: localPath(logfilepath ?? location, source), append };
    }
    case "console":
      return { type: "console", chosenBy, catalog };
    default:
      throw new UserError(
        `${source}: the transport type ${JSON.stringify(transport.type ?? "")} is not supported here. ` +
          "Use http, gcplineage, console or file, or one composite of these.",
      );
  }
}

function httpDestination(
  config: z.infer<typeof http>,
  catalog: Catalog | undefined,
): Omit<HttpDestination, "chosenBy"> {
  const address = new URL(config.url);
  // A URL with a path is complete, unless it ends in a slash, as a base does for the Python client.
  const usual = ENDPOINTS[catalog ?? "generic"];
  const isWhole = Object.values(ENDPOINTS).some((known) => address.pathname.endsWith(`/${known}/`));
  const endpoint = config.endpoint ?? (address.pathname.endsWith("/") && !isWhole ? usual : "");
  const [path = "", query] = endpoint.split("?");
  if (path.startsWith("/")) address.pathname = path;
  else if (path !== "") address.pathname = `${address.pathname.replace(/\/$/, "")}/${path}`;
  for (const [name, value] of new URLSearchParams(query)) address.searchParams.set(name, value);
  for (const [name, value] of Object.entries(config.urlparams ?? {})) address.searchParams.set(name, value);
  return {
    type: "http",
    ...connectionOf(config),
    url: address.href,
    catalog: catalog ?? catalogAt(address.href),
    apiKey: config.auth?.apikey,
    headers: { ...config.headers, ...config.customheaders },
    gzip: config.compression !== undefined,
  };
}

function connectionOf(
  config: z.infer<z.ZodObject<typeof connection>>,
): Pick<HttpDestination, "timeoutMs" | "proxy" | "verify" | "retries" | "backoffMs"> {
  const inMs = (time: number | undefined): number | undefined => time && Math.ceil(time * 1000);
  return {
    timeoutMs: inMs(config.timeout) ?? (config.timeoutinmillis && Math.ceil(config.timeoutinmillis)),
    proxy: config.proxy,
    verify: config.sslcontext?.cacertpath ?? config.verify,
    retries: config.retry?.total,
    backoffMs: inMs(config.retry?.backofffactor),
  };
}

function localPath(path: string | undefined, source: string): string {
  if (!path) throw new UserError(`${source}: the file transport needs log_file_path.`);
  if (path.startsWith("file://")) return fileURLToPath(path);
  if (path.includes("://")) throw new UserError(`${source}: the file transport writes to local paths only.`);
  return path;
}

function areHeaders(entries: Readonly<Record<string, string>> = {}): boolean {
  try {
    for (const [name, value] of Object.entries(entries)) {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    }
    return true;
  } catch {
    return false;
  }
}
