// What changed between two versions of a project, and what each change reaches.
import type { Snapshot } from "../analysis/snapshot";
import type { Link, Node } from "../graph/links";
import { nodeKey } from "../graph/links";
import { definesTable } from "../project/action";
import type { Routine } from "../resolve/catalog";
import type { Diagnostic } from "../rules/diagnostic";
import { trace, type Trace } from "../semantics/trace";
import { getOrCreate } from "../text/maps";
import { sortedUniqueBy } from "../text/order";
import { assignBlame, isOfOutput } from "./blame";
import { brokenByLossOf, brokenByLossOfColumn, brokenByLossOfRoutines } from "./breakage";
import { isSameSql } from "./canonical-form";
import { numberCauses } from "./causes";
import type { Affected, Change, Difference, ProjectDiff } from "./change";
import { isGone } from "./change";
import { Comparison } from "./compare-actions";
import { compareProjectSettings, whyUnreadable } from "./compare-project-settings";
import { fullRefreshes } from "./full-refresh";
import { planRun } from "./run-plan";

const NO_DIFF: ProjectDiff = {
  changes: [],
  settings: [],
  findings: [],
  fullRefresh: [],
  plan: { actions: [], steps: [], advisedSteps: [], spared: 0 },
  links: [],
};
const NO_TRACE: Trace = { sure: [], possible: [], links: [] };

/** The findings of the newer version that the older lacks. */
export interface Gained {
  /** As the project's own rules rate them. */
  readonly configured: readonly Diagnostic[];
  /** By every rule's default, so that turning one off hides no break. */
  readonly strict: readonly Diagnostic[];
}

export function diffProjects(before: Snapshot, after: Snapshot, gained: Gained): ProjectDiff {
  const unreadable = { after: whyUnreadable(after, before), before: whyUnreadable(before, after) };
  for (const version of ["after", "before"] as const) {
    const message = unreadable[version];
    if (message === undefined) continue;
    // Findings elsewhere would only follow from the wrong names.
    const findings = gained.configured.filter(({ file }) => version === "after" && message.startsWith(`${file}:`));
    return { ...NO_DIFF, fault: { version, message }, findings };
  }
  const comparison = new Comparison(before, after);
  const inOrder = (all: readonly Difference[]): Difference[] =>
    sortedUniqueBy(all, ({ action, table, column, kind, setting, note }) =>
      [action, table, column, kind, setting, note].join("\0"),
    );
  const differences = inOrder(comparison.differences);
  const traceOf = downstreamTracer(comparison);
  const { broken, unexplained } = assignBlame(gained.strict, differences, comparison, (difference) => {
    const { sure, possible } = traceOf(difference);
    return [startOf(difference, comparison), ...sure, ...possible];
  });
  const all = inOrder([...differences, ...unexplained]);
  const causes = numberCauses(all, comparison);
  const followed = all.map((difference) =>
    follow(difference, traceOf(difference), broken.get(difference) ?? [], comparison),
  );
  const changes = followed.map(({ change }, at): Change => ({
    ...change,
    ...lostWithColumn(change, after),
    cause: causes[at] ?? 0,
  }));
  const fullRefresh = fullRefreshes(comparison, changes);
  const travelled = new Set<Link>();
  for (const { links } of new Set(followed.flatMap(({ traces }) => traces)))
    for (const link of links) travelled.add(link);
  const links = [...travelled].map(({ from, to, job }) => ({ from, to, job }));
  return {
    changes,
    settings: compareProjectSettings(before, after),
    findings: gained.configured,
    fullRefresh,
    plan: planRun(after, changes, fullRefresh),
    links: sortedUniqueBy(links, ({ from, to, job }) => `${nodeKey(from)}\n${nodeKey(to)}\n${job}`),
  };
}

/** Under `SYNCHRONIZE` the next run drops a column from an incremental table, and all its history with it. */
function lostWithColumn(change: Difference, after: Snapshot): Pick<Change, "loses" | "note"> {
  const { action, table, column } = change;
  const isDropped = isGone(change) && column !== undefined && table === undefined;
  return isDropped && after.action(action)?.compiled.config.onSchemaChange === "SYNCHRONIZE"
    ? { loses: "data", note: "With onSchemaChange SYNCHRONIZE, the next run drops it from every stored row." }
    : {};
}

function startOf(difference: Difference, { renames }: Comparison): Node {
  const { action, column, table = action } = difference;
  return { table: isGone(difference) ? renames.oldIdOf(table) : table, ...(column && { column }) };
}

