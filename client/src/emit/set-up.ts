// The first-time flow: which catalog, and where it is.
import * as vscode from "vscode";
import type { EmitSettings } from "../../../server/src/protocol/emit";
import { isFromWorkspace, SECTION } from "./settings";

interface Catalog extends vscode.QuickPickItem {
  readonly transport: "http" | "gcplineage" | "file";
  /** An example of its address, where it needs one. */
  readonly example?: string;
  readonly catalog?: EmitSettings["catalog"];
  readonly needsKey?: boolean;
  /** Why it needs a namespace of the user's choosing. */
  readonly namespace?: string;
}

const CATALOGS: readonly Catalog[] = [
  {
    label: "Marquez",
    detail: "Also sends inferred schemas, which Marquez needs to link source columns.",
    transport: "http",
    example: "http://localhost:5000",
    catalog: "marquez",
  },
  {
    label: "Google Knowledge Catalog",
    detail: "Google keeps table links only, for 30 days, and bills for them.",
    transport: "gcplineage",
  },
  {
    label: "DataHub",
    detail: "Needs the address of its metadata service and an access token.",
    transport: "http",
    example: "https://datahub.example.com",
    catalog: "datahub",
    needsKey: true,
  },
  {
    label: "OpenMetadata",
    detail: "Needs its address and a bot's token. It links the tables that it knows.",
    transport: "http",
    example: "https://openmetadata.example.com",
    catalog: "openmetadata",
    needsKey: true,
  },
  {
    label: "Atlan",
    detail: "Needs your tenant, the name of a Generic OpenLineage connection and an API token.",
    transport: "http",
    example: "https://TENANT.atlan.com",
    catalog: "atlan",
    needsKey: true,
    namespace: "The name of the Generic OpenLineage connection. Atlan takes only events in that namespace.",
  },
  {
    label: "Another OpenLineage endpoint",
    detail: "A URL with a path is used as it is. Otherwise /api/v1/lineage is added.",
    transport: "http",
    example: "https://lineage.example.com/api/v1/lineage",
    catalog: "generic",
    needsKey: true,
  },
  { label: "A file", detail: "Appends to openlineage-events.jsonl in the project.", transport: "file" },
];

/** Saves the answers in the user's settings. Undefined when the user backs out, and then nothing is changed. */
export async function setUpCatalog(project: vscode.Uri): Promise<{ needsKey: boolean } | undefined> {
  const catalog = await vscode.window.showQuickPick(CATALOGS, {
    title: "Where should lineage go?",
    ignoreFocusOut: true,
  });
  if (!catalog) return undefined;
  const url = catalog.example && (await askForUrl(catalog));
  if (catalog.example && !url) return undefined;
  const namespace = catalog.namespace && (await askForNamespace(catalog.namespace));
  if (catalog.namespace && !namespace) return undefined;

  const settings = vscode.workspace.getConfiguration(SECTION, project);
  const values = {
    transport: catalog.transport,
    url,
    catalog: catalog.catalog,
    schemas: undefined,
    namespace,
    jobEvents: undefined,
  };
  // Headers were meant for the last endpoint.
  const stale = url === settings.inspect("url")?.globalValue ? {} : { headers: undefined };
  for (const [key, value] of Object.entries({ ...values, ...stale })) {
    await settings.update(key, value, vscode.ConfigurationTarget.Global);
  }
  const saved = vscode.workspace.getConfiguration(SECTION, project);
  const overridden = ["transport", "url", "catalog"].find((key) => isFromWorkspace(saved, key));
  if (!overridden) return { needsKey: catalog.needsKey ?? false };
  void vscode.window.showWarningMessage(
    `Saved, but this workspace overrides it with its own ${SECTION}.${overridden}.`,
  );
  return undefined;
}

async function askForUrl({ label, example }: Catalog): Promise<string | undefined> {
  const isUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);
  const answer = await vscode.window.showInputBox({
    title: label,
    prompt: "The catalog's address.",
    placeHolder: example,
    ignoreFocusOut: true,
    validateInput: (text) => (isUrl(text.trim()) ? undefined : `Give a URL such as ${example}`),
  });
  return answer?.trim();
}

async function askForNamespace(prompt: string): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined => (text.trim() ? undefined : "A name is needed.");
  return (
    await vscode.window.showInputBox({ title: "Namespace", prompt, validateInput, ignoreFocusOut: true })
  )?.trim();
}
