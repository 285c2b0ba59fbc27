import * as vscode from "vscode";
import type { ChangesParams } from "../../../server/src/protocol/changes";
import { messageOf } from "../../../server/src/text/errors";
import { VIEW_EXPORT, VIEW_QUERY, type Focus, type FromPage, type ToPage } from "../../../server/src/protocol/view";
import type { Extension } from "../context";
import { showError } from "../messages";
import { markDone } from "../walkthrough/progress";
import type { EditorFollower } from "./editor-follower";
import { changesRequests, LiveChanges } from "./live-changes";
import { pageHtml } from "./page";
import { saveExport } from "./save";

export const PANEL_TYPE = "sqlxLineage.graph";

const COPIED_MS = 3000;
const COMMANDS = { manageTrust: "workbench.trust.manage", showLog: "sqlxLineage.showLog" };

/** The one graph panel. It carries the page's questions to the server, and the editor's moves to the page. */
export class GraphPanel implements vscode.WebviewPanelSerializer, vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  /** Messages for a page that has not yet loaded. */
  private waiting: ToPage[] | undefined;
  private changes: LiveChanges | undefined;

  constructor(
    private readonly extension: Extension,
    private readonly follower: EditorFollower,
  ) {
    extension.context.subscriptions.push(
      follower.onDidMove(() => void this.follow()),
      extension.projects.onDidAnalyze((project) => this.refresh(project)),
      changesRequests.event((params) => {
        this.reveal();
        this.showChanges(params, true);
      }),
    );
  }

  reveal(): void {
    if (this.panel) return this.panel.reveal(undefined, true);
    const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.adopt(vscode.window.createWebviewPanel(PANEL_TYPE, "Lineage", where, { retainContextWhenHidden: true }));
  }

  post(message: ToPage): void {
    if (this.waiting) this.waiting.push(message);
    else void this.panel?.webview.postMessage(message);
  }

  /** The page has kept its own state. */
  deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
    return Promise.resolve();
  }

  dispose(): void {
    this.closeChanges();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const inExtension = (path: string): vscode.Uri => vscode.Uri.joinPath(this.extension.context.extensionUri, path);
    this.panel = panel;
    this.waiting = [];
    panel.iconPath = inExtension("client/media/icon.svg");
    panel.webview.options = { enableScripts: true, localResourceRoots: [inExtension("dist")] };
    panel.webview.html = pageHtml(panel.webview, inExtension("dist"));
    panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message).catch(showError));
    let wasVisible = panel.visible;
    panel.onDidChangeViewState(() => {
      if (panel.visible && !wasVisible) for (const { rootUri } of this.extension.projects.all) this.refresh(rootUri);
      wasVisible = panel.visible;
    });
    panel.onDidDispose(() => {
      this.panel = this.waiting = undefined;
      this.closeChanges();
    });
  }

  private async follow(): Promise<void> {
    const target = this.panel && (await this.follower.locate());
    if (target) this.post({ type: "show", target, asked: false });
  }

  /** An edit can change the name of the action that it is made in. */
  private async followRename(): Promise<void> {
    const target = await this.follower.renamed();
    if (target) this.post({ type: "show", target, asked: false });
  }

  private refresh(project: string): void {
    if (!this.panel?.visible) return;
    this.post({ type: "changed", project });
    void this.followRename();
    if (this.changes?.params.uri === project) this.changes.reload();
  }

  private showChanges(params: ChangesParams, isAsked: boolean): void {
    let asked = isAsked;
    this.closeChanges();
    this.changes = new LiveChanges(this.extension.client, params, {
      isVisible: () => this.panel?.visible === true,
      show: (overlay) => {
        this.post({ type: "overlay", project: params.uri, overlay, asked });
        asked = false;
      },
    });
  }

  private closeChanges(): void {
    this.changes?.dispose();
    this.changes = undefined;
  }

  private async copy(text: string): Promise<void> {
    await vscode.env.clipboard.writeText(text);
    vscode.window.setStatusBarMessage("The command is copied.", COPIED_MS);
  }

  private async receive(message: FromPage): Promise<unknown> {
    switch (message.type) {
      case "ready":
        return this.start();
      case "query":
        return this.answer(message);
      case "open":
        return this.follower.open(message.project, message.place, message.stay, this.panel?.viewColumn);
      case "emit":
        return vscode.commands.executeCommand("sqlxLineage.emitAction", {
          uri: message.project,
          action: message.action,
        });
      case "export":
        return saveExport(message.uri, message.name, async () =>
          Buffer.from(await this.extension.client.sendRequest<string>(VIEW_EXPORT, message)),
        );
      case "saveImage":
        return saveExport(message.uri, message.name, () => Promise.resolve(Buffer.from(message.base64, "base64")));
      case "overlayClosed":
        return this.closeChanges();
      case "resumeChanges":
        // Those that were asked for while the page loaded come first.
        return this.changes
          ? this.changes.reload()
          : this.showChanges({ uri: message.project, base: message.base }, false);
      case "follow":
        return this.follow();
      case "copy":
        return this.copy(message.text);
      case "run":
        return vscode.commands.executeCommand(COMMANDS[message.command]);
    }
  }

  private start(): void {
    const waiting = this.waiting ?? [];
    this.waiting = undefined;
    for (const message of waiting) this.post(message);
  }

  private async answer({ id, uri, query }: FromPage & { type: "query" }): Promise<void> {
    try {
      await this.extension.client.start();
      const answer = await this.extension.client.sendRequest(VIEW_QUERY, { uri, query });
      this.post({ type: "answer", id, answer });
      if (query.kind === "focus" && (answer as Focus).path) markDone("graph");
    } catch (error) {
      this.post({ type: "answer", id, error: messageOf(error) });
    }
  }
}
