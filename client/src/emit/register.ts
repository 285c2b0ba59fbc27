import { posix } from "node:path";
import * as vscode from "vscode";
import type { EmitScope } from "../../../server/src/protocol/emit";
import { registerCommand } from "../commands";
import type { Extension } from "../context";
import { Emitter, type Selection } from "./emitter";
import { askForScope } from "./scope";

/** A menu passes the file. The graph passes the project and perhaps an action. The palette passes nothing. */
type Argument = vscode.Uri | { uri?: vscode.Uri | string; action?: string; scope?: EmitScope };

export function registerEmit(extension: Extension): void {
  const emitter = new Emitter(extension);
  const commands: Record<string, (selection: Selection) => Promise<unknown>> = {
    emit: (selection) => emitter.emit(selection),
    previewEvents: (selection) => emitter.preview(selection),
    resendEvents: (selection) => emitter.emit({ ...selection, scope: "kept" }),
    setUpCatalog: (selection) => emitter.setUp(selection),
    setApiKey: (selection) => emitter.setKey(selection),
    async emitAction(selection) {
      const { action, uri } = selection;
      const isProject = action === undefined && extension.projects.holding(uri)?.rootUri === uri.toString();
      const choice = await askForScope(action ?? posix.basename(uri.path), isProject);
      return choice && emitter[choice.preview ? "preview" : "emit"]({ ...selection, scope: choice.scope });
    },
  };
  for (const [name, run] of Object.entries(commands)) {
    const command = async (argument?: Argument): Promise<unknown> => {
      const selection = await selectionOf(argument, extension);
      return selection && run(selection);
    };
    registerCommand(extension, name, command, "lineage");
  }
}

async function selectionOf(argument: Argument | undefined, { projects }: Extension): Promise<Selection | undefined> {
  const { uri: given, action, scope } = argument instanceof vscode.Uri ? { uri: argument } : (argument ?? {});
  const uri =
    typeof given === "string" ? vscode.Uri.parse(given) : (given ?? vscode.window.activeTextEditor?.document.uri);
  const project = await projects.pick(uri);
  if (!project) return undefined;
  return {
    uri: uri && projects.holding(uri)?.rootUri === project.rootUri ? uri : vscode.Uri.parse(project.rootUri),
    action,
    scope: scope ?? (action === undefined ? "project" : "action"),
  };
}
