import { counted, withCommas } from "../../../server/src/text/plural";
import { KIND_NAMES } from "../labels";
import { GROUP_HEADER_HEIGHT, NAME_LEFT, NAME_RIGHT, type Group } from "../picture/picture";
import { drawFocusable } from "./focusable";
import { drawIcon, type Layer } from "./icons";
import { badgesOf, drawBadges, drawBox, drawText } from "./parts";
import { fitText, textWidth } from "./text";

/** A closed group looks like a stack of cards, an open one like a tray. */
export function drawGroup(layer: Layer, group: Group): void {
  const { id, name, open, width, height } = group;
  if (!open) drawBox(layer, "frame behind", { x: 6, y: 4, width: width - 12, height }, 8);
  drawBox(layer, open ? "tray" : "frame", { x: 0, y: 0, width, height }, open ? 12 : 8);

  const badges = open ? [] : badgesOf(group);
  const size = counted(group.size, "item");
  const header = drawFocusable(layer, {
    className: "header",
    key: id,
    label: [`Group ${name}`, size, ...badges.map(({ meaning }) => meaning)].join(", "),
    box: { x: 0, y: 0, width, height: open ? GROUP_HEADER_HEIGHT : height },
    radius: 8,
    click: { type: "group", id, open: !open },
  }).attr("aria-expanded", open);
  drawIcon(header, open ? "down" : "right", 14, 15);
  drawText(header, "name", fitText(name, width - NAME_LEFT - NAME_RIGHT + 1, "name"), NAME_LEFT, 20);
  drawText(header, "small", size, NAME_LEFT, 35);
  drawBadges(header, badges, width - 9, 35);
  if (!open) drawKinds(header, group);
}

function drawKinds(layer: Layer, { kinds, width }: Group): void {
  layer.append("path").attr("class", "rule").attr("d", `M0,${GROUP_HEADER_HEIGHT}h${width}`);
  let x = 14;
  for (const [kind, size] of kinds) {
    const needed = 18 + textWidth(withCommas(size), "small");
    if (x + needed > width - 10) break;
    const entry = layer.append("g").attr("class", `kind-${kind}`);
    entry.append("title").text(counted(size, KIND_NAMES[kind]));
    drawIcon(entry.append("g").attr("class", "type"), kind, x, GROUP_HEADER_HEIGHT + 6, 14);
    drawText(entry, "small", withCommas(size), x + 18, GROUP_HEADER_HEIGHT + 17);
    x += needed + 12;
  }
}
