// Every place that names an action or an outside table.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { ActionRef } from "../project/action";
import type { ConfigSite } from "../project/config-sites";
import { likelyPlaceOfRef, nameLocation, refCallsIn, sitesOfRef, spellsRef, type RefSite } from "../project/ref-sites";
import { sortedUniqueBy } from "../text/order";
import { encloses, type Location } from "../text/span";
import { configOf } from "./action-sites";
import { actionsTouching, tableUsesIn } from "./actions";
import { locate, locateAction } from "./locate";
import { actionsSpeltBy, testSitesOf } from "./ref-matches";

export interface ActionReference extends Location {
  /**
   * `spelt`: the span is the name inside its quotes, in a ref, a dependency or a unit test.
   * `computed`: JavaScript makes the name, and the span is the nearest place to that.
   * `sql`: the SQL spells the table's path, and the span is all of it, with any backticks.
   * `wildcard`: the SQL reads a wildcard that matches the table.
   */
  readonly form: "spelt" | "computed" | "sql" | "wildcard";
  /** For `spelt`. */
  readonly site?: RefSite;
  /** The name matches other actions too. */
  readonly ambiguous?: boolean;
}

/** Sorted by place. `self()` spells no name and is left out, as is the action's own definition. */
export function referencesToAction(snapshot: Snapshot, id: string): ActionReference[] {
  const compiled = snapshot.allActions.flatMap((action) => compiledRefs(snapshot, action, id));
  const found = [...writtenRefs(snapshot, id), ...compiled];
  const inSql = actionsTouching(snapshot, id).flatMap((action) => pathsInSql(action, id, found));
  return sortedUniqueBy([...wildcardReads(snapshot, id), ...inSql, ...found], placeKey);
}

/** Where the table is read through a wildcard. */
export function wildcardReads(snapshot: Snapshot, id: string): (ActionReference & { wildcard: string })[] {
  return snapshot.graph.jobs.readersOf(id).flatMap((job) => {
    const action = snapshot.anyAction(job.id);
    const wildcards = job.shards?.get(id)?.wildcards ?? [];
    if (!action) return [];
    return action.resolution.reads
      .filter(({ table }) => wildcards.includes(table))
      .map(({ table, at }) => ({ ...locate(action, at), form: "wildcard" as const, wildcard: table }));
  });
}

/** Orders places by file and then by offset. */
export function placeKey({ file, span }: Location): string {
  return `${file}\0${String(span.start).padStart(10)}${String(span.end).padStart(10)}`;
}

function spelt(site: RefSite, ambiguous: boolean): ActionReference {
  return { ...nameLocation(site), form: "spelt", site, ambiguous };
}

function compiledRefs(snapshot: Snapshot, action: AnalyzedAction, id: string): ActionReference[] {
  if (action.compiled.parent !== undefined) return [];
  const refs = action.compiled.refs.filter(({ via, matches }) => via !== "self" && matches.includes(id));
  return refs.flatMap((ref) => placesOfRef(snapshot, action, configOf(snapshot, action), ref));
}

function placesOfRef(
  snapshot: Snapshot,
  action: AnalyzedAction,
  config: ConfigSite,
  ref: ActionRef,
): ActionReference[] {
  const ambiguous = ref.matches.length > 1;
  const own = sitesOfRef(ref, config);
  if (own.length > 0) return own.map((site) => spelt(site, ambiguous));
  const inIncludes = callsInIncludes(snapshot, action).flatMap((site) =>
    spellsRef(site, ref) ? spelt(site, ambiguous) : [],
  );
  const span = likelyPlaceOfRef(ref, config);
  if (!span && inIncludes.length > 0) return inIncludes;
  const place = span ? { file: config.file.path, span } : locateAction(action);
  return [...inIncludes, { ...place, form: "computed", ambiguous }];
}

function callsInIncludes({ files }: Snapshot, { compiled }: AnalyzedAction): RefSite[] {
  return files.under("includes/", compiled.linked?.folder).flatMap((file) => refCallsIn(file));
}

/** These count although the compiler may not come to them: a branch not taken, a broken file, a unit test. */
function writtenRefs(snapshot: Snapshot, id: string): ActionReference[] {
  const name = snapshot.action(id)?.compiled.refTarget.name;
  if (name === undefined) return [];
  const calls = snapshot.files.all().flatMap((file) => (file.text.includes(name) ? refCallsIn(file) : []));
  const inTests = snapshot.actions
    .filter(({ compiled }) => compiled.type === "test")
    .flatMap((action) => testSitesOf({ action, config: configOf(snapshot, action) }));
  return [...calls, ...inTests].flatMap((site) => {
    const matches = actionsSpeltBy(snapshot, site);
    const isSure = matches.length === 1 || ![site.schema, site.database].some((part) => part?.kind === "computed");
    return isSure && matches.some((match) => match.id === id) ? spelt(site, matches.length > 1) : [];
  });
}

function pathsInSql(action: AnalyzedAction, id: string, known: readonly ActionReference[]): ActionReference[] {
  const { compiled } = action;
  if (compiled.parent !== undefined) return [];
  const hasRef = compiled.refs.some(({ via, matches }) => via !== "dependency" && matches.includes(id));
  return tableUsesIn(action).flatMap(({ table, at, indirect }): ActionReference[] => {
    // A query writes its own table without naming it.
    if (table !== id || at.start === at.end) return [];
    const { file, span, generated, literal } = locate(action, at);
    if (!generated || literal) return [{ file, span, form: indirect ? "computed" : "sql" }];
    const isListed = (): boolean => known.some((other) => other.file === file && encloses(span, other.span));
    return hasRef || action.id === id || isListed() ? [] : [{ file, span, form: "computed" }];
  });
}
