import type { Snapshot } from "../analysis/snapshot";
import { joinPath } from "../graph/column-path";
import type { Node } from "../graph/links";
import { nodeKey } from "../graph/links";
import { DIRECTIONS } from "../protocol/view";
import type { Direction } from "../semantics/flow";
import { groupBy } from "../text/maps";
import { counted } from "../text/plural";
import { capped, clipped } from "../text/wording";
import { section, shortNames, terminalText } from "./terminal";
import type { DirectionReport, HopReport, LinkReport, TraceReport } from "./trace-report";

const MAX_EXPRESSION_LENGTH = 100;
const MAX_OPERATIONS = 4;
const HEADINGS = { upstream: "Upstream (root cause)", downstream: "Downstream (impact)" };

type Namer = (node: Node) => string;

export function traceText(snapshot: Snapshot, report: TraceReport, maxDepth = Infinity): string {
  const shortName = shortNames(snapshot);
  const nameOf: Namer = ({ table, column = "" }) => {
    const { origin = "dataform", project = origin === "dataform" ? undefined : origin } =
      snapshot.graph.jobs.get(table) ?? {};
    return joinPath(shortName(table), column) + (project === undefined ? "" : ` [${project}]`);
  };
  const sections = DIRECTIONS.flatMap((direction) => {
    const details = report.details[direction];
    if (!details) return [];
    const data = maxDepth === 0 ? ["Not followed."] : dataLines(report[direction], details, direction, nameOf);
    const lines = [...data, ...pipelineLines(details, nameOf)];
    const limit = maxDepth === Infinity ? "" : `, up to ${counted(maxDepth, "hop")}`;
    return ["", ...section(HEADINGS[direction] + limit, lines)];
  });
  const { table, column = "" } = report.target;
  return terminalText([joinPath(table, column), ...sections]);
}

function dataLines(
  hops: readonly HopReport[],
  details: DirectionReport,
  direction: Direction,
  nameOf: Namer,
): string[] {
  const { links, possible, unseen, namedBy } = details;
  const linksByFarEnd = groupBy(links, (link) => nodeKey(direction === "upstream" ? link.from : link.to));
  const hopLines = hops.flatMap((hop) => [
    `${hop.depth}  ${nameOf(hop)}${hop.column === undefined ? " (as a whole)" : ""}${stateOf(hop)}`,
    ...(linksByFarEnd.get(nodeKey(hop)) ?? []).flatMap((link) => linkLines(link, direction, nameOf)),
  ]);
  const isCertain = possible.length + unseen.length === 0;
  return [
    ...(hops.length > 0 ? hopLines : [isCertain ? "Nothing in the project." : "Nothing for certain."]),
    ...section(
      "Possibly, behind an unknown or a gap:",
      possible.map(
        ({ reason, ...hop }) =>
          `${nameOf(hop)}: ${reason.startsWith(`${hop.table}: `) ? reason.slice(hop.table.length + 2) : reason}`,
      ),
    ),
    ...section(
      "Not ruled out, since their SQL is not all known:",
      unseen.map(({ action, reason }) => `${nameOf({ table: action })}: ${reason}`),
    ),
    ...section(
      "Named to no effect, and so broken if it goes:",
      namedBy.map((table) => nameOf({ table })),
    ),
  ];
}

function stateOf({ arrives, policyTags }: HopReport): string {
  const state = [arrives, policyTags && "has a policy tag"].filter(Boolean).join(", ");
  return state && `   ${state}`;
}

function linkLines(
  { from, to, action, origin, subtype, operations, operationsCut }: LinkReport,
  direction: Direction,
  nameOf: Namer,
): string[] {
  if (!subtype) return [];
  const other =
    direction === "downstream" ? `from ${nameOf(from)}` : `into ${to.column ? "" : "the rows of "}${nameOf(to)}`;
  const by = action === to.table && origin === "dataform" ? "" : `, by ${nameOf({ table: action })}`;
  const shown = operations.map(
    ({ expression, file, line }) => oneLine(expression) + (file ? `   ${file}:${line}` : ""),
  );
  const more = (count: number): string => `and ${operationsCut ? "over " : ""}${count} more`;
  const isCutEarly = operationsCut && shown.length <= MAX_OPERATIONS;
  const lines = isCutEarly ? [...shown, "the rest is too far back to list"] : capped(shown, MAX_OPERATIONS, more);
  return [`     ${other} (${subtype.toLowerCase().replace("_", " ")}${by})`, ...lines.map((line) => `       ${line}`)];
}

function pipelineLines({ actions, assertions, tags, run }: DirectionReport, nameOf: Namer): string[] {
  const names = (ids: readonly string[]): string => ids.map((table) => nameOf({ table })).join(", ");
  const rows = Object.entries({
    actions: names(actions),
    assertions: names(assertions),
    tags: tags.join(", "),
    rebuild: run,
  });
  return section(
    "By pipeline:",
    rows.flatMap(([label, text]) => (text ? `${label.padEnd(11)}${text}` : [])),
  );
}

function oneLine(sql: string): string {
  return clipped(sql.replace(/\s+/g, " ").trim(), MAX_EXPRESSION_LENGTH);
}
