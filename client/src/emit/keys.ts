// API keys. Each is stored under its endpoint, so changing the URL never sends a key somewhere else.
import * as vscode from "vscode";
import type { PlannedDestination } from "../../../server/src/protocol/emit";
import { asPlainText } from "../messages";

export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async for(destinations: readonly PlannedDestination[]): Promise<Record<string, string>> {
    const keys: Record<string, string> = {};
    for (const { type, label } of destinations) {
      const key = type === "http" ? await this.secrets.get(nameOf(label)) : undefined;
      if (key) keys[label] = key;
    }
    return keys;
  }

  /** Undefined when the user backs out. */
  async ask(endpoint: string): Promise<"saved" | "none" | undefined> {
    const answer = await vscode.window.showInputBox({
      title: "API key",
      prompt: asPlainText(`The bearer key for ${endpoint}. It is kept in secret storage. Leave it empty for none.`),
      value: await this.secrets.get(nameOf(endpoint)),
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) => (/^[ -~]*$/.test(text.trim()) ? undefined : "A key is one line of ASCII text."),
    });
    if (answer === undefined) return undefined;
    const key = answer.trim().replace(/^Bearer\s+/i, "");
    await (key ? this.secrets.store(nameOf(endpoint), key) : this.secrets.delete(nameOf(endpoint)));
    return key ? "saved" : "none";
  }
}

function nameOf(endpoint: string): string {
  return `sqlxLineage.emit.key ${endpoint}`;
}
