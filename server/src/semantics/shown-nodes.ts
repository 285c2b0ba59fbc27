// Which jobs and tables a picture of the project has. Of a linked project, only what this one's data comes from or goes to.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { memoize } from "../text/memoize";

const connected = memoize(({ actions, outsideJobs, graph: { jobs } }: Snapshot): ReadonlySet<string> => {
  const own = [...actions, ...outsideJobs].map(({ id }) => id);
  const built = actions.flatMap(({ id, compiled }) => (compiled.type === "declaration" ? [] : id));
  const oneHop = own.flatMap((id) => jobs.get(id)?.writes ?? []);
  return new Set([...jobs.reach(own, "upstream"), ...jobs.reach(built, "downstream"), ...oneHop]);
});

export function isShown(snapshot: Snapshot, id: string): boolean {
  return snapshot.allActions === snapshot.actions || connected(snapshot).has(id);
}

/** Those that stand for their ids in the graph. */
export function shownLinkedActions(snapshot: Snapshot): AnalyzedAction[] {
  return snapshot.allActions
    .slice(snapshot.actions.length)
    .filter((action) => isShown(snapshot, action.id) && snapshot.anyAction(action.id) === action);
}
