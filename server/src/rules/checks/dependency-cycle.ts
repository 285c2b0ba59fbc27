import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { findCycles, shortestPath } from "../../graph/cycles";
import { replace } from "../../project/object-edits";
import { sitesOfRef } from "../../project/ref-sites";
import { configOf } from "../../semantics/action-sites";
import { dependenciesOf } from "../../semantics/actions";
import { outline, per } from "../../semantics/aspects";
import { counted } from "../../text/plural";
import type { Fix } from "../diagnostic";
import type { Finding, Rule } from "../rule";
import { askOf, definitionOf, placeOfAction, placesOfRef } from "../support/places";

/** In a larger tangle, a path for each of its members would be slow to find and too long to read. */
const MAX_TRACED = 30;

export const dependencyCycle: Rule<string> = {
  code: "dependency-cycle",
  severity: "error",
  docs: {
    what: "An action depends on itself, directly or through others.",
    why: "No order of the run can satisfy that, so Dataform refuses to compile the project.",
    example: {
      "definitions/orders.sqlx": 'config { type: "table" }\nSELECT id FROM ${ref("report")}',
      "definitions/report.sqlx": 'config { type: "table" }\nSELECT id FROM ${ref("orders")}',
    },
    fix: "Remove one of the dependencies. Where an incremental table refers to itself, the quick fix and `lint --fix` write `self()`.",
  },

  checkProject(snapshot) {
    return [...cyclesOf(snapshot)].flatMap(([id, group]) => {
      const action = snapshot.action(id);
      // A built-in assertion cannot help depending on its table.
      if (!action || action.compiled.parent !== undefined) return [];
      return action.compiled.dependencies
        .filter((next) => group.has(next))
        .flatMap((next) => findingsFor(snapshot, action, next, group))
        .map((finding) => ({ ...finding, action: id }));
    });
  },

  fixes(id, snapshot): Fix[] {
    const action = snapshot.action(id);
    const refs = action?.compiled.refs.filter(
      ({ via, matches }) => (via === "ref" || via === "dependency") && matches.includes(id),
    );
    if (!action?.file.path.endsWith(".sqlx") || !refs?.every(({ via }) => via === "ref")) return [];
    const edits = refs
      .flatMap((ref) => sitesOfRef(ref, configOf(snapshot, action)))
      .map(({ span }) => replace(action.file, span, "self()"));
    return edits.length > 0 ? [{ title: "Change to self()", safe: action.compiled.type === "incremental", edits }] : [];
  },
};

const cyclesOf = per(outline, (snapshot) =>
  findCycles(snapshot.mayHaveCycle ? snapshot.actions.map(({ id }) => id) : [], (id) => dependenciesOf(snapshot, id)),
);

function findingsFor(
  snapshot: Snapshot,
  action: AnalyzedAction,
  next: string,
  group: ReadonlySet<string>,
): Finding<string>[] {
  const refs = action.compiled.refs.filter(
    ({ via, matches }) => (via === "ref" || via === "dependency") && matches.includes(next),
  );
  const places =
    refs.length > 0 ? refs.flatMap((ref) => placesOfRef(action, ref, askOf(snapshot))) : [placeOfAction(action)];
  if (next === action.id) {
    const message = "This action depends on itself. To read its own table, use self().";
    return places.map((place) => ({ ...place, message, subject: action.id }));
  }
  const within = (id: string): string[] => dependenciesOf(snapshot, id).filter((other) => group.has(other));
  const path = group.size <= MAX_TRACED ? shortestPath(next, action.id, within) : undefined;
  const nameOf = (id: string): string => snapshot.action(id)?.compiled.refTarget.name ?? id;
  const cycle = path ? `: ${[action.id, ...path].map(nameOf).join(" → ")}` : ` among ${counted(group.size, "action")}`;
  const message = `This dependency is part of a cycle${cycle}. Remove one of its dependencies.`;
  const related = (path?.slice(0, -1) ?? [next]).flatMap((id) => definitionOf(snapshot, id));
  return places.map((place) => ({ ...place, message, related }));
}
