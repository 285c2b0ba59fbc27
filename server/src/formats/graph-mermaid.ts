import type { ViewModel } from "../protocol/view-model/model";
import { mermaidChart } from "./mermaid";
import { diagramOf, LINK_LABELS, MARK_COLOURS, type ExportOptions } from "./view/diagram";

export function graphMermaid(model: ViewModel, ids: readonly string[], options?: ExportOptions): string {
  const { nodes, links } = diagramOf(model, ids, options);
  const styles = Object.entries(MARK_COLOURS)
    .filter(([name]) => nodes.some(({ style }) => style === name))
    .map(
      ([name, colour]) =>
        [name, `stroke:${colour},stroke-width:3px${name === "removed" ? ",stroke-dasharray:4 3" : ""}`] as const,
    );
  return mermaidChart(
    nodes.map(({ id, lines, style }) => ({ id, lines, className: style })),
    links.map(({ from, to, kind }) => ({ from, to, label: LINK_LABELS[kind], dotted: kind !== "reported" })),
    Object.fromEntries(styles),
  );
}
