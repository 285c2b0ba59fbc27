import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { registerChanges } from "./changes";
import { registerCompiledSql } from "./compiled-sql";
import type { Extension } from "./context";
import { registerEmit } from "./emit/register";
import { registerImports } from "./imports/register";
import { createClient } from "./language-client";
import { registerMcp } from "./mcp";
import { Projects } from "./projects";
import { registerRename } from "./rename/register";
import { registerStatusBar } from "./status-bar";
import { registerView } from "./view/register";
import { registerWalkthrough } from "./walkthrough/register";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("SQLX Lineage", { log: true });
  client = createClient(context, log);
  const extension: Extension = { context, client, log, projects: new Projects(client) };
  context.subscriptions.push(
    log,
    extension.projects,
    vscode.commands.registerCommand("sqlxLineage.showLog", () => log.show()),
    vscode.commands.registerCommand("sqlxLineage.restart", () => client?.restart()),
    // The server learns of trust when it starts.
    vscode.workspace.onDidGrantWorkspaceTrust(() => client?.restart()),
  );
  for (const register of [
    registerStatusBar,
    registerRename,
    registerView,
    registerCompiledSql,
    registerEmit,
    registerChanges,
    registerImports,
    registerMcp,
    registerWalkthrough,
  ])
    register(extension);
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
