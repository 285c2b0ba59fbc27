// Selectors: `name`, `dataset.name`, `tag:T` or a path, with `+` before for upstream and after for downstream.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { lastPart } from "../graph/column-path";
import type { Job } from "../graph/model";
import { UserError } from "../text/errors";
import { didYouMean, nearest } from "../text/spelling";
import { isShown, shownLinkedActions } from "./shown-nodes";

/** Ids of actions and outside tables. Where a selection is optional, none means the whole project. */
export type Selection = ReadonlySet<string>;

/** What any of the selectors picks. Commas divide selectors too. */
export function select(snapshot: Snapshot, selectors: readonly string[]): Selection {
  const terms = selectors.flatMap((selector) => selector.split(",")).map((term) => term.trim());
  return new Set(terms.flatMap((term) => selectOne(snapshot, term)));
}

export function selectedActions({ actions }: Snapshot, selection?: Selection): readonly AnalyzedAction[] {
  return selection ? actions.filter(({ id }) => selection.has(id)) : actions;
}

export function selectedLinkedActions(snapshot: Snapshot, selection?: Selection): AnalyzedAction[] {
  return shownLinkedActions(snapshot).filter(({ id }) => selection?.has(id) ?? true);
}

/** The outside tables that are selected, or that a selected action reads or writes. */
export function selectedExternals(snapshot: Snapshot, selection?: Selection): string[] {
  const { jobs } = snapshot.graph;
  return jobs
    .externalTables()
    .filter((table) => isShown(snapshot, table))
    .filter((table) => !selection || selection.has(table) || jobs.touching(table).some(({ id }) => selection.has(id)));
}

/** The actions or, failing those, the outside tables and jobs that go by a name, with or without dataset and project. */
export function nodesNamed(snapshot: Snapshot, name: string): string[] {
  if (snapshot.action(name) ?? snapshot.graph.jobs.get(name)) return [name];
  const endsWithName = (id: string): boolean =>
    id === name || [".", ":", "/"].some((divider) => id.endsWith(divider + name));
  const actions = snapshot.actionsNamed(name);
  if (actions.length > 0) return actions.map(({ id }) => id);
  const { jobs } = snapshot.graph;
  const others = jobs.all.filter(({ origin, project }) => origin !== "dataform" || project !== undefined);
  const isNamed = ({ id, project }: Job): boolean => endsWithName(id) || name === `${project}/${lastPart(id)}`;
  return [...jobs.externalTables().filter(endsWithName), ...others.filter(isNamed).map(({ id }) => id)];
}

function selectOne(snapshot: Snapshot, selector: string): string[] {
  const term = selector.replace(/^\+|\+$/g, "");
  const matches = matching(snapshot, term);
  if (matches.length === 0) {
    const known = snapshot.actions.flatMap(({ compiled }) => [
      compiled.refTarget.name,
      ...compiled.config.tags.map((tag) => `tag:${tag}`),
    ]);
    const hint = didYouMean(known.includes(`tag:${term}`) ? `tag:${term}` : nearest(term, known));
    throw new UserError(`The selector "${selector}" matches no action, tag or path.${hint}`);
  }
  const { jobs } = snapshot.graph;
  return [
    ...matches,
    ...(selector.startsWith("+") ? jobs.reach(matches, "upstream") : []),
    ...(selector.endsWith("+") ? jobs.reach(matches, "downstream") : []),
  ];
}

function matching(snapshot: Snapshot, term: string): string[] {
  const where = (test: (action: AnalyzedAction) => boolean): string[] =>
    snapshot.actions.filter(test).map(({ id }) => id);
  if (term.startsWith("tag:")) return where(({ compiled }) => compiled.config.tags.includes(term.slice("tag:".length)));
  const named = nodesNamed(snapshot, term);
  if (named.length > 0) return named;
  const path = term.replaceAll("\\", "/").replace(/^\.\/|\/$/g, "");
  return where(({ file }) => file.path === path || file.path.startsWith(`${path}/`));
}
