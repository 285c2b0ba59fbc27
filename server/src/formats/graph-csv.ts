import { stringify } from "csv-stringify/sync";
import type { ChangeOverlay, ViewChange } from "../protocol/changes";
import type { ViewColumnRef, ViewEdge, ViewLink } from "../protocol/view";
import { cardMarkOf, CHANGE_NAMES } from "../protocol/view-model/marks";
import type { ViewModel } from "../protocol/view-model/model";
import { getOrCreate, groupBy } from "../text/maps";
import { sortedUniqueBy } from "../text/order";
import type { ExportOptions } from "./view/diagram";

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
export function graphCsv(model: ViewModel, ids: readonly string[], { overlay }: ExportOptions = {}): string {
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
  return stringify(overlay ? withChanges(lines, overlay) : [HEADER, ...lines], { escape_formulas: true });
}

/** A line for each change, the lines of today with the marks of their ends, and the links that are gone. */
function withChanges(lines: readonly string[][], { changes, links = [] }: ChangeOverlay): string[][] {
  const endsOf = (line: readonly string[]): string => line.slice(0, 4).join("\0").toLowerCase();
  const present = new Set(lines.map(endsOf));
  const lineOf = (...cells: string[]): string[] => HEADER.map((_, at) => cells[at] ?? "");
  const former = links
    .map(({ from, to }) => lineOf(from.table, from.column ?? "", to.table, to.column ?? "", "FORMER"))
    .filter((line) => !present.has(endsOf(line)));
  const byNode = groupBy(changes, ({ node }) => node);
  const markAt = (table = "", column = ""): string => {
    const marks = byNode.get(table) ?? [];
    const mark = column ? marks.find((each) => each.column?.toLowerCase() === column.toLowerCase()) : cardMarkOf(marks);
    return mark ? csvMark(mark) : "";
  };
  return [
    [...HEADER, "source_change", "target_change", "note"],
    ...changes.map((change) => [
      ...lineOf("", "", change.node, change.column ?? "", "CHANGE"),
      "",
      csvMark(change),
      change.note ?? "",
    ]),
    ...[...lines, ...sortedUniqueBy(former, endsOf)].map((line) => [
      ...line,
      markAt(line[0], line[1]),
      markAt(line[2], line[3]),
      "",
    ]),
  ];
}

function csvMark({ kind, breaking }: ViewChange): string {
  return CHANGE_NAMES[kind] + (breaking ? ", breaking" : "");
}

function linkLine({ from, to, kind }: ViewLink): string[] {
  return [from, "", to, "", "TABLE", LINK_SUBTYPES[kind], "", "", ""];
}

function edgeLine({ from, to, kind, how, job }: ViewEdge): string[] {
  return [from.table, from.column, to.table, to.column, kind.toUpperCase(), how, job];
}
