import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { findProjects, projectAtOrAbove, realPathOf } from "../host/discover";
import type { SourceFile } from "../project/files";
import { distinctPaths, isSamePath, pathWithin } from "../protocol/paths";
import { Compilers } from "../workspace/compilers";
import type { Analysis } from "../workspace/project";
import type { OpenDocument } from "./edited-files";
import { LiveProject } from "./live-project";
import { diskPathOf } from "./paths";

/** Each project has a compiler process. Beyond this many, one is loaded when a file of it is opened. */
const MAX_PROJECTS_LOADED_UNASKED = 8;

export interface ProjectPath {
  readonly project: LiveProject;
  readonly path: string;
}

/** A document together with an analysis of its present text. */
export interface AnalyzedDocument extends Analysis {
  readonly project: LiveProject;
  readonly file: SourceFile;
}

interface Events {
  /** Emitted before the project's first analysis starts. */
  added: [LiveProject];
  removed: [LiveProject];
  /** A document was opened or edited. Its text may be what it was. */
  edited: [ProjectPath];
}

/** The Dataform projects that the editor has open, and which of them each document belongs to. */
export class Workspace extends EventEmitter<Events> {
  private readonly byRoot = new Map<string, LiveProject>();
  private readonly documents = new Map<string, OpenDocument>();
  private readonly compilers = new Compilers();
  /** The roots that `projects` settings name, and whose code may run. */
  private linkedRoots: readonly string[] = [];

  constructor(
    readonly trusted: boolean,
    public folders: readonly string[],
  ) {
    super();
  }

  get projects(): LiveProject[] {
    return [...this.byRoot.values()];
  }

  /** The innermost project that holds the URI. */
  locate(uri: string): ProjectPath | undefined {
    const diskPath = diskPathOf(uri);
    if (diskPath === undefined) return undefined;
    const holders = this.projects.flatMap((project) => {
      const path = pathWithin(project.root, diskPath);
      return path === undefined ? [] : { project, path };
    });
    return holders.sort((a, b) => a.path.length - b.path.length)[0];
  }

  async documentAt(uri: string): Promise<AnalyzedDocument | undefined> {
    const place = this.locate(uri);
    if (!place?.project.files.current.get(place.path)) return undefined;
    const analysis = await place.project.forFile(place.path);
    const file = analysis.snapshot.files.get(place.path);
    return file && { ...analysis, project: place.project, file };
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    this.folders = [...this.folders.filter((folder) => !removed.includes(folder)), ...added];
    this.discover();
  }

  /** Brings the list of projects in line with the folders, the open documents and the disk. */
  discover(): void {
    const known = [...this.byRoot.keys()];
    const inFolders = this.folders.flatMap((folder) => [projectAtOrAbove(folder) ?? [], findProjects(folder)].flat());
    const unasked = distinctPaths(inFolders, known).filter(
      (root, index) => index < MAX_PROJECTS_LOADED_UNASKED || this.byRoot.has(root),
    );
    const ofDocuments = [...this.documents.keys()].flatMap((uri) => rootOfDocument(uri) ?? []);
    const asked = distinctPaths([...unasked, ...ofDocuments], known);
    const loaded = new Set(asked.map(realPathOf));
    const wanted = new Set([...asked, ...this.linkedRoots.filter((root) => !loaded.has(root))]);
    for (const project of this.projects) if (!wanted.has(project.root)) this.remove(project);
    for (const root of wanted) if (!this.byRoot.has(root)) this.add(root);
  }

  loadLinked(roots: readonly string[]): void {
    if (isDeepStrictEqual(roots, this.linkedRoots)) return;
    this.linkedRoots = roots;
    this.discover();
  }

  /** Whether a real path lies in one of the editor's folders, or is the project round one. */
  holds(path: string): boolean {
    return this.folders
      .map(realPathOf)
      .some((folder) => pathWithin(folder, path) !== undefined || projectAtOrAbove(folder) === path);
  }

  edit(document: OpenDocument): void {
    const isNew = !this.documents.has(document.uri);
    this.documents.set(document.uri, document);
    const root = isNew ? rootOfDocument(document.uri) : undefined;
    if (root !== undefined && !this.projects.some((project) => isSamePath(project.root, root))) this.add(root);
    const place = this.locate(document.uri);
    if (!place) return;
    place.project.files.edit(place.path, document);
    place.project.update(place.path);
    this.emit("edited", place);
  }

  close(uri: string): void {
    this.documents.delete(uri);
    const place = this.locate(uri);
    place?.project.files.close(place.path);
    place?.project.update(place.path);
  }

  dispose(): void {
    for (const project of this.projects) project.dispose();
    this.byRoot.clear();
    this.compilers.dispose();
  }

  private add(root: string): void {
    const project = new LiveProject(root, this.trusted, this.compilers);
    this.byRoot.set(root, project);
    for (const document of this.documents.values()) {
      const place = this.locate(document.uri);
      if (place?.project === project) project.files.edit(place.path, document);
    }
    this.emit("added", project);
    project.update();
  }

  private remove(project: LiveProject): void {
    this.byRoot.delete(project.root);
    project.dispose();
    this.emit("removed", project);
  }
}

function rootOfDocument(uri: string): string | undefined {
  const path = diskPathOf(uri);
  // The files of an installed package are part of the project that installed it.
  return path === undefined ? undefined : projectAtOrAbove(path.replace(/[\\/]node_modules[\\/].*/, ""));
}
