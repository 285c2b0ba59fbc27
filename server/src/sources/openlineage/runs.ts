// Keeps each job's latest run that completed, and the runs that a later import may finish.
import { getOrCreate } from "../../text/maps";
import { compareText, sortedUniqueBy } from "../../text/order";
import { jobKey, mergeImports, type Import } from "../import-file";
import { parseEvent, type Event, type EventDataset } from "./event";
import { Run } from "./run";
import { importedDataset, importedJob } from "./run-lineage";

/** A run that never ends must not stay in the file for ever. */
const MAX_OPEN_RUNS_PER_JOB = 32;

/** Runs that failed or were overtaken are dropped as it goes, and only their ids are kept. */
export class RunCollector {
  private readonly jobs = new Map<string, JobRuns>();
  private readonly described = new Map<string, { dataset: EventDataset; time: string }>();

  add(event: Event): void {
    const { job, dataset, eventTime } = event;
    if (job) getOrCreate(this.jobs, jobKey(job), () => new JobRuns(job.namespace, job.name)).add(event);
    if (!dataset?.facets.schema) return;
    const key = jobKey(dataset);
    if (eventTime >= (this.described.get(key)?.time ?? "")) this.described.set(key, { dataset, time: eventTime });
  }

  /** The jobs that name datasets although none of their runs completed. */
  unfinished(): string[] {
    const jobs = [...this.jobs.values()].filter((job) => job.hadDatasets && job.completed().length === 0);
    return jobs.map(({ namespace, name }) => `${namespace}/${name}`).sort();
  }

  /** Goes on with the runs that `earlier` left open. A job is listed twice if its latest run lacks its START. */
  result(earlier?: Import): Import {
    const added = [...this.jobs.values()];
    for (const event of (earlier?.openRuns ?? []).map(parseEvent)) if (typeof event !== "string") this.add(event);
    const runs = added.flatMap((job) => job.completed());
    const seen = runs.flatMap(({ inputs, outputs, completedAt: time = "" }) =>
      [...inputs, ...outputs].map((dataset) => ({ dataset, time })),
    );
    const datasets = [...seen, ...this.described.values()].flatMap(
      ({ dataset, time }) => importedDataset(dataset, time) ?? [],
    );
    return {
      ...mergeImports(undefined, { origin: "openlineage", jobs: [], datasets }),
      jobs: runs.map(importedJob),
      openRuns: sortedUniqueBy(this.jobs.values(), jobKey).flatMap((job) => job.open().map((run) => run.asEvent())),
    };
  }
}

class JobRuns {
  hadDatasets = false;
  private readonly runs = new Map<string, Run>();
  private readonly dropped = new Set<string>();
  /** Of the runs that completed with datasets: the latest that had a START, and the latest without one. */
  private readonly latest = new Map<boolean, Run>();

  constructor(
    readonly namespace: string,
    readonly name: string,
  ) {}

  add(event: Event): void {
    const id = event.run?.runId ?? event.eventTime;
    if (this.dropped.has(id)) return;
    const run = getOrCreate(this.runs, id, () => new Run({ namespace: this.namespace, name: this.name }, id));
    if (this.latest.get(run.hasStarted) === run) this.latest.delete(run.hasStarted);
    run.add(event);
    this.hadDatasets ||= run.hasDatasets;
    if (run.completedAt === undefined) {
      if (event.eventType === "FAIL" || event.eventType === "ABORT") this.drop(run);
    } else if (run.hasDatasets) {
      const rival = this.latest.get(run.hasStarted);
      const [later = run, earlier] = rival ? [run, rival].sort(byTime).reverse() : [];
      this.latest.set(run.hasStarted, later);
      if (earlier) this.drop(earlier);
    }
  }

  /** The earlier first. */
  completed(): Run[] {
    return [...this.latest.values()].filter((run) => !this.isOvertaken(run)).sort(byTime);
  }

  open(): Run[] {
    const open = [...this.runs.values()].filter((run) => run.isOpen && !this.isOvertaken(run));
    return open.sort(byTime).slice(-MAX_OPEN_RUNS_PER_JOB);
  }

  private isOvertaken(run: Run): boolean {
    const whole = this.latest.get(true);
    return whole !== undefined && run.completedAt !== undefined && byTime(run, whole) < 0;
  }

  private drop({ id }: Run): void {
    this.runs.delete(id);
    this.dropped.add(id);
  }
}

function byTime(a: Run, b: Run): number {
  return compareText(a.completedAt ?? a.lastEventAt, b.completedAt ?? b.lastEventAt) || compareText(a.id, b.id);
}
