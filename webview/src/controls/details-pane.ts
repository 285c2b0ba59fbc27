import { keyOf, splitId } from "../../../server/src/protocol/view-model/model";
import { icon } from "../draw/icons";
import type { Host } from "../host";
import { columnName } from "../labels";
import type { Overlay } from "../picture/overlay";
import type { Dispatch, Selected, ViewState } from "../state";
import { ChangesWriter } from "./change-details";
import { DetailsWriter } from "./details";
import type { DetailsContent } from "./details-parts";
import { fill, html, iconButton } from "./dom";

const USES_PER_PAGE = 20;

interface Loaded {
  /** Equal where the content is. */
  readonly data: string;
  readonly write: () => DetailsContent;
}

/** Keeps the details of the selection up to date, and leaves them alone while they stay the same. */
export class DetailsPane {
  private readonly title = html("div", { class: "title" });
  private readonly body = html("div", { class: "body", tabindex: 0 });
  private readonly fold: HTMLButtonElement;
  readonly element: HTMLElement;
  private readonly writer: DetailsWriter;
  private readonly changesWriter: ChangesWriter;
  private isListing = false;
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
    this.changesWriter = new ChangesWriter(host.inEditor, dispatch);
    const close = iconButton("close", "Close the details", () =>
      dispatch(this.isListing ? { type: "set", values: { listsChanges: false } } : { type: "select" }),
    );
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
    const review = state.listsChanges && !selected ? overlay?.source.review : undefined;
    this.isListing = review !== undefined;
    this.element.hidden = !selected && !review;
    this.element.classList.toggle("tall", overlay !== undefined);
    this.element.classList.toggle("folded", detailsFolded);
    this.body.hidden = detailsFolded;
    this.fold.ariaExpanded = String(!detailsFolded);
    if (review) {
      const write = (): DetailsContent => this.changesWriter.ofReview("All changes", review);
      return this.show("\0changes", { data: JSON.stringify(review), write });
    }
    if (!selected || project === undefined) return;

    const subject = selected.column === undefined ? selected.table : keyOf({ ...selected, column: selected.column });
    if (subject !== this.shown.subject) this.limit = USES_PER_PAGE;
    const showMore = (): void => {
      this.limit += 2 * USES_PER_PAGE;
      void this.update(state, overlay);
    };
    // The graph's own query reports a failure.
    const loaded = await this.load(project, selected, overlay, showMore).catch(() => undefined);
    if (loaded && request === this.newest) this.show(subject, loaded);
  }

  private show(subject: string, loaded: Loaded): void {
    if (subject === this.shown.subject && loaded.data === this.shown.data) return;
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
  ): Promise<Loaded> {
    const changes = (overlay?.changesOf(table) ?? []).filter(
      (change) => column === undefined || change.column?.toLowerCase() === column.toLowerCase(),
    );
    const details = await (column === undefined
      ? this.host.ask(project, { kind: "node", id: table })
      : this.host.ask(project, { kind: "column", column: { table, column }, limit: this.limit }));
    const write = (): DetailsContent => {
      const marks = this.changesWriter.ofMarks(changes);
      // Readers that still name a removed column can make it seem to exist.
      const isRemoved = changes.some(
        (change) => change.kind === "removed" && (change.column === undefined) === (column === undefined),
      );
      if (details && !isRemoved)
        return "node" in details
          ? this.writer.ofNode(details, marks)
          : this.writer.ofColumn(table, details, marks, showMore);
      const title = column === undefined ? splitId(table).name : columnName(column);
      return { icon: "legend", title, subtitle: isRemoved ? "removed" : "not there now", body: marks };
    };
    return { data: JSON.stringify([details, changes]), write };
  }
}
