// `trace --format csv`: a row for each column or table that is reached. Programs rely on the columns: only add to them.
import { stringify } from "csv-stringify/sync";
import type { Snapshot } from "../analysis/snapshot";
import type { Node } from "../graph/links";
import { DIRECTIONS } from "../protocol/view";
import { policyTagsOn } from "../semantics/column-notes";
import type { HopReport, TraceReport } from "./trace-report";

const HEADER = "start_table start_column direction depth table column arrives policy_tag certainty reason project";

export function traceCsv(snapshot: Snapshot, reports: readonly TraceReport[]): string {
  const tagsOf = ({ table, column }: Node): string =>
    column === undefined ? "" : policyTagsOn(snapshot, { table, column }).join(" ");
  const rows = reports.flatMap(({ target, details, ...hops }) => {
    const row = (direction: string, hop: HopReport, reason?: string): unknown[] => [
      ...[target.table, target.column, direction, hop.depth, hop.table, hop.column, hop.arrives, tagsOf(hop)],
      ...[reason === undefined ? "sure" : "possible", reason, snapshot.graph.jobs.get(hop.table)?.project],
    ];
    const start = row("start", { ...target, depth: 0, arrives: target.column === undefined ? undefined : "plain" });
    const reached = DIRECTIONS.flatMap((direction) => [
      ...hops[direction].map((hop) => row(direction, hop)),
      ...(details[direction]?.possible ?? []).map((hop) => row(direction, hop, hop.reason)),
    ]);
    return [start, ...reached];
  });
  const unseen = new Map(
    reports
      .flatMap(({ details }) => Object.values(details).flatMap((each) => each?.unseen ?? []))
      .map((each) => [each.action, each.reason]),
  );
  const gaps = [...unseen].map(([table, reason]) => ["", "", "", "", table, "", "", "", "not ruled out", reason, ""]);
  return stringify([HEADER.split(" "), ...rows, ...gaps], { escape_formulas: true });
}
