// Which difference brought each new finding about a missing name or a type. Those are what make a change breaking.
import { lastPart, sameName } from "../graph/column-path";
import type { Node } from "../graph/links";
import { namesColumn } from "../graph/uses";
import type { Diagnostic } from "../rules/diagnostic";
import { addTo, getOrCreate } from "../text/maps";
import { listed } from "../text/wording";
import type { Difference } from "./change";
import { isGone } from "./change";
import type { Comparison } from "./compare-actions";

const TYPE_RULES = ["type-mismatch", "config-type"];

export interface Blame {
  /** The actions that each difference breaks. */
  readonly broken: ReadonlyMap<Difference, readonly string[]>;
  /** One for each action that is broken though nothing upstream of it is seen to differ, as by a new saved schema. */
  readonly unexplained: readonly Difference[];
}

/** `reachOf` gives the columns and tables that a difference surely or possibly reaches, its own among them. */
export function assignBlame(
  gained: readonly Diagnostic[],
  differences: readonly Difference[],
  comparison: Comparison,
  reachOf: (difference: Difference) => readonly Node[],
): Blame {
  const broken = new Map<Difference, string[]>();
  const unexplained = new Map<string, Difference>();
  const upstream = new Map<string, Difference[]>();
  for (const finding of gained) {
    const { action: first, otherActions = [], missingNames = [], rule, severity, message } = finding;
    const isOfType = TYPE_RULES.includes(rule) && severity === "error";
    if (first === undefined || (missingNames.length === 0 && !isOfType)) continue;
    for (const action of [first, ...otherActions]) {
      const candidates = getOrCreate(upstream, action, () => differencesUpstreamOf(action, differences, comparison));
      const usedOf = (difference: Difference): Node[] =>
        reachOf(difference).filter((node) => isUsedBy(action, node, comparison));
      const reaches = (difference: Difference): boolean => usedOf(difference).length > 0;
      // What an edited action gets wrong by itself is a mistake of its own, and no change broke it.
      const isUntouched = comparison.isUntouched(action);
      const ofNames = (): Difference[][] => {
        const takers = differences.filter((each) => missingNames.some((name) => takesAway(each, name, comparison)));
        const upstreamTakers = takers.filter((each) => each.column === undefined || candidates.includes(each));
        return [upstreamTakers.filter(reaches), upstreamTakers];
      };
      const ofTypes = (): Difference[][] => {
        // An action's own SQL does not read its columns, but its config does.
        const retyped = candidates.filter((each) => each.type && (each.action !== action || rule === "config-type"));
        const words = new Set(message.toLowerCase().split(/[^\p{L}\p{N}_]+/u));
        const isNamed = ({ column }: Node): boolean =>
          column !== undefined && words.has(lastPart(column).toLowerCase());
        const ofThatType = retyped.filter(({ type }) => type && message.includes(type.after));
        const named = ofThatType.filter((each) => usedOf(each).some(isNamed));
        return isUntouched ? [named, ofThatType.filter(reaches), retyped.filter(reaches)] : [named];
      };
      const culprits = [
        ...(isOfType ? ofTypes() : ofNames()),
        ...(isUntouched ? [candidates.filter((each) => each.kind !== "added" && reaches(each)), candidates] : []),
      ].find(({ length }) => length > 0);
      const note = isOfType
        ? `Its types are now known not to fit: ${message}`
        : `It names ${listed(missingNames)}, which is now known not to exist.`;
      const fallback = (): Difference[] => [
        getOrCreate(unexplained, action, () => ({ action, kind: "unknown", note, reach: "none" })),
      ];
      for (const culprit of culprits ?? (isUntouched ? fallback() : [])) addTo(broken, culprit, action);
    }
  }
  return { broken, unexplained: [...unexplained.values()] };
}

/** In either version, the action's own among them. */
function differencesUpstreamOf(
  action: string,
  differences: readonly Difference[],
  { before, after, renames }: Comparison,
): Difference[] {
  const ids = new Set([
    ...before.graph.jobs.reach([renames.oldIdOf(action)], "upstream"),
    ...after.graph.jobs.reach([action], "upstream"),
  ]);
  return differences.filter((each) => ids.has(each.action) && isOfOutput(each));
}

function takesAway(difference: Difference, name: string, { before, after }: Comparison): boolean {
  const { action, column, kind } = difference;
  if (column !== undefined) return isGone(difference) && sameName(lastPart(column), name);
  const hasLostOutput =
    kind === "modified" && isOfOutput(difference) && before.definerOf(action) && !after.definerOf(action);
  return before.action(action)?.compiled.refTarget.name === name && (isGone(difference) || hasLostOutput === true);
}

/** Of the settings, only these decide whether an action has a table. */
export function isOfOutput({ setting }: Difference): boolean {
  return setting === undefined || setting === "type" || setting === "hasOutput";
}

function isUsedBy(action: string, { table, column }: Node, { before, renames }: Comparison): boolean {
  const job = before.graph.jobs.get(renames.oldIdOf(action));
  if (!job || table === job.id) return table === action || job !== undefined;
  return column === undefined
    ? [...job.reads, ...job.dependencies].includes(table)
    : namesColumn(job, { table, column });
}
