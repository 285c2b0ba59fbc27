// The line above the changes. It counts them, and opens their list.
import type { ChangeOverlay } from "../../../server/src/protocol/changes";
import { counted } from "../../../server/src/text/plural";
import { isEffect } from "../../../server/src/protocol/view-model/marks";
import { icon } from "../draw/icons";
import type { Dispatch, ViewState } from "../state";
import { button, fill, html, iconButton } from "./dom";

export class Banner {
  readonly element: HTMLElement;
  private readonly opener: HTMLButtonElement;

  constructor(inEditor: boolean, dispatch: Dispatch) {
    const toggle = (): void =>
      dispatch({
        type: "set",
        values: { listsChanges: this.opener.ariaExpanded !== "true", selected: undefined, detailsFolded: false },
      });
    this.opener = button({ class: "opener", title: "List all changes" }, toggle);
    const close = iconButton("close", "Stop showing changes", () => dispatch({ type: "closeOverlay" }));
    this.element = html("div", { class: "bar banner" }, this.opener, inEditor && close);
  }

  update(overlay: ChangeOverlay, { listsChanges = false, selected }: ViewState): void {
    const isOpen = listsChanges && !selected;
    this.opener.ariaExpanded = String(isOpen);
    this.opener.disabled = !overlay.review;
    fill(this.opener, [
      overlay.review && icon(isOpen ? "down" : "right"),
      html("strong", { class: "clip" }, overlay.title),
      ...(overlay.fault === undefined ? tallyOf(overlay) : [html("span", { class: "danger" }, "not known")]),
    ]);
  }
}

function tallyOf({ changes, review }: ChangeOverlay): HTMLElement[] {
  const entries: readonly { breaking?: boolean; loses?: string }[] =
    review?.entries.map(({ breaks, loses }) => ({ breaking: breaks.length > 0, loses })) ??
    changes.filter((change) => !isEffect(change));
  const breaking = entries.filter((entry) => entry.breaking).length;
  const losses = entries.filter(({ loses }) => loses).length;
  const errors = review?.findings.filter(({ severity }) => severity === "error").length ?? 0;
  const dangers = [
    breaking > 0 && `${breaking} breaking`,
    losses > 0 && counted(losses, "loss", "losses"),
    errors > 0 && counted(errors, "new error"),
  ];
  return [
    html("span", { class: "muted" }, counted(entries.length, "change")),
    ...dangers.flatMap((text) => (text ? html("span", { class: "danger" }, text) : [])),
  ];
}
