// The line above each action that counts its neighbours and opens the graph.
import { locateAction } from "../semantics/locate";
import type { Snapshot } from "../analysis/snapshot";
import type { SourceFile } from "../project/files";
import { groupBy } from "../text/maps";
import { counted, withCommas } from "../text/plural";
import type { Span } from "../text/span";
import { actionSitesIn, type ActionSite } from "../semantics/action-sites";

export interface Lens {
  readonly span: Span;
  readonly title: string;
  /** The id of the action to show. */
  readonly action: string;
}

/** The actions of one line of JavaScript share a lens, which counts their neighbours outside the group. */
export function lensesIn(snapshot: Snapshot, file: SourceFile): Lens[] {
  const placed = actionSitesIn(snapshot, file).map((site) => ({ id: site.action.id, span: spanIn(file, site) }));
  const groups = groupBy(placed, ({ span }) => file.lines.positionAt(span.start).line);
  const lenses = [...groups.values()].flatMap(([first, ...rest]) =>
    first
      ? { span: first.span, action: first.id, title: titleOf(snapshot, new Set([first, ...rest].map(({ id }) => id))) }
      : [],
  );
  return lenses.sort((a, b) => a.span.start - b.span.start);
}

function spanIn(file: SourceFile, { action, config }: ActionSite): Span {
  const { start } = action.file === file ? locateAction(action).span : config.extent;
  return { start, end: start };
}

/** One hop. An action's built-in assertions are part of it. */
function titleOf(snapshot: Snapshot, ids: ReadonlySet<string>): string {
  const { jobs } = snapshot.graph;
  const isOutside = (id: string): boolean => !ids.has(id) && !ids.has(snapshot.action(id)?.compiled.parent ?? "");
  const count = (neighbours: (id: string) => string[]): string =>
    withCommas(new Set([...ids].flatMap(neighbours).filter(isOutside)).size);
  const counts = `${count((id) => jobs.upstreamOf(id))} upstream · ${count((id) => jobs.downstreamOf(id))} downstream`;
  return ids.size > 1 ? `${counted(ids.size, "action")}: ${counts}` : counts;
}
