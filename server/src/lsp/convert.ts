// From the engine's files and spans to the protocol's URIs and ranges.
import * as lsp from "vscode-languageserver/node";
import type { Snapshot } from "../analysis/snapshot";
import type { FileChanges } from "../project/files";
import type { Cursor } from "../semantics/cursor";
import { groupBy } from "../text/maps";
import type { Location } from "../text/span";
import type { LiveProject } from "./live-project";

const FILE_START = lsp.Range.create(0, 0, 0, 0);

/** Spans mean something only in the snapshot that they came from. */
export interface AnalyzedProject {
  readonly project: LiveProject;
  readonly snapshot: Snapshot;
}

export type ProjectCursor = Cursor & AnalyzedProject;

export function toLocation(analyzed: AnalyzedProject, location: Location): lsp.Location {
  return { uri: analyzed.project.uriOf(location.file), range: analyzed.snapshot.files.rangeOf(location) };
}

/** Plain `changes`, which every client takes, unless files must be created. */
export function toWorkspaceEdit(analyzed: AnalyzedProject, { edits, newFiles = [] }: FileChanges): lsp.WorkspaceEdit {
  const changes = [...groupBy(edits, ({ file }) => file)].map(([file, inFile]): [string, lsp.TextEdit[]] => [
    analyzed.project.uriOf(file),
    inFile.map((edit) => lsp.TextEdit.replace(analyzed.snapshot.files.rangeOf(edit), edit.text)),
  ]);
  if (newFiles.length === 0) return { changes: Object.fromEntries(changes) };

  const change = (uri: string, textEdits: lsp.TextEdit[]): lsp.TextDocumentEdit =>
    lsp.TextDocumentEdit.create({ uri, version: null }, textEdits);
  const creations = newFiles.flatMap(({ file, text }) => {
    const uri = analyzed.project.uriOf(file);
    return [lsp.CreateFile.create(uri), change(uri, [lsp.TextEdit.replace(FILE_START, text)])];
  });
  return { documentChanges: [...creations, ...changes.map(([uri, textEdits]) => change(uri, textEdits))] };
}
