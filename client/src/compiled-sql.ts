// Shows an action's compiled SQL beside its file, read-only, and keeps it up with the typing.
import * as vscode from "vscode";
import * as protocol from "../../server/src/protocol/compiled-sql";
import { registerCommand } from "./commands";
import type { Extension } from "./context";

const SCHEME = "sqlx-lineage-sql";

export function registerCompiledSql(extension: Extension): void {
  const views = new CompiledSqlViews(extension);
  registerCommand(extension, "showCompiledSql", () => views.showForCursor());
  registerCommand(extension, "showIncrementalSql", () => views.switchRun("incremental"));
  registerCommand(extension, "showFullSql", () => views.switchRun("full"));
}

/** A view's URI holds all that it shows, so it survives a reload. */
function uriOf(params: protocol.CompiledSqlParams): vscode.Uri {
  const name = params.action.slice(params.action.lastIndexOf(".") + 1);
  const path = `/${name} (${params.run === "full" ? "compiled" : "incremental"}).sql`;
  return vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(params) });
}

function paramsOf({ query }: vscode.Uri): protocol.CompiledSqlParams {
  return JSON.parse(query) as protocol.CompiledSqlParams;
}

class CompiledSqlViews implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("sqlx-lineage-compiled");
  private readonly results = new Map<string, protocol.CompiledSqlResult>();

  constructor(private readonly extension: Extension) {
    extension.context.subscriptions.push(
      this.changed,
      this.diagnostics,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      extension.projects.onDidAnalyze(() => this.refresh()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(() => this.offerOtherRun()),
      // A marker that is set before the text arrives would be moved by the change.
      vscode.workspace.onDidChangeTextDocument(({ document }) => void this.mark(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.results.delete(uri.toString())),
    );
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { client } = this.extension;
    await client.start();
    const result = await client.sendRequest<protocol.CompiledSqlResult>(protocol.COMPILED_SQL_REQUEST, paramsOf(uri));
    this.results.set(uri.toString(), result);
    await this.mark(uri);
    this.offerOtherRun();
    return result.text;
  }

  async showForCursor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error("Open a file that defines an action first.");
    const { client } = this.extension;
    const uri = editor.document.uri.toString();
    const at: protocol.ActionsAtParams = {
      uri,
      position: client.code2ProtocolConverter.asPosition(editor.selection.active),
    };
    const ids = await client.sendRequest<string[]>(protocol.ACTIONS_AT_REQUEST, at);
    if (ids.length === 0) throw new Error("No action has SQL from this file.");
    const action = ids.length === 1 ? ids[0] : await vscode.window.showQuickPick(ids, { title: "Which action?" });
    if (action === undefined) return;
    const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    await vscode.window.showTextDocument(uriOf({ uri, action, run: "full" }), options);
  }

  async switchRun(run: protocol.CompiledSqlParams["run"]): Promise<void> {
    const { document, viewColumn } = vscode.window.activeTextEditor ?? {};
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (document?.uri.scheme !== SCHEME || paramsOf(document.uri).run === run) return;
    await vscode.window.showTextDocument(uriOf({ ...paramsOf(document.uri), run }), { viewColumn });
    if (tab?.group.tabs.includes(tab) && !tab.isActive) await vscode.window.tabGroups.close(tab, true);
  }

  /** A view that is out of sight would only repeat its file's rows in Problems. */
  private refresh(): void {
    const shown = vscode.window.visibleTextEditors
      .map(({ document }) => document.uri)
      .filter(({ scheme }) => scheme === SCHEME);
    for (const [uri] of [...this.diagnostics])
      if (!shown.some((each) => each.toString() === uri.toString())) this.diagnostics.delete(uri);
    for (const uri of shown) this.changed.fire(uri);
  }

  private async mark(uri: vscode.Uri): Promise<void> {
    const result = this.results.get(uri.toString());
    if (result)
      this.diagnostics.set(
        uri,
        await this.extension.client.protocol2CodeConverter.asDiagnostics([...result.diagnostics]),
      );
  }

  private offerOtherRun(): void {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const run = uri && this.results.get(uri.toString())?.hasIncrementalRun ? paramsOf(uri).run : undefined;
    void vscode.commands.executeCommand("setContext", "sqlxLineage.compiledRun", run);
  }
}
