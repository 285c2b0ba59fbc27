// Which jobs have events, and the tables that each reads and writes.
import type { Snapshot } from "../../analysis/snapshot";
import { outputsOf } from "../../graph/job-index";
import type { Job } from "../../graph/model";
import { reportingOf } from "../../semantics/reporting";
import { sortedUnique } from "../../text/order";
import type { EventOptions } from "./options";

export interface Links {
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
}

/** Why a job has no events, in the words of a summary. */
export type SkipKind = "declaration" | "notebook" | "unit test" | "disabled action" | "stated job";

const NO_LINKS: Links = { inputs: [], outputs: [] };

/** The project's own jobs. Imported ones came from a catalog, and sending them back would claim them as ours. */
export function ownJobs(snapshot: Snapshot, selected?: ReadonlySet<string>): Job[] {
  return snapshot.graph.jobs.all.filter(
    ({ id, origin, project }) =>
      project === undefined && (origin === "dataform" || origin === "stated") && (selected?.has(id) ?? true),
  );
}

export function linksOf(snapshot: Snapshot, job: Job, { asDataform, operationWrites }: EventOptions): Links | SkipKind {
  const action = snapshot.action(job.id)?.compiled;
  if (!action) return asDataform ? "stated job" : foundLinks(snapshot, job);
  if (action.config.disabled) return "disabled action";
  if (job.stated && !asDataform) return foundLinks(snapshot, job);
  switch (reportingOf(action)) {
    case "links":
      return asDataform ? { inputs: job.dependencies, outputs: [job.id] } : foundLinks(snapshot, job);
    case "run":
      return operationWrites && !asDataform ? foundLinks(snapshot, job) : NO_LINKS;
    case "input":
      return "declaration";
    case "nothing":
      return action.type === "test" ? "unit test" : "notebook";
  }
}

function foundLinks(snapshot: Snapshot, job: Job): Links {
  const declared = job.gaps.length > 0 ? job.dependencies.filter((id) => snapshot.definerOf(id)) : [];
  return {
    inputs: sortedUnique([...job.reads, ...declared]),
    outputs: sortedUnique([...job.writes, ...outputsOf(job).map(({ table }) => table)]),
  };
}
