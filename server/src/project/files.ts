import { isDeepStrictEqual } from "node:util";
import type { TextEdit } from "../text/edit";
import { applyEdits } from "../text/edit";
import { LineIndex } from "../text/line-index";
import { getOrCreate, groupBy } from "../text/maps";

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
  ) {}

  static of(texts: Iterable<readonly [string, string]>, unreadable = new Map<string, string>()): ProjectFiles {
    return new ProjectFiles([], unreadable).with(texts);
  }

  get(path: string): SourceFile | undefined {
    const position = this.index.positions.get(path);
    return position === undefined ? undefined : this.list[position];
  }

  all(): readonly SourceFile[] {
    return this.list;
  }

  /** At any depth. `folder` ends with a slash. */
  under(folder: string): SourceFile[] {
    const { positions, byFolder } = this.index;
    const paths = getOrCreate(byFolder, folder, () => [...positions.keys()].filter((path) => path.startsWith(folder)));
    return paths.flatMap((path) => this.get(path) ?? []);
  }

  /** These files with some texts replaced, where `undefined` deletes. Gives `this` when nothing differs. */
  with(changes: Iterable<readonly [string, string | undefined]>): ProjectFiles {
    const differing = [...new Map(changes)].filter(([path, text]) => this.get(path)?.text !== text);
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
    return new ProjectFiles(kept, unreadable, hasSamePaths ? this.index : undefined);
  }

  edited({ edits, newFiles = [], move }: FileChanges): ProjectFiles {
    const texts = new Map<string, string | undefined>(newFiles.map(({ file, text }) => [file, text]));
    for (const [path, own] of groupBy(edits, ({ file }) => file))
      texts.set(path, applyEdits(this.get(path)?.text ?? "", own));
    if (move) texts.set(move.to, texts.get(move.from) ?? this.get(move.from)?.text).set(move.from, undefined);
    return this.with(texts);
  }

  /** The paths of the files that were added, deleted or replaced since `earlier`, even by one of the same text. */
  replacedSince(earlier: ProjectFiles): string[] {
    const hasSamePaths = this.index === earlier.index;
    const replaced = this.list.filter(
      (file, position) => file !== (hasSamePaths ? earlier.list[position] : earlier.get(file.path)),
    );
    const deleted = hasSamePaths ? [] : earlier.list.filter(({ path }) => !this.get(path));
    return [...replaced, ...deleted].map(({ path }) => path);
  }

  /** The paths of the files that were added, deleted or given another text since `earlier`. */
  changedSince(earlier: ProjectFiles): string[] {
    return this.replacedSince(earlier).filter((path) => this.get(path)?.text !== earlier.get(path)?.text);
  }

  /** These files, with the objects of `earlier` wherever the text is the same, so that caches hold. */
  reusing(earlier: ProjectFiles): ProjectFiles {
    const files = earlier.with(this.changedSince(earlier).map((path) => [path, this.get(path)?.text]));
    return isDeepStrictEqual(files.unreadable, this.unreadable)
      ? files
      : new ProjectFiles(files.list, this.unreadable, files.index);
  }
}
