// Dataform's own settings, read without running any project code.
import minVersion from "semver/ranges/min-version";
import validRange from "semver/ranges/valid";
import { isMap, isNode, isScalar, type Document } from "yaml";
import { isRecord, parseJsonOrUndefined } from "../text/json";
import { memoize } from "../text/memoize";
import { START_OF_FILE, type Span } from "../text/span";
import { editsBetween } from "../text/spelling";
import { parseYaml } from "../text/yaml";
import type { ProjectFiles, SourceFile } from "./files";

export const WORKFLOW_SETTINGS = "workflow_settings.yaml";
export const DATAFORM_JSON = "dataform.json";
export const PACKAGE_JSON = "package.json";

export const FIRST_LINEAGE_CORE = "3.0.64";

export interface Settings {
  /** workflow_settings.yaml or, failing that, dataform.json. */
  readonly file?: SourceFile;
  /** Its top-level keys, or as many of them as can be read from a damaged file. */
  readonly values: Readonly<Record<string, unknown>>;
  readonly core?: CorePin;
  /** The pin in package.json, which is `core` too unless the settings have their own. */
  readonly packageCore?: CorePin;
  readonly lineage: LineageSetting;
}

/** `invalid` is anything that Dataform refuses, or takes to mean something other than it seems to. */
export type LineageSetting = "enabled" | "disabled" | "unset" | "invalid";

export interface CorePin {
  readonly pinnedIn: typeof WORKFLOW_SETTINGS | typeof PACKAGE_JSON;
  /** A version or, in package.json, anything that npm takes. */
  readonly written: string;
  /** The lowest version that the pin allows, where it names versions at all. */
  readonly lowest?: string;
}

export function readSettings(files: ProjectFiles): Settings {
  const file = files.get(WORKFLOW_SETTINGS) ?? files.get(DATAFORM_JSON);
  const values = file ? valuesOf(file) : {};
  const { dataformCoreVersion: version } = values;
  const packageCore = packagePin(files.get(PACKAGE_JSON));
  const core = typeof version === "string" ? pin(WORKFLOW_SETTINGS, version) : packageCore;
  return { file, values, core, packageCore, lineage: lineageSetting(file, values) };
}

/** The YAML tree of a file, with positions. JSON is YAML too. */
export const yamlOf = memoize((file: SourceFile): Document.Parsed => parseYaml(file.text));

function valuesOf(file: SourceFile): Record<string, unknown> {
  try {
    const values: unknown = yamlOf(file).toJS();
    return isRecord(values) ? values : {};
  } catch {
    // An alias without its anchor. The `settings-invalid` rule reports it.
    return {};
  }
}

function packagePin(packageFile: SourceFile | undefined): CorePin | undefined {
  const manifest = packageFile && parseJsonOrUndefined(packageFile.text);
  if (!isRecord(manifest)) return undefined;
  const written = [manifest.dependencies, manifest.devDependencies]
    .map((packages) => (isRecord(packages) ? packages["@dataform/core"] : undefined))
    .find((range) => typeof range === "string");
  return written === undefined ? undefined : pin(PACKAGE_JSON, written);
}

function pin(pinnedIn: CorePin["pinnedIn"], written: string): CorePin {
  const range = validRange(written);
  return { pinnedIn, written, lowest: range && range !== "*" ? minVersion(range)?.version : undefined };
}

function lineageSetting(file: SourceFile | undefined, values: Settings["values"]): LineageSetting {
  if (wrongLineageKeys({ file, values }).length > 0) return "invalid";
  if (typeof values.lineageEnabled === "boolean") return values.lineageEnabled ? "enabled" : "disabled";
  // In a file that does not parse, the opt-out may be in the part that was lost.
  if (file && yamlOf(file).errors.length > 0 && /^[^#\n]*lineage/im.test(file.text)) return "invalid";
  const { lineage } = values;
  if (lineage === undefined) return "unset";
  if (!isRecord(lineage) || Object.keys(lineage).some((key) => key !== "enabled")) return "invalid";
  if (lineage.enabled === undefined) return "unset";
  if (typeof lineage.enabled !== "boolean") return "invalid";
  return lineage.enabled ? "enabled" : "disabled";
}

/** The top-level keys that are meant as the lineage setting, and are not. */
export function wrongLineageKeys({ file, values }: Pick<Settings, "file" | "values">): string[] {
  // dataform.json has the keys of the compiled config, where the setting is flat.
  const flat = file?.path === DATAFORM_JSON && typeof values.lineageEnabled === "boolean" && "lineageEnabled";
  return Object.keys(values).filter((key) => key !== flat && isMeantAsLineage(key));
}

/** A top-level key such as `lineage.enabled`, `lineageEnabled` or `linage`. */
export function isMeantAsLineage(key: string): boolean {
  return key !== "lineage" && (/lineage/i.test(key) || editsBetween(key.toLowerCase(), "lineage") <= 2);
}

/** The key or list item at a path or, where that is missing, the nearest one above it. */
export function spanOfKey(document: Document.Parsed, path: readonly PropertyKey[]): Span {
  if (path.length === 0) return START_OF_FILE;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range
    ? { start: node.range[0], end: node.range[1] }
    : spanOfKey(document, path.slice(0, -1));
}
