import { CodeLensRefreshRequest } from "vscode-languageserver/node";
import type { Snapshot } from "../analysis/snapshot";
import { lensesIn, type Lens } from "../features/code-lens";
import { memoize } from "../text/memoize";
import type { Registration } from "./context";
import type { LiveProject } from "./live-project";

export const registerCodeLens: Registration = ({ connection, workspace, client }) => {
  /** What the client was last told, by path. An edit elsewhere can change it. */
  const shownIn = memoize<LiveProject, Map<string, string>>(() => new Map());

  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    const document = await workspace.documentAt(uri);
    if (!document) return null;
    const { project, snapshot, file } = document;
    const lenses = lensesIn(snapshot, file);
    shownIn(project).set(file.path, digest(lenses));
    return lenses.map(({ span, title, action }) => ({
      range: file.lines.rangeOf(span),
      command: { title, command: "sqlxLineage.showGraph", arguments: [{ uri, action }] },
    }));
  });

  if (client.workspace?.codeLens?.refreshSupport) {
    workspace.on("added", (project) =>
      project.on("analyzed", ({ snapshot }) => {
        if (!forgetChanged(shownIn(project), project, snapshot)) return;
        // A client that is closing may never answer.
        connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined);
      }),
    );
  }
  return { codeLensProvider: { resolveProvider: false } };
};

/** Whether the lenses of any open file are out of date. */
function forgetChanged(shown: Map<string, string>, project: LiveProject, snapshot: Snapshot): boolean {
  let changed = false;
  for (const [path, before] of shown) {
    const file = project.files.documents.has(path) ? snapshot.files.get(path) : undefined;
    if (file && digest(lensesIn(snapshot, file)) === before) continue;
    shown.delete(path);
    changed ||= file !== undefined;
  }
  return changed;
}

function digest(lenses: readonly Lens[]): string {
  return JSON.stringify(lenses.map(({ title, action }) => [title, action]));
}
