import { keyOf, splitId } from "../../../server/src/protocol/view-model/model";
import { icon } from "../draw/icons";
import type { Host } from "../host";
import { columnName } from "../labels";
import type { Overlay } from "../picture/overlay";
import type { Dispatch, Selected, ViewState } from "../state";
import { changeRemark, DetailsWriter, type DetailsContent } from "./details";
import { fill, html, iconButton } from "./dom";

const USES_PER_PAGE = 20;

/** Keeps the details of the selection up to date, and leaves them alone while they stay the same. */
export class DetailsPane {
  private readonly title = html("div", { class: "title" });
  private readonly body = html("div", { class: "body", tabindex: 0 });
  private readonly fold: HTMLButtonElement;
  readonly element: HTMLElement;
  private readonly writer: DetailsWriter;
  private shown = { subject: "", data: "" };
  private limit = USES_PER_PAGE;
  private newest = 0;

  constructor(
    private readonly host: Host,
    dispatch: Dispatch,
  ) {
    this.writer = new DetailsWriter(host.inEditor, dispatch);
    const toggle = (): void => dispatch({ type: "set", values: { detailsFolded: !this.body.hidden } });
    this.fold = iconButton("down", "Fold or unfold the details", toggle);
    const close = iconButton("close", "Clear the selection", () => dispatch({ type: "select" }));
    this.element = html(
      "aside",
      { class: "details", "aria-label": "Details", hidden: "" },
      html("header", {}, this.title, this.fold, close),
      this.body,
    );
  }

  /** The pane takes its room at once, so that the graph can be aimed at what is left. */
  async update(state: ViewState, overlay: Overlay | undefined): Promise<void> {
    const { project, selected, detailsFolded } = state;
    const request = ++this.newest;
    this.element.hidden = !selected;
    this.element.classList.toggle("folded", detailsFolded);
    this.body.hidden = detailsFolded;
    this.fold.ariaExpanded = String(!detailsFolded);
    if (!selected || project === undefined) return;

    const subject = selected.column === undefined ? selected.table : keyOf({ ...selected, column: selected.column });
    if (subject !== this.shown.subject) this.limit = USES_PER_PAGE;
    const showMore = (): void => {
      this.limit += 2 * USES_PER_PAGE;
      void this.update(state, overlay);
    };
    // The graph's own query reports a failure.
    const loaded = await this.load(project, selected, overlay, showMore).catch(() => undefined);
    if (!loaded || request !== this.newest || (subject === this.shown.subject && loaded.data === this.shown.data))
      return;
    const hadFocus = this.body.contains(document.activeElement);
    const content = loaded.write();
    fill(this.title, [
      icon(content.icon),
      html("h2", { title: content.title }, content.title),
      html("span", { class: "clip muted" }, content.subtitle),
    ]);
    fill(this.body, content.body);
    if (subject !== this.shown.subject) this.body.scrollTop = 0;
    if (hadFocus) this.body.focus();
    this.shown = { subject, data: loaded.data };
  }

  private async load(
    project: string,
    { table, column }: Selected,
    overlay: Overlay | undefined,
    showMore: () => void,
  ): Promise<{ data: string; write: () => DetailsContent }> {
    const changes = (overlay?.changesOf(table) ?? []).filter(
      (change) => column === undefined || change.column?.toLowerCase() === column.toLowerCase(),
    );
    const details = await (column === undefined
      ? this.host.ask(project, { kind: "node", id: table })
      : this.host.ask(project, { kind: "column", column: { table, column }, limit: this.limit }));
    const write = (): DetailsContent => {
      if (details)
        return "node" in details
          ? this.writer.ofNode(details, changes)
          : this.writer.ofColumn(table, details, changes, showMore);
      const title = column === undefined ? splitId(table).name : columnName(column);
      return { icon: "legend", title, subtitle: "not in the project now", body: changes.map(changeRemark) };
    };
    return { data: JSON.stringify([details, changes]), write };
  }
}
