// Chooses the cards of a focused view. The work grows with what is shown, not with the project.
import { groupBy } from "../../text/maps";
import { DIRECTIONS, type Direction, type Focus, type FocusNode, type FocusQuery, type ViewEdge } from "../view";
import { withPaths } from "./columns";
import { farEnd, unfoldedLinks, type ViewModel } from "./model";
import { pathOf } from "./path";

const MAX_CARDS_PER_HOP = 10;
/** With more direct neighbours than this on one side, they start closed. */
const MAX_OPEN_NEIGHBOURS = 4;

export function focusOn(model: ViewModel, query: FocusQuery): Focus {
  const centers = query.centers.filter((id) => model.node(id));
  const shown = new Set(centers);
  for (const direction of DIRECTIONS) addHops(model, shown, centers, direction, query.hops);
  const path = query.column && pathOf(model, query.column, query.indirect, shown);
  const lit = groupBy(path?.columns ?? [], ({ table }) => table);
  for (const id of [...lit.keys(), ...(path?.edges.map(({ job }) => job) ?? [])]) shown.add(id);
  for (const { id, direction, count } of query.expansions) {
    if (!shown.has(id)) continue;
    for (const next of hiddenNeighbours(model, shown, id, direction).slice(0, count)) shown.add(next);
  }

  const opened = new Map(query.opened);
  const openAtFirst = path ? new Set(lit.keys()) : openByDefault(model, shown, query);
  const nodes = [...shown].sort().flatMap((id): FocusNode | [] => {
    const node = model.node(id);
    if (!node) return [];
    const count = (direction: Direction): number => hiddenNeighbours(model, shown, id, direction).length;
    const litPaths = (lit.get(id) ?? []).map(({ column }) => column);
    const columns = withPaths(model.columns(id), litPaths);
    const hasColumns = columns.length > 0;
    const open = hasColumns && (opened.get(id) ?? openAtFirst.has(id));
    const hidden = { upstream: count("upstream"), downstream: count("downstream") };
    return { ...node, hidden, absent: model.absent?.(id), hasColumns, ...(open && { columns }) };
  });
  const links = nodes.flatMap(({ id }) => model.links(id, "upstream")).filter(({ from }) => shown.has(from));
  return { project: model.project, nodes, links, edges: path ? [] : edgesAmong(model, nodes, query.indirect), path };
}

/** Those that carry data come before checks and mere dependencies. */
function hiddenNeighbours(model: ViewModel, shown: Set<string>, id: string, direction: Direction): string[] {
  const links = unfoldedLinks(model, id, direction).filter((link) => !shown.has(farEnd(link, direction)));
  const byWeight = groupBy(
    links,
    (link) => link.kind !== "unread" && model.node(farEnd(link, direction))?.kind !== "assertion",
  );
  return [true, false].flatMap((carries) => byWeight.get(carries) ?? []).map((link) => farEnd(link, direction));
}

/** Cards take turns to add a neighbour, so that one with hundreds does not crowd out the others'. */
function addHops(model: ViewModel, shown: Set<string>, centers: string[], direction: Direction, hops: number): void {
  for (let hop = 0, frontier = centers; hop < hops; hop++) {
    const waiting = frontier.map((id) => hiddenNeighbours(model, shown, id, direction));
    const inTurn = Array.from({ length: MAX_CARDS_PER_HOP }, (_, turn) => waiting.flatMap((ids) => ids[turn] ?? []));
    frontier = [...new Set(inTurn.flat())].slice(0, MAX_CARDS_PER_HOP);
    for (const id of frontier) shown.add(id);
  }
}

function openByDefault(model: ViewModel, shown: Set<string>, { centers, columns }: FocusQuery): Set<string> {
  if (columns !== "near") return columns === "all" ? shown : new Set(columns === "center" ? centers : []);
  const sides = DIRECTIONS.map((direction) =>
    centers.flatMap((id) => unfoldedLinks(model, id, direction).map((link) => farEnd(link, direction))),
  );
  return new Set([...centers, ...sides.filter((ids) => ids.length <= MAX_OPEN_NEIGHBOURS).flat()]);
}

function edgesAmong(model: ViewModel, nodes: readonly FocusNode[], indirect: boolean): ViewEdge[] {
  const open = new Set(nodes.filter(({ columns }) => columns).map(({ id }) => id));
  return nodes.flatMap(({ id, columns = [] }) =>
    columns
      .flatMap(({ path }) => model.edges({ table: id, column: path }, "upstream"))
      .filter(({ from, kind }) => open.has(from.table) && from.table !== id && (indirect || kind !== "indirect")),
  );
}
