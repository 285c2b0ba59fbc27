// The nodes and links of a static diagram, for Mermaid and DOT.
import type { ViewLink, ViewNode } from "../../protocol/view";
import type { ViewModel } from "../../protocol/view-model/model";

/** Some nodes and the links among them. */
export function diagramOf(model: ViewModel, ids: readonly string[]): { nodes: ViewNode[]; links: ViewLink[] } {
  const chosen = new Set(ids);
  return {
    nodes: ids.flatMap((id) => model.node(id) ?? []),
    links: ids.flatMap((id) => model.links(id, "upstream")).filter(({ from }) => chosen.has(from)),
  };
}

/** The second line of a node's label, such as "marts · incremental". */
export function captionOf({ dataset, kind, origin }: ViewNode): string {
  return [dataset, kind.replace("_", " "), origin].filter(Boolean).join(" · ");
}

/** An ordinary link needs no label. */
export const LINK_LABELS = { reported: undefined, sqlOnly: "only in SQL", unread: "never read", imported: "imported" };
