// Rename Column: F2 may belong to another extension, so the same rename is a command of ours.
import * as vscode from "vscode";
import type { WorkspaceEdit } from "vscode-languageclient/node";
import * as protocol from "../../../server/src/protocol/rename";
import { registerCommand } from "../commands";
import type { Extension } from "../context";

export function registerRename(extension: Extension): void {
  // A menu passes the file's URI, which is no name.
  registerCommand(extension, "renameColumn", (argument: unknown) =>
    renameColumn(extension, typeof argument === "string" ? argument : undefined),
  );
}

async function renameColumn({ client }: Extension, givenName: string | undefined): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  await client.start();
  const cursor =
    editor && client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.start);
  const subject =
    cursor && (await client.sendRequest<protocol.RenameSubject | null>(protocol.RENAME_SUBJECT_REQUEST, cursor));
  if (!subject) return void vscode.window.showInformationMessage("Put the cursor on a column's name to rename it.");

  const newName = givenName ?? (await askName(subject));
  if (!newName || newName === subject.name) return;
  const reach = subject.starts && givenName === undefined ? await askReach(subject.starts) : "nearest";
  if (!reach) return;

  const params: protocol.RenamePreviewParams = { ...cursor, newName, reach };
  const edit = await client.sendRequest<WorkspaceEdit>(protocol.RENAME_PREVIEW_REQUEST, params);
  await vscode.workspace.applyEdit(await client.protocol2CodeConverter.asWorkspaceEdit(edit), { isRefactoring: true });
}

async function askName({ kind, name }: protocol.RenameSubject): Promise<string | undefined> {
  const prompt = "You will see every change before it is made.";
  return (await vscode.window.showInputBox({ title: `Rename ${kind} ${name}`, value: name, prompt }))?.trim();
}

async function askReach(starts: Record<protocol.Reach, string>): Promise<protocol.Reach | undefined> {
  const choices = [
    {
      reach: "nearest",
      label: `From ${starts.nearest} on`,
      detail: "It gets an alias there. Tables upstream stay as they are.",
    },
    { reach: "first", label: `From ${starts.first} on`, detail: "That is where the column first gets this name." },
  ] as const;
  return (await vscode.window.showQuickPick(choices, { title: "Where should the new name start?" }))?.reach;
}
