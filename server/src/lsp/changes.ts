// Show Changes: the diff against a git revision, for the graph.
import { diffOverlay } from "../formats/diff-overlay";
import { reviewOf } from "../formats/diff-review";
import { branchesOf, resolveCommit } from "../host/git-revision";
import { BASE_COMMIT_REQUEST, BRANCHES_REQUEST, CHANGES_REQUEST, type ChangesParams } from "../protocol/changes";
import { compareVersions } from "../workspace/diff";
import type { Registration } from "./context";
import { trustedProjectAt, withUserErrors } from "./requests";

export const registerChanges: Registration = ({ connection, workspace }) => {
  connection.onRequest(
    BRANCHES_REQUEST,
    withUserErrors(async ({ uri }: { uri: string }) => {
      const { root } = trustedProjectAt(workspace, uri);
      await resolveCommit(root, "HEAD");
      return branchesOf(root);
    }),
  );
  connection.onRequest(
    CHANGES_REQUEST,
    withUserErrors(async ({ uri, base }: ChangesParams) => {
      const project = trustedProjectAt(workspace, uri);
      const commit = await resolveCommit(project.root, base, true);
      const before = await project.source.atCommit(commit, project.files.current);
      const after = (await project.fresh()).snapshot;
      const diff = await compareVersions(project.source, before, after);
      return { ...diffOverlay(reviewOf(diff, { before, after, base }), after), commit };
    }),
  );
  connection.onRequest(
    BASE_COMMIT_REQUEST,
    withUserErrors(({ uri, base }: ChangesParams) => resolveCommit(trustedProjectAt(workspace, uri).root, base, true)),
  );
  return {};
};
