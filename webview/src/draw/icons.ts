// Line icons on a grid of 16, as path data, so that an exported image needs no font.
import { create, type Selection } from "d3";

const FRAME = "M3.5 2.5h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1z";
const CIRCLE = "M8 2a6 6 0 1 1 0 12A6 6 0 0 1 8 2z";

const ICONS = {
  table: `${FRAME}M2.5 6h11M2.5 9.75h11M6.5 6v7.5`,
  view: "M1.5 8C3 5 5.2 3.5 8 3.5S13 5 14.5 8C13 11 10.8 12.5 8 12.5S3 11 1.5 8zM8 6a2 2 0 1 1 0 4 2 2 0 0 1 0-4z",
  incremental: "M13.5 7.5v-4a1 1 0 0 0-1-1h-9a1 1 0 0 0-1 1v9a1 1 0 0 0 1 1h4M2.5 6h11M2.5 9.75h5M11.5 9.5v5M9 12h5",
  materialized_view: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  assertion: "M8 1.8l5 1.8v4c0 3-2 5.3-5 6.6-3-1.3-5-3.6-5-6.6v-4zM5.8 7.9l1.6 1.6 2.9-3.2",
  operations: `${FRAME}M5 6l2 2-2 2M8.5 10.5H11`,
  declaration: "M3 4c0-2.7 10-2.7 10 0s-10 2.7-10 0v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0",
  notebook: "M4 2.5h9v11H4zM2.5 5H5M2.5 8H5M2.5 11H5M7.5 5.5h3",
  data_preparation: "M2.5 13.5l8-8M11.5 1.5v2M14.5 4.5h-2M13.5 8l-1-1M8 2.5l1 1",
  property_graph: "M6.5 2h3v3h-3zM2 11h3v3H2zM11 11h3v3h-3zM7 5l-3 6M9 5l3 6M5 12.5h6",
  test: "M5.5 2.5h5M6.5 2.5v4l-3.5 6a.7.7 0 0 0 .6 1h8.8a.7.7 0 0 0 .6-1l-3.5-6v-4M4.5 10h7",
  external: "M4.5 12.5a3 3 0 0 1-.4-6 4 4 0 0 1 7.8 0 3 3 0 0 1-.4 6z",
  job: `${CIRCLE}M6.7 5.5v5l4-2.5z`,
  consumer: "M2.5 2.5v11h11M5.5 11V8M8.5 11V4.5M11.5 11V6.5",
  error: `${CIRCLE}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  warning: "M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.3v.1",
  silent: "M6.5 4.5l1-1a3.5 3.5 0 0 1 5 5l-1 1M9.5 11.5l-1 1a3.5 3.5 0 0 1-5-5l1-1M2.5 2.5l11 11",
  rows: "M2.5 3.5h11L9.5 8.5v4l-3 1.2V8.5z",
  down: "M4 6l4 4 4-4",
  up: "M4 10l4-4 4 4",
  right: "M6 4l4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 1 1 0 9 4.5 4.5 0 0 1 0-9zM10.3 10.3L14 14",
  pin: "M9.5 2L14 6.5l-2 .5-2.5 2.5-.3 3L3.5 6.8l3-.3L9 4zM6.3 9.7L2.5 13.5",
  columns: "M2.5 4h1M6 4h7.5M2.5 8h1M6 8h7.5M2.5 12h1M6 12h7.5",
  indirect: "M1.5 12h2M5.7 11.2l1.2-1.7M8.6 6.6L9.8 5M12 4h2.5",
  emit: "M14 2L2 6.5l4.8 2.7L9.5 14zM14 2L6.8 9.2",
  export: "M8 2v8M5 7.2L8 10.2l3-3M2.5 11v2.5h11V11",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  legend: `${CIRCLE}M8 7.5V11M8 5.2v.1`,
  close: "M4 4l8 8M12 4l-8 8",
};

export type IconName = keyof typeof ICONS;
export type Layer = Selection<SVGGElement, unknown, null, undefined>;

export function drawIcon(parent: Layer, name: IconName, x: number, y: number, size = 16): void {
  parent
    .append("path")
    .attr("class", "icon")
    .attr("d", ICONS[name])
    .attr("transform", `translate(${x},${y}) scale(${size / 16})`);
}

/** For use in HTML. */
export function icon(name: IconName): SVGSVGElement {
  const svg = create("svg").attr("class", `glyph kind-${name}`).attr("viewBox", "0 0 16 16").attr("aria-hidden", true);
  svg.append("path").attr("class", "icon").attr("d", ICONS[name]);
  return svg.node() as SVGSVGElement;
}
