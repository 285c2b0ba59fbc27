// The page's names for things.
import { ROWS, STAR, type LinkKind, type NodeKind, type ViewNode } from "../../server/src/protocol/view";

export const KIND_NAMES: Record<NodeKind, string> = {
  table: "table",
  view: "view",
  incremental: "incremental table",
  materialized_view: "materialized view",
  assertion: "assertion",
  operations: "operation",
  declaration: "declaration",
  notebook: "notebook",
  data_preparation: "data preparation",
  property_graph: "property graph",
  test: "unit test",
  external: "outside table",
  job: "outside job",
  consumer: "consumer",
};

export const LINK_NAMES: Record<LinkKind, string> = {
  reported: "Reported to the catalog",
  sqlOnly: "Only in the SQL",
  unread: "Declared, never read",
  imported: "Imported or stated",
};

const ORIGIN_NAMES = { openlineage: "OpenLineage", cdap: "CDAP", stated: "stated by hand" };

/** The line below a card's name. */
export function captionOf({ dataset, kind, origin, project }: ViewNode): string {
  const from = origin ? ORIGIN_NAMES[origin] : project ? `in ${project}` : kind === "external" && "outside";
  return [from, dataset].filter(Boolean).join(" · ") || KIND_NAMES[kind];
}

export function columnName(path: string): string {
  return path === ROWS ? "rows" : path === STAR ? "* other columns" : path;
}

export function keysText(keys: readonly string[]): string {
  return keys.map((key) => `$.${key}`).join(", ");
}
