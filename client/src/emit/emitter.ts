import * as vscode from "vscode";
import {
  ENDPOINTS_REQUEST,
  PLAN_REQUEST,
  PREVIEW_REQUEST,
  PROGRESS_NOTIFICATION,
  SEND_REQUEST,
} from "../../../server/src/protocol/emit";
import type * as Emit from "../../../server/src/protocol/emit";
import type { Extension } from "../context";
import { eventCount, notify, type Button } from "../messages";
import { markDone } from "../walkthrough/progress";
import { confirm } from "./confirm";
import { Keys } from "./keys";
import { Previews } from "./preview";
import { setUpCatalog } from "./set-up";
import { readPrivateSettings, readSettings } from "./settings";
import { WaitingEvents } from "./waiting";

/** What to emit. `uri` is a project's folder or a file in it. */
export interface Selection {
  readonly uri: vscode.Uri;
  readonly action?: string;
  readonly scope: Emit.EmitScope;
}

const SHOW_LOG: Button = { title: "Show Log", command: "sqlxLineage.showLog", args: [] };

/** The steps of an emit as the user sees them. The server does the work. */
export class Emitter {
  private readonly keys: Keys;
  private readonly waiting: WaitingEvents;
  private readonly previews: Previews;
  private readonly progressListeners = new Map<number, (progress: Emit.EmitProgress) => void>();
  private lastProgressId = 0;

  constructor(private readonly extension: Extension) {
    const { context, client } = extension;
    this.keys = new Keys(context.secrets);
    this.previews = new Previews(context);
    this.waiting = new WaitingEvents(extension);
    const route = (progress: Emit.EmitProgress): void => this.progressListeners.get(progress.progressId)?.(progress);
    context.subscriptions.push(client.onNotification(PROGRESS_NOTIFICATION, route));
  }

  /** Undefined when nothing was attempted. */
  async emit(selection: Selection): Promise<Emit.EmitSummary | undefined> {
    let plan = await this.plan(selection);
    if (plan.refusal) return this.tell(plan.refusal);
    if (plan.destinations.length === 0) {
      if (!(await this.setUpToEmit(selection))) return undefined;
      plan = await this.plan(selection);
    }
    if (!(await confirm(plan, this.extension.context.workspaceState, () => this.preview(selection)))) return undefined;
    const summary = await this.send(selection, plan).finally(() => void this.waiting.refresh());
    this.report(summary, plan, selection);
    if (summary.sent > 0 && summary.failed === 0) markDone("emit");
    return summary;
  }

  async preview(selection: Selection): Promise<void> {
    const { client } = this.extension;
    const { json, events, notice } = await client.sendRequest<Emit.EmitPreview>(PREVIEW_REQUEST, paramsOf(selection));
    if (events > 0) await this.previews.show(json);
    if (notice) this.tell(notice);
  }

  async setUp(selection: Selection): Promise<void> {
    const saved = await setUpCatalog(selection.uri);
    if (!saved) return;
    const key = saved.needsKey ? await this.askForKey(selection) : "none";
    await this.confirmChange(key ? saved.summary : `${saved.summary} Its key was not changed.`, selection);
  }

  async setKey(selection: Selection): Promise<void> {
    const key = await this.askForKey(selection);
    if (key) await this.confirmChange(key === "saved" ? "The key is saved." : "No key will be sent.", selection);
  }

  /** False when the user backs out. The catalog is saved before its key is asked for, so that needs a word. */
  private async setUpToEmit(selection: Selection): Promise<boolean> {
    const saved = await setUpCatalog(selection.uri);
    if (!saved) return false;
    if (!saved.needsKey || (await this.askForKey(selection))) return true;
    notify(
      { message: `Nothing was sent, since no key was given. ${saved.summary}`, severity: "info" },
      button("Send Anyway", "emit", selection),
      button("Set API Key", "setApiKey", selection),
    );
    return false;
  }

  private async askForKey(selection: Selection): ReturnType<Keys["ask"]> {
    const endpoints = await this.extension.client.sendRequest<string[]>(ENDPOINTS_REQUEST, paramsOf(selection));
    if (endpoints.length === 0) {
      const message = "A key belongs to an HTTP endpoint, and none is set.";
      notify({ message, severity: "info" }, button("Set Up Catalog", "setUpCatalog", selection));
    }
    const endpoint = endpoints.length > 1 ? await vscode.window.showQuickPick(endpoints) : endpoints[0];
    return endpoint === undefined ? undefined : this.keys.ask(endpoint);
  }

  /** A new key or address may be what the waiting events lacked. */
  private async confirmChange(change: string, { uri }: Selection): Promise<void> {
    const count = await this.waiting.countIn(uri.toString());
    const message = count > 0 ? `${change} ${eventCount(count)} ${count === 1 ? "is" : "are"} waiting.` : change;
    const next =
      count > 0
        ? button("Resend", "resendEvents", { uri, scope: "kept" })
        : button("Emit Lineage", "emit", { uri, scope: "project" });
    notify({ message, severity: "info" }, next);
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
  private report(summary: Emit.EmitSummary, { destinations }: Emit.EmitPlan, selection: Selection): void {
    const { log } = this.extension;
    for (const line of summary.lines) log.info(`[lineage] ${line}`);
    if (destinations.some(({ type }) => type === "console")) log.show(true);
    const needsKey = summary.denied && destinations.some(({ type }) => type === "http");
    notify(
      summary.notice,
      ...(needsKey ? [button("Set API Key", "setApiKey", selection)] : []),
      ...(summary.failed > 0 ? [button("Resend", "resendEvents", selection)] : []),
      SHOW_LOG,
    );
  }

  private tell(notice: Emit.EmitNotice): undefined {
    this.extension.log.info(`[lineage] ${notice.message}`);
    notify(notice, ...(notice.setting ? [] : [SHOW_LOG]));
  }
}

function button(title: string, command: string, selection: Selection): Button {
  return { title, command: `sqlxLineage.${command}`, args: [selection] };
}

function paramsOf({ uri, action, scope }: Selection): Emit.EmitParams {
  const workspaceFolder = vscode.workspace.getWorkspaceFolder(uri)?.uri.toString();
  return { uri: uri.toString(), action, scope, workspaceFolder, settings: readSettings(uri) };
}
