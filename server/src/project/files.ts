import { isDeepStrictEqual } from "node:util";
import type { TextEdit } from "../text/edit";
import { applyEdits } from "../text/edit";
import { LineIndex, type Range } from "../text/line-index";
import { differingPositions } from "../text/lists";
import { getOrCreate, groupBy } from "../text/maps";
import { memoizeWithin } from "../text/memoize";
import type { Location } from "../text/span";

/** One version of one file. Facts derived from its text can be cached in a WeakMap under it. */
export class SourceFile {
  private lineIndex: LineIndex | undefined;

  /** `text` has no byte order mark, as in an editor. Line endings are as they were saved. */
  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  get lines(): LineIndex {
    return (this.lineIndex ??= new LineIndex(this.text));
  }
}

/** What a fix or a rename does to a project. */
export interface FileChanges {
  readonly edits: readonly TextEdit[];
  readonly newFiles?: readonly { readonly file: string; readonly text: string }[];
  /** Happens after the edits, which use the old path. */
  readonly move?: { readonly from: string; readonly to: string };
}

/** Another project on the same disk. Its files go by their paths from this project, as `../platform/definitions/a.sqlx`. */
export interface LinkedProject {
  /** From this project's root, with forward slashes. */
  readonly folder: string;
  /** Its folder's own name. */
  readonly name: string;
  /** Its files, without links of their own; or why they are not read, as a sentence. */
  readonly files: ProjectFiles | string;
  /** Its place in this project's `projects` setting. */
  readonly entry?: number | undefined;
  /** It is open in the editor, so that a rename may edit it. */
  readonly isEditable?: boolean;
}

const movedTo = memoizeWithin((file: SourceFile, path: string) => new SourceFile(path, file.text));

/** Where each path is in a list of files. Versions with the same paths share one, so an edit does not rebuild it. */
interface PathIndex {
  readonly positions: ReadonlyMap<string, number>;
  readonly byFolder: Map<string, readonly string[]>;
}

/** A project's files at one moment, unsaved text included. Unchanged files keep their identity between versions. */
export class ProjectFiles {
  private constructor(
    private readonly list: readonly SourceFile[],
    /** Files that exist but could not be read, each with a cause that can follow "cannot be read: ". */
    readonly unreadable: ReadonlyMap<string, string>,
    private readonly index: PathIndex = {
      positions: new Map(list.map(({ path }, position) => [path, position])),
      byFolder: new Map(),
    },
    /** Their files are not among `all`. */
    readonly linked: readonly LinkedProject[] = [],
  ) {}

  static of(texts: Iterable<readonly [string, string]>, unreadable = new Map<string, string>()): ProjectFiles {
    return new ProjectFiles([], unreadable).with(texts);
  }

  get(path: string): SourceFile | undefined {
    const link = this.linkOf(path);
    if (!link) return this.own(path);
    const file = typeof link.files === "string" ? undefined : link.files.get(path.slice(link.folder.length + 1));
    return file && movedTo(file, path);
  }

  /** The start of the file, where that is not among these. */
  rangeOf({ file, span }: Location): Range {
    return (this.get(file)?.lines ?? new LineIndex("")).rangeOf(span);
  }

  /** The line where a place starts, counting from 1. */
  lineOf(place: Location): number {
    return this.rangeOf(place).start.line + 1;
  }

  /** The innermost linked project that holds the path. */
  linkOf(path: string): LinkedProject | undefined {
    if (this.linked.length === 0) return undefined;
    const holders = this.linked.filter(({ folder }) => path.startsWith(`${folder}/`));
    return holders.sort((a, b) => b.folder.length - a.folder.length)[0];
  }

  /** Gives `this` when they are the same as before. */
  withLinked(linked: readonly LinkedProject[]): ProjectFiles {
    const isSame = (link: LinkedProject, was: LinkedProject | undefined): boolean =>
      link.files === was?.files && isDeepStrictEqual(link, was);
    return linked.length === this.linked.length && linked.every((link, at) => isSame(link, this.linked[at]))
      ? this
      : new ProjectFiles(this.list, this.unreadable, this.index, linked);
  }

  all(): readonly SourceFile[] {
    return this.list;
  }

