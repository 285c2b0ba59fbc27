// What changed between two versions of a project, and what each change reaches.
import type { Snapshot } from "../analysis/snapshot";
import type { Link, Node } from "../graph/links";
import { nodeKey } from "../graph/links";
import { definesTable } from "../project/action";
import type { Routine } from "../resolve/catalog";
import type { Diagnostic } from "../rules/diagnostic";
import { trace, type Trace } from "../semantics/trace";
import { memoize } from "../text/memoize";
import { sortedUniqueBy } from "../text/order";
import { assignBlame } from "./blame";
import { brokenByLossOf, brokenByLossOfColumn, brokenByLossOfRoutines } from "./breakage";
import { isSameSql } from "./canonical-form";
import type { Affected, Change, Difference, ProjectDiff } from "./change";
import { isGone } from "./change";
import { Comparison } from "./compare-actions";
import { fullRefreshes } from "./full-refresh";

const NO_TRACE: Trace = { sure: [], possible: [], links: [] };

/** `gained` are the findings of `after` that `before` lacks. */
export function diffProjects(before: Snapshot, after: Snapshot, gained: readonly Diagnostic[]): ProjectDiff {
  const comparison = new Comparison(before, after);
  const inOrder = (all: readonly Difference[]): Difference[] =>
    sortedUniqueBy(all, ({ action, table, column, kind, note }) => [action, table, column, kind, note].join("\0"));
  const differences = inOrder(comparison.differences);
  const traceOf = memoize((difference: Difference) => traceDownstream(difference, comparison));
  const { broken, unexplained } = assignBlame(gained, differences, comparison, (difference) => {
    const { sure, possible } = traceOf(difference);
    return [startOf(difference, comparison), ...sure, ...possible];
  });
  const followed = inOrder([...differences, ...unexplained]).map((difference) =>
    follow(difference, traceOf(difference), broken.get(difference) ?? [], comparison),
  );
  const changes = followed.map(({ change }) => change);
  const links = followed.flatMap((each) => each.links).map(({ from, to, job }) => ({ from, to, job }));
  return {
    changes,
    fullRefresh: fullRefreshes(comparison, changes),
    links: sortedUniqueBy(links, ({ from, to, job }) => `${nodeKey(from)}\n${nodeKey(to)}\n${job}`),
  };
}

function startOf(difference: Difference, { renames }: Comparison): Node {
  const { action, column, table = action } = difference;
  return { table: isGone(difference) ? renames.oldIdOf(table) : table, ...(column && { column }) };
}

/** What is gone can be followed only in the version that had it. */
function traceDownstream(difference: Difference, comparison: Comparison): Trace {
  const { before, after } = comparison;
  const version = isGone(difference) || !after.action(difference.action) ? before : after;
  return difference.reach === "none" ? NO_TRACE : trace(version, [startOf(difference, comparison)], "downstream");
}

function follow(
  difference: Difference,
  own: Trace,
  withFindings: readonly string[],
  comparison: Comparison,
): { change: Change; links: readonly Link[] } {
  const { before, after } = comparison;
  const { reach = difference.kind === "unknown" ? "possible" : "sure", ...shown } = difference;
  const { action, column } = difference;
  const callers = reach === "none" || column !== undefined ? [] : callersOf(action, comparison);
  const throughCalls = trace(after, callers, "downstream");

  const sure = [...callers, ...nodesOf(throughCalls), ...(reach === "sure" ? nodesOf(own) : [])];
  const possible = [...throughCalls.possible, ...own.possible, ...(reach === "sure" ? [] : nodesOf(own))];
  const placed = (nodes: readonly Node[]): Affected[] => placesOf(nodes, comparison);
  const others = (nodes: readonly Node[]): Affected[] =>
    placed(nodes).filter((place) => place.column ?? place.action !== action);
  const breaks = placed([...withFindings, ...brokenBy(difference, comparison)].map((id) => ({ table: id })));
  const reached = new Set(others(sure).map((place) => place.action));
  const unreached = breaks.filter((place) => !reached.has(place.action));
  const affects = sortedUniqueBy([...others(sure), ...unreached], placeKey);
  const affectedKeys = new Set(affects.map(placeKey));
  return {
    change: {
      ...shown,
      file: (after.action(comparison.renames.newIdOf(action)) ?? before.action(action))?.file.path ?? "",
      breaking: breaks.length > 0,
      breaks,
      affects,
      possiblyAffects: others(possible).filter((place) => !affectedKeys.has(placeKey(place))),
    },
    links: [...own.links, ...throughCalls.links],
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
  if (!old || table !== action) return [];
  const hasLostOutput = kind === "modified" && now && definesTable(old.compiled) && !definesTable(now.compiled);
  const callers = isGone(difference) || kind === "modified" ? brokenByLossOfRoutines(old, comparison) : [];
  return [...callers, ...(isGone(difference) || hasLostOutput ? brokenByLossOf(old, comparison) : [])];
}
