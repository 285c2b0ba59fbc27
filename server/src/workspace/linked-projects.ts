// Which other projects one is linked to: those that it names, and those that they name in turn.
import { basename, relative, resolve, sep } from "node:path";
import { isProjectRoot, realPathOf } from "../host/discover";
import type { TextCache } from "../host/disk";
import { readProjectFiles } from "../host/disk";
import { readConfig } from "../project/config";
import type { LinkedProject, ProjectFiles } from "../project/files";
import { breadthFirstIds } from "../text/breadth-first";
import { messageOf } from "../text/errors";
import { getOrCreate } from "../text/maps";

/** Each has a compiler process. */
const MOST_LINKED = 16;

/** How a shell knows the projects on disk. All roots are real paths. */
export interface ProjectSource {
  /** Or why they are not read, as a sentence. */
  filesAt(root: string): ProjectFiles | string;
  /** Those that are linked to it without its naming them. */
  neighboursOf?(root: string): readonly string[];
  isEditable?(root: string): boolean;
}

/** The real path of each entry of `projects`. */
export function namedRoots(root: string, files: ProjectFiles | string): string[] {
  const entries = typeof files === "string" ? [] : (readConfig(files).values.projects ?? []);
  return entries.map((entry) => realPathOf(resolve(root, entry.replaceAll("\\", "/"))));
}

export function linkedProjectsOf(root: string, files: ProjectFiles, source: ProjectSource): LinkedProject[] {
  const start = realPathOf(root);
  const found = new Map<string, ProjectFiles | string>([[start, files]]);
  const filesAt = (each: string): ProjectFiles | string =>
    getOrCreate(found, each, () =>
      found.size > MOST_LINKED ? `At most ${MOST_LINKED} projects are linked.` : source.filesAt(each),
    );
  const next = (each: string): string[] => [...namedRoots(each, filesAt(each)), ...(source.neighboursOf?.(each) ?? [])];
  const named = namedRoots(start, files);
  return [...breadthFirstIds([start], next)].slice(1).map(({ node }) => ({
    folder: relative(start, node).replaceAll(sep, "/"),
    name: basename(node),
    files: filesAt(node),
    entry: named.includes(node) ? named.indexOf(node) : undefined,
    isEditable: source.isEditable?.(node) ?? false,
  }));
}

export function whyNoProject(root: string): string | undefined {
  return isProjectRoot(root) ? undefined : "There is no workflow_settings.yaml or dataform.json there.";
}

export interface DiskOptions {
  readonly cache?: TextCache;
  /** Whether a linked project's code may run. By default it may. */
  readonly isAllowed?: (root: string) => boolean;
}

/** The project as it is on disk, with those that it is linked to. */
export function readLinkedFiles(root: string, { cache, isAllowed = () => true }: DiskOptions = {}): ProjectFiles {
  const files = readProjectFiles(root, cache);
  const filesAt = (other: string): ProjectFiles | string => {
    try {
      return (
        whyNoProject(other) ?? (isAllowed(other) ? readProjectFiles(other, cache) : "Its code is not allowed to run.")
      );
    } catch (error) {
      return messageOf(error);
    }
  };
  return files.withLinked(linkedProjectsOf(root, files, { filesAt }));
}
