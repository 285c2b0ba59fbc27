import { create } from "d3";
import type { LinkKind } from "../../../server/src/protocol/view";
import { icon } from "../draw/icons";
import { LINK_NAMES } from "../labels";
import { html, type Child } from "./dom";

const COLUMN_EDGES = { direct: "Makes the value", indirect: "Joins, filters or groups", possible: "May be the source" };
const KEYS = {
  Arrows: "Move",
  Space: "Select",
  Enter: "Open the source",
  F: "Put in the middle",
  "+ − 0": "Zoom, fit",
  "/": "Find",
};

/** The kinds of link in a line, or with `whole` every mark and key. */
export function legend(present: ReadonlySet<string>, whole: boolean, optedOut: boolean): Child[] {
  const links = (Object.keys(LINK_NAMES) as LinkKind[])
    .filter((kind) => whole || present.has(kind))
    .map((kind) =>
      entry(
        sample(`table ${kind}`),
        kind === "reported" && optedOut ? "Reported once lineage is on" : LINK_NAMES[kind],
      ),
    );
  const edges = Object.entries(COLUMN_EDGES)
    .filter(([kind]) => whole || present.has(kind))
    .map(([kind, meaning]) => entry(sample(`column lit ${kind}`), meaning));
  if (!whole) return [...links, ...edges];
  return [
    section("Tables", links),
    section("Columns", [
      ...edges,
      entry(html("i", {}, "inferred"), "Known from its readers"),
      entry(html("span", { class: "caution" }, "? unknown"), "Sources not settled"),
      entry("*", "Columns of unknown name"),
    ]),
    section("Cards", [
      entry(icon("assertion"), "Assertions"),
      entry(icon("silent"), "Reports no lineage links"),
      entry("+3", "More neighbours"),
    ]),
    section(
      "Keys",
      Object.entries(KEYS).map(([key, meaning]) => entry(html("kbd", {}, key), meaning)),
    ),
  ];
}

function section(title: string, entries: HTMLElement[]): HTMLElement {
  return html("section", {}, html("h3", {}, title), ...entries);
}

function entry(mark: Child, meaning: string): HTMLElement {
  return html("div", { class: "entry" }, html("span", { class: "mark" }, mark), meaning);
}

function sample(classes: string): SVGSVGElement {
  const svg = create("svg").attr("class", "sample").attr("viewBox", "0 0 26 8").attr("aria-hidden", true);
  svg.append("g").attr("class", `connector ${classes}`).append("path").attr("class", "line").attr("d", "M1,4H25");
  return svg.node() as SVGSVGElement;
}
