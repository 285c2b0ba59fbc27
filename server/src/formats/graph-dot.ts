import type { ViewModel } from "../protocol/view-model/model";
import { diagramOf, LINK_LABELS, MARK_COLOURS, type DiagramNode, type ExportOptions } from "./view/diagram";

const LINE_STYLES = { reported: "solid", sqlOnly: "dashed", unread: "dotted", imported: "bold", former: "dashed" };

export function graphDot(model: ViewModel, ids: readonly string[], options?: ExportOptions): string {
  const { nodes, links } = diagramOf(model, ids, options);
  const statements = [
    "rankdir=LR",
    'node [shape=box, style=rounded, fontname="Helvetica"]',
    'edge [fontname="Helvetica", fontsize=10]',
    ...nodes.map((node) => `"${escape(node.id)}" [label="${node.lines.map(label).join("\\n")}"${markOf(node)}]`),
    ...links.map(({ from, to, kind }) => {
      const attributes = kind === "reported" ? "" : ` [style=${LINE_STYLES[kind]}, label="${LINK_LABELS[kind]}"]`;
      return `"${escape(from)}" -> "${escape(to)}"${attributes}`;
    }),
  ];
  return `digraph lineage {\n${statements.map((statement) => `  ${statement};\n`).join("")}}\n`;
}

function markOf({ style }: DiagramNode): string {
  if (!style) return "";
  return `, color="${MARK_COLOURS[style]}", penwidth=2${style === "removed" ? ', style="rounded,dashed"' : ""}`;
}

function escape(text: string): string {
  return text.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, " ");
}

/** Graphviz expands HTML entities in plain labels too. */
function label(text: string): string {
  return escape(text).replaceAll("&", "&amp;");
}
