import type { ViewChange } from "../../../server/src/protocol/changes";
import { withCommas } from "../../../server/src/text/plural";
import { markText } from "../../../server/src/protocol/view-model/marks";
import { captionOf, KIND_NAMES } from "../labels";
import { HEADER_HEIGHT, NAME_LEFT, NAME_RIGHT, type Card, type Handle } from "../picture/picture";
import { CARDS_PER_EXPANSION, type Intent } from "../state";
import { drawFocusable } from "./focusable";
import { drawIcon, type Layer } from "./icons";
import { nameLines } from "./name-lines";
import { badgesOf, drawBadges, drawBox, drawText } from "./parts";
import { drawRows } from "./rows";
import { fitText, textWidth } from "./text";

const RADIUS = 8;
const NARROW_WIDTH = 188;
const NARROW_NAME_LEFT = 26;
const HANDLE_HEIGHT = 18;

export function cardClasses({ node, light, current, selected, change }: Card): string {
  const marks = [
    current && "current",
    selected && "selected",
    change && `change-${change.kind}`,
    change?.breaking && "breaking",
  ];
  return ["card", `kind-${node.kind}`, light, ...marks.filter(Boolean)].join(" ");
}

/** Draws from the card's own corner. */
export function drawCard(layer: Layer, card: Card): void {
  const { node, width, height } = card;
  if (card.current) drawBox(layer, "halo", { x: -4, y: -4, width: width + 8, height: height + 8 }, RADIUS + 4);
  drawBox(layer, "frame", { x: 0, y: 0, width, height }, RADIUS);
  drawHeader(layer, card);
  if (card.openable) drawToggle(layer, card);
  if (card.body) drawRows(layer, card, card.body);
  for (const handle of card.handles) drawHandle(layer, card, handle);
  if (card.change) drawChangeTag(layer, card.change);
  layer.attr("role", "group").attr("aria-label", node.name);
}

function drawHeader(layer: Layer, { node, width, current, change, rivals }: Card): void {
  const selected = { table: node.id };
  const badges = badgesOf(node);
  const facts = [KIND_NAMES[node.kind], change && markText(change), ...badges.map(({ meaning }) => meaning)].filter(
    Boolean,
  );
  const header = drawFocusable(layer, {
    className: "header",
    key: node.id,
    label: [node.name, captionOf(node), current && "current action", ...facts].filter(Boolean).join(", "),
    tooltip: [node.id, ...facts, change?.note, !current && "Double-click to put it in the middle."]
      .filter(Boolean)
      .join("\n"),
    box: { x: 0, y: 0, width, height: HEADER_HEIGHT },
    radius: RADIUS,
    click: { type: "activate", selected },
    space: { type: "select", selected },
    doubleClick: { type: "center", id: node.id },
  }).attr("data-id", node.id);
  // A narrow card gives the room of the icon's tile to the name.
  const isNarrow = width < NARROW_WIDTH;
  const left = isNarrow ? NARROW_NAME_LEFT : NAME_LEFT;
  if (!isNarrow) drawBox(header, "tile", { x: 9, y: 10, width: 26, height: 26 }, 6);
  drawIcon(header.append("g").attr("class", "type"), node.kind, isNarrow ? 6 : 14, 15);
  const widths = [width - left - NAME_RIGHT + 1, drawBadges(header, badges, width - 9, 35) - left] as const;
  // A long name takes the caption's line, unless only the caption tells the card from another.
  const [first = "", second] = nameLines(node.name, rivals?.includes(node.name) ? [widths[0]] : widths, rivals);
  drawText(header, "name", first, left, 20);
  if (second !== undefined) drawText(header, "name", second, left, 35);
  else drawText(header, "small", fitText(captionOf(node), widths[1], "small"), left, 35);
}

function drawToggle(layer: Layer, { node, width, body }: Card): void {
  const toggle = drawFocusable(layer, {
    className: "toggle",
    key: `${node.id} toggle`,
    label: `${body ? "Hide" : "Show"} the columns of ${node.name}`,
    box: { x: width - 25, y: 4, width: 21, height: 21 },
    click: { type: "card", id: node.id, values: { open: !body } },
  }).attr("aria-expanded", body !== undefined);
  drawIcon(toggle, body ? "up" : "down", width - 21.5, 7.5, 14);
}

function drawHandle(
  layer: Layer,
  { node, width }: Card,
  { direction, hidden, absent, expanded, linked }: Handle,
): void {
  const noun = direction === "upstream" ? "sources" : "readers";
  const some = hidden > CARDS_PER_EXPANSION ? `${CARDS_PER_EXPANSION} of ${withCommas(hidden)}` : hidden;
  const buttons = [
    {
      type: "expand",
      text: `+${withCommas(hidden)}`,
      label: `Show more ${noun} of ${node.name} (${some})`,
      when: hidden > 0,
    },
    { type: "collapse", text: "−", label: `Hide the added ${noun} of ${node.name}`, when: expanded },
    {
      type: "absent",
      text: `…${withCommas(absent)}`,
      label: `Not on this page: ${noun} of ${node.name} (${withCommas(absent)})`,
      when: absent > 0,
    },
  ] as const;
  // Below the link where there is one, and else in its place.
  const y = HEADER_HEIGHT / 2 - HANDLE_HEIGHT / 2 + (linked ? 15 : 0);
  let distance = 3;
  for (const { type, text, label } of buttons.filter(({ when }) => when)) {
    const size = Math.max(HANDLE_HEIGHT, Math.ceil(textWidth(text, "tiny")) + 10);
    const box = {
      x: direction === "upstream" ? -distance - size : width + distance,
      y,
      width: size,
      height: HANDLE_HEIGHT,
    };
    // The first button keeps its key when it turns from one kind into the other.
    const key = `${node.id} ${direction} ${distance}`;
    const click: Intent =
      type === "absent" ? { type: "select", selected: { table: node.id } } : { type, id: node.id, direction };
    const handle = drawFocusable(layer, {
      className: `handle ${type} ${direction}`,
      key,
      label,
      box,
      radius: 9,
      click,
    });
    drawText(handle, "tiny middle", text, box.x + size / 2, y + 12.5);
    distance += size + 2;
  }
}

function drawChangeTag(layer: Layer, change: ViewChange): void {
  const text = markText(change);
  const tag = layer.append("g").attr("class", "tag").attr("aria-hidden", true);
  drawBox(tag, "pill", { x: NAME_LEFT - 6, y: -9, width: textWidth(text, "tiny") + 12, height: 16 }, 8);
  drawText(tag, "tiny", text, NAME_LEFT, 2.5);
}
