import * as vscode from "vscode";
import { BASE_COMMIT_REQUEST, BRANCHES_REQUEST, type ChangesParams } from "../../server/src/protocol/changes";
import { registerCommand } from "./commands";
import type { Extension } from "./context";
import { changesRequests } from "./view/live-changes";

const UNCOMMITTED = { label: "HEAD", description: "only what is not committed yet" };

/** The command takes the base as `{base}`, and asks for it otherwise. */
export function registerChanges(extension: Extension): void {
  const { client, projects } = extension;
  registerCommand(extension, "showChanges", async (given?: { base?: string }) => {
    const uri = (await projects.pick())?.rootUri;
    if (uri === undefined) return;
    const base = given?.base ?? (await pickBase(await client.sendRequest<string[]>(BRANCHES_REQUEST, { uri })));
    if (base === undefined) return;
    const params: ChangesParams = { uri, base };
    // A mistyped ref fails here, and leaves the changes that are on show as they are.
    await client.sendRequest(BASE_COMMIT_REQUEST, params);
    changesRequests.fire(params);
  });
}

async function pickBase(branches: readonly string[]): Promise<string | undefined> {
  const other = { label: "Another ref…", description: "a tag or a commit" };
  const [trunk, ...rest] = branches.map((label) => ({ label }));
  const items = [...(trunk ? [trunk] : []), UNCOMMITTED, ...rest, other];
  const picked = await vscode.window.showQuickPick(items, { title: "Show changes since this branch left…" });
  return picked === other ? vscode.window.showInputBox({ title: "A git ref" }) : picked?.label;
}
