import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { IMPORT_PROGRESS_NOTIFICATION, IMPORT_REQUEST } from "../../../server/src/protocol/imports";
import type { ImportParams, ImportProgress, ImportResult } from "../../../server/src/protocol/imports";
import type { Extension } from "../context";
import { asPlainText } from "../emit/messages";
import { askForCdap, askForEventFiles, bigQueryChoice, type Choice } from "./choices";

type Progress = vscode.Progress<{ message: string }>;

export function registerImports(extension: Extension): void {
  const { context, client, projects, log } = extension;
  const running = new Map<string, Progress>();

  async function request(uri: string, { source, token, title }: Choice): Promise<ImportResult | undefined> {
    const proxy = vscode.workspace.getConfiguration("http").inspect<string>("proxy")?.globalValue || undefined;
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    return vscode.window.withProgress(options, async (progress, cancellation) => {
      const progressId = randomUUID();
      running.set(progressId, progress);
      try {
        const params: ImportParams = { uri, source, progressId, secrets: { token, proxy } };
        return await client.sendRequest<ImportResult>(IMPORT_REQUEST, params, cancellation);
      } catch (error) {
        if (cancellation.isCancellationRequested) return undefined;
        throw error;
      } finally {
        running.delete(progressId);
      }
    });
  }

  /** A menu passes the file that was clicked, and then all that are selected. */
  function command(name: string, choose: (files: vscode.Uri[]) => Promise<Choice | undefined>): vscode.Disposable {
    return vscode.commands.registerCommand(`sqlxLineage.${name}`, async (clicked?: unknown, selected?: unknown) => {
      const given: unknown[] = Array.isArray(selected) ? selected : [clicked];
      const files = given.filter((each) => each instanceof vscode.Uri);
      try {
        const project = await projects.pick(files[0]);
        const choice = project && (await choose(files));
        const result = choice && (await request(project.rootUri, choice));
        if (result) void announce(result, log);
        return result;
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        log.error(`[import] ${message}`);
        void vscode.window.showErrorMessage(asPlainText(message));
      }
    });
  }

  context.subscriptions.push(
    client.onNotification(IMPORT_PROGRESS_NOTIFICATION, ({ progressId, message }: ImportProgress) =>
      running.get(progressId)?.report({ message }),
    ),
    command("importOpenLineage", askForEventFiles),
    command("importCdap", () => askForCdap(context)),
    command("importBigQuery", () => Promise.resolve(bigQueryChoice())),
  );
}

async function announce({ summary, skipped }: ImportResult, log: vscode.LogOutputChannel): Promise<void> {
  log.info(`[import] ${summary}`);
  if (skipped === 0) await vscode.window.showInformationMessage(summary);
  else if (await vscode.window.showWarningMessage(`${summary} Skipped: ${skipped}.`, "Show Log")) log.show();
}
