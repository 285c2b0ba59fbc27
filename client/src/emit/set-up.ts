// Asks which catalog, and where it is.
import * as vscode from "vscode";
import type { EmitSettings } from "../../../server/src/protocol/emit";
import { isFromWorkspace, readSettings, SECTION } from "./settings";

interface Catalog extends vscode.QuickPickItem {
  readonly transport: "http" | "gcplineage" | "file";
  /** An example of its address, where it needs one. */
  readonly example?: string;
  readonly catalog?: EmitSettings["catalog"];
  readonly needsKey?: boolean;
  /** Why it needs a namespace of the user's choosing. */
  readonly namespace?: string;
}

const DEFAULT_FILE = "openlineage-events.jsonl";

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
  { label: "A file", detail: `Appends to a file in the project, by default ${DEFAULT_FILE}.`, transport: "file" },
];

export interface SavedCatalog {
  readonly needsKey: boolean;
  /** Where events go now. */
  readonly summary: string;
}

/** The settings that name a destination, as the user has them. */
interface Current {
  readonly transport?: string;
  readonly url?: string;
  readonly catalog?: string;
  readonly namespace?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Saves the answers in the user's settings, and changes no other. Undefined when the user backs out. */
export async function setUpCatalog(project: vscode.Uri): Promise<SavedCatalog | undefined> {
  const settings = vscode.workspace.getConfiguration(SECTION, project);
  const own = <Key extends keyof Current>(key: Key): Current[Key] => settings.inspect<Current[Key]>(key)?.globalValue;
  const answers = await ask({
    transport: own("transport"),
    url: own("url"),
    catalog: own("catalog"),
    namespace: own("namespace"),
    headers: own("headers"),
  });
  if (!answers) return undefined;
  const { catalog, changes } = answers;
  for (const [key, value] of Object.entries(changes))
    await settings.update(key, value, vscode.ConfigurationTarget.Global);

  const saved = vscode.workspace.getConfiguration(SECTION, project);
  const overridden = ["transport", "url", "catalog"].find((key) => isFromWorkspace(saved, key));
  if (overridden) {
    void vscode.window.showWarningMessage(
      `Saved, but this workspace overrides it with its own ${SECTION}.${overridden}.`,
    );
    return undefined;
  }
  const { url, output, namespace } = readSettings(project);
  const place = catalog.transport === "file" ? (output ?? DEFAULT_FILE) : url ? new URL(url).host : catalog.label;
  const kind = catalog.catalog && catalog.catalog !== "generic" ? `${catalog.label} at ` : "";
  const summary = `Lineage will go to ${kind}${place}${namespace ? `, in the namespace ${namespace}` : ""}.`;
  return { needsKey: catalog.needsKey ?? false, summary };
}

async function ask(current: Current): Promise<{ catalog: Catalog; changes: Current } | undefined> {
  const catalog = await askForCatalog(current);
  if (!catalog) return undefined;
  const kind = { transport: catalog.transport, catalog: catalog.catalog };
  if (catalog.transport !== "http") {
    // To Google's transport a URL is a private endpoint, which gets the user's token. A file ignores it.
    const isOtherUrl = catalog.transport === "gcplineage" && current.transport !== "gcplineage";
    return { catalog, changes: { ...kind, ...(isOtherUrl && { url: undefined }) } };
  }
  const url = await askForUrl(catalog, current.url);
  if (!url) return undefined;
  const namespace = catalog.namespace && (await askForNamespace(catalog.namespace, current.namespace));
  if (catalog.namespace && !namespace) return undefined;
  const keepsHeaders = await askAboutHeaders(url, current);
  if (keepsHeaders === undefined) return undefined;
  return {
    catalog,
    changes: { ...(!keepsHeaders && { headers: undefined }), ...kind, url, ...(namespace && { namespace }) },
  };
}

/** The one in use comes first. */
function askForCatalog({ transport, url, catalog }: Current): Thenable<Catalog | undefined> {
  const inUse = CATALOGS.find(
    (each) =>
      each.transport === (transport || (url && "http")) && (each.transport !== "http" || each.catalog === catalog),
  );
  const items = inUse ? [{ ...inUse, description: "current" }, ...CATALOGS.filter((each) => each !== inUse)] : CATALOGS;
  return vscode.window.showQuickPick(items, { title: "Where should lineage go?", ignoreFocusOut: true });
}

async function askForUrl({ label, example }: Catalog, value?: string): Promise<string | undefined> {
  const isUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);
  const answer = await vscode.window.showInputBox({
    title: label,
    prompt: "The catalog's address.",
    value,
    placeHolder: example,
    ignoreFocusOut: true,
    validateInput: (text) => (isUrl(text.trim()) ? undefined : `Give a URL such as ${example}`),
  });
  return answer?.trim();
}

async function askForNamespace(prompt: string, value?: string): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined => (text.trim() ? undefined : "A name is needed.");
  return (
    await vscode.window.showInputBox({ title: "Namespace", prompt, value, validateInput, ignoreFocusOut: true })
  )?.trim();
}

/** Whether to keep them. They may hold a key, so they go to another server only if the user says so. */
async function askAboutHeaders(url: string, { url: before = "", headers }: Current): Promise<boolean | undefined> {
  const names = Object.keys(headers ?? {});
  const { origin } = new URL(url);
  if (names.length === 0 || (URL.canParse(before) && new URL(before).origin === origin)) return true;
  const items = [
    { label: "Remove them", keeps: false },
    { label: `Send them to ${origin}`, keeps: true },
  ];
  const title = `Your settings have headers for another address: ${names.join(", ")}`;
  return (await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true }))?.keeps;
}
