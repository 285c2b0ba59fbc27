// What an import needs to know of the project, and what it leaves there.
import type { Snapshot } from "../analysis/snapshot";
import {
  importedJobId,
  importFileOf,
  jobKey,
  mergeImports,
  printImport,
  tablesOf,
  type Import,
} from "../sources/import-file";
import { UserError } from "../text/errors";
import { sortedUnique } from "../text/order";
import { counted } from "../text/plural";

/** The most that a project's reader takes from one file. */
const MAX_MEGABYTES = 64;

export interface StoredImport {
  readonly file: string;
  readonly text: string;
  readonly summary: string;
  /** The ids in the graph of the jobs that were taken. */
  readonly jobs: readonly string[];
}

/** Declarations, and the other BigQuery tables that actions read or write although none defines them. */
export function outsideTablesOf({ actions, graph }: Snapshot): string[] {
  const declared = actions.filter(({ compiled }) => compiled.type === "declaration").map(({ id }) => id);
  const named = graph.jobs
    .externalTables()
    .filter((table) => graph.jobs.touching(table).some(({ origin }) => origin === "dataform"));
  return sortedUnique([...declared, ...named]).filter((id) => !/\/|(^|\.)(INFORMATION_SCHEMA\.|__TABLES)/i.test(id));
}

/** Adds what was found to the earlier import, and tells `skipped` of each job that does not replace its earlier self. */
export function storedImport(
  snapshot: Snapshot,
  found: Import,
  earlier: Import | undefined,
  skipped: (message: string) => void,
): StoredImport {
  const file = importFileOf(found.origin);
  const others = withoutOwn(snapshot, found);
  const merged = mergeImports(earlier, others, (job, reason) => skipped(`${job.namespace}/${job.name}: ${reason}`));
  const text = printImport(merged);
  if (Buffer.byteLength(text) > MAX_MEGABYTES * 2 ** 20) {
    throw new UserError(`${file} would be over the size limit of ${MAX_MEGABYTES} MB. Import fewer jobs.`);
  }
  const offered = new Set(others.jobs);
  const taken = { ...merged, jobs: merged.jobs.filter((job) => offered.has(job)) };
  const ownJobs = new Set(found.jobs.filter((job) => !offered.has(job)).map(jobKey));
  const jobs = taken.jobs.map((job) => importedJobId(found.origin, job));
  return { file, text, jobs, summary: summaryOf(snapshot, taken, ownJobs.size) };
}

/** The project knows its own jobs better than any event does, and so the schemas that only they reported. */
function withoutOwn({ imported, graph }: Snapshot, found: Import): Import {
  const jobs = found.jobs.filter((job) => !imported.isOwn(job, graph.jobs.get(job.name)));
  const [ofAll, ofOthers] = [new Set(found.jobs.flatMap(tablesOf)), new Set(jobs.flatMap(tablesOf))];
  const datasets = found.datasets.filter(({ id }) => !imported.isBuilt(id) && (ofOthers.has(id) || !ofAll.has(id)));
  return { ...found, jobs, datasets };
}

function summaryOf(snapshot: Snapshot, { origin, jobs }: Import, ownJobs: number): string {
  const tables = new Set(jobs.flatMap((job) => tablesOf(job).map((each) => snapshot.imported.tableOf(each, job))));
  const outside = new Set(outsideTablesOf(snapshot));
  const shared = [...tables].filter((table) => snapshot.definerOf(table) ?? outside.has(table));
  const sentences = [
    `Imported ${counted(jobs.length, "job")} into ${importFileOf(origin)}.`,
    jobs.length > 0 && `The project has ${shared.length} of their ${counted(tables.size, "dataset")}.`,
    ownJobs > 0 && `Left out ${counted(ownJobs, "job")} of the project's own.`,
    origin === "cdap" && jobs.length === 0 && "No pipeline ran in the time range.",
    origin === "cdap" && jobs.length > 0 && shared.length === 0 && "Map them under cdap.datasets in sqlx-lineage.yaml.",
  ];
  return sentences.filter(Boolean).join(" ");
}
