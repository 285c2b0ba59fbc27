import * as vscode from "vscode";
import type { EmitNotice } from "../../server/src/protocol/emit";
import { messageOf } from "../../server/src/text/errors";
import { counted } from "../../server/src/text/plural";

export interface Button {
  readonly title: string;
  readonly command: string;
  readonly args: readonly unknown[];
}

const SHOW = { info: "showInformationMessage", warning: "showWarningMessage", error: "showErrorMessage" } as const;

/** Notifications turn `[text](target)` into a link, which can run a command. URLs and replies must stay text. */
export function asPlainText(text: string): string {
  return text.replaceAll("](", "] (");
}

export function eventCount(count: number): string {
  return counted(count, "lineage event");
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(asPlainText(messageOf(error)));
}

/** Does not wait for the notification to be closed. One with a button is shown in full, and others as a single line. */
export function notify({ message, severity, setting }: EmitNotice, ...others: Button[]): void {
  const buttons = setting ? [buttonTo(setting), ...others] : others;
  void vscode.window[SHOW[severity]](asPlainText(message), ...buttons).then(
    (button) => button && vscode.commands.executeCommand(button.command, ...button.args),
  );
}

function buttonTo({ uri, line }: NonNullable<EmitNotice["setting"]>): Button {
  const selection = new vscode.Range(line, 0, line, 0);
  return { title: "Open Setting", command: "vscode.open", args: [vscode.Uri.parse(uri), { selection }] };
}
