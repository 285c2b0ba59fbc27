// Gets a workflow invocation from a file or from Dataform's API, and its jobs' statistics from BigQuery's.
import { existsSync, readFileSync } from "node:fs";
import pLimit from "p-limit";
import type { Snapshot } from "../../analysis/snapshot";
import { targetId } from "../../project/action";
import { isWebUrl } from "../../project/network";
import { allPages } from "../../sources/rest";
import { decodeText } from "../../text/decode";
import { messageOf, UserError } from "../../text/errors";
import { counted } from "../../text/plural";
import type { EmitHost } from "../emit-host";
import { GoogleApi } from "./google-api";
import { statisticsOf, type JobName, type OutputStatistics } from "./job-statistics";
import { parsePage, parseSavedReply, type InvokedAction } from "./reply";

const RESOURCE_NAME = /^projects\/([\w.:-]+)\/locations\/[\w-]+\/repositories\/[\w-]+\/workflowInvocations\/[\w-]+$/;
const JOB_READERS = 8;
/** After this many jobs that cannot be read, and none that can, the rest are not tried. */
const MAX_UNREADABLE_JOBS = 8;

export interface InvocationRequest {
  /** A file, or a resource name. */
  readonly invocation: string;
  readonly selected?: ReadonlySet<string>;
  readonly jobStatistics?: boolean;
  readonly dataformUrl?: string;
  readonly bigqueryUrl?: string;
}

export interface Invocation {
  readonly actions: readonly InvokedAction[];
  readonly statistics: ReadonlyMap<InvokedAction, OutputStatistics>;
}

export async function loadInvocation(
  snapshot: Snapshot,
  request: InvocationRequest,
  host: EmitHost,
): Promise<Invocation> {
  const { invocation, dataformUrl, bigqueryUrl, selected } = request;
  const credentials = host.googleCredentials();
  const api = (address: string): GoogleApi => {
    if (!isWebUrl(address)) throw new UserError("The address of an API must start with http:// or https://.");
    return new GoogleApi(address, credentials, host);
  };
  const project = existsSync(invocation) ? undefined : RESOURCE_NAME.exec(invocation)?.[1];
  const actions = project
    ? await fetchPages(api(dataformUrl ?? "https://dataform.googleapis.com"), invocation)
    : readSaved(invocation, host);
  checkAgainstProject(actions, snapshot, host);

  // A saved reply needs no sign-in, so statistics are read for it only if there is a credentials file.
  const isSignedIn = dataformUrl === undefined && (project !== undefined || credentials.haveFile);
  if (request.jobStatistics === false || !(isSignedIn || bigqueryUrl)) return { actions, statistics: new Map() };
  const wanted = actions.filter(({ state, target }) => {
    const id = targetId(target);
    const type = snapshot.definerOf(id)?.compiled.type;
    return state === "SUCCEEDED" && type && type !== "view" && type !== "assertion" && (selected?.has(id) ?? true);
  });
  const { database, location } = snapshot.compiled.defaults;
  const bigquery = api(bigqueryUrl ?? "https://bigquery.googleapis.com");
  return {
    actions,
    statistics: await readStatistics(wanted, bigquery, { project: project ?? database, location }, host),
  };
}

async function fetchPages(api: GoogleApi, name: string): Promise<InvokedAction[]> {
  const pages = await allPages(async (query) => parsePage(await api.get(`v1/${name}:query`, query), name));
  return pages.flatMap(({ actions }) => actions);
}

function readSaved(file: string, { note }: EmitHost): readonly InvokedAction[] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new UserError(
      `${file} is neither a file that can be read (${messageOf(error)}) nor a name such as ` +
        "projects/P/locations/L/repositories/R/workflowInvocations/ID.",
    );
  }
  const text = decodeText(bytes);
  const { actions, nextPageToken } = parseSavedReply(text, file);
  if (nextPageToken) note(`${file} has a nextPageToken, so it holds only part of the invocation.`);
  return actions;
}

/** Lineage of other tables than those that ran would be wrong, so only an action with the very same id counts. */
function checkAgainstProject(actions: readonly InvokedAction[], snapshot: Snapshot, { note }: EmitHost): void {
  const unknownActions = actions.filter(({ target }) => !snapshot.action(targetId(target)));
  const [first] = unknownActions;
  if (!first) return;
  const message =
    `The project lacks ${counted(unknownActions.length, "action")} of the invocation, such as ${targetId(first.target)}. ` +
    "Check out the commit that ran, and give the compile flags that it ran with, such as --schema-suffix.";
  if (unknownActions.length === actions.length) throw new UserError(message);
  note(message);
}

async function readStatistics(
  actions: readonly InvokedAction[],
  bigquery: GoogleApi,
  place: Partial<JobName>,
  { note }: EmitHost,
): Promise<Map<InvokedAction, OutputStatistics>> {
  const statistics = new Map<InvokedAction, OutputStatistics>();
  const faults: string[] = [];
  await pLimit(JOB_READERS).map(actions, async (action) => {
    const { jobId: id, target } = action;
    const project = place.project ?? target.database;
    if (!id || !project || (statistics.size === 0 && faults.length >= MAX_UNREADABLE_JOBS)) return;
    try {
      const found = await statisticsOf(bigquery, { project, location: place.location, id }, target);
      if (found) statistics.set(action, found);
    } catch (error) {
      faults.push(error instanceof UserError ? error.message : `the job ${id} has an unexpected form`);
    }
  });
  if (faults.length > 0) note(`Some BigQuery jobs cannot be read, so their rows and bytes are left out: ${faults[0]}`);
  return statistics;
}
