// The picture as a file that stands alone: every style is written onto its element.
import { select } from "d3";
import { grown } from "../layout/geometry";
import { extentOf } from "../picture/picture";
import { drawBox, drawText } from "./parts";
import type { Scene } from "./scene";

const MARGIN = 56;
const PNG_SCALE = 2;
/** Browsers refuse a larger canvas. */
const MAX_PNG = { side: 16_000, area: 100_000_000 };

const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-opacity",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
];
const TYPE = ["font-family", "font-size", "font-weight", "font-style", "text-anchor", "text-decoration"];

export async function imageOf(scene: Scene, format: "svg" | "png"): Promise<string> {
  const svg = scene.whileWhole(() => standalone(scene));
  // XML has no way to write most control characters.
  const text = new XMLSerializer().serializeToString(svg).replace(/(?![\t\n\r])\p{Cc}/gu, " ");
  const url = await dataUrlOf(new Blob([text], { type: "image/svg+xml" }));
  const image = format === "svg" ? url : await rasterize(url);
  return image.slice(image.indexOf(",") + 1);
}

function standalone({ element, picture }: Scene): SVGSVGElement {
  const copy = element.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  element.querySelectorAll("*").forEach((original, index) => copyStyle(original, copies[index] as Element));
  for (const part of copy.querySelectorAll("foreignObject")) {
    const value = part.querySelector("input")?.value;
    const y = Number(part.getAttribute("y")) + 15;
    const label = select(part.parentNode as SVGGElement)
      .append("g")
      .attr("font-size", 11)
      .attr("fill", plainColor(getComputedStyle(element).color));
    drawText(
      label.attr("font-family", getComputedStyle(element).fontFamily),
      "",
      value ? `Filter: ${value}` : "Columns",
      12,
      y,
    );
    part.remove();
  }

  const box = grown(extentOf(picture), MARGIN);
  for (const name of copy.getAttributeNames()) copy.removeAttribute(name);
  const root = select(copy)
    .attr("viewBox", [box.x, box.y, box.width, box.height].join(" "))
    .attr("width", box.width)
    .attr("height", box.height);
  root.select("g").attr("transform", null);
  const backdrop = root
    .insert("g", ":first-child")
    .attr("fill", plainColor(getComputedStyle(document.body).backgroundColor));
  drawBox(backdrop, "backdrop", box, 0);
  return copy;
}

function copyStyle(original: Element, copy: Element): void {
  for (const name of ["tabindex", "role", "data-key", "aria-label"]) copy.removeAttribute(name);
  if (original.tagName === "title") return;
  const style = getComputedStyle(original);
  if (style.opacity !== "1") copy.setAttribute("opacity", style.opacity);
  if (original.tagName === "g") return;
  for (const name of original.tagName === "text" ? ["fill", ...TYPE] : PAINT) {
    copy.setAttribute(name, plainColor(style.getPropertyValue(name)));
  }
}

/** Mixed colours compute to `color(srgb …)`, which only browsers read. */
function plainColor(value: string): string {
  const [, red, green, blue, alpha = "1"] = /^color\(srgb (\S+) (\S+) ([^\s)]+)(?: \/ (\S+))?\)$/.exec(value) ?? [];
  if (red === undefined) return value;
  const channels = [red, green, blue].map((channel) => Math.round(Number(channel) * 255)).join(", ");
  return alpha === "1" ? `rgb(${channels})` : `rgba(${channels}, ${alpha})`;
}

function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(blob);
  });
}

async function rasterize(url: string): Promise<string> {
  const image = new Image();
  image.src = url;
  await image.decode();
  const { width, height } = image;
  const scale = Math.min(PNG_SCALE, MAX_PNG.side / Math.max(width, height), Math.sqrt(MAX_PNG.area / (width * height)));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}
