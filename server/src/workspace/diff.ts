import type { Snapshot } from "../analysis/snapshot";
import type { ProjectDiff } from "../diff/change";
import { diffProjects } from "../diff/diff";
import type { Project } from "./project";

/** What changed, and what that breaks by the findings that it brings. */
export async function compareVersions(project: Project, before: Snapshot, after: Snapshot): Promise<ProjectDiff> {
  const strict = await project.gainedFindings(before, after);
  return diffProjects(before, after, { strict, configured: await project.gainedConfiguredFindings(before, after) });
}
