// The events that wait to be resent, in the status bar. They are counted on disk, so a reload loses nothing.
import * as vscode from "vscode";
import { WAITING_REQUEST } from "../../../server/src/protocol/emit";
import type { Extension } from "../context";
import { eventCount } from "../messages";

export class WaitingEvents {
  private readonly item = vscode.window.createStatusBarItem("sqlxLineage.waiting", vscode.StatusBarAlignment.Left);
  private roots = "";
  private lastRefresh = 0;

  constructor(private readonly extension: Extension) {
    this.item.name = "SQLX Lineage: Waiting Events";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    // The command line keeps and resends events too. A folder that goes gives one event, under its own name.
    const watcher = vscode.workspace.createFileSystemWatcher("**/{.sqlx-lineage,undelivered,*.jsonl}", false, true);
    const onDisk = ({ path }: vscode.Uri): void => void (path.includes("/.sqlx-lineage") && this.refresh());
    extension.context.subscriptions.push(
      this.item,
      watcher,
      watcher.onDidCreate(onDisk),
      watcher.onDidDelete(onDisk),
      extension.projects.onDidChange(() => {
        const roots = extension.projects.all.map(({ rootUri }) => rootUri).join();
        if (roots !== this.roots) void this.refresh();
        this.roots = roots;
      }),
    );
  }

  countIn(uri: string): Promise<number> {
    return this.extension.client.sendRequest<number>(WAITING_REQUEST, { uri }).catch(() => 0);
  }

  /** With events in several projects, a click resends those of the first. */
  async refresh(): Promise<void> {
    const id = ++this.lastRefresh;
    const counted = await Promise.all(
      this.extension.projects.all.map(async (project) => ({ ...project, count: await this.countIn(project.rootUri) })),
    );
    if (id !== this.lastRefresh) return;
    const waiting = counted.filter(({ count }) => count > 0);
    const [first] = waiting;
    if (!first) return this.item.hide();
    const lines = waiting.map(({ name, count }) => `${name}: ${eventCount(count)} not delivered.`);
    this.item.text = `$(cloud-upload) ${eventCount(waiting.reduce((sum, { count }) => sum + count, 0))} waiting`;
    this.item.tooltip = [...lines, `Click to resend those of ${first.name}.`].join("\n");
    this.item.command = { title: "Resend", command: "sqlxLineage.resendEvents", arguments: [{ uri: first.rootUri }] };
    this.item.show();
  }
}
