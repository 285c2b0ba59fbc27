import * as vscode from "vscode";

const SCHEME = "sqlx-lineage-events";

/** Shows events as read-only JSON documents, which close without asking to be saved. */
export class Previews {
  private readonly texts = new Map<string, string>();
  private opened = 0;

  constructor({ subscriptions }: vscode.ExtensionContext) {
    subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    );
  }

  async show(json: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Lineage events.json", query: String(++this.opened) });
    this.texts.set(uri.toString(), json);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
  }
}
