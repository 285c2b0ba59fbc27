import { CodeActionKind, type CodeAction } from "vscode-languageserver/node";
import { reasonNotToRewrite } from "../host/disk";
import { fixesFor } from "../rules/linter";
import type { Registration } from "./context";
import { toWorkspaceEdit } from "./convert";
import { toDiagnostic } from "./diagnostics";

export const registerCodeActions: Registration = ({ connection, workspace }) => {
  connection.onCodeAction(async ({ textDocument, range, context }): Promise<CodeAction[]> => {
    const located = workspace.locate(textDocument.uri);
    if (!located || context.only?.includes(CodeActionKind.QuickFix) === false) return [];
    const { project, path } = located;
    // A fix may edit other files, so it needs the present text of all of them.
    const { snapshot, diagnostics } = await project.fresh();
    const lines = snapshot.files.get(path)?.lines;
    if (!lines) return [];

    const [start, end] = [lines.offsetAt(range.start), lines.offsetAt(range.end)];
    const inRange = (diagnostics.get(path) ?? []).filter(({ span }) => span.start <= end && start <= span.end);
    return inRange.flatMap((diagnostic) =>
      fixesFor(diagnostic, snapshot)
        .filter(({ edits }) => !reasonNotToRewrite(project.root, snapshot.files, edits))
        .map((fix, index) => ({
          title: fix.title,
          kind: CodeActionKind.QuickFix,
          isPreferred: index === 0,
          diagnostics: [toDiagnostic({ project, snapshot }, diagnostic)],
          edit: toWorkspaceEdit({ project, snapshot }, fix),
        })),
    );
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
};
