// Offers each project's MCP server to the editor's agents, in those versions of VS Code that have the API.
import * as vscode from "vscode";
import type { Extension } from "./context";
import { allowedProjects } from "./language-client";

/** The part of VS Code 1.101 that is used here. The types that we build against are those of our minimum version. */
interface McpApi {
  readonly lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
  readonly McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
  ) => object;
}

export function registerMcp({ context, projects }: Extension): void {
  const api = vscode as unknown as McpApi;
  const changed = new vscode.EventEmitter<void>();
  const commands = (): { label: string; args: string[] }[] => {
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
    // A linked project's code runs only where the user has agreed to that.
    const within = [...folders, ...allowedProjects(context)].flatMap((folder) => ["--link-within", folder]);
    return (vscode.workspace.isTrusted ? projects.all : []).map(({ name, rootUri }) => {
      const root = vscode.Uri.parse(rootUri).fsPath;
      const args = [context.asAbsolutePath("dist/cli.js"), "mcp", root, "--link-within", root, ...within];
      return { label: `SQLX Lineage (${name})`, args };
    });
  };
  const registration = api.lm?.registerMcpServerDefinitionProvider?.("sqlxLineage.mcp", {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions: () =>
      commands().map(
        ({ label, args }) =>
          new api.McpStdioServerDefinition(label, process.execPath, args, { ELECTRON_RUN_AS_NODE: "1" }),
      ),
  });
  let offered = "";
  const listener = projects.onDidChange(() => {
    // A project's status changes at each keystroke, and its command seldom does.
    if (offered !== (offered = JSON.stringify(commands()))) changed.fire();
  });
  context.subscriptions.push(changed, listener, ...(registration ? [registration] : []));
}
