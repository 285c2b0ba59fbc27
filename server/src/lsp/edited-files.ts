import { existsSync } from "node:fs";
import { join } from "node:path";
import { isProjectFile, readProjectFile, readProjectFiles } from "../host/disk";
import type { ProjectFiles } from "../project/files";

export interface OpenDocument {
  readonly uri: string;
  readonly version: number;
  readonly text: string;
  /** This text has been on disk, so the document is only a view of its file, and goes when the file does. */
  isSaved: boolean;
}

/** A project's files on disk, under the text of those that are open in the editor. */
export class EditedFiles {
  /** With the linked projects. */
  current: ProjectFiles;
  private unlinked: ProjectFiles | undefined;
  private readonly open = new Map<string, OpenDocument>();
  /** What the disk has for each open document. */
  private readonly diskTexts = new Map<string, string | undefined>();

  constructor(private readonly root: string) {
    this.current = readProjectFiles(root);
  }

  /** Without the linked projects, and the same object until one of its own files changes. */
  get own(): ProjectFiles {
    return (this.unlinked = this.unlinked ? this.current.reusing(this.unlinked) : this.current.withLinked([]));
  }

  /** The open documents, by path. */
  get documents(): ReadonlyMap<string, OpenDocument> {
    return this.open;
  }

  edit(path: string, document: OpenDocument): void {
    if (!isProjectFile(path)) return;
    if (!this.open.has(path)) this.diskTexts.set(path, readProjectFile(this.root, path));
    this.open.set(path, document);
    this.current = this.current.with([[path, this.textOf(path, document)]]);
  }

  close(path: string): void {
    this.diskTexts.delete(path);
    if (this.open.delete(path)) this.reread([path]);
  }

  reread(paths: readonly string[]): void {
    const texts = paths.map((path) => [path, this.read(path)] as const);
    // Only a whole reading tells a file that is gone from one that cannot be read.
    if (texts.some(([, text]) => text === undefined)) this.rereadAll();
    else this.current = this.current.with(texts);
  }

  rereadAll(): void {
    const open = [...this.open.keys()].map((path) => [path, this.read(path)] as const);
    this.current = readProjectFiles(this.root).with(open).reusing(this.current);
  }

  private read(path: string): string | undefined {
    const text = readProjectFile(this.root, path);
    const document = this.open.get(path);
    if (!document) return text;
    this.diskTexts.set(path, text);
    return this.textOf(path, document);
  }

  private textOf(path: string, document: OpenDocument): string | undefined {
    const onDisk = this.diskTexts.get(path);
    document.isSaved ||= onDisk !== undefined && normalized(onDisk) === normalized(document.text);
    if (document.isSaved && onDisk === undefined && !existsSync(join(this.root, path))) return undefined;
    // Some editors send the byte order mark and count it in positions. SQL, JavaScript and YAML bear it; JSON does not.
    return path.endsWith(".json") ? document.text.replace(/^\uFEFF/, " ") : document.text;
  }
}

/** Editors even out line ends and add a last one. */
function normalized(text: string): string {
  return text.replaceAll("\r", "").trim();
}
