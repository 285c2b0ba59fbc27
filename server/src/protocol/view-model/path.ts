// The lit path of a selected column.
import { breadthFirst } from "../../text/breadth-first";
import { pathsDownTo } from "../../text/dotted-path";
import { DIRECTIONS, ROWS, type ColumnPath, type ViewColumnRef, type ViewEdge } from "../view";
import { depthOf, edgeKeyOf, farEnd, keyOf, MAX_NESTING, type ViewModel } from "./model";

/** Tables that a path may add to those on show, in each direction. */
const MAX_ADDED_TABLES = 40;
/** A chain of structs can double the fields on a path at every table. */
const MAX_COLUMNS = 10_000;

/** Where a column comes from and where it goes, nearest first. Undefined when the table has no such column. */
export function pathOf(
  model: ViewModel,
  start: ViewColumnRef,
  indirect: boolean,
  shown: ReadonlySet<string>,
): ColumnPath | undefined {
  if (!exists(model, start)) return undefined;
  const columns = new Map([[keyOf(start), start]]);
  const edges = new Map<string, ViewEdge>();
  const omitted = new Set<string>();
  let leavesPage = false;

  for (const direction of DIRECTIONS) {
    const added = new Set<string>();
    const follows = (column: ViewColumnRef, edge: ViewEdge): boolean => {
      const { table, column: path } = farEnd(edge, direction);
      if ((edge.kind === "indirect" && !indirect && column.column !== ROWS) || depthOf(path) > MAX_NESTING)
        return false;
      if (shown.has(table) || added.has(table)) return true;
      if (model.node(table)?.foldedInto === undefined) (added.size < MAX_ADDED_TABLES ? added : omitted).add(table);
      return added.has(table);
    };
    const visits = breadthFirst([start], {
      keyOf,
      linksOf: (column) => model.edges(column, direction).filter((edge) => follows(column, edge)),
      endOf: (edge) => farEnd(edge, direction),
      maxVisits: MAX_COLUMNS,
    });
    const all = [...visits];
    leavesPage ||= all.some(({ node }) => model.absent?.(node.table, node.column)?.[direction]);
    for (const edge of all.flatMap(({ links }) => links)) {
      edges.set(edgeKeyOf(edge), edge);
      columns.set(keyOf(edge.from), edge.from).set(keyOf(edge.to), edge.to);
    }
  }
  return {
    columns: [...columns.values()],
    edges: [...edges.values()],
    omitted: omitted.size,
    ...(leavesPage && { leavesPage }),
  };
}

/** A field of a struct that is passed on whole is not listed, and neither is a column behind a star. */
export function exists(model: ViewModel, column: ViewColumnRef): boolean {
  const topLevel = pathsDownTo(column.column.toLowerCase())[0];
  if (model.columns(column.table).some(({ path }) => path.toLowerCase() === topLevel)) return true;
  if (model.absent?.(column.table, column.column)) return true;
  return DIRECTIONS.some((direction) => model.edges(column, direction).length > 0);
}
