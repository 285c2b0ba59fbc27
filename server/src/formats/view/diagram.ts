// The nodes and links of a static diagram, for Mermaid and DOT.
import type { ViewChange } from "../../protocol/changes";
import type { LinkKind, ViewExportParams, ViewNode } from "../../protocol/view";
import { cardMarkOf, CHANGE_NAMES, isEffect, markText } from "../../protocol/view-model/marks";
import { splitId, type ViewModel } from "../../protocol/view-model/model";
import { groupBy } from "../../text/maps";
import { sortedUniqueBy } from "../../text/order";
import { capped } from "../../text/wording";

export type ExportOptions = Pick<ViewExportParams, "start" | "overlay">;

export interface DiagramNode {
  readonly id: string;
  readonly lines: readonly string[];
  readonly style?: keyof typeof MARK_COLOURS;
}

export interface DiagramLink {
  readonly from: string;
  readonly to: string;
  /** A `former` link was there before the changes. */
  readonly kind: LinkKind | "former";
}

export const MARK_COLOURS = {
  breaking: "#d1242f",
  removed: "#d1242f",
  added: "#1a7f37",
  changed: "#bf8700",
  affected: "#8250df",
};

/** An ordinary link needs no label. */
export const LINK_LABELS = {
  reported: undefined,
  sqlOnly: "only in SQL",
  unread: "never read",
  imported: "imported",
  former: "before the change",
};

const MAX_COLUMN_LINES = 8;

/** Some nodes and the links among them. With an overlay, they are marked, and what was removed is among them. */
export function diagramOf(
  model: ViewModel,
  ids: readonly string[],
  { overlay }: ExportOptions = {},
): { nodes: DiagramNode[]; links: DiagramLink[] } {
  const marks = groupBy(overlay?.changes ?? [], ({ node }) => node);
  const nodes = ids.flatMap((id): DiagramNode | [] => {
    const [node, changes = []] = [model.node(id), marks.get(id)];
    const mark = cardMarkOf(changes);
    const lines = node ? [node.name, captionOf(node)] : [splitId(id).name, splitId(id).dataset];
    if (!mark) return node ? { id, lines } : [];
    return { id, lines: [...lines, markText(mark), ...columnLines(changes)], style: styleOf(mark) };
  });
  const chosen = new Set(nodes.map(({ id }) => id));
  const links = ids.flatMap((id) => model.links(id, "upstream"));
  const keyOf = ({ from, to }: DiagramLink): string => `${from}\0${to}`;
  const present = new Set(links.map(keyOf));
  const former = (overlay?.links ?? [])
    .map(({ from, to }): DiagramLink => ({ from: from.table, to: to.table, kind: "former" }))
    .filter((link) => link.from !== link.to && !present.has(keyOf(link)));
  return {
    nodes,
    links: [...links, ...sortedUniqueBy(former, keyOf)].filter(({ from, to }) => chosen.has(from) && chosen.has(to)),
  };
}

/** The second line of a node's label, such as "marts · incremental". */
function captionOf({ dataset, kind, origin, project }: ViewNode): string {
  return [dataset, kind.replace("_", " "), origin, project && `in ${project}`].filter(Boolean).join(" · ");
}

function columnLines(changes: readonly ViewChange[]): string[] {
  const lines = changes.flatMap((change) =>
    change.column === undefined || isEffect(change) ? [] : `${change.column} ${CHANGE_NAMES[change.kind]}`,
  );
  return capped(lines, MAX_COLUMN_LINES);
}

function styleOf(mark: ViewChange): DiagramNode["style"] {
  if (mark.kind === "removed" || mark.kind === "added") return mark.kind;
  return mark.breaking ? "breaking" : isEffect(mark) ? "affected" : "changed";
}
