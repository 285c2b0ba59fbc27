import { createConnection, ProposedFeatures, type InitializeParams } from "vscode-languageserver/node";
import { name, version } from "../../../package.json";
import type { InitializationOptions } from "../protocol/status";
import { registerChanges } from "./changes";
import { registerCodeActions } from "./code-actions";
import { registerCodeLens } from "./code-lens";
import { registerCompiledSql } from "./compiled-sql";
import { registerCompletion } from "./completion";
import type { Registration, ServerContext } from "./context";
import { registerDiagnostics } from "./diagnostics";
import { registerDiskChanges } from "./disk-changes";
import { registerDocuments } from "./documents";
import { registerEmit } from "./emit";
import { registerImports } from "./imports";
import { registerNavigation } from "./navigation";
import { diskPathOf } from "./paths";
import { registerProjectLinks } from "./project-links";
import { registerRename } from "./rename";
import { registerStatus } from "./status";
import { registerSymbols } from "./symbols";
import { registerView } from "./view";
import { Workspace } from "./workspace";

const PARTS: Registration[] = [
  registerDocuments,
  registerDiskChanges,
  registerProjectLinks,
  registerDiagnostics,
  registerCodeActions,
  registerStatus,
  registerNavigation,
  registerCompletion,
  registerSymbols,
  registerCodeLens,
  registerRename,
  registerView,
  registerCompiledSql,
  registerEmit,
  registerChanges,
  registerImports,
];

export function startServer(transport: "stdio" | "ipc"): void {
  const connection =
    transport === "ipc"
      ? createConnection(ProposedFeatures.all)
      : createConnection(ProposedFeatures.all, process.stdin, process.stdout);

  connection.onInitialize((params) => {
    const {
      trusted,
      extended = false,
      allowedProjects = [],
    } = (params.initializationOptions ?? {}) as InitializationOptions;
    const workspace = new Workspace(trusted !== false, foldersOf(params));
    const initialized = new Promise<void>((resolve) => {
      connection.onInitialized(() => {
        resolve();
        workspace.discover();
      });
    });
    connection.onShutdown(() => workspace.dispose());
    process.on("exit", () => workspace.dispose());

    const context: ServerContext = {
      connection,
      workspace,
      client: params.capabilities,
      extended,
      allowedProjects,
      initialized,
    };
    const capabilities = Object.fromEntries(PARTS.flatMap((register) => Object.entries(register(context))));
    return { capabilities, serverInfo: { name, version } };
  });
  connection.listen();
}

function foldersOf({ workspaceFolders, rootUri, rootPath }: InitializeParams): string[] {
  const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : undefined);
  return uris?.flatMap((uri) => diskPathOf(uri) ?? []) ?? (rootPath ? [rootPath] : []);
}
