// The three imports against the real disk and network, for the language server and the command line alike.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../analysis/snapshot";
import { readProjectFile, writeProjectFiles } from "../host/disk";
import { googleCredentials } from "../host/google-credentials";
import { createHttp } from "../host/http";
import { withLock } from "../host/lock";
import { isWebUrl, NetworkError, type ChosenBy } from "../project/network";
import type { ImportSource } from "../protocol/imports";
import { BIGQUERY_URL, fetchSchemas } from "../sources/bigquery";
import { walkCdap } from "../sources/cdap/walk";
import { importFileOf, parseImport, type Import } from "../sources/import-file";
import type { ImportObserver } from "../sources/import-progress";
import { readEvents } from "../sources/openlineage/read-events";
import type { Get } from "../sources/rest";
import { schemaFileOf, SCHEMAS_FOLDER } from "../sources/schema-file";
import { messageOf, UserError } from "../text/errors";
import { counted } from "../text/plural";
import { outsideTablesOf, storedImport } from "./import-merge";

const TIMEOUT_MS = 60_000;

export interface ImportRun extends ImportObserver {
  readonly root: string;
  readonly snapshot: Snapshot;
  readonly token?: string;
  readonly proxy?: string;
  /** Drop what earlier imports from this kind of source stored. */
  readonly replace?: boolean;
}

export interface ImportOutcome {
  readonly summary: string;
  readonly written: readonly string[];
  readonly jobs?: readonly string[];
}

/** Nothing is written until all has been read, so a failure or a cancellation leaves the project as it was. */
export async function runImport(source: ImportSource, run: ImportRun): Promise<ImportOutcome> {
  switch (source.kind) {
    case "openlineage": {
      const runs = await readEvents(source.paths, run);
      const outcome = await store("openlineage", (earlier) => runs.result(earlier), run);
      for (const job of runs.unfinished()) run.skipped(`${job}: None of its runs completed.`);
      return outcome;
    }
    case "cdap": {
      // CDAP can run anywhere, and only an instance on Google's hosts has a use for the user's Google token.
      const found = await walkCdap(source, connect(source.url, /\/v3$/, "workspace", run), run);
      return store("cdap", () => found, run);
    }
    case "bigquery":
      return importSchemas(connect(source.url ?? BIGQUERY_URL, /\/bigquery\/v2$/, "user", run), run);
  }
}

/** Imports that run at once take turns, since each adds to what the one before stored. */
function store(origin: Import["origin"], found: (earlier?: Import) => Import, run: ImportRun): Promise<ImportOutcome> {
  const { root, snapshot, replace, signal } = run;
  const path = importFileOf(origin);
  return withLock(root, () => {
    signal?.throwIfAborted();
    const earlier = replace || !existsSync(join(root, path)) ? undefined : readImport(root, path);
    const { file, text, summary, jobs } = storedImport(snapshot, found(earlier), earlier, (message) =>
      run.skipped(message),
    );
    writeProjectFiles(root, [[file, text]]);
    return { summary, jobs, written: [file] };
  });
}

function readImport(root: string, path: string): Import {
  const text = readProjectFile(root, path);
  if (text === undefined) throw new UserError(`${path} cannot be read. To start afresh, delete it.`);
  try {
    return parseImport(text);
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)} The file is left as it is. To start afresh, delete it.`);
  }
}

async function importSchemas(get: Get, run: ImportRun): Promise<ImportOutcome> {
  const { warehouse } = run.snapshot.compiled;
  if (warehouse !== "bigquery") throw new UserError(`The project's warehouse is ${warehouse}, not BigQuery.`);
  const tables = outsideTablesOf(run.snapshot);
  if (tables.length === 0) return { summary: "The project names no table from outside.", written: [] };
  const schemas = await fetchSchemas(tables, get, run);
  run.signal?.throwIfAborted();
  if (schemas.size === 0) throw new UserError("No table's schema could be read.");
  writeProjectFiles(
    run.root,
    [...schemas].map(([table, text]) => [schemaFileOf(table), text]),
  );
  return {
    summary: `Saved the schemas of ${schemas.size} of ${counted(tables.length, "table")} in ${SCHEMAS_FOLDER}.`,
    written: [...schemas.keys()].map(schemaFileOf),
  };
}

/** `version` is the start of every path of the API, which users may or may not put at the end of its address. */
function connect(address: string, version: RegExp, chosenBy: ChosenBy, run: ImportRun): Get {
  if (!isWebUrl(address)) throw new UserError("The address must be an http:// or https:// URL.");
  const token = run.token?.trim().replace(/^Bearer\s+/i, "");
  if (token && !/^[!-~]+$/.test(token)) throw new UserError("A token is one word of ASCII text.");
  const base = new URL(address);
  const prefix = base.pathname.replace(/\/+$/, "").replace(version, "");
  const http = createHttp(process.env);
  const google = googleCredentials(process.env);

  return async (path, signal) => {
    const url = new URL(base.origin + prefix + path);
    Object.assign(url, { username: base.username, password: base.password });
    try {
      const headers = token ? { authorization: `Bearer ${token}` } : await google.headersFor(url.href, chosenBy);
      return await http({ url: url.href, headers, signal, proxy: run.proxy, timeoutMs: TIMEOUT_MS });
    } catch (error) {
      throw error instanceof NetworkError ? new UserError(`Nothing was imported: ${error.message}.`) : error;
    }
  };
}
