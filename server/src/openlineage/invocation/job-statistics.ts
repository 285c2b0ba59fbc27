// The rows and bytes that a BigQuery job wrote to a table.
import * as z from "zod";
import { targetId, type Target } from "../../project/action";
import { allPages } from "../../sources/rest";
import type { GoogleApi } from "./google-api";

export interface OutputStatistics {
  readonly rowCount: number;
  readonly size?: number;
}

/** A script with more statements than this on one table is not worth a request for each. */
const MAX_STATEMENTS = 20;

const count = z.coerce.number().int().nonnegative().optional();
const table = z.object({ projectId: z.string(), datasetId: z.string(), tableId: z.string() }).optional();
const job = z.object({
  jobReference: z.object({ jobId: z.string() }).optional(),
  configuration: z.object({ query: z.object({ destinationTable: table }).optional() }).optional(),
  statistics: z
    .object({
      numChildJobs: count,
      query: z
        .object({
          statementType: z.string().optional(),
          ddlTargetTable: table,
          numDmlAffectedRows: count,
          dmlStats: z.object({ insertedRowCount: count, updatedRowCount: count }).optional(),
          queryPlan: z.array(z.object({ recordsWritten: count, shuffleOutputBytes: count })).optional(),
        })
        .optional(),
    })
    .optional(),
});
const jobList = z.object({ jobs: z.array(job).default([]), nextPageToken: z.string().optional() });
type BigQueryJob = z.infer<typeof job>;

export interface JobName {
  readonly project: string;
  readonly location?: string;
  readonly id: string;
}

/** Undefined when no statement of the job is known to have written rows to the table, as for a view. */
export async function statisticsOf(
  api: GoogleApi,
  name: JobName,
  written: Target,
): Promise<OutputStatistics | undefined> {
  const jobs = `bigquery/v2/projects/${encodeURIComponent(name.project)}/jobs`;
  const read = async (id: string): Promise<BigQueryJob> =>
    job.parse(await api.get(`${jobs}/${encodeURIComponent(id)}`, { location: name.location }));
  const top = await read(name.id);
  if (!top.statistics?.numChildJobs)
    return (tableOf(top) ?? targetId(written)) === targetId(written) ? ofStatement(top) : undefined;

  // Dataform runs each action as a script, whose statements are jobs of their own.
  const children = (await childrenOf(api, jobs, name.id)).filter((child) => tableOf(child) === targetId(written));
  if (children.length > MAX_STATEMENTS) return undefined;

  const parts: OutputStatistics[] = [];
  for (const child of children) {
    const id = child.jobReference?.jobId;
    const part = ofStatement(child) ?? (id === undefined ? undefined : ofStatement(await read(id)));
    if (part) parts.push(part);
  }
  return parts.length > 0 ? parts.reduce(sum) : undefined;
}

/** A list holds only the caller's jobs unless it asks for all, which takes a further permission. */
async function childrenOf(
  api: GoogleApi,
  jobs: string,
  parentJobId: string,
  allUsers?: "true",
): Promise<BigQueryJob[]> {
  const query = { parentJobId, projection: "full", allUsers };
  const pages = await allPages(async (page) => jobList.parse(await api.get(jobs, { ...query, ...page })));
  const children = pages.flatMap((page) => page.jobs);
  return children.length > 0 || allUsers ? children : childrenOf(api, jobs, parentJobId, "true");
}

function tableOf({ configuration, statistics }: BigQueryJob): string | undefined {
  const found = statistics?.query?.ddlTargetTable ?? configuration?.query?.destinationTable;
  return found && `${found.projectId}.${found.datasetId}.${found.tableId}`;
}

/** The last stage of a plan is its output, except in DML, where it may also rewrite rows that did not change. */
function ofStatement({ statistics }: BigQueryJob): OutputStatistics | undefined {
  const { statementType, numDmlAffectedRows, dmlStats, queryPlan } = statistics?.query ?? {};
  if (statementType === "DELETE" || statementType === "TRUNCATE_TABLE") return undefined;
  const output = queryPlan?.at(-1);
  // The affected rows of a MERGE include those that it deletes.
  const dmlRows = dmlStats ? (dmlStats.insertedRowCount ?? 0) + (dmlStats.updatedRowCount ?? 0) : numDmlAffectedRows;
  const rowCount = dmlRows ?? output?.recordsWritten;
  if (rowCount === undefined) return undefined;
  // The stage that writes to storage may shuffle nothing, which does not mean that it wrote nothing.
  return { rowCount, size: (output?.recordsWritten === rowCount && output.shuffleOutputBytes) || undefined };
}

function sum(a: OutputStatistics, b: OutputStatistics): OutputStatistics {
  const size = a.size === undefined || b.size === undefined ? undefined : a.size + b.size;
  return { rowCount: a.rowCount + b.rowCount, size };
}
