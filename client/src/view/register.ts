import * as vscode from "vscode";
import type { CursorFocus } from "../../../server/src/protocol/view";
import type { Extension } from "../context";
import { EditorFollower } from "./editor-follower";
import { GraphPanel, PANEL_TYPE } from "./panel";
import { LineageTree } from "./tree";

/** The optional argument of "Show Lineage". Menus pass a bare URI instead. */
interface ShowGraphArgument {
  readonly uri: string | vscode.Uri;
  readonly action?: string;
  /** A column of the action. */
  readonly column?: string;
}

export function registerView(extension: Extension): void {
  const follower = new EditorFollower(extension);
  const panel = new GraphPanel(extension, follower);
  const showGraph = async (argument?: vscode.Uri | ShowGraphArgument): Promise<void> => {
    const { uri, action, column } = argument instanceof vscode.Uri ? { uri: argument } : (argument ?? {});
    const file = typeof uri === "string" ? vscode.Uri.parse(uri) : uri;
    const project = await extension.projects.pick(file ?? follower.editor?.document.uri);
    if (!project) return;
    panel.reveal();
    const named: CursorFocus = {
      project: project.rootUri,
      action,
      column: action !== undefined && column !== undefined ? { table: action, column } : undefined,
    };
    const target = action === undefined ? ((await follower.locate(file)) ?? named) : named;
    panel.post({ type: "show", target, asked: true });
  };
  extension.context.subscriptions.push(
    follower,
    panel,
    new LineageTree(extension, follower),
    vscode.commands.registerCommand("sqlxLineage.showGraph", showGraph),
    vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, panel),
  );
}
