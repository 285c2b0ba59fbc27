// Reads and writes the files of a project. Paths are relative to its root, with forward slashes.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE } from "../project/config";
import { ProjectFiles } from "../project/files";
import { decodeText } from "../text/decode";
import type { TextEdit } from "../text/edit";
import { messageOf, UserError } from "../text/errors";
import { sortedUnique } from "../text/order";
import { walkFiles } from "./walk-files";
import { writeFiles } from "./write-files";

const MEGABYTE = 1024 * 1024;
const BYTE_ORDER_MARK = "\uFEFF";
const REPLACEMENT_CHARACTER = "\uFFFD";
const OWN_FOLDER = /^\.sqlx-lineage(\/(schemas|imports)(\/|$)|$)/;
const SOURCE_FOLDER = /^(definitions|includes)\//;
const IGNORED_FOLDER = /(^|\/)(\.|node_modules(\/|$)|site-packages(\/|$))/;
const LOADABLE = /\.(sqlx|sql|js|cjs|json|yaml|yml|md|ipynb)$/;
const CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ELOOP: "it is a link that leads back to itself",
  ENOENT: "it is a link to nothing",
};

/** Whether a file matters: Dataform loads it, project code can `require` it, or it is one of ours. */
export function isProjectFile(path: string): boolean {
  if (OWN_FOLDER.test(path)) return /^[^/]+\/[^/]+\/(.*\/)?[^./][^/]*\.json$/.test(path);
  return LOADABLE.test(path) && !IGNORED_FOLDER.test(path);
}

/** The texts that were read before, by path on disk, each with its file's size and times. */
export type TextCache = Map<string, { readonly stamp: string; readonly text: string }>;

/** A file that changed so lately may change again within the same tick of the file system's clock. */
const SETTLED_MS = 2000;

export function readProjectFiles(root: string, cache?: TextCache): ProjectFiles {
  const texts = new Map<string, string>();
  const unreadable = new Map<string, string>();
  walkFiles(root, {
    enters: (path) => OWN_FOLDER.test(path) || !IGNORED_FOLDER.test(path),
    realmOf: (path) => SOURCE_FOLDER.exec(`${path}/`)?.[0] ?? "",
    visit(path) {
      if (!isProjectFile(path)) return;
      try {
        texts.set(path, readText(root, path, cache));
      } catch (error) {
        unreadable.set(path, causeOf(error));
      }
    },
    cannotList(path, error) {
      if (path === "") throw new UserError(`${root} cannot be read: ${messageOf(error)}`);
      unreadable.set(path, causeOf(error));
    },
  });
  return ProjectFiles.of(texts, unreadable);
}

/** The text without a byte order mark, or undefined when the file is absent or cannot be read. */
export function readProjectFile(root: string, path: string): string | undefined {
  try {
    return readText(root, path);
  } catch {
    return undefined;
  }
}

/** Writes all the texts or none. A byte order mark stays. */
export function writeProjectFiles(root: string, texts: Iterable<readonly [path: string, text: string]>): void {
  const files = [...texts].map(([label, text]) => {
    const path = join(root, label);
    const isMarked = existsSync(path) && readFileSync(path, "utf8").startsWith(BYTE_ORDER_MARK);
    return { path, label, text: isMarked ? BYTE_ORDER_MARK + text : text };
  });
  writeFiles(files);
}

/** Why some edits must not be made, if the text of one of their files stands for bytes that saving it would lose. */
export function reasonNotToRewrite(root: string, files: ProjectFiles, edits: readonly TextEdit[]): string | undefined {
  const lossy = sortedUnique(edits.map(({ file }) => file)).find((path) => {
    const file = join(root, path);
    return files.get(path)?.text.includes(REPLACEMENT_CHARACTER) && existsSync(file) && !isUtf8(readFileSync(file));
  });
  return lossy && `${lossy} has bytes that are not UTF-8, which an edit would lose. Save it as UTF-8 first.`;
}

/** As Dataform reads its files: as UTF-8, in which a stray byte becomes U+FFFD. Throws for one in UTF-16. */
function decodeProjectFile(path: string, bytes: Uint8Array): string {
  const isOurs = path === CONFIG_FILE || OWN_FOLDER.test(path);
  if (!isOurs && bytes.subarray(0, 4).includes(0)) throw new Error("it is saved as UTF-16, and Dataform reads UTF-8");
  return decodeText(bytes);
}

function readText(root: string, path: string, cache?: TextCache): string {
  const file = join(root, path);
  const stats = statSync(file);
  // Elsewhere, a large file is more likely data that sits beside the project than something that it loads.
  const megabytes = SOURCE_FOLDER.test(path) || OWN_FOLDER.test(path) ? 64 : 4;
  if (!stats.isFile()) throw new Error("it is not an ordinary file");
  if (stats.size > megabytes * MEGABYTE) throw new Error(`it is over the size limit of ${megabytes} MB`);
  if (!cache) return decodeProjectFile(path, readFileSync(file));
  const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  const known = cache.get(file);
  if (known?.stamp === stamp) return known.text;
  const text = decodeProjectFile(path, readFileSync(file));
  if (Date.now() - stats.ctimeMs > SETTLED_MS) cache.set(file, { stamp, text });
  return text;
}

/** A clause that can follow "cannot be read: ". */
function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}
