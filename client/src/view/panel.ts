import * as vscode from "vscode";
import { VIEW_EXPORT, VIEW_QUERY, type FromPage, type ToPage } from "../../../server/src/protocol/view";
import type { Extension } from "../context";
import type { EditorFollower } from "./editor-follower";
import { overlayRequests, type OverlaySource } from "./overlay";
import { pageHtml } from "./page";
import { saveExport } from "./save";

export const PANEL_TYPE = "sqlxLineage.graph";

const COMMANDS = { manageTrust: "workbench.trust.manage", showLog: "sqlxLineage.showLog" };

/** The one graph panel. It carries the page's questions to the server, and the editor's moves to the page. */
export class GraphPanel implements vscode.WebviewPanelSerializer, vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  /** Messages for a page that has not yet loaded. */
  private waiting: ToPage[] | undefined;
  private overlay: OverlaySource | undefined;
  private overlayLoads: Promise<void> = Promise.resolve();
  private overlayQueued = false;
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly extension: Extension,
    private readonly follower: EditorFollower,
  ) {
    this.subscriptions = [
      follower.onDidMove(() => void this.follow()),
      follower.onDidAnalyze((project) => this.refresh(project)),
      overlayRequests.event((source) => {
        this.reveal();
        this.overlay = source;
        this.overlayLoads = this.loadOverlay(source, true);
      }),
    ];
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
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const inExtension = (path: string): vscode.Uri => vscode.Uri.joinPath(this.extension.context.extensionUri, path);
    this.panel = panel;
    this.waiting = [];
    panel.iconPath = inExtension("client/media/icon.svg");
    panel.webview.options = { enableScripts: true, localResourceRoots: [inExtension("dist")] };
    panel.webview.html = pageHtml(panel.webview, inExtension("dist"));
    panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message).catch(showFailure));
    let wasVisible = panel.visible;
    panel.onDidChangeViewState(() => {
      if (panel.visible && !wasVisible) for (const { rootUri } of this.extension.projects.all) this.refresh(rootUri);
      wasVisible = panel.visible;
    });
    panel.onDidDispose(() => (this.panel = this.waiting = this.overlay = undefined));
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
    if (this.overlay?.project === project) this.reloadOverlay();
  }

  /** One load at a time, however fast the user types. */
  private reloadOverlay(): void {
    if (this.overlayQueued) return;
    this.overlayQueued = true;
    this.overlayLoads = this.overlayLoads.then(() => {
      this.overlayQueued = false;
      return this.overlay && this.loadOverlay(this.overlay, false);
    });
  }

  private async loadOverlay(source: OverlaySource, asked: boolean): Promise<void> {
    try {
      const overlay = await source.load();
      if (this.overlay === source) this.post({ type: "overlay", project: source.project, overlay, asked });
    } catch (error) {
      if (!asked) return this.extension.log.warn(messageOf(error));
      this.overlay = undefined;
      showFailure(error);
      this.post({ type: "show", target: { project: source.project }, asked });
    }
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
        return vscode.commands.executeCommand(
          message.action === undefined ? "sqlxLineage.emit" : "sqlxLineage.emitAction",
          { uri: message.project, action: message.action },
        );
      case "export":
        return saveExport(message.uri, message.name, async () =>
          Buffer.from(await this.extension.client.sendRequest<string>(VIEW_EXPORT, message)),
        );
      case "saveImage":
        return saveExport(message.uri, message.name, () => Promise.resolve(Buffer.from(message.base64, "base64")));
      case "overlayClosed":
        return (this.overlay = undefined);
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
      this.post({ type: "answer", id, answer: await this.extension.client.sendRequest(VIEW_QUERY, { uri, query }) });
    } catch (error) {
      this.post({ type: "answer", id, error: messageOf(error) });
    }
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(messageOf(error));
}
