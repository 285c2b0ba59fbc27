// What each part of the extension is given.
import type * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Projects } from "./projects";

export interface Extension {
  readonly context: vscode.ExtensionContext;
  readonly client: LanguageClient;
  readonly projects: Projects;
  readonly log: vscode.LogOutputChannel;
}
