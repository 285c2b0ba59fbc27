// Turns answers into pictures, and points the camera at what the user asked to see.
import type { ZoomTransform } from "d3";
import type { Focus, Overview } from "../../server/src/protocol/view";
import { splitId } from "../../server/src/protocol/view-model/model";
import { emptyNotice } from "./controls/notice";
import type { Screen } from "./controls/screen";
import { READABLE_ZOOM } from "./draw/camera";
import { columnName, counted } from "./labels";
import { boundsOf, type Box } from "./layout/geometry";
import { filtered } from "./picture/filter";
import { focusPicture, type FocusPicture } from "./picture/focus";
import type { Overlay } from "./picture/overlay";
import { OverviewBuilder } from "./picture/overview";
import { extentOf, HEADER_HEIGHT, ROW_HEIGHT, rowAt, type Picture } from "./picture/picture";
import type { Selected, ViewState } from "./state";

/** Why the picture is drawn again, which decides what may move. */
export type Cause =
  /** Another subject: everything is laid out and framed anew. */
  | { readonly kind: "subject" }
  /** An edit, or a choice that needs no room: nothing moves. */
  | { readonly kind: "steady" }
  /** A choice that needs room. The card or group that it was made on stays, and `seek` is brought on screen. */
  | { readonly kind: "reshape"; readonly anchor?: Selected; readonly seek?: "selection" | "additions" | "anchor" };

const MAX_CONTEXT_HEIGHT = 280;

export class Presenter {
  /** What an export covers. */
  ids: readonly string[] = [];
  private last: FocusPicture | undefined;
  private readonly overviews = new OverviewBuilder();

  /** Where the camera was put to frame the subject, and how. */
  private framing: { transform: ZoomTransform; repeat: () => void } | undefined;

  constructor(private readonly screen: Screen) {
    // Until the user moves the camera, the subject stays framed as the panel changes size.
    window.addEventListener("resize", () => {
      if (this.framing?.transform === screen.scene.camera.transform) this.framing.repeat();
    });
  }

  showFocus(answer: Focus, state: ViewState, overlay: Overlay | undefined, cause: Cause): void {
    const focus = overlay?.appliedTo(answer) ?? answer;
    this.ids = answer.nodes.map(({ id }) => id);
    const before = cause.kind === "subject" ? undefined : this.last;
    const fallback = { table: state.center ?? before?.cards[0]?.node.id ?? "" };
    const keep = cause.kind === "reshape" ? (cause.anchor ?? fallback) : "all";
    if (cause.kind === "reshape" && before) {
      this.framing = undefined;
      this.screen.scene.animate();
    }
    const picture = focusPicture(focus, state, overlay, before && { before, keep });
    // While an edit leaves nothing to draw, the places are kept for when it is mended.
    this.last = picture.cards.length > 0 ? picture : before;

    this.present(picture, focus, state, () => {
      if (!before) this.frame(state);
      else if (cause.kind === "reshape" && cause.seek) this.seek(picture, before, cause);
    });
    const lit = picture.cards.filter(({ light }) => light === "lit").length;
    const summary = focus.path
      ? `${columnName(state.selected?.column ?? "")} is selected. Its path crosses ${counted(lit, "table")}.`
      : `${overlay?.source.title ?? `Lineage of ${splitId(state.center ?? "").name}`}: ${counted(picture.cards.length, "card")}.`;
    this.screen.summarize(summary, focus.path?.omitted ?? overlay?.omitted ?? 0);
  }

  showOverview(answer: Overview, state: ViewState, cause: Cause): void {
    const { scene } = this.screen;
    const overview = filtered(answer, state.filters);
    this.ids = overview.nodes.map(({ id }) => id);
    this.last = undefined;
    const before = scene.picture;
    const picture = this.overviews.paint(overview, state);
    this.screen.filters.update(state, answer, overview.nodes.length);
    this.present(picture, overview, state, () => {
      const { camera } = scene;
      const id = cause.kind === "reshape" ? cause.anchor?.table : undefined;
      const group = picture.groups.find((candidate) => candidate.id === id);
      const card = picture.cards.find(({ node }) => node.id === id);
      if (cause.kind === "subject" || before.groups.length === 0) this.frame(state);
      else if (group) camera.fit(group.open ? group : extentOf(picture), { glide: false });
      else if (card && cause.kind === "reshape" && cause.seek === "anchor") camera.fit(card);
      else if (card) camera.reveal(card);
    });
    this.screen.summarize(
      `Overview: ${counted(overview.nodes.length, "item")} in ${counted(picture.groups.length, "group")}.`,
      0,
    );
  }

  private present(picture: Picture, { project }: Focus | Overview, state: ViewState, aim: () => void): void {
    // Imports and consumers load without the compiler, but would make a picture that misleads.
    const isBlocked = !project.trusted || (project.actions === 0 && project.failure !== undefined);
    const isEmpty = isBlocked || picture.cards.length + picture.groups.length === 0;
    this.screen.showLegend(new Set(picture.connectors.map(({ kind }) => kind)), state.legend, project.optedOut);
    this.screen.showNotice(isEmpty ? emptyNotice(project, state) : undefined);
    if (!isEmpty) this.screen.scene.show(picture, aim);
  }

  private frame(state: ViewState): void {
    const { camera, picture } = this.screen.scene;
    const lit = picture.cards.filter(({ light }) => light === "lit");
    const isOverview = state.mode === "overview";
    const extent = lit.length > 0 && !isOverview ? boundsOf(lit) : extentOf(picture);
    const origin = picture.cards.find(({ current, change }) => current || (change && !change.kind.endsWith("ffected")));
    const heart = boxOf(picture, state.selected) ?? origin ?? extent;
    camera.fit(extent, { minZoom: isOverview ? undefined : READABLE_ZOOM, heart, glide: false });
    this.framing = { transform: camera.transform, repeat: () => this.frame(state) };
  }

  private seek(picture: Picture, before: Picture, cause: Cause & { kind: "reshape" }): void {
    const { camera } = this.screen.scene;
    const known = new Set(before.cards.map(({ node }) => node.id));
    const heart = boxOf(picture, cause.anchor) ?? picture.cards.find(({ current }) => current);
    const sought = picture.cards.filter(({ node, light }) =>
      cause.seek === "selection" ? light !== "dim" : !known.has(node.id),
    );
    if (!heart) return;
    const extent = boundsOf([heart, ...sought]);
    if (!camera.shows(extent)) camera.fit(extent, { minZoom: Math.min(READABLE_ZOOM, camera.transform.k), heart });
  }
}

/** The selected row with as much of its card above it as gives it a context, or else the card's header. */
function boxOf({ cards }: Picture, selected: Selected | undefined): Box | undefined {
  const card = cards.find(({ node }) => node.id === selected?.table);
  const row = card && rowAt(card, selected?.column);
  const bottom = row ? row.y + ROW_HEIGHT : HEADER_HEIGHT;
  const height = Math.min(bottom, MAX_CONTEXT_HEIGHT);
  return card && { x: card.x, y: card.y + bottom - height, width: card.width, height };
}
