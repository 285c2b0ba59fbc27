// A trace as plain data. It is the JSON of `trace`, so add to it but rename and remove nothing.
import type { Snapshot } from "../analysis/snapshot";
import type { Link, Node } from "../graph/links";
import type { Job, Source } from "../graph/model";
import { expressionsOfEdge } from "../semantics/edge-expressions";
import type { Direction } from "../semantics/flow";
import type { Impact } from "../semantics/impact";
import type { Trace } from "../semantics/trace";
import { importedExpressions } from "../sources/outside-job";
import { sortedUnique } from "../text/order";
import { runCommand } from "./run-command";

export interface TraceReport {
  readonly version: 1;
  readonly target: Node;
  readonly upstream: Trace["sure"];
  readonly downstream: Trace["sure"];
  readonly details: Partial<Record<Direction, DirectionReport>>;
}

export interface DirectionReport extends Pick<Impact, "possible" | "namedBy" | "unseen"> {
  readonly links: readonly LinkReport[];
  readonly actions: readonly string[];
  readonly assertions: readonly string[];
  readonly tags: readonly string[];
  /** The command that runs those actions and assertions. */
  readonly run?: string;
}

export interface LinkReport extends Partial<Pick<Source, "type" | "subtype">> {
  readonly from: Node;
  readonly to: Node;
  readonly action: string;
  readonly origin: Job["origin"];
  readonly operations: readonly { readonly expression: string; readonly file?: string; readonly line?: number }[];
}

export function traceReport(
  snapshot: Snapshot,
  target: Node,
  impacts: Partial<Record<Direction, Impact>>,
): TraceReport {
  const { upstream, downstream } = impacts;
  return {
    version: 1,
    target,
    upstream: upstream?.sure ?? [],
    downstream: downstream?.sure ?? [],
    details: {
      upstream: upstream && directionReport(snapshot, upstream),
      downstream: downstream && directionReport(snapshot, downstream),
    },
  };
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
  const inSql = (edge ? expressionsOfEdge(snapshot, edge) : []).map(({ sql, at }) => ({
    expression: sql,
    file: at.file,
    line: (snapshot.files.get(at.file)?.lines.positionAt(at.span.start).line ?? 0) + 1,
  }));
  const maker = snapshot.graph.jobs.get(job);
  const described = (edge ? importedExpressions(maker, edge) : []).map((expression) => ({ expression }));
  const operations = [...inSql, ...described];
  const origin = maker?.origin ?? "dataform";
  return { from, to, action: job, origin, type: edge?.from.type, subtype: edge?.from.subtype, operations };
}
