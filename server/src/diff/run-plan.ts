// Which actions must run again for the warehouse to match the newer version, and in which order.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { breadthFirstIds } from "../text/breadth-first";
import { groupBy } from "../text/maps";
import type { Change, FullRefresh, RunPlan } from "./change";

/** These tell Dataform how to run an action, and leave no mark on its table. */
const SETTINGS_WITHOUT_RUN = ["tags", "dependencies", "protected", "onSchemaChange", "hermetic", "reservation"];

export function planRun(after: Snapshot, changes: readonly Change[], refreshes: readonly FullRefresh[]): RunPlan {
  const { jobs } = after.graph;
  const causes = changes.filter(({ setting = "" }) => !SETTINGS_WITHOUT_RUN.includes(setting));
  const changed = causes.map(({ action, column, to }) => (column === undefined ? (to ?? action) : action));
  const required = new Set(refreshes.flatMap(({ action, need }) => (need === "required" ? action : [])));
  const reached = causes.flatMap(({ affects, possiblyAffects }) => [...affects, ...possiblyAffects]);
  const runs = (id: string): boolean => isRunnable(after.action(id));
  const rebuilt = new Set([...changed, ...required, ...reached.map(({ action }) => action)].filter(runs));
  const assertions = [...rebuilt]
    .flatMap((id) => [...jobs.dependentsOf(id), ...jobs.readersOf(id)])
    .flatMap(({ id }) => (after.action(id)?.compiled.type === "assertion" && runs(id) ? id : []));
  const actions = new Set([...rebuilt, ...assertions]);
  const dependents = [...breadthFirstIds(changed, (id) => jobs.dependentsOf(id).map((job) => job.id))];
  const advised = refreshes.flatMap((each) =>
    each.need === "advised" && !each.protected && actions.has(each.action) ? each.action : [],
  );
  return {
    actions: [...actions].sort(),
    steps: stepsOf(after, actions, required),
    advisedSteps: advised.length > 0 ? stepsOf(after, actions, new Set([...required, ...advised])) : [],
    spared: dependents.filter(({ node }) => runs(node) && !actions.has(node)).length,
  };
}

function isRunnable(action: AnalyzedAction | undefined): boolean {
  return !!action && !["declaration", "test"].includes(action.compiled.type) && !action.compiled.config.disabled;
}

/** `--full-refresh` holds for a whole command, so a table that needs it runs after its sources and before its readers. */
function stepsOf(after: Snapshot, actions: ReadonlySet<string>, refreshed: ReadonlySet<string>): RunPlan["steps"] {
  // The odd steps refresh.
  const stepOf = new Map<string, number>();
  for (const { id } of after.actionsInOrder) {
    const earliest = after.graph.jobs.upstreamOf(id).reduce((most, from) => Math.max(most, stepOf.get(from) ?? 0), 0);
    const isOutOfStep = actions.has(id) && (earliest % 2 === 1) !== refreshed.has(id);
    stepOf.set(id, earliest + Number(isOutOfStep));
  }
  return [...groupBy([...actions].sort(), (id) => stepOf.get(id) ?? 0)]
    .sort(([a], [b]) => a - b)
    .map(([step, ids]) => ({ actions: ids, fullRefresh: step % 2 === 1 }));
}
