import * as vscode from "vscode";
import { messageOf } from "../../server/src/text/errors";
import type { Extension } from "./context";
import { showError } from "./messages";

/** Registers `sqlxLineage.NAME`. If it fails the user is told why and, with `logTag`, so is the log. */
export function registerCommand<Args extends unknown[]>(
  { context, log }: Extension,
  name: string,
  run: (...args: Args) => Promise<unknown>,
  logTag?: string,
): void {
  const guarded = (...args: Args): Promise<unknown> =>
    run(...args).catch((error: unknown) => {
      if (logTag) log.error(`[${logTag}] ${messageOf(error)}`);
      showError(error);
    });
  context.subscriptions.push(vscode.commands.registerCommand(`sqlxLineage.${name}`, guarded));
}
