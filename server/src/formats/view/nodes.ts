// The cards of the graph and the links between them.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { targetId } from "../../project/action";
import type { LinkKind, ViewNode } from "../../protocol/view";
import { splitId } from "../../protocol/view-model/model";
import { reportingOf } from "../../semantics/reporting";

export function describeNode(snapshot: Snapshot, id: string): ViewNode | undefined {
  const action = snapshot.anyAction(id);
  if (action) return describeAction(snapshot, action);
  const { jobs } = snapshot.graph;
  const job = jobs.get(id);
  if (job) {
    const kind = job.own ? "external" : job.writes.length > 0 ? "job" : "consumer";
    return { id, ...splitId(id), kind, file: job.file, origin: job.origin === "dataform" ? undefined : job.origin };
  }
  return jobs.readersOf(id).length + jobs.writersOf(id).length > 0
    ? { id, ...splitId(id), kind: "external" }
    : undefined;
}

function describeAction(snapshot: Snapshot, action: AnalyzedAction): ViewNode {
  const { type, target, refTarget, config, file, linked } = action.compiled;
  return {
    id: action.id,
    name: target.name,
    dataset: target.schema ?? "",
    kind: type,
    project: linked?.name,
    refId: targetId(refTarget) === action.id ? undefined : targetId(refTarget),
    file,
    tags: config.tags.length > 0 ? config.tags : undefined,
    foldedInto: foldedInto(snapshot, action),
    silent: whySilent(action),
  };
}

/** An assertion on one table folds into it, unless it is the only thing that ties some action to that table. */
export function foldedInto({ graph: { jobs } }: Snapshot, { id, compiled }: AnalyzedAction): string | undefined {
  if (compiled.type !== "assertion") return undefined;
  const [table, other] = jobs.upstreamOf(id);
  if (table === undefined || other !== undefined || !jobs.get(table)) return undefined;
  return jobs.downstreamOf(id).every((dependent) => jobs.upstreamOf(dependent).includes(table)) ? table : undefined;
}

function whySilent({ compiled, job }: AnalyzedAction): string | undefined {
  switch (reportingOf(compiled)) {
    case "run":
      return "In hosted Dataform, an operation without hasOutput reports a run, but no lineage links.";
    case "nothing":
      return `Dataform reports no lineage for ${compiled.config.disabled ? "a disabled action" : `a ${compiled.type}`}.`;
    case "links":
      return job.dependencies.length === 0 && job.reads.some((table) => table !== job.id)
        ? "It reads tables without ref(), so Dataform reports no lineage links."
        : undefined;
    case "input":
      return undefined;
  }
}

export function linkKind(snapshot: Snapshot, from: string, to: string): LinkKind {
  const { jobs } = snapshot.graph;
  const target = jobs.get(to);
  const isInput = target !== undefined && (target.dependencies.includes(from) || target.reads.includes(from));
  if ((isInput ? target : jobs.get(from))?.origin !== "dataform") return "imported";
  const action = snapshot.anyAction(to);
  if (!action?.job.dependencies.includes(from)) {
    const isInSql = isInput
      ? action?.job.reads.includes(from) || target.shards?.has(from)
      : snapshot.anyAction(from)?.job.writes.includes(to);
    return isInSql ? "sqlOnly" : "imported";
  }
  // The dependency may be read in code that is not SQL, or in SQL that is not understood.
  const isObscure = action.job.opaque ?? action.job.gaps.length > 0;
  if (!isObscure && !target?.reads.includes(from) && !action.resolution.calls.includes(from)) return "unread";
  return reportingOf(action.compiled) === "links" ? "reported" : "sqlOnly";
}
