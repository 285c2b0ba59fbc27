import * as vscode from "vscode";
import { PLAN_REQUEST, PREVIEW_REQUEST, PROGRESS_NOTIFICATION, SEND_REQUEST } from "../../../server/src/protocol/emit";
import type * as Emit from "../../../server/src/protocol/emit";
import type { Extension } from "../context";
import { confirm } from "./confirm";
import { Keys } from "./keys";
import { asPlainText, eventCount, summaryText } from "./messages";
import { Previews } from "./preview";
import { setUpCatalog } from "./set-up";
import { readPrivateSettings, readSettings } from "./settings";

/** What to emit. `uri` is a project's folder or a file in it. */
export interface Selection {
  readonly uri: vscode.Uri;
  readonly action?: string;
  readonly scope: Emit.EmitScope;
}

/** The steps of an emit as the user sees them. The server does the work. */
export class Emitter {
  private readonly keys: Keys;
  private readonly previews = new Previews();
  private readonly progressListeners = new Map<number, (progress: Emit.EmitProgress) => void>();
  private lastProgressId = 0;

  constructor(private readonly extension: Extension) {
    const { context, client } = extension;
    this.keys = new Keys(context.secrets);
    const route = (progress: Emit.EmitProgress): void => this.progressListeners.get(progress.progressId)?.(progress);
    context.subscriptions.push(this.previews, client.onNotification(PROGRESS_NOTIFICATION, route));
  }

  /** Undefined when nothing was attempted. */
  async emit(selection: Selection): Promise<Emit.EmitSummary | undefined> {
    let plan = await this.plan(selection);
    if (plan.skipped) return this.inform(plan.skipped, plan.heldBack);
    if (plan.events === 0) {
      return this.inform(
        selection.scope === "kept" ? "No undelivered events are kept." : "These actions report no lineage.",
      );
    }
    if (plan.destinations.length === 0) {
      if (!(await this.setUp(selection))) return undefined;
      plan = await this.plan(selection);
    }
    if (!(await confirm(plan, this.extension.context.workspaceState, () => this.preview(selection)))) return undefined;
    const summary = await this.send(selection, plan);
    this.report(summary, plan, selection);
    return summary;
  }

  async preview(selection: Selection): Promise<void> {
    await this.previews.show(await this.extension.client.sendRequest(PREVIEW_REQUEST, paramsOf(selection)));
  }

  /** False when the user backs out. */
  async setUp(selection: Selection): Promise<boolean> {
    const catalog = await setUpCatalog(selection.uri);
    return catalog !== undefined && (!catalog.needsKey || this.askForKey(selection));
  }

  async askForKey(selection: Selection): Promise<boolean> {
    const { destinations, skipped } = await this.plan(selection);
    const endpoints = destinations.filter(({ type }) => type === "http").map(({ label }) => label);
    if (endpoints.length === 0) this.inform(skipped ?? `A key belongs to an HTTP endpoint, and none is set.`);
    const endpoint = endpoints.length > 1 ? await vscode.window.showQuickPick(endpoints) : endpoints[0];
    return endpoint !== undefined && this.keys.ask(endpoint);
  }

  private plan(selection: Selection): Thenable<Emit.EmitPlan> {
    const options = { location: vscode.ProgressLocation.Window, title: "Preparing lineage events" };
    return vscode.window.withProgress(options, () =>
      this.extension.client.sendRequest(PLAN_REQUEST, paramsOf(selection)),
    );
  }

  private async send(selection: Selection, { destinations, events }: Emit.EmitPlan): Promise<Emit.EmitSummary> {
    const secrets: Emit.EmitSecrets = {
      keys: await this.keys.for(destinations),
      ...readPrivateSettings(selection.uri),
    };
    const progressId = ++this.lastProgressId;
    const confirmed = destinations.map(({ description }) => description);
    const params: Emit.SendParams = { ...paramsOf(selection), confirmed, progressId, secrets };
    const title = `Sending ${eventCount(events)}`;
    return vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (progress, cancellation) => {
        let shown = 0;
        this.progressListeners.set(progressId, ({ settled, total }) => {
          const percent = Math.max(shown, (100 * settled) / total);
          progress.report({ message: `${settled} of ${total}`, increment: percent - shown });
          shown = percent;
        });
        return this.extension.client
          .sendRequest<Emit.EmitSummary>(SEND_REQUEST, params, cancellation)
          .finally(() => this.progressListeners.delete(progressId));
      },
    );
  }

  /** The command is over when the events are sent, not when the notification is closed. */
  private report(summary: Emit.EmitSummary, { destinations }: Emit.EmitPlan, { uri }: Selection): void {
    const { log } = this.extension;
    for (const line of summary.lines) log.info(`[lineage] ${line}`);
    if (destinations.some(({ type }) => type === "console")) log.show(true);
    const needsKey = summary.denied && destinations.some(({ type }) => type === "http");
    const buttons = [
      ...(needsKey ? [{ title: "Set API Key", command: "sqlxLineage.setApiKey" }] : []),
      ...(summary.failed > 0 ? [{ title: "Resend", command: "sqlxLineage.resendEvents" }] : []),
      { title: "Show Log", command: "sqlxLineage.showLog" },
    ];
    const show =
      summary.reasons.length > 0 || summary.heldBack
        ? vscode.window.showErrorMessage
        : vscode.window.showInformationMessage;
    void show(summaryText(summary), ...buttons).then(
      (button) => button && vscode.commands.executeCommand(button.command, { uri }),
    );
  }

  private inform(message: string, isFault = false): undefined {
    this.extension.log.info(`[lineage] ${message}`);
    void vscode.window[isFault ? "showErrorMessage" : "showInformationMessage"](asPlainText(message));
  }
}

function paramsOf({ uri, action, scope }: Selection): Emit.EmitParams {
  const workspaceFolder = vscode.workspace.getWorkspaceFolder(uri)?.uri.toString();
  return { uri: uri.toString(), action, scope, workspaceFolder, settings: readSettings(uri) };
}
