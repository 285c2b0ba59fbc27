// What to ask for a state, and what a change of state may move.
import type { FocusQuery } from "../../server/src/protocol/view";
import type { Density } from "./picture/density";
import type { Overlay } from "./picture/overlay";
import type { Cause } from "./presenter";
import { selectedColumn, type Choice, type ViewState } from "./state";

export function focusQueryOf(state: ViewState, overlay: Overlay | undefined, density: Density): FocusQuery {
  const { center, expansions, indirect } = state;
  const chosen = Object.entries(state.cards).flatMap(([id, { open }]) =>
    open === undefined ? [] : [[id, open] as const],
  );
  const shared = { kind: "focus", expansions, indirect, column: selectedColumn(state) } as const;
  if (!overlay)
    return {
      ...shared,
      centers: center === undefined ? [] : [center],
      hops: density.hops,
      columns: state.columns === "near" ? density.columns : state.columns,
      opened: chosen,
    };
  const changed = overlay.shown.filter((id) => overlay.columnsOf(id).length > 0).map((id) => [id, true] as const);
  return { ...shared, centers: overlay.shown, hops: 0, columns: "none", opened: [...changed, ...chosen] };
}

export function causeOf(choice: Choice, before: ViewState, after: ViewState): Cause {
  const differs = (...keys: (keyof ViewState)[]): boolean =>
    keys.some((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  if (differs("project", "mode") || (after.mode === "focus" && differs("center", "columns")))
    return { kind: "subject" };
  if (differs("groupBy", "filters", "groupsOpen") || (choice.type === "set" && choice.values.groupsOpen !== undefined))
    return { kind: "subject" };
  // The list takes its room from the graph.
  if (differs("listsChanges")) return { kind: "subject" };
  if (differs("selected")) {
    const { selected } = after;
    const hasPath = selected?.column !== undefined || before.selected?.column !== undefined;
    if (!selected)
      return hasPath ? { kind: "reshape", anchor: before.selected, seek: "selection" } : { kind: "steady" };
    return hasPath || after.mode !== "focus"
      ? { kind: "reshape", anchor: selected, seek: "selection" }
      : { kind: "steady" };
  }
  if (differs("indirect"))
    return after.selected?.column === undefined ? { kind: "steady" } : { kind: "reshape", anchor: after.selected };
  if (choice.type === "set" || choice.type === "select" || choice.type === "center") return { kind: "steady" };
  if (choice.type === "card" && choice.values.filter !== undefined) return { kind: "steady" };
  return { kind: "reshape", anchor: { table: choice.id }, seek: choice.type === "expand" ? "additions" : undefined };
}

/** When drawings are skipped, the one that follows must move as much as any of them would have. */
export function strongerOf(earlier: Cause | undefined, later: Cause): Cause {
  return earlier && (earlier.kind === "subject" || later.kind === "steady") ? earlier : later;
}
