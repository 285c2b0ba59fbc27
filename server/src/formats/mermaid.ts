// Mermaid flowcharts whose labels stay text, whatever they hold.
import { counted } from "../text/plural";

/** Mermaid's defaults, which a host such as GitHub does not let a chart raise. */
const MAX_EDGES = 500;
const MAX_TEXT_SIZE = 50_000;

export interface MermaidNode {
  /** Any text. It is not written out. */
  readonly id: string;
  readonly lines: readonly string[];
  /** A key of the chart's `classes`. */
  readonly className?: string;
}

export interface MermaidEdge {
  readonly from: string;
  readonly to: string;
  readonly label?: string;
  readonly dotted?: boolean;
}

/** `classes` gives styles by name, such as `{ breaking: "stroke:#d1242f" }`. They are not escaped. */
export function mermaidChart(
  nodes: readonly MermaidNode[],
  edges: readonly MermaidEdge[],
  classes: Readonly<Record<string, string>> = {},
): string {
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const statements = [
    ...nodes.map(
      ({ id, lines, className }) =>
        `${names.get(id)}["${lines.map(escape).join("<br/>")}"]${className ? `:::${className}` : ""}`,
    ),
    ...edges
      .filter(({ from, to }) => names.has(from) && names.has(to))
      .map(
        ({ from, to, label, dotted }) =>
          `${names.get(from)} ${dotted ? "-.->" : "-->"}${label ? `|"${escape(label)}"|` : ""} ${names.get(to)}`,
      ),
    ...Object.entries(classes).map(([name, style]) => `classDef ${name} ${style}`),
  ];
  return `flowchart LR\n${statements.map((statement) => `  ${statement}\n`).join("")}`;
}

/** Why Mermaid will refuse to draw a chart of `mermaidChart`. */
export function whyTooLarge(chart: string): string | undefined {
  const edges = chart.match(/^ {2}n\d+ -/gm)?.length ?? 0;
  if (edges > MAX_EDGES)
    return `Mermaid draws at most ${counted(MAX_EDGES, "edge")}, and this chart has ${counted(edges, "edge")}.`;
  return chart.length > MAX_TEXT_SIZE
    ? `Mermaid reads at most ${counted(MAX_TEXT_SIZE, "character")}, and this chart has ${counted(chart.length, "character")}.`
    : undefined;
}

/** Labels are read as HTML and as Markdown, where an underscore inside a word is the only harmless one. */
function escape(text: string): string {
  const risky = /[^\p{L}\p{N} .,\u00B7_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^-|(?<=^\d+)\./gu;
  return text.replace(/\p{Cc}/gu, " ").replace(risky, (character) => `#${character.codePointAt(0)};`);
}
