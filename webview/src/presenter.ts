// Turns answers into pictures, and points the camera at what the user asked to see.
import { greatest, type ZoomTransform } from "d3";
import { counted } from "../../server/src/text/plural";
import type { Focus, Overview } from "../../server/src/protocol/view";
import { isEffect } from "../../server/src/protocol/view-model/marks";
import { splitId } from "../../server/src/protocol/view-model/model";
import { emptyNotice } from "./controls/notice";
import type { Screen } from "./controls/screen";
import { READABLE_ZOOM } from "./draw/camera";
import { columnName } from "./labels";
import { boundsOf, type Box } from "./layout/geometry";
import type { Density } from "./picture/density";
import { filtered } from "./picture/filter";
import { focusPicture, type FocusPicture, type Room } from "./picture/focus";
import type { Overlay } from "./picture/overlay";
import { OverviewBuilder } from "./picture/overview";
import { extentOf, HEADER_HEIGHT, ROW_HEIGHT, rowAt, type Card, type Picture } from "./picture/picture";
import type { Selected, ViewState } from "./state";

/** Why the picture is drawn again, which decides what may move. */
export type Cause =
  /** Another subject: everything is laid out and framed anew. */
  | { readonly kind: "subject" }
  /** An edit, or a choice that needs no room: nothing moves. */
  | { readonly kind: "steady" }
  /** A choice that needs room. The card or group that it was made on stays, and `seek` is brought on screen. */
  | { readonly kind: "reshape"; readonly anchor?: Selected; readonly seek?: "selection" | "additions" | "anchor" };

/** A first picture goes below the readable zoom only to fit, and no further than this. */
const LEAST_ZOOM = 0.65;
const MAX_CONTEXT_HEIGHT = 280;

export class Presenter {
  /** What an export covers. */
  ids: readonly string[] = [];
  private last: FocusPicture | undefined;
  private readonly overviews = new OverviewBuilder();

  /** Where the camera was put to frame the subject. */
  private framed: ZoomTransform | undefined;
  private groupsFit = true;

  constructor(private readonly screen: Screen) {}

  /** Whether the camera is still where it was put for the subject. */
  get isFramed(): boolean {
    return this.framed === this.screen.scene.camera.transform;
  }

  /** Whether the subject and its direct neighbours would be readable at once. */
  fits(answer: Focus, state: ViewState, overlay: Overlay | undefined, density: Density): boolean {
    const { core } = focusPicture(overlay?.appliedTo(answer) ?? answer, state, this.roomFor(density), overlay);
    return this.screen.scene.camera.zoomFor(boundsOf(core)) >= READABLE_ZOOM;
  }

  showFocus(answer: Focus, state: ViewState, overlay: Overlay | undefined, density: Density, cause: Cause): void {
    const focus = overlay?.appliedTo(answer) ?? answer;
    // First, since the line takes room from the picture.
    this.screen.showOmissions(focus.path?.omitted ?? overlay?.omitted ?? 0, focus.path?.leavesPage);
    this.ids = [...new Set([...answer.nodes.map(({ id }) => id), ...(overlay?.nodes ?? [])])];
    const before = cause.kind === "subject" ? undefined : this.last;
    const fallback = { table: state.center ?? before?.cards[0]?.node.id ?? "" };
    const keep = cause.kind === "reshape" ? (cause.anchor ?? fallback) : "all";
    if (cause.kind === "reshape" && before) {
      this.framed = undefined;
      this.screen.scene.animate();
    }
    const picture = focusPicture(focus, state, this.roomFor(density), overlay, before && { before, keep });
    // While an edit leaves nothing to draw, the places are kept for when it is mended.
    this.last = picture.cards.length > 0 ? picture : before;

    this.present(picture, focus, state, overlay, () => {
      if (!before) this.frameFocus(picture, state);
      else if (cause.kind === "reshape" && cause.seek) this.seek(picture, before, cause);
      else if (overlay && cause.kind === "steady") this.revealChange(picture, before);
    });
    const lit = picture.cards.filter(({ light }) => light === "lit").length;
    const summary = focus.path
      ? `${columnName(state.selected?.column ?? "")} is selected. Its path crosses ${counted(lit, "table")}.`
      : `${overlay?.source.title ?? `Lineage of ${splitId(state.center ?? "").name}`}: ${counted(picture.cards.length, "card")}.`;
    this.screen.summarize(summary);
  }

