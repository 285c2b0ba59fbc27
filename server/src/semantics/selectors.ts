// Selectors: `name`, `dataset.name`, `tag:T` or a path, with `+` before for upstream and after for downstream.
import { closest, distance } from "fastest-levenshtein";
import { targetId } from "../project/action";
import { UserError } from "../text/errors";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";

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

/** The outside tables that are selected, or that a selected action reads or writes. */
export function selectedExternals({ graph: { jobs } }: Snapshot, selection?: Selection): string[] {
  return jobs
    .externalTables()
    .filter((table) => !selection || selection.has(table) || jobs.touching(table).some(({ id }) => selection.has(id)));
}

/** The actions or, failing those, the outside tables and jobs that go by a name, with or without dataset and project. */
export function nodesNamed(snapshot: Snapshot, name: string): string[] {
  if (snapshot.action(name) ?? snapshot.graph.jobs.get(name)) return [name];
  const endsWithName = (id: string): boolean =>
    id === name || [".", ":", "/"].some((divider) => id.endsWith(divider + name));
  const actions = snapshot.actions.filter(({ id, compiled }) => [id, targetId(compiled.refTarget)].some(endsWithName));
  if (actions.length > 0) return actions.map(({ id }) => id);
  return [...snapshot.graph.jobs.externalTables(), ...snapshot.outsideJobs.map(({ id }) => id)].filter(endsWithName);
}

/** A sentence that offers the nearest action name, or nothing when none is near. */
export function suggestAction(snapshot: Snapshot, name: string): string {
  return suggest(
    name,
    snapshot.actions.map(({ compiled }) => compiled.refTarget.name),
  );
}

function suggest(name: string, names: readonly string[]): string {
  const nearest = names.length > 0 ? closest(name, names) : "";
  return nearest && distance(name, nearest) <= name.length / 3 ? ` Did you mean "${nearest}"?` : "";
}

function selectOne(snapshot: Snapshot, selector: string): string[] {
  const term = selector.replace(/^\+|\+$/g, "");
  const matches = matching(snapshot, term);
  if (matches.length === 0) {
    const known = snapshot.actions.flatMap(({ compiled }) => [
      compiled.refTarget.name,
      ...compiled.config.tags.map((tag) => `tag:${tag}`),
    ]);
    const hint = known.includes(`tag:${term}`) ? ` Did you mean "tag:${term}"?` : suggest(term, known);
    throw new UserError(`The selector "${selector}" matches no action, tag or path.${hint}`);
  }
  const { jobs } = snapshot.graph;
  return [
    ...matches,
    ...(selector.startsWith("+") ? jobs.reach(matches, "upstream").keys() : []),
    ...(selector.endsWith("+") ? jobs.reach(matches, "downstream").keys() : []),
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
