import * as vscode from "vscode";
import type { EmitScope } from "../../../server/src/protocol/emit";

export interface ScopeChoice {
  readonly scope: EmitScope;
  readonly preview: boolean;
}

const SCOPES: readonly { label: string; scope: EmitScope }[] = [
  { label: "$(table) This action", scope: "action" },
  { label: "$(arrow-left) This action and its upstream", scope: "upstream" },
  { label: "$(arrow-right) This action and its downstream", scope: "downstream" },
  { label: "$(type-hierarchy) The whole project", scope: "project" },
];

/** Each choice has a button that previews its events instead. */
export function askForScope(subject: string, isProject: boolean): Promise<ScopeChoice | undefined> {
  const buttons = [{ iconPath: new vscode.ThemeIcon("open-preview"), tooltip: "Preview the events" }];
  const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { scope: EmitScope }>();
  pick.title = `Emit lineage of ${subject}`;
  pick.items = SCOPES.filter(({ scope }) => !isProject || scope === "project").map((item) => ({ ...item, buttons }));
  return new Promise<ScopeChoice | undefined>((resolve) => {
    pick.onDidAccept(() => resolve(pick.selectedItems[0] && { scope: pick.selectedItems[0].scope, preview: false }));
    pick.onDidTriggerItemButton(({ item }) => resolve({ scope: item.scope, preview: true }));
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}
