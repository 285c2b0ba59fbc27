// .sqlx-lineage/imports/*.json: lineage from outside, in a form that is fit to commit.
import * as z from "zod";
import { UserError } from "../text/errors";
import { isRecord, parseJson } from "../text/json";
import { sortedUniqueBy } from "../text/order";
import { jobId } from "./ids";

export const IMPORTS_FOLDER = ".sqlx-lineage/imports/";
const VERSION = 1;

export const DIRECT_SUBTYPES = ["IDENTITY", "TRANSFORMATION", "AGGREGATION"] as const;
export const INDIRECT_SUBTYPES = ["JOIN", "GROUP_BY", "FILTER", "SORT", "WINDOW", "CONDITIONAL"] as const;

const name = z.string().min(1);
/** In UTC and of fixed width, so that times compare as text. */
const time = z.string().optional();

const source = z.object({
  table: name,
  column: name,
  subtype: z.enum([...DIRECT_SUBTYPES, ...INDIRECT_SUBTYPES]),
  masking: z.literal(true).optional(),
  /** Expressions or descriptions, nearest to the output first. */
  operations: z.array(z.string()).optional(),
});

const output = z.object({
  table: name,
  /** By dotted path. A column without `sources` is written, but nothing says from what. */
  columns: z.array(z.object({ name, sources: z.array(source).optional() })),
  influences: z.array(source).optional(),
});

const job = z.object({
  namespace: z.string(),
  name,
  time,
  /** It is an action of some Dataform project, perhaps of this one. */
  dataform: z.literal(true).optional(),
  inputs: z.array(name),
  outputs: z.array(output),
  /** The BigQuery table behind each CDAP dataset, where the job itself says so. */
  tables: z.record(z.string(), name).optional(),
});

const dataset = z.object({
  id: name,
  time,
  description: z.string().optional(),
  /** Only a dataset in BigQuery has types. They are as the event spelt them. */
  columns: z.array(z.object({ name, type: z.string().optional(), description: z.string().optional() })),
});

const importFile = z.object({
  origin: z.enum(["openlineage", "cdap"]),
  jobs: z.array(job),
  datasets: z.array(dataset),
  /** Runs whose START or whose end has not been imported yet, each as one event that holds all that it has said. */
  openRuns: z.array(z.unknown()).optional(),
});

export type ImportedSource = z.infer<typeof source>;
export type ImportedOutput = z.infer<typeof output>;
export type ImportedJob = z.infer<typeof job> & {
  /** The run's START event was not seen, so it may have had more datasets. This is not stored. */
  lacksStart?: true;
};
export type ImportedDataset = z.infer<typeof dataset>;
export type Import = Omit<z.infer<typeof importFile>, "jobs"> & { jobs: ImportedJob[] };

/** Its id in the graph. */
export function importedJobId(origin: Import["origin"], { namespace, name }: ImportedJob): string {
  return jobId(origin, `${namespace}/${name}`);
}

export function importFileOf(origin: Import["origin"]): string {
  return `${IMPORTS_FOLDER}${origin}.json`;
}

/** Throws a UserError that names the cause. */
export function parseImport(text: string): Import {
  const json = parseJson(text);
  const version = isRecord(json) ? json.version : undefined;
  if (typeof version === "number" && version > VERSION) {
    throw new UserError(
      `This import has format version ${version}, and this SQLX Lineage reads version ${VERSION}. Update SQLX Lineage.`,
    );
  }
  if (version !== VERSION) {
    throw new UserError("This is not a stored import. Give event files to `sqlx-lineage import openlineage`.");
  }
  const result = importFile.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UserError(`${issue?.path.join(".")}: ${issue?.message}`);
}

/** A line for each job and each dataset, so that a diff shows which of them changed. */
export function printImport(imported: Import): string {
  // Parsing puts the keys in one order.
  const { origin, jobs, datasets, openRuns = [] } = importFile.parse(imported);
  const lists = Object.entries({ jobs, datasets, ...(openRuns.length > 0 && { openRuns }) }).map(
    ([key, items]) => `"${key}":[${items.map((item) => `\n${JSON.stringify(item)}`).join(",")}\n]`,
  );
  return `{"version":${VERSION},"origin":"${origin}",${lists.join(",")}}\n`;
}

/** Keeps the latest of each job and each dataset. `rejected` hears of each job of `later` that is not kept, and why. */
export function mergeImports(
  earlier: Import | undefined,
  later: Import,
  rejected?: (job: ImportedJob, reason: string) => void,
): Import {
  const jobs = new Map(earlier?.jobs.map((job) => [jobKey(job), job]));
  for (const job of later.jobs) {
    const reason = reasonToKeep(jobs.get(jobKey(job)), job);
    if (reason) rejected?.(job, reason);
    else jobs.set(jobKey(job), job);
  }
  const datasets = new Map(earlier?.datasets.map((each) => [each.id, each]));
  for (const each of later.datasets) if (replaces(each, datasets.get(each.id))) datasets.set(each.id, each);
  return {
    ...later,
    jobs: sortedUniqueBy(jobs.values(), jobKey),
    datasets: sortedUniqueBy(datasets.values(), ({ id }) => id),
  };
}

export function jobKey({ namespace, name }: { namespace: string; name: string }): string {
  return `${namespace}\0${name}`;
}

function reasonToKeep(stored: ImportedJob | undefined, job: ImportedJob): string | undefined {
  if (!stored) return undefined;
  if (!replaces({ ...job, lacksStart: undefined }, { ...stored, lacksStart: undefined })) {
    return job.time === stored.time ? "More of this run is stored already." : "A later run is stored already.";
  }
  const lost = (["inputs", "outputs"] as const).find((side) => job[side].length === 0 && stored[side].length > 0);
  return (
    job.lacksStart && lost && `Its latest run names no ${lost}, so the earlier one stays until its START is imported.`
  );
}

function replaces<T extends { time?: string }>(item: T, rival: T | undefined): boolean {
  if (item.time === undefined || rival?.time === undefined) return true;
  // The same run, of which one import saw more events than the other.
  return item.time === rival.time
    ? JSON.stringify(item).length >= JSON.stringify(rival).length
    : item.time > rival.time;
}

export function tablesOf({ inputs, outputs }: ImportedJob): string[] {
  return [...inputs, ...outputs.map(({ table }) => table)];
}

export function sourcesOf({ columns, influences = [] }: ImportedOutput): ImportedSource[] {
  return [...columns.flatMap(({ sources = [] }) => sources), ...influences];
}
