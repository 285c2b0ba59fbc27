import { stringify } from "csv-stringify/sync";
import type { ViewColumnRef, ViewEdge, ViewLink } from "../protocol/view";
import type { ViewModel } from "../protocol/view-model/model";
import { getOrCreate } from "../text/maps";
import { sortedUniqueBy } from "../text/order";

const HEADER = [
  "source_table",
  "source_column",
  "target_table",
  "target_column",
  "type",
  "subtype",
  "job",
  "source_type",
  "target_type",
];
const LINK_SUBTYPES = { reported: "REPORTED", sqlOnly: "SQL_ONLY", unread: "NEVER_READ", imported: "IMPORTED" };

/** One line for each link and each column edge that ends at one of the nodes. */
export function graphCsv(model: ViewModel, ids: readonly string[]): string {
  const types = new Map<string, Map<string, string | undefined>>();
  const typeOf = ({ table, column }: ViewColumnRef): string =>
    getOrCreate(
      types,
      table,
      () => new Map(model.columns(table).map(({ path, exactType }) => [path.toLowerCase(), exactType])),
    ).get(column.toLowerCase()) ?? "";
  const typedLine = (edge: ViewEdge): string[] => [...edgeLine(edge), typeOf(edge.from), typeOf(edge.to)];
  const lines = ids.flatMap((table) => {
    const edges = model.columns(table).flatMap(({ path }) => model.edges({ table, column: path }, "upstream"));
    const distinct = sortedUniqueBy(edges.map(typedLine), (line) => [line[3], ...line].join("\0"));
    return [...model.links(table, "upstream").map(linkLine), ...distinct];
  });
  return stringify([HEADER, ...lines], { escape_formulas: true });
}

function linkLine({ from, to, kind }: ViewLink): string[] {
  return [from, "", to, "", "TABLE", LINK_SUBTYPES[kind], "", "", ""];
}

function edgeLine({ from, to, kind, how, job }: ViewEdge): string[] {
  return [from.table, from.column, to.table, to.column, kind.toUpperCase(), how, job];
}
