// Asks the user what to import. Each gives nothing when they back out.
import * as vscode from "vscode";
import type { ImportSource } from "../../../server/src/protocol/imports";

export interface Choice {
  readonly title: string;
  readonly source: ImportSource;
  readonly token?: string;
}

const SECTION = "sqlxLineage.import";
const LAST_CDAP_URL = `${SECTION}.cdapUrl`;

export async function askForEventFiles(given: vscode.Uri[]): Promise<Choice | undefined> {
  const files = given.length > 0 ? given : await browse();
  const paths = files?.map(({ fsPath }) => fsPath);
  return paths && { title: "Importing OpenLineage events", source: { kind: "openlineage", paths } };
}

/** On Windows and Linux, one dialog cannot offer both files and folders. */
async function browse(): Promise<vscode.Uri[] | undefined> {
  const title = "OpenLineage events or Airflow task logs";
  const kinds = [
    {
      label: "$(folder) A folder...",
      detail: "All events and logs below it, such as Airflow's logs folder.",
      isFolder: true,
    },
    { label: "$(files) Files...", detail: "JSON, JSON Lines or task logs.", isFolder: false },
  ];
  const kind = await vscode.window.showQuickPick(kinds, { title });
  if (!kind) return undefined;
  const { isFolder } = kind;
  return vscode.window.showOpenDialog({
    title,
    openLabel: "Import",
    canSelectMany: true,
    canSelectFolders: isFolder,
    canSelectFiles: !isFolder,
  });
}

export async function askForCdap({ workspaceState, secrets }: vscode.ExtensionContext): Promise<Choice | undefined> {
  const answer = await vscode.window.showInputBox({
    title: "Import from CDAP",
    prompt: "The address of the API: port 11015 of a CDAP instance, or the apiEndpoint of Cloud Data Fusion.",
    value: workspaceState.get<string>(LAST_CDAP_URL),
    ignoreFocusOut: true,
    validateInput: (text) => (isPlainWebUrl(text.trim()) ? undefined : "Expected an http(s) URL without a password."),
  });
  if (answer === undefined) return undefined;
  const url = answer.trim();
  await workspaceState.update(LAST_CDAP_URL, url);
  const token = await askForToken(url, secrets);
  if (token === undefined) return undefined;

  const settings = vscode.workspace.getConfiguration(SECTION);
  const scope = { namespaces: settings.get<string[]>("cdapNamespaces"), start: settings.get<string>("cdapStart") };
  return { title: "Importing from CDAP", source: { kind: "cdap", url, ...scope }, token };
}

/** The address gets the user's Google token, so a value in the workspace's settings does not count. */
export function bigQueryChoice(): Choice {
  const url = vscode.workspace.getConfiguration(SECTION).inspect<string>("bigqueryUrl")?.globalValue?.trim();
  return { title: "Fetching schemas from BigQuery", source: { kind: "bigquery", url: url || undefined } };
}

/** Each token is stored under its address, so changing the address never sends one somewhere else. */
async function askForToken(url: string, secrets: vscode.SecretStorage): Promise<string | undefined> {
  const key = `${SECTION}.cdapToken ${url}`;
  const token = await vscode.window.showInputBox({
    title: "Import from CDAP",
    prompt:
      "A bearer token, kept in secret storage. Leave it empty for none, or for your Google sign-in on Data Fusion.",
    value: await secrets.get(key),
    password: true,
    ignoreFocusOut: true,
  });
  if (token !== undefined) await (token ? secrets.store(key, token) : secrets.delete(key));
  return token;
}

function isPlainWebUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text) && new URL(text).password === "";
}
