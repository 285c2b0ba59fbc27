// The picture of a focused view.
import { group, sort } from "d3";
import { pathsDownTo } from "../../../server/src/text/dotted-path";
import { DIRECTIONS, type Focus, type FocusNode } from "../../../server/src/protocol/view";
import { farEnd } from "../../../server/src/protocol/view-model/model";
import { arrange, withoutCycles } from "../layout/arrange";
import type { Point } from "../layout/geometry";
import { keepPositions } from "../layout/keep-positions";
import { shifted, type Layout, type Pair } from "../layout/layout";
import type { Selected, ViewState } from "../state";
import { bodyOf } from "./body";
import type { Density } from "./density";
import { focusConnectors } from "./focus-connectors";
import type { Overlay } from "./overlay";
import { cardWidthFor, HEADER_HEIGHT, rowAt, type Body, type Card, type Handle, type Picture } from "./picture";

const GAP = { x: 68, y: 32 };
const COMPACT_GAP = { x: 40, y: 18 };
const MIN_COMPACT_WIDTH = 160;
const ROW_LIMITS = { current: 14, other: 7 };

export interface FocusPicture extends Picture {
  readonly layout: Layout;
  /** The current action, or the gravest change. */
  readonly origin?: Card;
  /** That card and its direct neighbours. */
  readonly core: readonly Card[];
}

/** How a picture follows from the one before: with every card in place, or laid out anew round one that stays. */
interface Continuity {
  readonly before: FocusPicture;
  readonly keep: "all" | Selected;
}

type Unplaced = Omit<Card, "x" | "y"> & { readonly id: string };

/** What a picture must fit into. */
export interface Room {
  readonly density: Density;
  /** In the picture's units, at a readable zoom. */
  readonly width: number;
}

export function focusPicture(
  focus: Focus,
  state: ViewState,
  room: Room,
  overlay?: Overlay,
  continuity?: Continuity,
): FocusPicture {
  const { isCompact } = room.density;
  const gap = isCompact ? COMPACT_GAP : GAP;
  const spread = (overlay?.source.links ?? []).map(({ from, to }) => ({ from: from.table, to: to.table }));
  // An operation may write to a table that it depends on. What is declared then sets the order.
  const pairs = [...sort(focus.links, ({ kind }) => kind === "sqlOnly"), ...spread];
  const origin = overlay ? overlay.shown[0] : state.center;
  const sources = new Set(pairs.flatMap(({ from, to }) => (to === origin ? from : [])));
  const readers = new Set(pairs.flatMap(({ from, to }) => (from === origin ? to : [])));
  const neighbours = new Set([...sources, ...readers].filter((id) => id !== origin));

  const keptWidth = continuity?.keep === "all" ? continuity.before.cards[0]?.width : undefined;
  const columns = focus.nodes
    .find(({ id }) => id === state.center)
    ?.columns?.map(({ path }) => path.slice(path.lastIndexOf(".") + 1));
  const sides = [sources, readers].filter(({ size }) => size > 0).length;
  const share = Math.floor((room.width - sides * gap.x) / (sides + 1));
  const width = Math.min(cardWidthFor(focus.nodes, columns), isCompact ? Math.max(MIN_COMPACT_WIDTH, share) : Infinity);
  const unplaced = cardsOf(focus, state, keptWidth ?? width, overlay, continuity?.before);
  // A source that also feeds another source would stand a column further out.
  const ordering = isCompact ? pairs.filter(({ from, to }) => !neighbours.has(from) || !neighbours.has(to)) : pairs;
  const layout = layoutOf(unplaced, ordering, gap, continuity);
  const cards = unplaced.flatMap((card) => {
    const box = layout.boxes.get(card.id);
    return box ? { ...card, ...box } : [];
  });
  const gone = continuity?.keep === "all" ? continuity.before.layout.boxes : [];
  return {
    groups: [],
    cards,
    origin: cards.find(({ id }) => id === origin),
    core: cards.filter(({ id }) => id === origin || neighbours.has(id)),
    connectors: focusConnectors(focus, overlay && spread, cards, layout),
    layout: { ...layout, boxes: new Map([...gone, ...layout.boxes]) },
  };
}

