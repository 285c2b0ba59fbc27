// The files that project code can load: the project's own, as the parent sent them, and its installed packages.
import { readFileSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { ProjectFiles } from "../../project/files";
import { PACKAGE_JSON } from "../../project/settings";
import { decodeText } from "../../text/decode";
import { isRecord, parseJsonOrUndefined } from "../../text/json";
import { getOrCreate } from "../../text/maps";
import { VIRTUAL_ROOT, type Fault } from "./guest/api";

const EXTENSIONS = ["", ".js", ".json", ".cjs", ".sql", ".sqlx", ".yaml", ".yml"];
const PARTS = ["texts", "unreadable"] as const;
const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;
const PROJECT_PATH = /^(definitions|includes)\/|^[^/]+\.(json|ya?ml)$/;

export function isInPackage(path: string): boolean {
  return path.startsWith("node_modules/");
}

export class Sources {
  texts = new Map<string, string>();
  unreadable = new Map<string, string>();
  /** Since the first copy was made: the only texts in which a copy can differ. */
  private edited: Set<string> | undefined;
  /** For each path that code has looked for, found or not, the files that did. */
  private readonly requirers = new Map<string, Set<string>>();

  constructor(readonly root: string) {}

  set(path: string, text: string | undefined): void {
    if (text === undefined) this.texts.delete(path);
    else this.texts.set(path, text);
    this.edited?.add(path);
  }

  copy(other: Sources): void {
    this.texts = new Map(other.texts);
    this.unreadable = new Map(other.unreadable);
    other.edited ??= new Set();
  }

  /** The paths that have another text in `other`, or another reason for having none. These are a copy of `other`. */
  changedIn(other: Sources): string[] {
    const paths = new Set([...(other.edited ?? []), ...other.unreadable.keys(), ...this.unreadable.keys()]);
    return [...paths].filter((path) => PARTS.some((part) => this[part].get(path) !== other[part].get(path)));
  }

  take(other: Sources, paths: readonly string[]): void {
    for (const part of PARTS) {
      for (const path of paths) {
        const text = other[part].get(path);
        if (text === undefined) this[part].delete(path);
        else this[part].set(path, text);
      }
    }
  }

  requirersOf(path: string): string[] {
    return [...(this.requirers.get(path) ?? [])];
  }

  requiredBy(path: string): string[] {
    return [...this.requirers].flatMap(([required, all]) => (all.has(path) && this.exists(required) ? required : []));
  }

  /** Throws when the file cannot be read. */
  read(path: string): string {
    if (isInPackage(path)) return decodeText(readFileSync(join(this.root, path)));
    const text = this.texts.get(path);
    if (text === undefined) throw new Error(`${path} cannot be read: ${this.unreadable.get(path) ?? "it is absent"}.`);
    return text;
  }

  readJson(path: string): Record<string, unknown> {
    const value = this.exists(path) ? parseJsonOrUndefined(this.read(path)) : undefined;
    return isRecord(value) ? value : {};
  }

  some(paths: readonly string[]): ProjectFiles {
    return ProjectFiles.of([]).with(paths.map((path) => [path, this.texts.get(path)]));
  }

  exists(path: string): boolean {
    if (!isInPackage(path)) return this.texts.has(path) || this.unreadable.has(path);
    try {
      return statSync(join(this.root, path)).isFile();
    } catch {
      return false;
    }
  }

  /** As in Node, except that a bare name is also tried from the root of the project. */
  resolve(specifier: string, from: string): string | Fault {
    const name = specifier.replaceAll("\\", "/");
    for (const base of basesOf(name, from)) {
      const found = this.asFile(base, from) ?? this.asFolder(base, from);
      if (found !== undefined) return found;
    }
    return { frames: [], ...this.whyMissing(name) };
  }

  private asFile(base: string, from: string): string | undefined {
    const path = posix.normalize(base).replace(/\/$/, "");
    if (path.startsWith("..") || path.startsWith("/")) return undefined;
    return EXTENSIONS.map((extension) => path + extension).find((candidate) => {
      getOrCreate(this.requirers, candidate, () => new Set<string>()).add(from);
      return this.exists(candidate);
    });
  }

  private asFolder(base: string, from: string): string | undefined {
    const manifest = this.asFile(`${base}/${PACKAGE_JSON}`, from);
    const main = manifest === undefined || this.unreadable.has(manifest) ? undefined : this.readJson(manifest).main;
    const entries = typeof main === "string" ? [main, `${main}/index`, "index"] : ["index"];
    return entries.map((entry) => this.asFile(`${base}/${entry}`, from)).find((path) => path !== undefined);
  }

  private whyMissing(specifier: string): Pick<Fault, "message" | "missingPackage"> {
    if (isBuiltin(specifier)) {
      return { message: `Dataform gives project code no "${specifier}" module: it has no files, network or process.` };
    }
    const name = /^[./]/.test(specifier) ? undefined : PACKAGE_NAME.exec(specifier)?.[0];
    const manifest = this.texts.has(PACKAGE_JSON) ? this.readJson(PACKAGE_JSON) : {};
    const listed = [manifest.dependencies, manifest.devDependencies].some(
      (packages) => isRecord(packages) && Object.hasOwn(packages, name ?? ""),
    );
    if (!name || (!listed && PROJECT_PATH.test(specifier)) || this.exists(`node_modules/${name}/${PACKAGE_JSON}`)) {
      return { message: `Cannot find "${specifier}" in the project.` };
    }
    const remedy = listed ? "Run" : `Add it to ${PACKAGE_JSON} and run`;
    return {
      message: `The package "${name}" is not installed, so what needs it is left out. ${remedy} "npm install" in the project's folder.`,
      missingPackage: name,
    };
  }
}

function basesOf(specifier: string, from: string): string[] {
  if (specifier.startsWith(`${VIRTUAL_ROOT}/`)) return [specifier.slice(VIRTUAL_ROOT.length + 1)];
  if (specifier.startsWith("/")) return [];
  // Dataform falls back on the root for a relative name too.
  if (/^\.\.?(\/|$)/.test(specifier)) return [posix.join(posix.dirname(from), specifier), specifier];
  const bases: string[] = [];
  for (let folder = posix.dirname(from); isInPackage(folder); folder = posix.dirname(folder)) {
    bases.push(`${folder}/node_modules/${specifier}`);
  }
  // There pnpm keeps the packages that other packages need.
  const shared = isInPackage(from) ? [`node_modules/.pnpm/node_modules/${specifier}`] : [];
  return [...bases, `node_modules/${specifier}`, ...shared, specifier];
}