/** What is gone can be followed only in the version that had it. The writers of one column share its trace. */
function downstreamTracer(comparison: Comparison): (difference: Difference) => Trace {
  const { before, after } = comparison;
  const traces = new Map<string, Trace>();
  return (difference) => {
    if (difference.reach === "none") return NO_TRACE;
    const version = isGone(difference) || !after.action(difference.action) ? before : after;
    const start = startOf(difference, comparison);
    return getOrCreate(traces, `${version === before} ${nodeKey(start)}`, () => trace(version, [start], "downstream"));
  };
}

function follow(
  difference: Difference,
  own: Trace,
  withFindings: readonly string[],
  comparison: Comparison,
): { change: Omit<Change, "cause">; traces: readonly Trace[] } {
  const { before, after } = comparison;
  const { reach = difference.kind === "unknown" ? "possible" : "sure" } = difference;
  const { action, table, column, setting, to, kind, note, type, loses, edits } = difference;
  const callers = reach === "none" || column !== undefined ? [] : callersOf(action, comparison);
  const throughCalls = trace(after, callers, "downstream");

  const sure = [...callers, ...nodesOf(throughCalls), ...(reach === "sure" ? nodesOf(own) : [])];
  const possible = [...throughCalls.possible, ...own.possible, ...(reach === "sure" ? [] : nodesOf(own))];
  const placed = (nodes: readonly Node[]): Affected[] => placesOf(nodes, comparison);
  const others = (nodes: readonly Node[]): Affected[] =>
    placed(nodes).filter((place) => place.column ?? place.action !== action);
  const breaks = placed([...withFindings, ...brokenBy(difference, comparison)].map((id) => ({ table: id })));
  const surely = others(sure);
  const reached = new Set(surely.map((place) => place.action));
  const unreached = breaks.filter((place) => !reached.has(place.action));
  const affects = unreached.length > 0 ? sortedUniqueBy([...surely, ...unreached], placeKey) : surely;
  const affectedKeys = new Set(possible.length > 0 ? affects.map(placeKey) : []);
  return {
    change: {
      ...{ action, table, column, setting, to, kind, note, type, loses, edits },
      file: (after.action(comparison.renames.newIdOf(action)) ?? before.action(action))?.file.path ?? "",
      breaking: breaks.length > 0,
      breaks,
      affects,
      possiblyAffects: others(possible).filter((place) => !affectedKeys.has(placeKey(place))),
    },
    traces: [own, throughCalls],
  };
}

/** A table that no action defines is stood for by the job that writes it. */
function nodesOf({ sure, links }: Trace): Node[] {
  return [...sure, ...links.filter(({ job, to }) => job !== to.table).map(({ job }) => ({ table: job }))];
}

function placesOf(nodes: readonly Node[], comparison: Comparison): Affected[] {
  const places = nodes.flatMap(({ table, column }) => {
    const action = comparison.renames.newIdOf(table);
    const file = comparison.after.graph.jobs.get(action)?.file;
    return file === undefined ? [] : { action, ...(column && { column }), file };
  });
  return sortedUniqueBy(places, placeKey);
}

function placeKey({ action, column }: Affected): string {
  return nodeKey({ table: action, column });
}

/** The actions that call a routine which this action now defines differently. */
function callersOf(action: string, { before, after }: Comparison): Node[] {
  const routinesIn = (version: Snapshot): readonly Routine[] => version.action(action)?.resolution.routines ?? [];
  const kept = new Map(routinesIn(after).map(({ id, definition }) => [id, definition]));
  const changed = routinesIn(before)
    .filter(({ id, definition }) => !isSameSql(definition, kept.get(id) ?? ""))
    .map(({ id }) => id);
  if (changed.length === 0) return [];
  return after.actions
    .filter(({ resolution }) => resolution.calls.some((id) => changed.includes(id)))
    .map(({ id }) => ({ table: id }));
}

function brokenBy(difference: Difference, comparison: Comparison): string[] {
  const { action, table = action, column, kind } = difference;
  const old = comparison.before.action(action);
  const now = comparison.after.action(action);
  if (column !== undefined) return isGone(difference) ? brokenByLossOfColumn({ table, column }, comparison) : [];
  if (!old || table !== action || !isOfOutput(difference)) return [];
  const hasLostOutput = kind === "modified" && now && definesTable(old.compiled) && !definesTable(now.compiled);
  const callers = isGone(difference) || kind === "modified" ? brokenByLossOfRoutines(old, comparison) : [];
  return [...callers, ...(isGone(difference) || hasLostOutput ? brokenByLossOf(old, comparison) : [])];
}
