// A copy of the example project, for a user who has no project at hand.
import { homedir } from "node:os";
import * as vscode from "vscode";

const NAME = "sqlx-lineage-example";

/** Never overwrites: an earlier copy may have been edited. */
export async function openExample({ extensionUri }: vscode.ExtensionContext): Promise<void> {
  const [open] = vscode.workspace.workspaceFolders ?? [];
  const [parent] =
    (await vscode.window.showOpenDialog({
      title: `Where should the folder ${NAME} go?`,
      openLabel: "Copy Here",
      defaultUri: open?.uri ?? vscode.Uri.file(homedir()),
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  if (!parent) return;
  const taken = new Set((await vscode.workspace.fs.readDirectory(parent)).map(([name]) => name.toLowerCase()));
  let name = NAME;
  for (let count = 2; taken.has(name); count++) name = `${NAME}-${count}`;
  const copy = vscode.Uri.joinPath(parent, name);
  await vscode.workspace.fs.copy(vscode.Uri.joinPath(extensionUri, "examples"), copy);
  await (vscode.workspace.getWorkspaceFolder(copy)
    ? vscode.commands.executeCommand("revealInExplorer", copy)
    : vscode.commands.executeCommand("vscode.openFolder", copy, { forceNewWindow: open !== undefined }));
}
