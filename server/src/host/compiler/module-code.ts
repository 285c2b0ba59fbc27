// Turns the files of a project into the functions that a sandbox runs.
import { setFlagsFromString } from "node:v8";
import { compileFunction, type Context } from "node:vm";
import type { TextFile } from "../../sqlx/javascript/code";
import { getOrCreate } from "../../text/maps";
import { MODULE_PARAMETERS, SHARED_CODE, VIRTUAL_ROOT } from "./guest/api";
import type { Constants, Frame, Guest, ModuleFunction } from "./guest/api";
import type { Instrumenter } from "./instrument";
import { PLAIN_NAME, READS_STACK, skeletonOf } from "./skeleton";
import { isInPackage, type Sources } from "./sources";
import { sourceOffset, sqlxToChunks, textOf, withoutUnusedBindings, type Chunk } from "./sqlx-code";

/** Dataform runs each file in strict mode and inside a block, where it may declare a `module` of its own. */
const PROLOGUE: Chunk = { text: '"use strict";{' };
const EPILOGUE: Chunk = { text: "\n}" };
const TRANSLATED_BY_CORE = /\.(sql|ya?ml|ipynb|md)$/;
const NAME_MARKER = "\x01";

export interface Module {
  readonly run: ModuleFunction;
  /** Present where other files have the same function. */
  readonly constants?: Constants;
}

/** For one round of definitions. Skeletons go by their text. */
interface Sharing {
  /** Found when a skeleton first recurs, so that an edit of one file reads no script. */
  readsStack?: boolean;
  readonly seen: Set<string>;
  /** Undefined for one that does not parse. */
  readonly compiled: Map<string, ModuleFunction | undefined>;
}

export class ModuleCode {
  /** SQLX text to load in place of a file, while its stand-in is being defined. */
  standIn: { path: string; text: string } | undefined;
  /** Set before any file loads, where source maps are wanted. */
  instrumenter: Instrumenter | undefined;
  private readonly outlines = new Map<string, string>();
  /** Each with the text that it was compiled from. */
  private readonly ahead = new Map<string, { readonly text: string; readonly module: Module }>();
  private sharing: Sharing | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly context: Context,
    private readonly translate: Guest["translate"],
  ) {}

  /** Throws for a file that cannot be read or parsed. */
  moduleOf(path: string, mayShare: boolean): Module {
    const ahead = this.ahead.get(path);
    this.ahead.delete(path);
    const file = this.fileAt(path);
    const fits = ahead?.text === file.text && (mayShare || !ahead.module.constants);
    return fits ? ahead.module : { run: this.compile(this.ownChunks(file), path) };
  }

  /**
   * For SQLX files that are about to be defined. Many in a row take half as long as each between the others' code. All
   * their functions will run, so V8 need not pass over them first. A file with a fault is left for its turn.
   */
  compileAhead(paths: readonly string[]): void {
    this.ahead.clear();
    const unshared: (readonly [TextFile, readonly Chunk[] | undefined])[] = [];
    for (const file of paths.map((path) => this.fileAt(path))) {
      const module = this.sharedModule(file);
      if (module) this.ahead.set(file.path, { text: file.text, module });
      else unshared.push([file, unlessThrown(() => this.ownChunks(file))]);
    }
    setFlagsFromString("--no-lazy");
    for (const [{ path, text }, chunks] of unshared) {
      const run = chunks && unlessThrown(() => this.compile(chunks, path));
      if (run) this.ahead.set(path, { text, module: { run } });
    }
    setFlagsFromString("--lazy");
  }

  /** Every edit of a config would add one. */
  forgetSkeletons(): void {
    this.sharing = undefined;
  }

  /** The JavaScript that a file runs as, unless it shares some. */
  chunksOf(path: string): readonly Chunk[] {
    return this.ownChunks(this.fileAt(path));
  }

  /** None where the frame is in code that the file does not spell out. */
  offsetInFile({ path, offset, shared }: Frame): number | undefined {
    if (offset === undefined) return undefined;
    if (!shared) return exactOffset(this.chunksOf(path), offset);
    const { chunks = [] } = skeletonOf(this.fileAt(path)) ?? {};
    const inSkeleton = exactOffset(this.sharedChunks(textOf(chunks)), offset);
    return inSkeleton === undefined ? undefined : exactOffset(chunks, inSkeleton);
  }

  private fileAt(path: string): TextFile {
    return { path, text: this.standIn?.path === path ? this.standIn.text : this.sources.read(path) };
  }

  private sharedModule(file: TextFile): Module | undefined {
    const skeleton = skeletonOf(file);
    if (!skeleton) return undefined;
    const sharing: Sharing = (this.sharing ??= { seen: new Set(), compiled: new Map() });
    const { seen, compiled } = sharing;
    const { chunks, fileName, sql, names } = skeleton;
    const text = textOf(chunks);
    const isFirst = !seen.has(text);
    seen.add(text);
    if (isFirst || (sharing.readsStack ??= someScriptReadsStack(this.sources))) return undefined;
    const run = getOrCreate(compiled, text, () =>
      unlessThrown(() => this.compile(this.sharedChunks(text), SHARED_CODE)),
    );
    return run && { run, constants: { fileName, sql, names, firstSite: this.instrumenter?.firstSiteOf(file) } };
  }

  private sharedChunks(skeleton: string): readonly Chunk[] {
    const file = { path: SHARED_CODE, text: skeleton };
    const chunks = this.plainChunksOf(file);
    return this.instrumenter?.instrumentShared(file, chunks) ?? chunks;
  }

  private ownChunks(file: TextFile): readonly Chunk[] {
    const plain = (): Chunk[] => this.plainChunksOf(file);
    return this.instrumenter && !isInPackage(file.path) ? this.instrumenter.instrument(file, plain) : plain();
  }

  private compile(chunks: readonly Chunk[], path: string): ModuleFunction {
    const options = { filename: `${VIRTUAL_ROOT}/${path}`, parsingContext: this.context };
    return compileFunction(textOf(chunks), MODULE_PARAMETERS, options) as ModuleFunction;
  }

  private plainChunksOf(file: TextFile): Chunk[] {
    const { path, text } = file;
    const translate = (outline: string): string => withoutUnusedBindings(this.translateOutline(outline, path), text);
    if (path.endsWith(".sqlx")) return [PROLOGUE, ...sqlxToChunks(file, translate), EPILOGUE];
    if (path.endsWith(".json"))
      return [{ text: `module.exports = JSON.parse(${JSON.stringify(text.replace(/^\uFEFF/, " "))});` }];
    return [
      PROLOGUE,
      TRANSLATED_BY_CORE.test(path) ? { text: this.translate(text, path) } : { text, source: 0 },
      EPILOGUE,
    ];
  }

  /** Most files share an outline. Core puts the file's name in it too, and a plain name goes in as it is. */
  private translateOutline(outline: string, path: string): string {
    const name = PLAIN_NAME.exec(path)?.[1];
    if (name === undefined) return this.translate(outline, path);
    const code = getOrCreate(this.outlines, outline, () => this.translate(outline, `${NAME_MARKER}.sqlx`));
    return code.replace(NAME_MARKER, name);
  }
}

function someScriptReadsStack({ texts }: Sources): boolean {
  return [...texts].some(([path, text]) => /\.c?js$/.test(path) && READS_STACK.test(text));
}

function exactOffset(chunks: readonly Chunk[], offset: number): number | undefined {
  const found = sourceOffset(chunks, offset);
  return found?.exact ? found.offset : undefined;
}

function unlessThrown<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
