// Asks once before events go to Google, or to a place that the workspace chose, and each time before kept
// events go elsewhere than they were meant to.
import * as vscode from "vscode";
import type { EmitPlan, PlannedDestination } from "../../../server/src/protocol/emit";
import { asPlainText, eventCount } from "../messages";

const CONFIRMED = "sqlxLineage.emit.confirmed";
const SEND = "Send";
const PREVIEW = "Preview";

/**
 * The question is a notification rather than a dialog, so that the preview can be read beside it and no stray key
 * press answers it. Only its Send button is a yes.
 */
export async function confirm(plan: EmitPlan, state: vscode.Memento, preview: () => Promise<void>): Promise<boolean> {
  for (const destination of plan.destinations) {
    const confirmed = state.get<string[]>(CONFIRMED, []);
    if (!(destination.fromWorkspace || destination.notice) || confirmed.includes(destination.description)) continue;
    const ask = (): Thenable<string | undefined> =>
      vscode.window.showWarningMessage(question(destination, plan.events), SEND, PREVIEW, "Cancel");
    let answer = await ask();
    for (; answer === PREVIEW; answer = await ask()) await preview();
    if (answer !== SEND) return false;
    if (!destination.isRedirected) await state.update(CONFIRMED, [...confirmed, destination.description]);
  }
  return true;
}

function question({ description, fromWorkspace, notice }: PlannedDestination, events: number): string {
  const sentences = [
    `Send ${eventCount(events)}? They go to ${description}.`,
    fromWorkspace && "A file in this workspace chose that destination. Events hold your table names, columns and SQL.",
    notice,
  ];
  return asPlainText(sentences.filter(Boolean).join(" "));
}
