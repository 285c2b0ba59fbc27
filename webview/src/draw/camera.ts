import { select, zoom, zoomIdentity, type D3ZoomEvent, type Selection, type ZoomTransform } from "d3";
import { encloses, grown, middleOf, type Box, type Point, type Size } from "../layout/geometry";

const ZOOM = { min: 0.01, max: 2.5 };
/** Below this, names are hard to read, so only the user zooms out further. */
export const READABLE_ZOOM = 0.8;
const MARGIN = { x: 44, y: 48 };
/** A small panel has no room to spare, beyond what the handles of a card need. */
const MIN_MARGIN = { x: 26, y: 14 };
const SMALL_PANEL = 1000;
const GLIDE_MS = 220;

/** Pans and zooms. The wheel zooms; a trackpad's two fingers pan, and its pinch zooms. */
export class Camera {
  transform = zoomIdentity;
  private readonly svg: Selection<SVGSVGElement, unknown, null, undefined>;
  private readonly behavior = zoom<SVGSVGElement, unknown>().scaleExtent([ZOOM.min, ZOOM.max]).clickDistance(4);

  constructor(
    private readonly element: SVGSVGElement,
    onMove: () => void,
  ) {
    this.svg = select(element);
    this.behavior
      .extent(() => [
        [0, 0],
        [element.clientWidth, element.clientHeight],
      ])
      .filter(
        (event: MouseEvent) =>
          !event.button &&
          (event.type === "wheel" ? !isPan(event as WheelEvent) : !(event.target instanceof HTMLInputElement)),
      )
      .on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        this.transform = transform;
        onMove();
      });
    this.svg.call(this.behavior).on("dblclick.zoom", null);
    this.svg.on(
      "wheel.pan",
      (event: WheelEvent) => {
        event.preventDefault();
        const { k } = this.transform;
        if (isPan(event)) this.behavior.translateBy(this.svg, -event.deltaX / k, -event.deltaY / k);
      },
      { passive: false },
    );
  }

  /** What is on screen, in the picture's units. */
  get view(): Box {
    const { x, y, k } = this.transform;
    return { x: -x / k, y: -y / k, width: this.element.clientWidth / k, height: this.element.clientHeight / k };
  }

  /** The screen less its margins, in pixels. */
  get room(): Size {
    const { clientWidth: width, clientHeight: height } = this.element;
    const margin = width < SMALL_PANEL ? MIN_MARGIN : MARGIN;
    return { width: width - 2 * margin.x, height: height - 2 * margin.y };
  }

  /** The zoom at which the box would just fit. */
  zoomFor({ width, height }: Size): number {
    return Math.min(1, this.room.width / width, this.room.height / height);
  }

  zoomBy(factor: number): void {
    this.lookAt(middleOf(this.view), Math.max(ZOOM.min, Math.min(ZOOM.max, this.transform.k * factor)), true);
  }

  /** Shows all of `box` if `minZoom` allows, and else as much of it as lies round `focalBox`. */
  fit(box: Box, { minZoom = ZOOM.min, focalBox = box, glide = true } = {}): void {
    const k = Math.max(minZoom, this.zoomFor(box));
    this.fitAround({ ...focalBox, height: Math.min(focalBox.height, this.room.height / k) }, box, k, glide);
  }

  /** Shows all of `core`, and beside it as much of `extent` as there is room for. */
  fitAround(core: Box, extent: Box, k: number, glide = false): void {
    const { width, height } = this.room;
    const wish = middleOf(core);
    const x = within(wish.x, extent.x, extent.width, width / k);
    this.lookAt({ x, y: within(wish.y, extent.y, extent.height, height / k) }, k, glide);
  }

  shows(box: Box): boolean {
    return encloses(this.view, box);
  }

  /** Pans no further than it takes to bring the box on screen. */
  reveal(box: Box): void {
    if (this.shows(box)) return;
    const { view } = this;
    const wanted = grown(box, MARGIN.y);
    const x = Math.min(wanted.x, Math.max(view.x, wanted.x + wanted.width - view.width));
    const y = Math.min(wanted.y, Math.max(view.y, wanted.y + wanted.height - view.height));
    this.lookAt(middleOf({ ...view, x, y }), this.transform.k, false);
  }

  lookAt({ x, y }: Point, k = this.transform.k, glide = false): void {
    const { clientWidth, clientHeight } = this.element;
    const target: ZoomTransform = zoomIdentity
      .translate(Math.round(clientWidth / 2 - x * k), Math.round(clientHeight / 2 - y * k))
      .scale(k);
    const isStill = !glide || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.behavior.transform(isStill ? this.svg : this.svg.transition().duration(GLIDE_MS), target);
  }
}

/** The middle of a view that is `span` long: as near to `wish` as leaves none of it empty. */
function within(wish: number, start: number, length: number, span: number): number {
  return length <= span ? start + length / 2 : Math.max(start + span / 2, Math.min(start + length - span / 2, wish));
}

/** A mouse wheel moves along one axis, in large steps. */
function isPan({ ctrlKey, metaKey, deltaMode, deltaX, deltaY }: WheelEvent): boolean {
  return !ctrlKey && !metaKey && deltaMode === WheelEvent.DOM_DELTA_PIXEL && (deltaX !== 0 || Math.abs(deltaY) < 40);
}
