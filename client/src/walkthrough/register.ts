// The commands behind the walkthrough's buttons. They act on the user's own project, whatever file is open.
import * as vscode from "vscode";
import { SAMPLE_COLUMN, type SampleColumn } from "../../../server/src/protocol/view";
import type { Extension } from "../context";
import { asPlainText } from "../emit/messages";
import { openExample } from "./example";
import { watchProgress } from "./progress";

export function registerWalkthrough({ context, client, projects }: Extension): void {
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
    void vscode.window
      .showInformationMessage(asPlainText(hint), "Show Problems")
      .then((answer) => answer && vscode.commands.executeCommand("workbench.actions.view.problems"));
  }

  const commands = {
    openExample: () => openExample(context),
    "walkthrough.traceColumn": traceColumn,
    "walkthrough.selectColumn": selectColumn,
  };
  context.subscriptions.push(
    watchProgress(projects),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`sqlxLineage.${name}`, () =>
        run().catch((error: Error) => void vscode.window.showErrorMessage(asPlainText(error.message))),
      ),
    ),
  );
}
