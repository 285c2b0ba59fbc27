// A step of the walkthrough ticks when its thing has been done, by whatever route, and not when its button is pressed.
import * as vscode from "vscode";
import type { Projects } from "../projects";

/** The ids of package.json. Each step there waits for the context key `sqlxLineage.done.ID`. */
export function markDone(step: "graph" | "errors" | "schemas" | "emit"): void {
  void vscode.commands.executeCommand("setContext", `sqlxLineage.done.${step}`, true);
}

/** Sees to the steps that are done in files. */
export function watchProgress(projects: Projects): vscode.Disposable {
  const schemaCounts = new Map<string, number>();
  const missingColumns = new Map<string, number>();
  const isEditing = (other: vscode.Uri): boolean =>
    vscode.workspace.textDocuments.some(({ uri, isDirty }) => isDirty && uri.toString() !== other.toString());
  return vscode.Disposable.from(
    projects.onDidChange(() => {
      for (const { rootUri, schemas } of projects.all.filter(({ state }) => state === "ready")) {
        if (schemas > (schemaCounts.get(rootUri) ?? schemas)) markDone("schemas");
        schemaCounts.set(rootUri, schemas);
      }
    }),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) {
        const count = vscode.languages.getDiagnostics(uri).filter(isMissingColumn).length;
        if (count > (missingColumns.get(uri.toString()) ?? 0) && isEditing(uri)) markDone("errors");
        if (count > 0) missingColumns.set(uri.toString(), count);
        else missingColumns.delete(uri.toString());
      }
    }),
  );
}

function isMissingColumn({ code }: vscode.Diagnostic): boolean {
  return typeof code === "object" && code.value === "unknown-column";
}
