// A trace as plain data. It is the JSON of `trace`, so add to it but rename and remove nothing.
import type { Snapshot } from "../analysis/snapshot";
import type { Link, Node } from "../graph/links";
import { nodeKey } from "../graph/links";
import type { ColumnRef, Job, Source } from "../graph/model";
import { DIRECTIONS } from "../protocol/view";
import { arrivalsFrom, type Arrival } from "../semantics/arrivals";
import { policyTagsOn } from "../semantics/column-notes";
import { expressionsOfEdge } from "../semantics/edge-expressions";
import type { Direction } from "../semantics/flow";
import type { Impact } from "../semantics/impact";
import { impactOf } from "../semantics/impact";
import type { Hop, TraceOptions } from "../semantics/trace";
import { importedExpressions } from "../sources/outside-job";
import { sortedUnique, sortedUniqueBy } from "../text/order";
import { runCommand } from "./run-command";

export interface TraceReport {
  readonly version: 1;
  readonly target: Node;
  readonly upstream: readonly HopReport[];
  readonly downstream: readonly HopReport[];
  readonly details: Partial<Record<Direction, DirectionReport>>;
}

export interface HopReport extends Hop {
  /** Absent where the column only has a say in rows or in a choice. */
  readonly arrives?: Arrival;
  readonly policyTags?: readonly string[];
}

export interface TraceRequest extends TraceOptions {
  readonly directions: readonly Direction[];
}

export interface DirectionReport extends Pick<Impact, "possible" | "namedBy" | "unseen"> {
  readonly links: readonly LinkReport[];
  readonly actions: readonly string[];
  readonly assertions: readonly string[];
  readonly tags: readonly string[];
  /** The command that runs those actions and assertions. */
  readonly run?: string;
}

export interface LinkReport extends Partial<Pick<Source, "type" | "subtype" | "keys">> {
  readonly from: Node;
  readonly to: Node;
  readonly action: string;
  readonly origin: Job["origin"];
  readonly operations: readonly { readonly expression: string; readonly file?: string; readonly line?: number }[];
  /** There are others, further from the output. */
  readonly operationsCut?: true;
}

export function traceReport(snapshot: Snapshot, target: Node, request: TraceRequest): TraceReport {
  const [upstream, downstream] = DIRECTIONS.map((direction) => {
    if (!request.directions.includes(direction)) return undefined;
    const impact = impactOf(snapshot, target, direction, request);
    return { hops: hopReports(snapshot, target, direction, impact.sure), details: directionReport(snapshot, impact) };
  });
  return {
    version: 1,
    target,
    upstream: upstream?.hops ?? [],
    downstream: downstream?.hops ?? [],
    details: { upstream: upstream?.details, downstream: downstream?.details },
  };
}

/** One for each column, but for those that are a plain copy of an earlier one, whose report has them. */
export function traceReports(snapshot: Snapshot, columns: readonly ColumnRef[], request: TraceRequest): TraceReport[] {
  const covered = new Set<string>();
  return columns.flatMap((column) => {
    if (covered.has(nodeKey(column))) return [];
    const report = traceReport(snapshot, column, request);
    const isWhole = request.maxDepth === undefined && !request.directions.includes("upstream");
    for (const hop of isWhole ? report.downstream : []) if (hop.arrives === "plain") covered.add(nodeKey(hop));
    return report;
  });
}

/** The JSON of a trace from many columns: the same lists, in which each entry says where it starts. */
export function joinedReport(targets: readonly ColumnRef[], reports: readonly TraceReport[]): object {
  const hops = (direction: Direction): object[] =>
    reports.flatMap(({ target: start, [direction]: own }) => own.map((hop) => ({ ...hop, start })));
  const details = (direction: Direction): object | undefined => {
    const all = reports.flatMap(({ target: start, details }) =>
      details[direction] ? { start, ...details[direction] } : [],
    );
    const possible = all.flatMap(({ start, possible }) => possible.map((hop) => ({ ...hop, start })));
    const unseen = sortedUniqueBy(
      all.flatMap((each) => each.unseen),
      ({ action }) => action,
    );
    const links = sortedUniqueBy(
      all.flatMap((each) => each.links),
      (link) => JSON.stringify(link),
    );
    return all.length > 0 ? { links, possible, unseen } : undefined;
  };
  return {
    version: 1,
    targets,
    upstream: hops("upstream"),
    downstream: hops("downstream"),
    details: { upstream: details("upstream"), downstream: details("downstream") },
  };
}

export function hopReports(
  snapshot: Snapshot,
  { table, column }: Node,
  direction: Direction,
  hops: readonly Hop[],
): HopReport[] {
  if (column === undefined) return [...hops];
  const arrivals = arrivalsFrom(snapshot, { table, column }, direction);
  return hops.map((hop) => {
    const tags = hop.column === undefined ? [] : policyTagsOn(snapshot, { table: hop.table, column: hop.column });
    const arrives = arrivals.get(nodeKey(hop));
    return { ...hop, ...(arrives && { arrives }), ...(tags.length > 0 && { policyTags: tags }) };
  });
}

function directionReport(snapshot: Snapshot, { possible, namedBy, unseen, links, actions }: Impact): DirectionReport {
  const ids = (assertions: boolean): string[] =>
    actions.filter(({ compiled }) => (compiled.type === "assertion") === assertions).map(({ id }) => id);
  const enabled = actions.filter(({ compiled }) => !compiled.config.disabled);
  return {
    links: links.map((link) => linkReport(snapshot, link)),
    possible,
    namedBy,
    unseen,
    actions: ids(false),
    assertions: ids(true),
    tags: sortedUnique(actions.flatMap(({ compiled }) => compiled.config.tags)),
    run: enabled.length > 0 ? runCommand(enabled.map(({ id }) => id)) : undefined,
  };
}

function linkReport(snapshot: Snapshot, { from, to, job, edge }: Link): LinkReport {
  const { expressions = [], isCut } = edge ? expressionsOfEdge(snapshot, edge) : {};
  const inSql = expressions.map(({ sql, at }) => ({
    expression: sql,
    file: at.file,
    line: snapshot.files.lineOf(at),
  }));
  const maker = snapshot.graph.jobs.get(job);
  const described = (edge ? importedExpressions(maker, edge) : []).map((expression) => ({ expression }));
  const operations = [...inSql, ...described];
  const origin = maker?.origin ?? "dataform";
  return {
    from,
    to,
    action: job,
    origin,
    type: edge?.from.type,
    subtype: edge?.from.subtype,
    keys: edge?.from.keys,
    operations,
    ...(isCut && { operationsCut: true }),
  };
}
