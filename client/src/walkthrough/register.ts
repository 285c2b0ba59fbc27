// The commands behind the walkthrough's buttons. They act on the user's own project, whatever file is open.
import * as vscode from "vscode";
import { SAMPLE_COLUMN, type SampleColumn } from "../../../server/src/protocol/view";
import { registerCommand } from "../commands";
import type { Extension } from "../context";
import { notify } from "../messages";
import { openExample } from "./example";
import { watchProgress } from "./progress";

export function registerWalkthrough(extension: Extension): void {
  const { context, client, projects } = extension;
  const sampleIn = (uri: string): Promise<SampleColumn | null> => client.sendRequest(SAMPLE_COLUMN, { uri });

  async function traceColumn(): Promise<void> {
    const uri = (await projects.pick())?.rootUri;
    if (uri === undefined) return;
    const { action, column } = (await sampleIn(uri)) ?? {};
    await vscode.commands.executeCommand("sqlxLineage.showGraph", { uri, action, column });
  }

  async function selectColumn(): Promise<void> {
    const uri = (await projects.pick())?.rootUri;
    if (uri === undefined) return;
    const sample = await sampleIn(uri);
    if (!sample)
      throw new Error(
        "No column was found to try it on. Delete any column that another action names, and watch Problems.",
      );
    const { start, end } = sample.range;
    await vscode.window.showTextDocument(vscode.Uri.parse(sample.uri), {
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
      viewColumn: vscode.ViewColumn.Beside,
    });
    const hint = `Type another name over ${sample.column}, and watch Problems. Undo brings it back.`;
    notify(
      { message: hint, severity: "info" },
      { title: "Show Problems", command: "workbench.actions.view.problems", args: [] },
    );
  }

  registerCommand(extension, "openExample", () => openExample(context));
  registerCommand(extension, "walkthrough.traceColumn", traceColumn);
  registerCommand(extension, "walkthrough.selectColumn", selectColumn);
  context.subscriptions.push(watchProgress(projects));
}
