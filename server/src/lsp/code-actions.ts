import { CodeActionKind, type CodeAction } from "vscode-languageserver/node";
import { refactorsAt } from "../features/refactors/refactors";
import { reasonNotToRewrite } from "../host/disk";
import { fixesFor } from "../rules/linter";
import type { Registration } from "./context";
import { toWorkspaceEdit } from "./convert";
import { toDiagnostic } from "./diagnostics";

const KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite];

export const registerCodeActions: Registration = ({ connection, workspace }) => {
  connection.onCodeAction(async ({ textDocument, range, context }): Promise<CodeAction[]> => {
    const located = workspace.locate(textDocument.uri);
    const isWanted = (kind = ""): boolean =>
      context.only?.some((each) => `${kind}.`.startsWith(each && `${each}.`)) ?? true;
    if (!located || !KINDS.some(isWanted)) return [];
    const { project, path } = located;
    // A fix may edit other files, so it needs the present text of all of them.
    const { snapshot, diagnostics } = await project.fresh();
    const file = snapshot.files.get(path);
    if (!file) return [];
    const { lines } = file;

    const [start, end] = [lines.offsetAt(range.start), lines.offsetAt(range.end)];
    const inRange = (diagnostics.get(path) ?? []).filter(({ span }) => span.start <= end && start <= span.end);
    const fixes = inRange.flatMap((diagnostic) =>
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
    const refactors = refactorsAt({ snapshot, file, offset: start })
      .filter(({ edits }) => !reasonNotToRewrite(project.root, snapshot.files, edits))
      .map(({ title, edits, isFix }) => ({
        title,
        kind: isFix ? CodeActionKind.QuickFix : CodeActionKind.RefactorRewrite,
        edit: toWorkspaceEdit({ project, snapshot }, { edits }),
      }));
    return [...fixes, ...refactors].filter(({ kind }) => isWanted(kind));
  });
  return { codeActionProvider: { codeActionKinds: KINDS } };
};
