import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { pathWithin } from "../../server/src/protocol/paths";
import { STATUS_NOTIFICATION, type ProjectStatus, type StatusParams } from "../../server/src/protocol/status";
import { VIEW_CHANGED } from "../../server/src/protocol/view";
import { notify } from "./messages";

const NO_PROJECT =
  "No Dataform project is open. SQLX Lineage looked for workflow_settings.yaml or dataform.json " +
  "in and above the workspace folders.";
/** The server reports its projects just after it starts. */
const FIRST_STATUS_WAIT_MS = 3000;

/** The Dataform projects that the server has loaded, and the state of each. */
export class Projects implements vscode.Disposable {
  all: readonly ProjectStatus[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly analyzed = new vscode.EventEmitter<string>();
  /** With the URI of the project's root. */
  readonly onDidAnalyze = this.analyzed.event;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly client: LanguageClient) {
    const status = client.onNotification(STATUS_NOTIFICATION, ({ projects }: StatusParams) => {
      this.all = projects;
      void vscode.commands.executeCommand("setContext", "sqlxLineage.hasProject", projects.length > 0);
      this.changed.fire();
    });
    const analyses = client.onNotification(VIEW_CHANGED, ({ uri }: { uri: string }) => this.analyzed.fire(uri));
    this.subscription = vscode.Disposable.from(status, analyses, this.changed, this.analyzed);
  }

  /** The innermost project that holds the file. */
  holding(uri: vscode.Uri | undefined): ProjectStatus | undefined {
    if (uri?.scheme !== "file") return undefined;
    const holders = this.all.filter(
      ({ rootUri }) => pathWithin(vscode.Uri.parse(rootUri).fsPath, uri.fsPath) !== undefined,
    );
    return holders.sort((a, b) => b.rootUri.length - a.rootUri.length)[0];
  }

  /** The project that a command is meant for: the file's, the only one, or the user's choice. Says if there is none. */
  async pick(uri = vscode.window.activeTextEditor?.document.uri): Promise<ProjectStatus | undefined> {
    await this.whenKnown();
    if (this.all.length === 0) {
      const example = { title: "Copy the Example Project", command: "sqlxLineage.openExample", args: [] };
      notify({ message: NO_PROJECT, severity: "warning" }, example);
    }
    const holder = this.holding(uri);
    if (holder !== undefined || this.all.length <= 1) return holder ?? this.all[0];
    const items = this.all.map((project) => ({
      label: project.name,
      description: vscode.workspace.asRelativePath(vscode.Uri.parse(project.rootUri)),
      project,
    }));
    return (await vscode.window.showQuickPick(items, { title: "Which Dataform project?" }))?.project;
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async whenKnown(): Promise<void> {
    await this.client.start();
    if (this.all.length > 0) return;
    let listener: vscode.Disposable | undefined;
    await new Promise((resolve) => {
      listener = this.onDidChange(resolve);
      setTimeout(resolve, FIRST_STATUS_WAIT_MS);
    });
    listener?.dispose();
  }
}
