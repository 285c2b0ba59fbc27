import type { CancellationToken } from "vscode-languageserver/node";
import { printable } from "../formats/terminal";
import type { ImportParams, ImportProgress, ImportResult } from "../protocol/imports";
import { IMPORT_PROGRESS_NOTIFICATION, IMPORT_REQUEST } from "../protocol/imports";
import { throttled } from "../sources/import-progress";
import type { Registration } from "./context";
import { signalOf, trustedProjectAt, withUserErrors } from "./requests";

export const registerImports: Registration = ({ connection, workspace }) => {
  async function run(
    { uri, source, secrets, progressId }: ImportParams,
    cancellation: CancellationToken,
  ): Promise<ImportResult> {
    const project = trustedProjectAt(workspace, uri);
    const { token, proxy } = secrets ?? {};
    const [{ runImport }, { snapshot }] = await Promise.all([import("../workspace/import"), project.fresh()]);
    let skipped = 0;
    const outcome = await runImport(source, {
      root: project.root,
      snapshot,
      token,
      proxy,
      signal: signalOf(cancellation),
      progress: throttled((message) => {
        if (progressId === undefined) return;
        void connection.sendNotification(IMPORT_PROGRESS_NOTIFICATION, {
          progressId,
          message,
        } satisfies ImportProgress);
      }),
      skipped(message) {
        skipped++;
        connection.console.warn(`[import] Skipped ${printable(message)}`);
      },
    });
    const { summary, written, jobs = [] } = outcome;
    // Not every editor watches hidden folders.
    project.files.reread(written);
    project.update();
    // The graph is asked for the jobs next, and answers from the last analysis.
    if (jobs.length > 0) await project.fresh();
    return { summary, skipped, jobs };
  }

  connection.onRequest(IMPORT_REQUEST, withUserErrors(run));
  return {};
};