  /** At any depth. `folder` ends with a slash. With `project`, it is a folder of the linked project that lies there. */
  under(folder: string, project?: string): SourceFile[] {
    if (project !== undefined) {
      const { files = "" } = this.linked.find((link) => link.folder === project) ?? {};
      return typeof files === "string"
        ? []
        : files.under(folder).map((file) => movedTo(file, `${project}/${file.path}`));
    }
    const { positions, byFolder } = this.index;
    const paths = getOrCreate(byFolder, folder, () => [...positions.keys()].filter((path) => path.startsWith(folder)));
    return paths.flatMap((path) => this.own(path) ?? []);
  }

  /** These files with some texts replaced, where `undefined` deletes. Gives `this` when nothing differs. */
  with(changes: Iterable<readonly [string, string | undefined]>): ProjectFiles {
    const differing = [...new Map(changes)].filter(([path, text]) => this.own(path)?.text !== text);
    if (differing.length === 0) return this;
    const list = [...this.list];
    const unreadable = new Map(this.unreadable);
    const deleted = new Set<string>();
    for (const [path, text] of differing) {
      if (text === undefined) deleted.add(path);
      else list[this.index.positions.get(path) ?? list.length] = new SourceFile(path, text);
      unreadable.delete(path);
    }
    const kept = deleted.size > 0 ? list.filter(({ path }) => !deleted.has(path)) : list;
    const hasSamePaths = deleted.size === 0 && list.length === this.list.length;
    return new ProjectFiles(kept, unreadable, hasSamePaths ? this.index : undefined, this.linked);
  }

  /** These files with another version of one of them. */
  withFile(file: SourceFile): ProjectFiles {
    const list = this.list.map((each) => (each.path === file.path ? file : each));
    return new ProjectFiles(list, this.unreadable, this.index, this.linked);
  }

  edited({ edits, newFiles = [], move }: FileChanges): ProjectFiles {
    const texts = new Map<string, string | undefined>(newFiles.map(({ file, text }) => [file, text]));
    for (const [path, own] of groupBy(edits, ({ file }) => file))
      texts.set(path, applyEdits(this.get(path)?.text ?? "", own));
    if (move) texts.set(move.to, texts.get(move.from) ?? this.get(move.from)?.text).set(move.from, undefined);
    const byProject = groupBy(texts, ([path]) => this.linkOf(path));
    const linked = this.linked.map((link) => {
      const { folder, files } = link;
      const own = (byProject.get(link) ?? []).map(([path, text]) => [path.slice(folder.length + 1), text] as const);
      return typeof files === "string" ? link : { ...link, files: files.with(own) };
    });
    return this.with(byProject.get(undefined) ?? []).withLinked(linked);
  }

  /** The paths of the files that were added, deleted or replaced since `earlier`, even by one of the same text. */
  replacedSince(earlier: ProjectFiles): string[] {
    const hasSamePaths = this.index === earlier.index;
    const replaced = hasSamePaths
      ? differingPositions(earlier.list, this.list).map((position) => this.list[position] as SourceFile)
      : this.list.filter((file) => file !== earlier.own(file.path));
    const deleted = hasSamePaths ? [] : earlier.list.filter(({ path }) => !this.own(path));
    return [...replaced, ...deleted].map(({ path }) => path);
  }

  /** The paths of the files that were added, deleted or given another text since `earlier`. */
  changedSince(earlier: ProjectFiles): string[] {
    return this.replacedSince(earlier).filter((path) => this.own(path)?.text !== earlier.own(path)?.text);
  }

  /** These files, with the objects of `earlier` wherever the text is the same, so that caches hold, and with its links. */
  reusing(earlier: ProjectFiles): ProjectFiles {
    const files = earlier.with(this.changedSince(earlier).map((path) => [path, this.own(path)?.text]));
    return isDeepStrictEqual(files.unreadable, this.unreadable)
      ? files
      : new ProjectFiles(files.list, this.unreadable, files.index, files.linked);
  }

  /** The same for the linked projects too. */
  reusingAll(earlier: ProjectFiles): ProjectFiles {
    const linked = this.linked.map((link) => {
      const was = earlier.linked.find(({ folder }) => folder === link.folder)?.files;
      return typeof link.files === "string" || typeof was !== "object"
        ? link
        : { ...link, files: link.files.reusing(was) };
    });
    return this.reusing(earlier).withLinked(linked);
  }

  private own(path: string): SourceFile | undefined {
    const position = this.index.positions.get(path);
    return position === undefined ? undefined : this.list[position];
  }
}
