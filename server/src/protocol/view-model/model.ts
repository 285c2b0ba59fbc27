// The page's questions are answered by the same code in the server and in an HTML export, from this interface.
import type {
  Absent,
  Direction,
  NodeFacts,
  ProjectFacts,
  ViewColumn,
  ViewColumnRef,
  ViewEdge,
  ViewLink,
  ViewNode,
  ViewStep,
} from "../view";

export interface ViewModel {
  readonly project: ProjectFacts;
  /** Sorted. */
  ids(): readonly string[];
  node(id: string): ViewNode | undefined;
  facts(id: string): NodeFacts;
  /** Folded assertions are among the neighbours. */
  links(id: string, direction: Direction): readonly ViewLink[];
  /** Parents stand before their fields. */
  columns(id: string): readonly ViewColumn[];
  edges(column: ViewColumnRef, direction: Direction): readonly ViewEdge[];
  /** The jobs that may have steps for a column. Edges do not name them all, since a constant has none. */
  writers(result: ViewColumnRef): readonly string[];
  /** The most telling first. */
  steps(job: string, result: ViewColumnRef): readonly ViewStep[];
  /** Only a partial export has it: the neighbours of a card, or the sources and uses of a column, that it lacks. */
  absent?(table: string, column?: string): Absent | undefined;
}

/** BigQuery nests structs no deeper. A cycle can lengthen a path without end, so walks stop here. */
export const MAX_NESTING = 15;

export function farEnd<End>(link: { readonly from: End; readonly to: End }, direction: Direction): End {
  return direction === "upstream" ? link.from : link.to;
}

export function keyOf({ table, column }: ViewColumnRef): string {
  return `${table}\n${column.toLowerCase()}`;
}

export function edgeKeyOf({ from, to, kind }: Pick<ViewEdge, "from" | "to" | "kind">): string {
  return `${keyOf(from)}\n${keyOf(to)}\n${kind}`;
}

export function depthOf(path: string): number {
  return path.split(".").length - 1;
}

/** The links to neighbours that have cards of their own. */
export function unfoldedLinks(model: ViewModel, id: string, direction: Direction): ViewLink[] {
  return model.links(id, direction).filter((link) => model.node(farEnd(link, direction))?.foldedInto === undefined);
}

/** The name and dataset that an id shows, for a node that nothing else describes. */
export function splitId(id: string): { name: string; dataset: string } {
  // Such as `consumer:` or `test:`, but not the scheme of a namespace.
  const rest = id.replace(/^[a-z]+:(?!\/\/)/, "");
  const slash = rest.indexOf("/", rest.includes("://") ? rest.indexOf("://") + "://".length : 0);
  if (slash > 0 && slash < rest.length - 1) return { name: rest.slice(slash + 1), dataset: rest.slice(0, slash) };
  const parts = rest === id ? id.split(/(?<!INFORMATION_SCHEMA)\./) : [rest];
  return { name: parts.at(-1) ?? id, dataset: parts.at(-2) ?? "" };
}
