// The flags of `emit`.
import { InvalidArgumentError, Option } from "commander";
import { CATALOGS } from "../openlineage/config/catalog";
import type { RouteChoice } from "../openlineage/config/choose-route";
import { MAX_TIMEOUT_SECONDS } from "../openlineage/config/destination";
import type { EventOptions } from "../openlineage/events/options";
import type { CompileOptions } from "../project/compiler";
import { UserError } from "../text/errors";
import { repeatable, selectOption } from "./options";

export interface EmitOptions extends CompileOptions, Omit<EventOptions, "schemas">, RouteChoice {
  readonly select?: string[];
  readonly dryRun?: boolean;
  readonly emitLineage?: boolean;
  readonly bestEffort?: boolean;
  readonly resend?: boolean;
  readonly header?: string[];
  readonly timeout?: number;
  readonly schemas: boolean;
  readonly partialSchemas?: boolean;
  readonly invocation?: string;
  readonly jobStatistics: boolean;
  readonly dataformUrl?: string;
  readonly bigqueryUrl?: string;
}

export function emitFlags(): Option[] {
  const group = (heading: string, flags: Option[]): Option[] => flags.map((flag) => flag.helpGroup(heading));
  const transports = ["http", "gcplineage", "console", "file", "composite"];
  return [
    selectOption(),
    new Option("--dry-run", "print the events and send nothing"),
    new Option("--emit-lineage", "emit even if lineage.enabled is false"),
    new Option("--no-emit-lineage", "send nothing, even if lineage.enabled is true"),
    new Option("--best-effort", "exit 0 even if events are held back or not delivered"),
    new Option("--resend", "send the events that earlier runs could not deliver").conflicts(["select", "invocation"]),
    ...group("Destination:", [
      new Option("--url <url>", "the catalog; without a path, that of --catalog or /api/v1/lineage is added"),
      new Option("--catalog <kind>", "which catalog the URL is, where its path does not say").choices(CATALOGS),
      new Option("--transport <type>", "how to send").choices(transports),
      new Option("--output <file>", "the file that the file transport appends to").conflicts("url"),
      new Option("--api-key <key>", "a bearer key; OPENLINEAGE_API_KEY keeps it out of the list of processes"),
      new Option("--header <name:value>", "another HTTP header; may be repeated").argParser(repeatable),
      new Option("--gzip", "compress requests"),
      new Option("--timeout <seconds>", "the limit for each request").argParser(seconds),
      new Option("--retries <count>", "how often to repeat a request that fails").argParser(countFrom(0)),
      new Option("--proxy <url>", "in place of HTTPS_PROXY and HTTP_PROXY"),
      new Option("--google-project <id>", "in place of the project of each output table"),
      new Option("--google-location <location>", "in place of the project's default location"),
      new Option("--requests-per-minute <count>", "the pace for each Google project").argParser(countFrom(1)),
    ]),
    ...group("Events:", [
      new Option("--namespace <name>", "the namespace of the jobs, in place of OPENLINEAGE_NAMESPACE or dataform"),
      new Option("--partial-schemas", "send inferred columns, and nested fields by dotted names, for every table"),
      new Option("--no-schemas", "send no schemas"),
      new Option("--no-sql", "send no SQL text"),
      new Option("--var-values", "send the values of --vars and compile.vars in place of placeholders"),
      new Option("--as-dataform", "send only the links that hosted Dataform reports; its CLI differs").conflicts(
        "operationWrites",
      ),
      new Option("--operation-writes", "also send the links found in operations without hasOutput"),
      new Option("--job-events", "send a JobEvent for each action in place of a run").conflicts("invocation"),
    ]),
    ...group("Real runs:", [
      new Option("--invocation <file|name>", "a workflow invocation: a saved query reply, or its resource name"),
      new Option("--no-job-statistics", "do not ask BigQuery for the rows and bytes written"),
      new Option("--dataform-url <url>", "in place of https://dataform.googleapis.com"),
      new Option("--bigquery-url <url>", "in place of https://bigquery.googleapis.com"),
    ]),
  ];
}

export function routeChoiceOf(options: EmitOptions): RouteChoice {
  const { transport, url, output, header, timeout } = options;
  if (output !== undefined && (transport ?? "file") !== "file") throw new UserError("--output needs --transport file.");
  if (url !== undefined && transport === "composite") throw new UserError("A composite transport takes no --url.");
  return { ...options, timeoutSeconds: timeout, headers: header && Object.fromEntries(header.map(splitHeader)) };
}

export function eventOptionsOf(options: EmitOptions): EventOptions {
  const { asDataform, operationWrites, sql, varValues, jobEvents, namespace, schemas, partialSchemas } = options;
  if (partialSchemas && !schemas) throw new UserError("--partial-schemas cannot be used with --no-schemas.");
  const which = partialSchemas ? "partial" : schemas ? "auto" : "none";
  return { asDataform, operationWrites, sql, varValues, jobEvents, namespace, schemas: which };
}

/** Not an argument parser, whose message would quote the value. */
function splitHeader(header: string): [string, string] {
  const [, name, value] = /^([^:=]+)[:=](.*)$/s.exec(header) ?? [];
  if (name === undefined || value === undefined) throw new UserError('--header takes "Name: value".');
  return [name.trim(), value.trim()];
}

function countFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number of at least ${least}.`);
  };
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_TIMEOUT_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Expected more than 0 and at most ${MAX_TIMEOUT_SECONDS}.`);
}
