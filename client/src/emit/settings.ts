// The `sqlxLineage.emit` settings, and which of them the workspace chose.
import * as vscode from "vscode";
import type { EmitSecrets, EmitSettings } from "../../../server/src/protocol/emit";

export const SECTION = "sqlxLineage.emit";
const DESTINATION_KEYS = ["transport", "url", "file", "googleProject"];

export function readSettings(project: vscode.Uri): EmitSettings {
  const settings = vscode.workspace.getConfiguration(SECTION, project);
  const text = (key: string): string | undefined => settings.get<string | null>(key)?.trim() || undefined;
  const transport = text("transport") as EmitSettings["transport"];
  // The user's catalog setting describes the user's URL.
  const isOtherUrl = isFromWorkspace(settings, "url") && !isFromWorkspace(settings, "catalog");
  return {
    transport,
    url: transport === "file" ? undefined : text("url"),
    output: transport === "file" ? text("file") : undefined,
    googleProject: text("googleProject"),
    chosenBy: DESTINATION_KEYS.some((key) => isFromWorkspace(settings, key)) ? "workspace" : "user",
    catalog: isOtherUrl ? undefined : (text("catalog") as EmitSettings["catalog"]),
    googleLocation: text("googleLocation"),
    gzip: settings.get("gzip"),
    timeoutSeconds: settings.get<number | null>("timeout") ?? undefined,
    namespace: text("namespace"),
    schemas: settings.get("schemas"),
    sql: settings.get("sql"),
    varValues: settings.get("varValues"),
    asDataform: settings.get("asDataform"),
    operationWrites: settings.get("operationWrites"),
    jobEvents: settings.get("jobEvents"),
  };
}

/** Headers may hold a key, so they go only to the URL that is set in the same place. The proxy is the user's own. */
export function readPrivateSettings(project: vscode.Uri): Omit<EmitSecrets, "keys"> {
  const settings = vscode.workspace.getConfiguration(SECTION, project);
  const headers = settings.inspect<Record<string, string>>("headers");
  const ofWorkspace = headers?.workspaceFolderValue ?? headers?.workspaceValue;
  const ofUrl = isFromWorkspace(settings, "url") ? ofWorkspace : settings.get<Record<string, string>>("headers");
  return {
    headers: settings.get("url") ? ofUrl : undefined,
    proxy: vscode.workspace.getConfiguration("http").inspect<string>("proxy")?.globalValue || undefined,
  };
}

export function isFromWorkspace(settings: vscode.WorkspaceConfiguration, key: string): boolean {
  const values = settings.inspect(key);
  const ofWorkspace = values?.workspaceFolderValue ?? values?.workspaceValue;
  return ofWorkspace !== undefined && ofWorkspace !== (values?.globalValue ?? values?.defaultValue);
}
