// A file's diagnostics, by the card that shows them.
import type { Snapshot } from "../../analysis/snapshot";
import type { ViewProblem } from "../../protocol/view";
import type { Diagnostic } from "../../rules/diagnostic";
import { addTo } from "../../text/maps";
import { ownersAt } from "./focus";
import { placeOf } from "./steps";

/** Shares a file's errors and warnings out among its actions. */
export function problemsByAction(
  snapshot: Snapshot,
  file: string,
  diagnostics: readonly Diagnostic[],
): Map<string, ViewProblem[]> {
  const problems = new Map<string, ViewProblem[]>();
  for (const diagnostic of diagnostics) {
    const { severity, message, span, action } = diagnostic;
    if (severity !== "error" && severity !== "warning") continue;
    const [owner, rival] = action === undefined ? ownersAt(snapshot, file, span.start) : [];
    const id = action ?? (rival ? undefined : owner?.id);
    if (id !== undefined) addTo(problems, id, { severity, message, place: placeOf(snapshot, diagnostic) });
  }
  return problems;
}
