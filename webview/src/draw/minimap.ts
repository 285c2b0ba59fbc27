import { create, drag, pointer, type D3DragEvent } from "d3";
import { grown, outlineOf, type Box } from "../layout/geometry";
import { extentOf, type Picture } from "../picture/picture";
import type { Camera } from "./camera";

/** It takes the shape of the picture, within these bounds. */
const ASPECT = { min: 1.4, max: 4 };

/** The whole picture in small, while some of it is off screen. It lies in the footer, where it hides no card. Dragging in it moves the camera. */
export class Minimap {
  private readonly svg = create("svg").attr("class", "minimap").attr("aria-hidden", true);
  readonly element = this.svg.node() as SVGSVGElement;
  private readonly groups = this.svg.append("path").attr("class", "groups");
  private readonly cards = this.svg.append("path").attr("class", "cards");
  private readonly marked = this.svg.append("path").attr("class", "marked");
  private readonly window = this.svg.append("path").attr("class", "window");
  private extent: Box | undefined;

  constructor(private readonly camera: Camera) {
    const follow = ({ sourceEvent }: D3DragEvent<SVGSVGElement, undefined, unknown>): void => {
      const [x, y] = pointer(sourceEvent, this.element);
      camera.lookAt({ x, y });
    };
    this.svg.call(drag<SVGSVGElement, undefined>().on("start drag", follow));
  }

  show(picture: Picture): void {
    const { groups, cards } = picture;
    this.extent = groups.length + cards.length > 1 ? extentOf(picture) : undefined;
    if (!this.extent) return this.update();
    const { x, y, width, height } = grown(this.extent, Math.max(this.extent.width, this.extent.height) / 16);
    const aspect = Math.max(ASPECT.min, Math.min(ASPECT.max, width / height));
    this.svg.attr("viewBox", [x, y, width, height].join(" ")).style("aspect-ratio", aspect);
    this.groups.attr("d", outlineOf(groups));
    this.cards.attr("d", outlineOf([...cards, ...groups.filter(({ open }) => !open)]));
    this.marked.attr("d", outlineOf(cards.filter(({ current, light }) => current || light === "lit")));
    this.update();
  }

  update(): void {
    this.svg.classed("needless", !this.extent || this.camera.shows(this.extent));
    this.window.attr("d", outlineOf([this.camera.view]));
  }
}
