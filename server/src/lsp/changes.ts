import { diffProjects } from "../diff/diff";
import { Engine } from "../analysis/engine";
import type { Snapshot } from "../analysis/snapshot";
import { diffOverlay } from "../formats/diff-overlay";
import { createCompiler } from "../host/compiler/process";
import { branchesOf, readRevision, resolveCommit } from "../host/git-revision";
import { BRANCHES_REQUEST, CHANGES_REQUEST, type ChangesParams } from "../protocol/changes";
import type { Registration } from "./context";
import type { LiveProject } from "./live-project";
import { answering, trustedProjectAt } from "./requests";

export const registerChanges: Registration = ({ connection, workspace }) => {
  // The overlay is asked for again after every edit, while its base stays the same.
  const bases = new WeakMap<LiveProject, { commit: string; snapshot: Promise<Snapshot> }>();

  connection.onRequest(
    BRANCHES_REQUEST,
    answering(async ({ uri }: { uri: string }) => {
      const { root } = trustedProjectAt(workspace, uri);
      await resolveCommit(root, "HEAD");
      return branchesOf(root);
    }),
  );
  connection.onRequest(
    CHANGES_REQUEST,
    answering(async ({ uri, base }: ChangesParams) => {
      const project = trustedProjectAt(workspace, uri);
      const commit = await resolveCommit(project.root, base, true);
      let known = bases.get(project);
      if (known?.commit !== commit) {
        bases.set(project, (known = { commit, snapshot: analyzeCommit(project, commit) }));
        known.snapshot.catch(() => bases.delete(project));
      }
      return diffOverlay(diffProjects(await known.snapshot, (await project.fresh()).snapshot), base);
    }),
  );
  return {};
};

async function analyzeCommit({ root, files }: LiveProject, commit: string): Promise<Snapshot> {
  const engine = new Engine(createCompiler(root));
  try {
    return await engine.analyze(await readRevision(root, commit, files.current));
  } finally {
    engine.dispose();
  }
}
