import type { AnswerTo, FromPage, ViewQuery } from "../../server/src/protocol/view";
import { answer } from "../../server/src/protocol/view-model/answer";
import { EmbeddedModel, type Embedded } from "../../server/src/protocol/view-model/embedded";
import { html } from "./controls/dom";
import type { Host, HostEvent } from "./host";
import type { ViewState } from "./state";

/** The HTML export. The address keeps the action and column in view, so that a link can name them. */
export class FileHost implements Host {
  readonly inEditor = false;
  private readonly model: EmbeddedModel;

  constructor(private readonly data: Embedded) {
    this.model = new EmbeddedModel(data);
  }

  ask<Query extends ViewQuery>(_project: string, query: Query): Promise<AnswerTo<Query>> {
    return Promise.resolve(answer(this.model, query) as AnswerTo<Query>);
  }

  send(message: FromPage): void {
    if (message.type !== "saveImage") return;
    html("a", { href: `data:application/octet-stream;base64,${message.base64}`, download: message.name }).click();
  }

  listen(listener: (event: HostEvent) => void): void {
    const show = (): void => {
      const { action, table = action, column } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
      const linked = { action, column: table !== undefined && column !== undefined ? { table, column } : undefined };
      const start = action === undefined ? this.data.start : linked;
      listener({ type: "show", target: { project: this.data.project.name, ...start }, asked: true });
    };
    window.addEventListener("hashchange", show);
    const { overlay, project } = this.data;
    const isLinked = location.hash.length > 1;
    show();
    if (overlay) listener({ type: "overlay", project: project.name, overlay, asked: !isLinked });
  }

  loadState(): undefined {
    return undefined;
  }

  saveState({ mode, center, selected }: ViewState): void {
    const column: Record<string, string> =
      selected?.column === undefined ? {} : { table: selected.table, column: selected.column };
    const link = mode === "focus" && center !== undefined ? new URLSearchParams({ action: center, ...column }) : "";
    // A sandboxed frame, as CI systems use to show reports, may not touch its history.
    try {
      history.replaceState(null, "", `#${link.toString()}`);
    } catch {
      return;
    }
  }
}
