import { group, select } from "d3";
import type { Connector } from "../picture/picture";
import type { Layer } from "./icons";

/** With more connectors than this, those that look alike are drawn as one path. */
const MAX_SEPARATE_WIRES = 700;

export function drawConnectors(layer: Layer, connectors: readonly Connector[]): void {
  const isCrowd = connectors.length > MAX_SEPARATE_WIRES;
  const separate = connectors.filter(({ light }) => !isCrowd || light === "lit");
  const merged = group(isCrowd ? connectors.filter(({ light }) => light !== "lit") : [], classesOf);
  layer
    .selectChildren("g.crowd")
    .data(merged)
    .join((enter) => enter.insert("g", ":first-child").call((crowd) => crowd.append("path").attr("class", "line")))
    .attr("class", ([classes]) => `crowd ${classes}`)
    .select("path")
    .attr("d", ([, alike]) => alike.map(({ path }) => path).join(""));

  layer
    .selectChildren<SVGGElement, Connector>("g:not(.crowd)")
    .data(
      separate.toSorted((a, b) => Number(a.light === "lit") - Number(b.light === "lit")),
      ({ key, path }) => key + path,
    )
    .join((enter) =>
      enter
        .append("g")
        .each((connector, index, nodes) => drawConnector(select(nodes[index] as SVGGElement), connector)),
    )
    .attr("class", classesOf)
    .call((connector) => connector.select("title").text(({ title }) => title));
}

/** Makes the connectors at a card or a row stand out. */
export function emphasize(layer: Layer, key: string | undefined): void {
  layer
    .selectChildren<SVGGElement, Connector>("g:not(.crowd)")
    .classed("near", ({ from, to }) => from === key || to === key);
}

function classesOf({ level, kind, light, weight = 1 }: Connector): string {
  return `connector ${level} ${kind} ${light}${weight >= 20 ? " heaviest" : weight > 1 ? " heavy" : ""}`;
}

function drawConnector(layer: Layer, { level, from, to, start, end, path }: Connector): void {
  layer.attr("data-from", from).attr("data-to", to).append("title");
  layer.append("path").attr("class", "line").attr("d", path);
  const dot = (x: number, y: number): string => `M${x - 3},${y}a3,3 0 1 0 6,0a3,3 0 1 0 -6,0`;
  const ends = level === "table" ? `M${end.x},${end.y}l-7,-3.5v7z` : dot(start.x + 1, start.y) + dot(end.x - 1, end.y);
  layer.append("path").attr("class", "ends").attr("d", ends);
}
