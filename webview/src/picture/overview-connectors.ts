import { group } from "d3";
import { counted } from "../../../server/src/text/plural";
import type { ViewLink } from "../../../server/src/protocol/view";
import { splitId } from "../../../server/src/protocol/view-model/model";
import { LINK_NAMES } from "../labels";
import type { Box } from "../layout/geometry";
import { pairKey, type Layout } from "../layout/layout";
import { obstaclesOf, route } from "../layout/route";
import { HEADER_HEIGHT, type Card, type Connector, type Group } from "./picture";

/** With more links than this between open groups, those of each pair of groups are drawn as one. */
const MAX_LINKS_ACROSS = 160;
/** A link in a group that is larger takes the direct way, faintly, behind the cards. */
const MAX_CARDS_TO_AVOID = 80;

interface Placed {
  readonly groups: readonly Group[];
  readonly cards: readonly Card[];
  readonly groupOf: ReadonlyMap<string, string>;
  readonly lanes: Layout["lanes"];
  readonly selected?: string;
}

export function overviewConnectors(
  { groups, cards, groupOf, lanes, selected }: Placed,
  links: readonly ViewLink[],
): Connector[] {
  const boxes = new Map<string, Box>([
    ...groups.map((box) => [box.id, box] as const),
    ...cards.map((card) => [card.node.id, card] as const),
  ]);
  const outer = obstaclesOf(groups);
  const byGroup = [...group(cards, ({ node }) => groupOf.get(node.id))];
  const inner = new Map(
    byGroup.map(([id, members]) => [id, members.length > MAX_CARDS_TO_AVOID ? [] : obstaclesOf(members)]),
  );
  const isAcross = ({ from, to }: ViewLink): boolean => groupOf.get(from) !== groupOf.get(to);
  const isLit = ({ from, to }: ViewLink): boolean => from === selected || to === selected;
  const bundled =
    links.filter((link) => isAcross(link) && (boxes.has(link.from) || boxes.has(link.to))).length > MAX_LINKS_ACROSS;
  const endsOf = (link: ViewLink): { from: string; to: string } => {
    const whole = bundled && isAcross(link) && !isLit(link);
    const end = (id: string): string => (boxes.has(id) && !whole ? id : (groupOf.get(id) ?? id));
    return { from: end(link.from), to: end(link.to) };
  };

  return [...group(links, (link) => pairKey(endsOf(link)))].flatMap(([key, same]): Connector | [] => {
    const [link] = same;
    if (!link) return [];
    const { from, to } = endsOf(link);
    const [source, target] = [boxes.get(from), boxes.get(to)];
    if (!source || !target || from === to) return [];
    const start = { x: source.x + source.width, y: source.y + HEADER_HEIGHT / 2 };
    const end = { x: target.x, y: target.y + HEADER_HEIGHT / 2 };
    const within = (id: string): typeof outer => inner.get(groupOf.get(id)) ?? [];
    const obstacles = isAcross(link) ? [...within(from), ...outer, ...within(to)] : within(from);
    const isInCrowd = !isAcross(link) && obstacles.length === 0;
    const isSingle = same.length === 1;
    return {
      key,
      kind: same.every(({ kind }) => kind === link.kind) ? link.kind : "bundle",
      level: "table",
      from,
      to,
      start,
      end,
      path: route(start, end, obstacles, lanes.get(key)),
      light: same.some(isLit) ? "lit" : selected !== undefined || isInCrowd ? "dim" : "plain",
      title: isSingle
        ? `${splitId(link.from).name} → ${splitId(link.to).name}\n${LINK_NAMES[link.kind]}`
        : counted(same.length, "link"),
      weight: same.length,
    };
  });
}
