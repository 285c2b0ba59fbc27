// Where events go.
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { withoutSecrets, type ChosenBy, type Connection } from "../../project/network";
import type { Catalog } from "./catalog";

export const MAX_TIMEOUT_SECONDS = 3600;
const CREDENTIAL_PARAMETER = /key|token|secret|sig|pass|auth|code|credential/i;

export type Destination = HttpDestination | GoogleDestination | FileDestination | ConsoleDestination;

interface Common {
  readonly chosenBy: ChosenBy;
  /** Decides the form of the events. By default `generic`. */
  readonly catalog?: Catalog;
  /** How often a request is repeated after a temporary fault, and the pause before the first repeat. */
  readonly retries?: number;
  readonly backoffMs?: number;
}

export interface HttpDestination extends Common, Connection {
  readonly type: "http";
  /** Complete, with the endpoint's path. */
  readonly url: string;
  readonly apiKey?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly gzip?: boolean;
}

export interface GoogleDestination extends Common, Connection {
  readonly type: "gcplineage";
  /** Replaces Google's own endpoints. */
  readonly url?: string;
  /** Replaces the project of each output table. */
  readonly project?: string;
  readonly location?: string;
  readonly credentialsFile?: string;
  readonly requestsPerMinute?: number;
}

export interface FileDestination extends Common {
  readonly type: "file";
  readonly path: string;
  /** One event a line in one file. Otherwise `path` is the start of the name of a file for each event. */
  readonly append: boolean;
}

export interface ConsoleDestination extends Common {
  readonly type: "console";
}

/** One destination, or those of a composite transport in the order in which they are sent to. */
export interface Route {
  readonly destinations: readonly Destination[];
  /** False gives a later destination only the runs that the earlier one took. */
  readonly continueOnFailure?: boolean;
  /** False gives a later destination only the runs that the earlier one did not take. */
  readonly continueOnSuccess?: boolean;
}

/** The same for two destinations that store lineage in the same place, whatever their credentials. */
export function destinationId(destination: Destination): string {
  const query = "url" in destination && destination.url ? [...new URL(destination.url).searchParams] : [];
  const parts = [
    labelOf(destination),
    query.filter(([name]) => !CREDENTIAL_PARAMETER.test(name)).sort(),
    destination.type === "gcplineage" && [destination.project, destination.location?.toLowerCase()],
  ];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

/** Names a destination in messages and in files. It holds no secret. */
export function labelOf(destination: Destination): string {
  switch (destination.type) {
    case "http":
      return withoutSecrets(destination.url);
    case "gcplineage":
      return `Google's Data Lineage API${destination.url ? ` at ${withoutSecrets(destination.url)}` : ""}`;
    case "file":
      return resolve(destination.path);
    case "console":
      return "the console";
  }
}