  showOverview(answer: Overview, state: ViewState, cause: Cause): void {
    const { scene } = this.screen;
    this.screen.showOmissions(0);
    const overview = filtered(answer, state.filters);
    this.ids = overview.nodes.map(({ id }) => id);
    this.last = undefined;
    const before = scene.picture;
    this.screen.filters.update(state, answer, overview.nodes.length);
    const isNew = cause.kind === "subject" || before.groups.length === 0;
    if (isNew) {
      const open = this.overviews.paint(overview, { ...state, groups: {} }, true);
      this.groupsFit = scene.camera.zoomFor(extentOf(open)) >= LEAST_ZOOM;
    }
    const picture = this.overviews.paint(overview, state, this.groupsFit);
    this.present(picture, overview, state, undefined, () => {
      const { camera } = scene;
      const id = cause.kind === "reshape" ? cause.anchor?.table : undefined;
      const group = picture.groups.find((candidate) => candidate.id === id);
      const card = picture.cards.find(({ node }) => node.id === id);
      if (isNew) this.frameOverview(picture, state);
      else if (group) camera.fit(group.open ? group : extentOf(picture), { glide: false });
      else if (card && cause.kind === "reshape" && cause.seek === "anchor") camera.fit(card);
      else if (card) camera.reveal(card);
    });
    this.screen.summarize(
      `Overview: ${counted(overview.nodes.length, "item")} in ${counted(picture.groups.length, "group")}.`,
    );
  }

  private present(
    picture: Picture,
    { project }: Focus | Overview,
    state: ViewState,
    overlay: Overlay | undefined,
    aim: () => void,
  ): void {
    // Imports and consumers load without the compiler, but would make a picture that misleads.
    const isBlocked = !project.trusted || (project.actions === 0 && project.failure !== undefined);
    const isEmpty = isBlocked || picture.cards.length + picture.groups.length === 0;
    this.screen.showExtent(project.partial);
    this.screen.showLegend(new Set(picture.connectors.map(({ kind }) => kind)), state.legend, project.optedOut);
    this.screen.showNotice(isEmpty ? emptyNotice(project, state, overlay?.source) : undefined);
    if (!isEmpty) this.screen.scene.show(picture, aim);
  }

  private roomFor(density: Density): Room {
    return { density, width: this.screen.scene.camera.room.width / READABLE_ZOOM };
  }

  /** The widest of these that is readable: the lit path or the whole picture, and the direct neighbours. */
  private frameFocus(picture: FocusPicture, state: ViewState): void {
    const { camera } = this.screen.scene;
    const lit = picture.cards.filter(({ light }) => light === "lit");
    const extent = lit.length > 0 ? boundsOf(lit) : extentOf(picture);
    const focalBox = boxOf(picture, state.selected) ?? picture.origin ?? extent;
    const core = boundsOf([...picture.core, focalBox]);
    if (camera.zoomFor(extent) >= READABLE_ZOOM) camera.fit(extent, { glide: false });
    else if (camera.zoomFor(core) >= READABLE_ZOOM) camera.fitAround(core, boundsOf([core, extent]), READABLE_ZOOM);
    else {
      const minZoom = Math.min(READABLE_ZOOM, Math.max(LEAST_ZOOM, camera.zoomFor(core)));
      camera.fit(core, { minZoom, focalBox, glide: false });
    }
    this.framed = camera.transform;
  }

  private frameOverview(picture: Picture, state: ViewState): void {
    const { camera } = this.screen.scene;
    const extent = extentOf(picture);
    const isClosed = picture.cards.length === 0;
    const focalBox = boxOf(picture, state.selected) ?? greatest(picture.groups, ({ size }) => size) ?? extent;
    camera.fit(extent, { minZoom: isClosed ? LEAST_ZOOM : undefined, focalBox, glide: false });
    this.framed = camera.transform;
  }

  /** An edit may change a card that is off screen. */
  private revealChange(picture: Picture, before: Picture): void {
    const isChanged = ({ change }: Card): boolean => change !== undefined && !isEffect(change);
    const known = new Set(before.cards.filter(isChanged).map(({ node }) => node.id));
    const fresh = picture.cards.find((card) => isChanged(card) && !known.has(card.node.id));
    const { camera } = this.screen.scene;
    const changed = picture.cards.filter(isChanged);
    const sought =
      fresh ?? (changed.length < known.size && !changed.some((card) => camera.shows(card)) ? changed[0] : undefined);
    if (sought) camera.reveal(sought);
  }

  private seek(picture: Picture, before: Picture, cause: Cause & { kind: "reshape" }): void {
    const { camera } = this.screen.scene;
    const known = new Set(before.cards.map(({ node }) => node.id));
    const focalBox = boxOf(picture, cause.anchor) ?? picture.cards.find(({ current }) => current);
    const sought = picture.cards.filter(({ node, light }) =>
      cause.seek === "selection" ? light !== "dim" : !known.has(node.id),
    );
    if (!focalBox) return;
    const extent = boundsOf([focalBox, ...sought]);
    if (!camera.shows(extent)) camera.fit(extent, { minZoom: Math.min(READABLE_ZOOM, camera.transform.k), focalBox });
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
