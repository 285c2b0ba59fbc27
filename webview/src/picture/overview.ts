// The picture of the whole project: groups in layers, and in each open group its cards in layers.
import { group, rollups, sort, sum } from "d3";
import type { Overview, ViewLink, ViewNode } from "../../../server/src/protocol/view";
import { arrange, withoutCycles } from "../layout/arrange";
import { boundsOf, moved, type Box, type Size } from "../layout/geometry";
import { pairKey, type Layout } from "../layout/layout";
import type { ViewState } from "../state";
import { overviewConnectors } from "./overview-connectors";
import {
  cardWidthFor,
  CLOSED_GROUP_HEIGHT,
  GROUP_HEADER_HEIGHT,
  HEADER_HEIGHT,
  type Card,
  type Group,
  type Highlight,
  type Picture,
} from "./picture";

const CARD_GAP = { x: 48, y: 16 };
const GROUP_GAP = { x: 56, y: 36 };
const GROUP_PADDING = 14;
/** Groups start open in a project with no more cards than this, if there is room to read them. */
const MAX_CARDS_OPEN = 80;

interface Packed extends Size {
  readonly id: string;
  readonly name: string;
  readonly members: readonly ViewNode[];
  /** From the group's corner. Absent when it is closed. */
  readonly boxes?: ReadonlyMap<string, Box>;
}

/** Remembers layouts, so that selecting a card or opening one group does not lay out all the others again. */
export class OverviewBuilder {
  private layouts = new Map<string, Layout>();
  private earlier = new Map<string, Layout>();

  paint({ nodes, links }: Overview, state: ViewState, hasRoom: boolean): Picture {
    [this.earlier, this.layouts] = [this.layouts, new Map<string, Layout>()];
    const members = group(nodes, (node) => groupIdOf(node, state));
    const groupOf = new Map(nodes.map((node) => [node.id, groupIdOf(node, state)]));
    const inner = group(links, ({ from, to }) =>
      groupOf.get(from) === groupOf.get(to) ? groupOf.get(from) : undefined,
    );
    const openAtFirst = state.groupsOpen ?? ((hasRoom && nodes.length <= MAX_CARDS_OPEN) || members.size === 1);
    const closedWidth = cardWidthFor([...members.keys()].map((id) => ({ name: nameOf(id) })));
    const packed = sort(members, ([id]) => id).map(([id, inGroup]) =>
      this.pack(id, inGroup, inner.get(id) ?? [], state.groups[id] ?? openAtFirst, closedWidth),
    );

    const between = (inner.get(undefined) ?? []).map(({ from, to, kind }) => ({
      carries: kind !== "unread",
      from: groupOf.get(from) ?? "",
      to: groupOf.get(to) ?? "",
    }));
    const heaviestFirst = sort(
      group(between, pairKey).values(),
      (same) => -same.filter(({ carries }) => carries).length,
    ).flatMap(([pair]) => pair ?? []);
    const outer = this.layOut(packed, withoutCycles(heaviestFirst), GROUP_GAP);

    const selected = state.selected && groupOf.has(state.selected.table) ? state.selected.table : undefined;
    const near = new Set(links.flatMap(({ from, to }) => (from === selected || to === selected ? [from, to] : [])));
    const lightOf = (ids: string[]): Highlight =>
      selected === undefined ? "plain" : ids.some((id) => id === selected || near.has(id)) ? "lit" : "dim";
    const groups: Group[] = [];
    const cards: Card[] = [];
    for (const { id, name, members: inGroup, boxes } of packed) {
      const corner = outer.boxes.get(id);
      if (!corner) continue;
      const [errors, warnings] = [sum(inGroup, (node) => node.errors), sum(inGroup, (node) => node.warnings)];
      const light = lightOf(inGroup.map((node) => node.id));
      groups.push({
        ...corner,
        id,
        name,
        open: boxes !== undefined,
        size: inGroup.length,
        kinds: kindsOf(inGroup),
        errors,
        warnings,
        light,
      });
      for (const node of inGroup) {
        const box = boxes?.get(node.id);
        const marks = { light: lightOf([node.id]), current: node.id === state.center, selected: node.id === selected };
        if (box) cards.push({ ...moved(box, corner), ...marks, node, openable: false, handles: [] });
      }
    }
    return {
      groups,
      cards,
      connectors: overviewConnectors({ groups, cards, groupOf, lanes: outer.lanes, selected }, links),
    };
  }

  private pack(
    id: string,
    members: readonly ViewNode[],
    links: readonly ViewLink[],
    open: boolean,
    closedWidth: number,
  ): Packed {
    const name = nameOf(id);
    if (!open) return { id, name, members, width: closedWidth, height: CLOSED_GROUP_HEIGHT };
    const width = cardWidthFor(members);
    const items = members.map((node) => ({ id: node.id, width, height: HEADER_HEIGHT }));
    const { boxes } = this.layOut(items, links, CARD_GAP);
    const bounds = boundsOf(boxes.values());
    const by = { x: GROUP_PADDING - bounds.x, y: GROUP_HEADER_HEIGHT - bounds.y };
    return {
      id,
      name,
      members,
      width: Math.max(cardWidthFor([{ name }]), bounds.width + 2 * GROUP_PADDING),
      height: bounds.height + GROUP_HEADER_HEIGHT + GROUP_PADDING,
      boxes: new Map([...boxes].map(([member, box]) => [member, moved(box, by)])),
    };
  }

  private layOut(...[items, pairs, gap]: Parameters<typeof arrange>): Layout {
    const key = [...items.map(({ id, width, height }) => `${id} ${width} ${height}`), ...pairs.map(pairKey)].join("\n");
    const layout = this.earlier.get(key) ?? arrange(items, pairs, gap, true);
    this.layouts.set(key, layout);
    return layout;
  }
}

function kindsOf(nodes: readonly ViewNode[]): Group["kinds"] {
  const counts = rollups(
    nodes,
    (same) => same.length,
    ({ kind }) => kind,
  );
  return sort(counts, ([, size]) => -size);
}

function nameOf(groupId: string): string {
  return groupId.slice(groupId.indexOf(":") + 1);
}

export function groupIdOf({ dataset, file, origin }: ViewNode, { groupBy }: ViewState): string {
  if (groupBy === "dataset") return `dataset:${dataset || (origin ? "outside the project" : "no dataset")}`;
  const folder = file?.slice(0, Math.max(0, file.lastIndexOf("/"))).replace(/^definitions\//, "");
  return `folder:${folder === undefined || origin ? "outside the project" : folder || "project root"}`;
}
