// Which difference brought each new finding about a missing name or a type. Those are what make a change breaking.
import { lastPart, sameName } from "../graph/column-path";
import type { Node } from "../graph/links";
import type { Diagnostic } from "../rules/diagnostic";
import { addTo, getOrCreate } from "../text/maps";
import { listed } from "../text/wording";
import type { Difference } from "./change";
import { isGone } from "./change";
import type { Comparison } from "./compare-actions";

const TYPE_RULES = ["type-mismatch", "config-type"];

/** For each action, by its earlier id: the differences that reach it, each with what the action uses of that reach. */
type Uses = Map<string, Map<Difference, Node[]>>;

const NO_USES: ReadonlyMap<Difference, Node[]> = new Map();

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
  const ofOutputs = differences.filter(isOfOutput);
  const upstream = new Map<string, Set<Difference>>();
  const takers = new Map<string, Difference[]>();
  let uses: Uses | undefined;
  for (const finding of gained) {
    const { action: first, otherActions = [], missingNames = [], rule, severity, message } = finding;
    const isOfType = TYPE_RULES.includes(rule) && severity === "error";
    if (first === undefined || (missingNames.length === 0 && !isOfType)) continue;
    for (const action of [first, ...otherActions]) {
      const used = (uses ??= usesOf(ofOutputs, comparison, reachOf)).get(comparison.renames.oldIdOf(action)) ?? NO_USES;
      const reaching = [...used.keys()];
      const candidates = (): Set<Difference> =>
        getOrCreate(upstream, action, () => new Set(differencesUpstreamOf(action, ofOutputs, comparison)));
      // What an edited action gets wrong by itself is a mistake of its own, and no change broke it.
      const isUntouched = comparison.isUntouched(action);
      // The likeliest culprits first. The later lists cost more, and are seldom needed.
      function* suspects(): Generator<Difference[]> {
        if (isOfType) {
          // An action's own SQL does not read its columns, but its config does.
          const retyped = reaching.filter((each) => each.type && (each.action !== action || rule === "config-type"));
          const words = new Set(message.toLowerCase().split(/[^\p{L}\p{N}_]+/u));
          const isNamed = ({ column }: Node): boolean =>
            column !== undefined && words.has(lastPart(column).toLowerCase());
          const ofThatType = retyped.filter(({ type }) => type && message.includes(type.after));
          yield ofThatType.filter((each) => used.get(each)?.some(isNamed));
          if (isUntouched) yield* [ofThatType, retyped];
        } else {
          yield reaching.filter((each) => missingNames.some((name) => takesAway(each, name, comparison)));
          const takersOf = (name: string): Difference[] =>
            getOrCreate(takers, name, () => differences.filter((each) => takesAway(each, name, comparison)));
          yield [...new Set(missingNames.flatMap(takersOf))].filter(
            (each) => each.column === undefined || candidates().has(each),
          );
        }
        if (!isUntouched) return;
        yield reaching.filter(({ kind }) => kind !== "added");
        yield [...candidates()];
      }
      let culprits: Difference[] | undefined;
      for (const list of suspects()) if ((culprits = list.length > 0 ? list : undefined)) break;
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
  return differences.filter((each) => ids.has(each.action));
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

function usesOf(
  differences: readonly Difference[],
  { before: { graph } }: Comparison,
  reachOf: (difference: Difference) => readonly Node[],
): Uses {
  const uses: Uses = new Map();
  for (const difference of differences) {
    for (const node of reachOf(difference)) {
      const { table, column } = node;
      const jobs =
        column === undefined
          ? [...graph.jobs.readersOf(table), ...graph.jobs.dependentsOf(table)]
          : graph.jobsNaming({ table, column });
      for (const user of new Set([table, ...jobs.map(({ id }) => id)])) {
        const ofUser = getOrCreate(uses, user, () => new Map<Difference, Node[]>());
        addTo(ofUser, difference, node);
      }
    }
  }
  return uses;
}