function layoutOf(cards: readonly Unplaced[], pairs: readonly Pair[], gap: Point, continuity?: Continuity): Layout {
  if (continuity?.keep === "all") return keepPositions(continuity.before.layout, cards, pairs, gap);
  const layout = arrange(cards, withoutCycles(pairs), gap);
  if (!continuity) return layout;

  const { table, column } = continuity.keep;
  const [old, card] = [continuity.before.cards, cards].map((all) => all.find(({ node }) => node.id === table));
  const [from, to] = [layout, continuity.before.layout].map(({ boxes }) => boxes.get(table));
  if (!old || !card || !from || !to) return layout;
  const [oldRow, row] = [rowAt(old, column), rowAt(card, column)];
  const by: Point = { x: to.x - from.x, y: to.y - from.y + (oldRow && row ? oldRow.y - row.y : 0) };
  return shifted(layout, by);
}

function cardsOf(focus: Focus, state: ViewState, width: number, overlay?: Overlay, before?: Picture): Unplaced[] {
  const { path } = focus;
  const { selected } = state;
  const lit = group(path?.columns ?? [], ({ table }) => table);
  const litJobs = new Set(path?.edges.map(({ job }) => job));
  const linked = group(
    focus.edges.flatMap(({ from, to }) => [from, to]),
    ({ table }) => table,
  );
  const lowerCase = (paths: readonly string[] = []): Set<string> => new Set(paths.map((name) => name.toLowerCase()));

  const bodyFor = ({ id, columns }: FocusNode, isCurrent: boolean): Body | undefined => {
    if (!columns) return undefined;
    const litPaths = lowerCase(lit.get(id)?.map(({ column }) => column));
    const holders = new Set([...litPaths].flatMap(pathsDownTo));
    const needed = lowerCase([...litPaths, ...(overlay?.columnsOf(id) ?? [])]);
    const holdsSelection = path !== undefined && selected?.table === id;
    // The rows round a click stay, so that the next column is where the user saw it.
    const earlier = holdsSelection ? before?.cards.find(({ node }) => node.id === id)?.body?.rows : undefined;
    const preferred = lowerCase(
      earlier?.map(({ column }) => column.path) ?? linked.get(id)?.map(({ column }) => column),
    );
    const usual = isCurrent ? ROW_LIMITS.current : ROW_LIMITS.other;
    const limit = needed.size > 0 && !holdsSelection && !isCurrent ? 0 : usual;
    const chosen = holdsSelection ? selected.column?.toLowerCase() : undefined;
    return bodyOf(
      columns,
      { needed, preferred, limit, selected: chosen },
      state.cards[id] ?? {},
      isCurrent,
      (column) => ({
        light: litPaths.has(column.path.toLowerCase())
          ? "lit"
          : !path || holders.has(column.path.toLowerCase())
            ? "plain"
            : "dim",
        selected: column.path.toLowerCase() === chosen,
        change: overlay?.ofColumn(id, column.path),
      }),
    );
  };

  return focus.nodes.map((node) => {
    const current = !overlay && node.id === state.center;
    const body = bodyFor(node, current);
    return {
      id: node.id,
      node: { ...node, columns: undefined },
      rivals: rivalsOf(node, focus),
      width,
      height: body?.height ?? HEADER_HEIGHT,
      light: !path ? "plain" : lit.has(node.id) || litJobs.has(node.id) ? "lit" : "dim",
      current,
      selected: selected?.table === node.id && selected.column === undefined,
      openable: node.hasColumns,
      body,
      handles: handlesOf(node, focus, state),
      change: overlay?.ofCard(node.id),
    };
  });
}

/** A cut name keeps its start or its end, so only names that share one of those can look like it. */
function rivalsOf({ id, name }: FocusNode, { nodes }: Focus): string[] {
  return nodes
    .filter((other) => other.id !== id && (other.name[0] === name[0] || other.name.at(-1) === name.at(-1)))
    .map((other) => other.name);
}

function handlesOf({ id, hidden, absent }: FocusNode, { links }: Focus, { expansions }: ViewState): Handle[] {
  return DIRECTIONS.map((direction) => ({
    direction,
    hidden: hidden[direction],
    absent: absent?.[direction] ?? 0,
    expanded: expansions.some((expansion) => expansion.id === id && expansion.direction === direction),
    linked: links.some((link) => farEnd(link, direction === "upstream" ? "downstream" : "upstream") === id),
  })).filter((handle) => handle.hidden + handle.absent > 0 || handle.expanded);
}
