// One cause is one finding: a line that serves many actions is reported once, with those actions.
import type { Snapshot } from "../analysis/snapshot";
import { targetOfTable } from "../project/action";
import { groupBy } from "../text/maps";
import { sortedUnique } from "../text/order";
import { counted } from "../text/plural";
import { listed } from "../text/wording";
import type { Diagnostic } from "./diagnostic";

export interface Cause extends Diagnostic {
  /** Set where several actions have the fault: all their ids. */
  readonly actions?: readonly string[];
  /** What is said of the other actions, where that differs from `message`. */
  readonly otherMessages?: readonly string[];
}

/** For people. Fixes and comparisons need each action's own diagnostic. */
export function byCause(diagnostics: readonly Diagnostic[]): Cause[] {
  const atOnePlace = groupBy(diagnostics, ({ file, span, rule, severity }) =>
    [file, span.start, span.end, rule, severity].join("\n"),
  );
  return [...atOnePlace.values()].flatMap((group): Cause[] => {
    const [first, ...rest] = group;
    const actions = sortedUnique(group.flatMap(actionsOf));
    if (!first || actions.length < 2) return group;
    const names = listed(actions.map((id) => targetOfTable(id).name));
    const message = `${first.message} Found in ${counted(actions.length, "action")}: ${names}.`;
    return [
      { ...first, message, actions, ...(rest.length > 0 && { otherMessages: rest.map((each) => each.message) }) },
    ];
  });
}

export function actionsOf({ action, otherActions = [] }: Diagnostic): string[] {
  return action === undefined ? [] : [action, ...otherActions];
}

/** Whether it is about any of the actions. A built-in assertion is part of its table's config. */
export function concerns(snapshot: Snapshot, diagnostic: Diagnostic, ids: ReadonlySet<string>): boolean {
  const owners =
    diagnostic.action === undefined ? snapshot.actionsIn(diagnostic.file).map(({ id }) => id) : actionsOf(diagnostic);
  return owners.some((id) => ids.has(id) || ids.has(snapshot.action(id)?.compiled.parent ?? id));
}
