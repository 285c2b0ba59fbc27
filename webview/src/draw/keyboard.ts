// The graph is one stop for Tab. Inside it, the arrow keys go to whatever lies nearest in their direction.
import { least } from "d3";
import { middleOf, type Box, type Point } from "../layout/geometry";
import { extentOf } from "../picture/picture";
import type { Dispatch } from "../state";
import { READABLE_ZOOM } from "./camera";
import type { Scene } from "./scene";

type Focusable = SVGElement | HTMLElement;

export const ZOOM_STEP = 1.3;
const ARROWS = new Map<string, Point>([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

export class Keyboard {
  private readonly svg: SVGSVGElement;
  /** The keys of the focusable that last had the focus, and of its card. Empty if something else has had it since. */
  private place: string[] = [];

  constructor(
    private readonly scene: Scene,
    private readonly dispatch: Dispatch,
  ) {
    this.svg = scene.element;
    this.svg.tabIndex = 0;
    this.svg.addEventListener("keydown", (event) => this.press(event));
    this.svg.addEventListener("focusin", ({ target }) => {
      // While a focusable has the focus, Shift+Tab must leave the graph and not land on its frame.
      this.svg.tabIndex = target === this.svg ? 0 : -1;
      if (target === this.svg && this.svg.matches(":focus-visible")) this.enter();
    });
    this.svg.addEventListener("focusout", () => (this.svg.tabIndex = 0));
    document.addEventListener("focusin", ({ target }) => {
      const focused = target as Focusable;
      if (focused === document.body) return;
      const keys = [focused.dataset.key, focused.closest<Focusable>(".card")?.dataset.id];
      this.place = keys.filter((key) => key !== undefined);
    });
    // While the editor had the focus, the graph may have been drawn anew.
    window.addEventListener("focus", () => {
      if (document.activeElement === document.body) this.lastPlace()?.focus({ preventScroll: true });
    });
  }

  /** Gives the focus back to the same focusable, or to its card, after `redraw` has replaced them. */
  keepingFocus(redraw: () => void): void {
    const focused =
      document.hasFocus() && this.svg.contains(document.activeElement) ? document.activeElement : undefined;
    redraw();
    if (focused && focused !== document.activeElement) (this.lastPlace() ?? this.svg).focus({ preventScroll: true });
  }

  private lastPlace(): Focusable | undefined {
    const all = this.focusables();
    return this.place.flatMap((key) => all.find(({ dataset }) => dataset.key === key) ?? [])[0];
  }

  private focusables(): Focusable[] {
    return [...this.svg.querySelectorAll<Focusable>(".focusable")];
  }

  private enter(): void {
    const { camera, picture } = this.scene;
    const first = picture.cards.find(({ current }) => current) ?? picture.groups[0] ?? picture.cards[0];
    if (first && camera.transform.k < READABLE_ZOOM / 2) camera.lookAt(first, READABLE_ZOOM);
    const preferred = [".row.selected", ".card.selected .header", ".card.current .header", ".focusable"];
    this.goTo(preferred.flatMap((selector) => this.svg.querySelector<Focusable>(selector) ?? [])[0]);
  }

  private press(event: KeyboardEvent): void {
    const from = event.target as Focusable;
    const arrow = ARROWS.get(event.key);
    if (event.ctrlKey || event.metaKey || event.altKey || (from instanceof HTMLInputElement && !arrow?.y)) return;
    const { camera, picture } = this.scene;
    const id = from.closest<Focusable>(".card")?.dataset.id;
    if (arrow && from === this.svg) this.enter();
    else if (arrow) this.goTo(this.nearest(from, arrow));
    else if (event.key === "+" || event.key === "=") camera.zoomBy(ZOOM_STEP);
    else if (event.key === "-") camera.zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") camera.fit(extentOf(picture));
    else if (event.key === "f" && id !== undefined) this.dispatch({ type: "center", id });
    else return;
    event.preventDefault();
  }

  private nearest(from: Focusable, arrow: Point): Focusable | undefined {
    const origin = this.boxOf(from);
    const start = middleOf(origin);
    const ahead = this.focusables().flatMap((focusable) => {
      const box = this.boxOf(focusable);
      const { x, y } = middleOf(box);
      const along = (x - start.x) * arrow.x + (y - start.y) * arrow.y;
      const aside =
        arrow.x === 0
          ? gapBetween(origin.x, origin.width, box.x, box.width)
          : gapBetween(origin.y, origin.height, box.y, box.height);
      // Up and down keep to the headers and rows; left and right leave the card unless a button is in line.
      const isButton = focusable.matches(".toggle, .handle");
      const isSibling = focusable.closest(".card, .group") === from.closest(".card, .group");
      const isFit =
        arrow.x === 0
          ? !isButton
          : !isSibling || (aside === 0 && (isButton || focusable.matches(".header, .more, .fewer")));
      return along > 4 && isFit
        ? { focusable, cost: along + aside * (arrow.x === 0 ? 8 : 1.5) + Math.abs(y - start.y) / 100 }
        : [];
    });
    return least(ahead, ({ cost }) => cost)?.focusable;
  }

  private goTo(focusable: Focusable | undefined): void {
    focusable?.focus({ preventScroll: true });
    if (focusable) this.scene.camera.reveal(this.boxOf(focusable));
  }

  /** In the picture's units. */
  private boxOf(focusable: Focusable): Box {
    const { left, top, width, height } = focusable.getBoundingClientRect();
    const frame = this.svg.getBoundingClientRect();
    const { transform } = this.scene.camera;
    const [x, y] = transform.invert([left - frame.left, top - frame.top]);
    return { x, y, width: width / transform.k, height: height / transform.k };
  }
}

function gapBetween(start: number, length: number, otherStart: number, otherLength: number): number {
  return Math.max(0, otherStart - start - length, start - otherStart - otherLength);
}
