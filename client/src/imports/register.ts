import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { IMPORT_PROGRESS_NOTIFICATION, IMPORT_REQUEST } from "../../../server/src/protocol/imports";
import type { ImportParams, ImportProgress, ImportResult } from "../../../server/src/protocol/imports";
import { splitId } from "../../../server/src/protocol/view-model/model";
import { registerCommand } from "../commands";
import type { Extension } from "../context";
import { markDone } from "../walkthrough/progress";
import { askForCdap, askForEventFiles, bigQueryChoice, type Choice } from "./choices";

const SHOW_JOBS = "Show in Graph";
const SHOW_LOG = "Show Log";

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
  function command(name: string, choose: (files: vscode.Uri[]) => Promise<Choice | undefined>): void {
    const run = async (clicked?: unknown, selected?: unknown): Promise<ImportResult | undefined> => {
      const given: unknown[] = Array.isArray(selected) ? selected : [clicked];
      const files = given.filter((each) => each instanceof vscode.Uri);
      const project = await projects.pick(files[0]);
      const choice = project && (await choose(files));
      const result = choice && (await request(project.rootUri, choice));
      if (result) void announce(result, project.rootUri, log);
      if (result && choice.source.kind === "bigquery" && result.skipped === 0) markDone("schemas");
      return result;
    };
    registerCommand(extension, name, run, "import");
  }

  command("importOpenLineage", askForEventFiles);
  command("importCdap", () => askForCdap(context));
  command("importBigQuery", () => Promise.resolve(bigQueryChoice()));
  context.subscriptions.push(
    client.onNotification(IMPORT_PROGRESS_NOTIFICATION, ({ progressId, message }: ImportProgress) =>
      running.get(progressId)?.report({ message }),
    ),
  );
}

async function announce(
  { summary, skipped, jobs }: ImportResult,
  uri: string,
  log: vscode.LogOutputChannel,
): Promise<void> {
  log.info(`[import] ${summary}`);
  const buttons = jobs.length > 0 ? [SHOW_JOBS] : [];
  const answer = await (skipped === 0
    ? vscode.window.showInformationMessage(summary, ...buttons)
    : vscode.window.showWarningMessage(`${summary} Skipped: ${skipped}.`, ...buttons, SHOW_LOG));
  if (answer === SHOW_LOG) log.show();
  const action = answer === SHOW_JOBS ? await pickJob(jobs) : undefined;
  if (action !== undefined) await vscode.commands.executeCommand("sqlxLineage.showGraph", { uri, action });
}

async function pickJob(jobs: readonly string[]): Promise<string | undefined> {
  if (jobs.length === 1) return jobs[0];
  const items = jobs.map((id) => ({ id, label: splitId(id).name, description: splitId(id).dataset }));
  return (await vscode.window.showQuickPick(items, { title: "Which of the imported jobs?", matchOnDescription: true }))
    ?.id;
}
