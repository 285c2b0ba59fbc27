// Chooses the copy of @dataform/core that compiles a project, and what to tell it.
import type { Script } from "node:vm";
import coerce from "semver/functions/coerce";
import satisfies from "semver/functions/satisfies";
import type { CompileOptions } from "../../project/compiler";
import {
  DATAFORM_JSON,
  PACKAGE_JSON,
  readSettings,
  WORKFLOW_SETTINGS,
  type CorePin,
  type Settings,
} from "../../project/settings";
import { WAREHOUSES } from "../../project/settings-keys";
import { isRecord } from "../../text/json";
import { VIRTUAL_ROOT, type Extension, type Setup } from "./guest/api";
import { bundledCoreScript, installedCoreScript } from "./scripts";
import type { Sources } from "./sources";

export const SETTINGS_PATHS = [WORKFLOW_SETTINGS, DATAFORM_JSON, PACKAGE_JSON];

const INSTALLED = "node_modules/@dataform/core";
const BUNDLED_VERSIONS = { 2: "2.9.0", 3: "3.0.62" };
const NAME_SETTING = /^default(Project|Dataset|Database|Schema|Location|Assertion)|Suffix$|Prefix$|^assertionSchema$/;

export interface CoreChoice {
  readonly version: string;
  readonly bundled: boolean;
  readonly script: () => Script;
}

export function settingsOf(sources: Sources): Settings {
  return readSettings(sources.some(SETTINGS_PATHS));
}

/** The installed core, if it can read the project, and the bundled one that would do in its place. */
export function coresFor(sources: Sources, { file, core }: Settings): { installed?: CoreChoice; bundled: CoreChoice } {
  const installed = installedCore(sources);
  const major = coerce(installed?.version ?? core?.lowest)?.major ?? 2;
  // Core 2 does not read workflow_settings.yaml.
  const needsThree = file?.path !== DATAFORM_JSON;
  const bundled = bundledCore(needsThree || major >= 3 ? 3 : 2);
  return major < (needsThree ? 3 : 2) ? { bundled } : { installed, bundled };
}

/** Before the settings are known. */
export function likelyCore(sources: Sources): CoreChoice {
  return installedCore(sources) ?? bundledCore(3);
}

function installedCore(sources: Sources): CoreChoice | undefined {
  const { version } = sources.readJson(`${INSTALLED}/${PACKAGE_JSON}`);
  if (typeof version !== "string" || !sources.exists(`${INSTALLED}/bundle.js`)) return undefined;
  const script = (): Script => installedCoreScript(version, () => sources.read(`${INSTALLED}/bundle.js`));
  return { version, bundled: false, script };
}

function bundledCore(major: 2 | 3): CoreChoice {
  return { version: BUNDLED_VERSIONS[major], bundled: true, script: () => bundledCoreScript(major) };
}

export function setupFor(core: CoreChoice, settings: Settings, { sourceMaps, ...options }: CompileOptions): Setup {
  return {
    request: coreRequest([]),
    settingsFile: settings.file?.path ?? WORKFLOW_SETTINGS,
    settings: usableSettings(settings),
    overrides: Object.fromEntries(Object.entries(options).filter(([, value]) => value)),
    sourceMaps,
    pinned: comparePin(settings.core, core.version),
  };
}

function comparePin(pin: CorePin | undefined, version: string): Setup["pinned"] {
  const [lowest, used] = [coerce(pin?.lowest), coerce(version)];
  if (!pin || !lowest || !used || satisfies(version, pin.written)) return undefined;
  return lowest.compare(used) > 0 ? "newer" : "older";
}

export function extensionOf({ file, values: { extension } }: Settings): Extension | undefined {
  if (file?.path !== WORKFLOW_SETTINGS || !isRecord(extension)) return undefined;
  const { name, compilationMode, options = {} } = extension;
  return typeof name === "string" && compilationMode ? { name, compilationMode, options } : undefined;
}

/** A rule reports what is wrong with the settings. Here they are mended as far as their meaning is plain. */
function usableSettings({ file, values }: Settings): Record<string, unknown> {
  const usable = Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    if (key === "dataformCoreVersion" || key === "lineage" || value === null) return [];
    if (NAME_SETTING.test(key)) return typeof value === "object" ? [] : [[key, asText(value)]];
    if (key !== "vars") return [[key, value]];
    const vars = Object.entries(isRecord(value) ? value : {}).map(([name, item]) => [name, asText(item)]);
    return [[key, Object.fromEntries(vars)]];
  });
  const lacksWarehouse = file?.path === DATAFORM_JSON && !WAREHOUSES.some((name) => name === values.warehouse);
  return Object.fromEntries(lacksWarehouse ? [...usable, ["warehouse", "bigquery"]] : usable);
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** `CoreExecutionRequest { compile { compile_config { project_dir, file_paths } } }`, as core's `main` takes it. */
export function coreRequest(filePaths: readonly string[]): string {
  const config = [field(1, Buffer.from(VIRTUAL_ROOT)), ...filePaths.map((path) => field(8, Buffer.from(path)))];
  return field(1, field(1, Buffer.concat(config))).toString("base64");
}

/** A length-delimited field of a protocol buffer. */
function field(number: number, content: Buffer): Buffer {
  const header = [(number << 3) | 2];
  let length = content.length;
  for (; length > 0x7f; length >>>= 7) header.push((length & 0x7f) | 0x80);
  return Buffer.concat([Buffer.from([...header, length]), content]);
}
