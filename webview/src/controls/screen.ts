// The page's layout: the scene, with its toolbar, panes and notices.
import { counted, withCommas } from "../../../server/src/text/plural";
import type { ProjectFacts } from "../../../server/src/protocol/view";
import { ZOOM_STEP } from "../draw/keyboard";
import { Scene } from "../draw/scene";
import type { Host } from "../host";
import type { Overlay } from "../picture/overlay";
import { EMPTY_PICTURE, extentOf } from "../picture/picture";
import type { Dispatch, ViewState } from "../state";
import { Banner } from "./banner";
import { DetailsPane } from "./details-pane";
import { fill, html, iconButton } from "./dom";
import { FilterBar } from "./filter-bar";
import { legend } from "./legend";
import { noticeContent, type Notice } from "./notice";
import type { Search } from "./search";
import { Toolbar } from "./toolbar";

export class Screen {
  readonly scene: Scene;
  readonly filters: FilterBar;
  readonly details: DetailsPane;
  private readonly toolbar: Toolbar;
  private readonly banner: Banner;
  private readonly extent = html("div", { class: "bar partial muted", hidden: "" });
  private readonly notice = html("div", { class: "notice", role: "status" });
  private readonly legend = html("div", { class: "legend", role: "note", "aria-label": "Legend" });
  private readonly legendButton: HTMLButtonElement;
  private readonly remark = html("div", { class: "aside-note" });
  private readonly announcement = html("div", { class: "spoken", "aria-live": "polite" });

  constructor(
    private readonly host: Host,
    search: Search,
    private readonly dispatch: Dispatch,
  ) {
    const scene = (this.scene = new Scene(dispatch));
    this.toolbar = new Toolbar(search.element, host.inEditor, dispatch);
    this.banner = new Banner(host.inEditor, dispatch);
    this.filters = new FilterBar(dispatch);
    this.details = new DetailsPane(host, dispatch);
    this.legendButton = iconButton("legend", "Legend and keys", () =>
      dispatch({ type: "set", values: { legend: this.legendButton.ariaPressed !== "true" } }),
    );
    const footer = html(
      "footer",
      {},
      this.legendButton,
      this.legend,
      scene.minimap.element,
      iconButton("minus", "Zoom out", () => scene.camera.zoomBy(1 / ZOOM_STEP)),
      iconButton("plus", "Zoom in", () => scene.camera.zoomBy(ZOOM_STEP)),
      iconButton("fit", "Fit to the window", () => scene.camera.fit(extentOf(scene.picture))),
    );
    const canvas = html("div", { class: "canvas" }, scene.element, this.notice);
    const main = html("main", {}, html("div", { class: "graph" }, canvas, this.remark, footer), this.details.element);
    document.body.append(
      this.toolbar.element,
      this.filters.element,
      this.banner.element,
      this.extent,
      main,
      this.announcement,
    );

    document.addEventListener("keydown", (event) => {
      if (event.defaultPrevented) return;
      if (event.key === "Escape") dispatch({ type: "select" });
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      search.focus();
    });
  }

  showControls(state: ViewState, overlay: Overlay | undefined): void {
    this.toolbar.update(state, overlay !== undefined);
    this.filters.element.hidden = state.mode !== "overview";
    this.banner.element.hidden = state.mode !== "changes" || !overlay;
    this.legendButton.ariaPressed = String(state.legend);
    if (overlay) this.banner.update(overlay.source, state);
  }

  /** Says so where the page is an export of part of a project. */
  showExtent(partial: ProjectFacts["partial"]): void {
    this.extent.hidden = !partial;
    if (partial)
      this.extent.textContent = `This page is partial: it lacks ${withCommas(partial.all - partial.held)} of the project's ${counted(partial.all, "card")}.`;
  }

  showNotice(notice: Notice | undefined): void {
    this.notice.hidden = !notice;
    if (!notice) return;
    this.showOmissions(0);
    this.scene.show(EMPTY_PICTURE);
    fill(this.notice, noticeContent(notice, this.host.inEditor, this.dispatch));
  }

  showLegend(kinds: ReadonlySet<string>, whole: boolean, optedOut: boolean): void {
    fill(this.legend, legend(kinds, whole, optedOut)).classList.toggle("whole", whole);
  }

  /** `omitted` counts the cards that there was no room for. */
  showOmissions(omitted: number, leavesPage = false): void {
    this.remark.textContent =
      omitted > 0
        ? `Not drawn: at least ${counted(omitted, "more table")}. The + handles lead further.`
        : leavesPage
          ? "The path goes on beyond this page."
          : "";
  }

  summarize(summary: string): void {
    if (this.announcement.textContent !== summary) this.announcement.textContent = summary;
  }
}
