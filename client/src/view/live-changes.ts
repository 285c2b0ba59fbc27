// Keeps the changes that Show Changes draws true: after each edit, and when git moves the base.
import * as vscode from "vscode";
import {
  BASE_COMMIT_REQUEST,
  CHANGES_REQUEST,
  changesTitle,
  type ChangeOverlay,
  type ChangesParams,
} from "../../../server/src/protocol/changes";
import type { Extension } from "../context";

/** A commit changes no file of the project. Asking git works wherever its refs are kept, as watching files does not. */
const POLL_MS = 2000;

/** Fired to open the graph with changes drawn over it. */
export const changesRequests = new vscode.EventEmitter<ChangesParams>();

export interface ChangesViewer {
  isVisible(): boolean;
  show(overlay: ChangeOverlay): void;
}

export class LiveChanges implements vscode.Disposable {
  private commit: string | undefined;
  private work: Promise<void> = Promise.resolve();
  private isQueued = false;
  private isPolling = false;
  private isDisposed = false;
  private readonly timer = setInterval(() => this.poll(), POLL_MS);

  constructor(
    private readonly client: Extension["client"],
    readonly params: ChangesParams,
    private readonly viewer: ChangesViewer,
  ) {
    this.reload();
  }

  /** One load at a time, however fast the user types. */
  reload(): void {
    if (this.isQueued) return;
    this.isQueued = true;
    this.work = this.work.then(() => {
      this.isQueued = false;
      return this.isDisposed ? undefined : this.load();
    });
  }

  dispose(): void {
    this.isDisposed = true;
    clearInterval(this.timer);
  }

  private async load(): Promise<void> {
    const { base } = this.params;
    const overlay = await this.ask<ChangeOverlay>(CHANGES_REQUEST).catch((error: Error): ChangeOverlay => ({
      title: changesTitle(base),
      base,
      fault: error.message,
      changes: [],
    }));
    this.commit = overlay.commit;
    if (!this.isDisposed) this.viewer.show(overlay);
  }

  private poll(): void {
    if (this.isPolling || !this.viewer.isVisible()) return;
    this.isPolling = true;
    this.work = this.work.then(async () => {
      const commit = await this.ask<string>(BASE_COMMIT_REQUEST).catch(() => undefined);
      this.isPolling = false;
      if (commit !== this.commit) this.reload();
    });
  }

  private async ask<Answer>(request: string): Promise<Answer> {
    await this.client.start();
    return this.client.sendRequest<Answer>(request, this.params);
  }
}
