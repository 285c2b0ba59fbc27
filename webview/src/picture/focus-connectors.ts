import { pathsDownTo } from "../../../server/src/text/dotted-path";
import type { Focus, ViewColumnRef, ViewEdge } from "../../../server/src/protocol/view";
import { keyOf, splitId } from "../../../server/src/protocol/view-model/model";
import { columnName, keysText, LINK_NAMES } from "../labels";
import type { Point } from "../layout/geometry";
import { pairKey, type Layout, type Pair } from "../layout/layout";
import { obstaclesOf, route } from "../layout/route";
import { HEADER_HEIGHT, ROW_HEIGHT, type Card, type Connector } from "./picture";

/** Where a connector meets a card or a row. */
interface Port {
  readonly key: string;
  readonly card: Card;
  readonly y: number;
}

/** Where two edges join the same rows, the first of these kinds is drawn. */
const STRENGTH: ViewEdge["kind"][] = ["direct", "possible", "indirect"];

/** `former` is given where changes are shown: the links by which they spread, which may be gone now. */
export function focusConnectors(
  focus: Focus,
  former: readonly Pair[] | undefined,
  cards: readonly Card[],
  layout: Layout,
): Connector[] {
  const ports = portsOf(cards);
  const obstacles = obstaclesOf(cards);
  const connectors = new Map<string, Connector>();
  const add = (
    from: Port | undefined,
    to: Port | undefined,
    look: Pick<Connector, "kind" | "level" | "light" | "title">,
  ): void => {
    if (!from || !to || from.card === to.card) return;
    const key = `${look.level}\n${from.key}\n${to.key}`;
    if (connectors.has(key)) return;
    const start: Point = { x: from.card.x + from.card.width, y: from.y };
    const end: Point = { x: to.card.x, y: to.y };
    const lanes = layout.lanes.get(pairKey({ from: from.card.node.id, to: to.card.node.id }));
    connectors.set(key, {
      ...look,
      key,
      from: from.key,
      to: to.key,
      start,
      end,
      path: route(start, end, obstacles, lanes),
    });
  };

  const light = focus.path ? "dim" : "plain";
  for (const { from, to, kind } of focus.links) {
    const title = `${splitId(from).name} → ${splitId(to).name}\n${LINK_NAMES[kind]}`;
    add(ports.get(from), ports.get(to), { kind, level: "table", light, title });
  }
  for (const { from, to } of former ?? []) {
    add(ports.get(from), ports.get(to), { kind: "removed", level: "table", light, title: "Before the change" });
  }

  const nearestRow = ({ table, column }: ViewColumnRef): Port | undefined =>
    pathsDownTo(column)
      .flatMap((path) => ports.get(keyOf({ table, column: path })) ?? [])
      .at(-1);
  // A lit path stays whole where a card is closed or its row is filtered out.
  const portOf = (ref: ViewColumnRef): Port | undefined => nearestRow(ref) ?? (focus.path && ports.get(ref.table));
  const edges = (focus.path?.edges ?? focus.edges).toSorted(
    (a, b) => STRENGTH.indexOf(a.kind) - STRENGTH.indexOf(b.kind),
  );
  for (const edge of edges) {
    add(portOf(edge.from), portOf(edge.to), {
      kind: edge.kind,
      level: "column",
      light: focus.path || former ? "lit" : "plain",
      title: titleOf(edge),
    });
  }
  return [...connectors.values()];
}

function portsOf(cards: readonly Card[]): Map<string, Port> {
  const ports = cards.flatMap((card) => [
    { key: card.node.id, card, y: card.y + HEADER_HEIGHT / 2 },
    ...(card.body?.rows ?? []).map(({ column, y }) => ({
      key: keyOf({ table: card.node.id, column: column.path }),
      card,
      y: card.y + y + ROW_HEIGHT / 2,
    })),
  ]);
  return new Map(ports.map((port) => [port.key, port]));
}

function titleOf({ from, to, kind, how, keys }: ViewEdge): string {
  return `${columnName(from.column)}${keys ? ` (${keysText(keys)})` : ""} → ${columnName(to.column)}\n${[kind, how.toLowerCase().replace("_", " ")].filter(Boolean).join(", ")}`;
}
