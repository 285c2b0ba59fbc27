// Pieces that cards and groups share.
import { counted, withCommas } from "../../../server/src/text/plural";
import type { Box } from "../layout/geometry";
import { drawIcon, type IconName, type Layer } from "./icons";
import { textWidth } from "./text";

export function drawBox(parent: Layer, className: string, { x, y, width, height }: Box, radius: number): void {
  parent
    .append("rect")
    .attr("class", className)
    .attr("x", x)
    .attr("y", y)
    .attr("width", width)
    .attr("height", height)
    .attr("rx", radius);
}

export function drawText(parent: Layer, className: string, text: string, x: number, y: number): void {
  parent.append("text").attr("class", className).attr("x", x).attr("y", y).text(text);
}

interface Badge {
  readonly icon: IconName;
  readonly count?: number;
  readonly meaning: string;
}

export function badgesOf(counts: {
  errors?: number;
  warnings?: number;
  assertions?: number;
  silent?: string;
}): Badge[] {
  const { errors = 0, warnings = 0, assertions = 0, silent } = counts;
  const all: Badge[] = [
    { icon: "error", count: errors, meaning: counted(errors, "error") },
    { icon: "warning", count: warnings, meaning: counted(warnings, "warning") },
    { icon: "assertion", count: assertions, meaning: counted(assertions, "assertion") },
    ...(silent ? [{ icon: "silent", meaning: silent } as const] : []),
  ];
  return all.filter((badge) => badge.count !== 0);
}

/** Draws leftwards from `right`, and gives the x at which the badges begin. */
export function drawBadges(parent: Layer, badges: readonly Badge[], right: number, baseline: number): number {
  let left = right;
  for (const badge of badges.toReversed()) {
    const text = badge.count === undefined ? "" : withCommas(badge.count);
    left -= 12 + (text ? textWidth(text, "tiny") + 2 : 0);
    const layer = parent.append("g").attr("class", `badge badge-${badge.icon}`);
    layer.append("title").text(badge.meaning);
    drawIcon(layer, badge.icon, left, baseline - 10, 12);
    if (text) drawText(layer, "tiny", text, left + 14, baseline);
    left -= 5;
  }
  return left;
}
