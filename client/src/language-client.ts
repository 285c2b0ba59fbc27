import * as vscode from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import type { InitializationOptions } from "../../server/src/protocol/status";
import { PROJECT_ALLOWED_NOTIFICATION } from "../../server/src/protocol/status";
import { traceChannelOf } from "./trace";

const ALLOWED_PROJECTS = "allowedProjects";

/** By path as well as by language, since another extension may claim these files under an id of its own. */
const PROJECT_FILES = [
  "**/*.sqlx",
  "**/{definitions,includes}/**/*.{js,json,sql,yaml,yml,md}",
  "**/{workflow_settings.yaml,dataform.json,package.json,sqlx-lineage.yaml}",
  "**/.sqlx-lineage/**/*.json",
];

export function createClient(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): LanguageClient {
  const server = { module: context.asAbsolutePath("dist/cli.js"), args: ["lsp"], transport: TransportKind.ipc };
  const client = new LanguageClient("sqlxLineage", "SQLX Lineage", server, {
    documentSelector: [
      { scheme: "file", language: "sqlx" },
      ...PROJECT_FILES.map((pattern) => ({ scheme: "file", pattern })),
    ],
    outputChannel: log,
    traceOutputChannel: traceChannelOf(log),
    initializationOptions: (): InitializationOptions => ({
      trusted: vscode.workspace.isTrusted,
      extended: true,
      allowedProjects: allowedProjects(context),
    }),
    middleware: {
      provideHover: (document, position, token, next) =>
        isOn("hover", document) ? next(document, position, token) : null,
      provideCodeLenses: (document, token, next) => (isOn("codeLens", document) ? next(document, token) : null),
      provideCompletionItem: (document, position, completion, token, next) =>
        isOn("completion", document) ? next(document, position, completion, token) : null,
      provideSignatureHelp: (document, position, help, token, next) =>
        isOn("completion", document) ? next(document, position, help, token) : null,
    },
  });
  client.onNotification(PROJECT_ALLOWED_NOTIFICATION, ({ root }: { root: string }) => {
    void context.workspaceState.update(ALLOWED_PROJECTS, [...allowedProjects(context), root]);
  });
  return client;
}

/** The projects outside the workspace that the user has agreed to link. */
export function allowedProjects({ workspaceState }: vscode.ExtensionContext): string[] {
  return workspaceState.get(ALLOWED_PROJECTS, []);
}

/** These can be switched off where another extension does the same job. */
function isOn(feature: "hover" | "codeLens" | "completion", document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration("sqlxLineage", document).get(`${feature}.enabled`, true);
}
