import { counted } from "../../../server/src/text/plural";
import { ROWS, STAR } from "../../../server/src/protocol/view";
import { CHANGE_NAMES } from "../../../server/src/protocol/view-model/marks";
import { depthOf, keyOf } from "../../../server/src/protocol/view-model/model";
import { columnName } from "../labels";
import {
  FILTER_HEIGHT,
  HEADER_HEIGHT,
  ROW_HEIGHT,
  ROW_INSET,
  ROWS_PADDING,
  type Body,
  type Card,
  type Row,
} from "../picture/picture";
import type { Dispatch } from "../state";
import { drawFocusable } from "./focusable";
import { drawIcon, type Layer } from "./icons";
import { drawText } from "./parts";
import { fitText, textWidth } from "./text";

const ROWS_PER_CLICK = 40;
const INDENT = 11;
const BASELINE = 14.5;

export function drawRows(layer: Layer, card: Card, { rows, footer }: Body): void {
  layer.append("path").attr("class", "rule").attr("d", `M0,${HEADER_HEIGHT}h${card.width}`);
  for (const row of rows) drawRow(layer, card, row);
  if (footer) drawFooter(layer, card, footer);
}

/** The box lives apart from the rest of the card, which is drawn anew at every letter typed. */
export function drawFilter(layer: Layer, { node, width, body }: Card, dispatch: Dispatch): void {
  layer
    .selectAll("foreignObject")
    .data(body?.filter === undefined ? [] : [body.filter])
    .join((enter) => {
      const holder = enter
        .append("foreignObject")
        .attr("x", 8)
        .attr("y", HEADER_HEIGHT + ROWS_PADDING + 2);
      holder
        .append<HTMLInputElement>("xhtml:input")
        .attr("class", "focusable row-filter")
        .attr("data-key", `${node.id} filter`)
        .attr("tabindex", -1)
        .attr("placeholder", "Filter columns")
        .attr("aria-label", `Filter the columns of ${node.name}`)
        .property("value", (text) => text)
        .on("input", function () {
          dispatch({ type: "card", id: node.id, values: { filter: this.value } });
        });
      return holder;
    })
    .attr("width", width - 16)
    .attr("height", FILTER_HEIGHT - 5);
}

function drawRow(layer: Layer, { node, width }: Card, row: Row): void {
  const { column, y, light, change } = row;
  const { path } = column;
  const selected = { table: node.id, column: path };
  const note = noteOf(row);
  const special = path === STAR || path === ROWS;
  const marks = [
    row.selected && "selected",
    column.unknown && "unknown",
    column.inferred && "inferred",
    special && "special",
  ];
  const changeMarks = change ? [`change-${change.kind}`, change.breaking && "breaking"] : [];
  const focusable = drawFocusable(layer, {
    className: ["row", light, ...marks, ...changeMarks].filter(Boolean).join(" "),
    key: keyOf(selected),
    label: [`${column.label ?? columnName(path)} of ${node.name}`, note, light === "lit" && "on the selected path"]
      .filter(Boolean)
      .join(", "),
    tooltip: tooltipOf(row),
    box: { x: 1, y, width: width - 2, height: ROW_HEIGHT },
    radius: 0,
    click: { type: "select", selected: row.selected ? undefined : selected },
    doubleClick: { type: "activate", selected },
    enter: { type: "activate", selected },
  });
  focusable.attr("data-column", path).attr("aria-pressed", row.selected);

  const depth = depthOf(path);
  const left = ROW_INSET + depth * INDENT + (path === ROWS ? 16 : 0);
  if (depth > 0)
    focusable
      .append("path")
      .attr("class", "rule")
      .attr("d", `M${left - 8},${y}v${ROW_HEIGHT}`);
  if (path === ROWS) drawIcon(focusable, "rows", ROW_INSET, y + 4.5, 12);
  const name = column.label ?? (special ? columnName(path) : path.slice(path.lastIndexOf(".") + 1));
  const room = width - left - ROW_INSET;
  // The type gives way to a long name. A mark does not.
  const shownNote = note === column.type && textWidth(name, "row") + textWidth(note, "tiny") + 8 > room ? "" : note;
  drawText(
    focusable,
    "label",
    fitText(name, room - (shownNote ? textWidth(shownNote, "tiny") + 6 : 0), "row"),
    left,
    y + BASELINE,
  );
  if (shownNote) drawText(focusable, "tiny end note", shownNote, width - ROW_INSET, y + BASELINE);
}

function noteOf({ column, change }: Row): string {
  if (change) return (change.breaking ? "! " : "") + CHANGE_NAMES[change.kind];
  if (column.unknown) return "? unknown";
  if (column.inferred) return "inferred";
  return column.path === STAR ? "not listed" : (column.type ?? "");
}

function tooltipOf({ column, change }: Row): string {
  const meaning =
    column.path === ROWS
      ? (column.label ?? "What chooses, joins, groups or orders the rows.")
      : column.path === STAR
        ? "The table may have more columns, whose names are not known."
        : [column.path, column.type].filter(Boolean).join(" ");
  const inferred = column.inferred && "Inferred: known only because something downstream reads it.";
  return [meaning, column.description, inferred, column.unknown, change?.note].filter(Boolean).join("\n");
}

function drawFooter(layer: Layer, { node, width }: Card, { y, hidden, extra }: NonNullable<Body["footer"]>): void {
  const button = (text: string, extraRows: number, x: number, size: number, kind: string): void => {
    const box = { x, y, width: size, height: ROW_HEIGHT };
    const click = { type: "card", id: node.id, values: { extraRows } } as const;
    const key = `${node.id} footer ${x}`;
    const focusable = drawFocusable(layer, { className: kind, key, label: `${text} of ${node.name}`, box, click });
    drawText(focusable, "small", text, x + ROW_INSET - 4, y + BASELINE);
  };
  const fewerWidth = extra > 0 ? (hidden > 0 ? 52 : width - 8) : 0;
  if (hidden > 0) button(counted(hidden, "more column"), extra + ROWS_PER_CLICK, 4, width - 8 - fewerWidth, "more");
  if (extra > 0) button("Fewer", 0, width - 4 - fewerWidth, fewerWidth, "fewer");
  if (hidden + extra === 0) drawText(layer, "small", "No column matches.", ROW_INSET, y + BASELINE);
}
