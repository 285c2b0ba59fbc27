// Turns the files of a project into the functions that a sandbox runs.
import { setFlagsFromString } from "node:v8";
import { compileFunction, type Context } from "node:vm";
import type { TextFile } from "../../sqlx/javascript/code";
import { getOrCreate } from "../../text/maps";
import { MODULE_PARAMETERS, VIRTUAL_ROOT, type Guest, type ModuleFunction } from "./guest/api";
import type { Instrumenter } from "./instrument";
import { isInPackage, type Sources } from "./sources";
import { sqlxToChunks, withoutUnusedBindings, type Chunk } from "./sqlx-code";

/** Dataform runs each file in strict mode and inside a block, where it may declare a `module` of its own. */
const PROLOGUE: Chunk = { text: '"use strict";{' };
const EPILOGUE: Chunk = { text: "\n}" };
const TRANSLATED_BY_CORE = /\.(sql|ya?ml|ipynb|md)$/;
const PLAIN_NAME = /\/([\w -]+)\.sqlx$/;
const NAME_MARKER = "\x01";

export class ModuleCode {
  /** SQLX text to load in place of a file, while its stand-in is being defined. */
  standIn: { path: string; text: string } | undefined;
  /** Set before any file loads, where source maps are wanted. */
  instrumenter: Instrumenter | undefined;
  private readonly outlines = new Map<string, string>();
  /** Each with the text that it was compiled from. */
  private readonly ahead = new Map<string, { readonly text: string; readonly run: ModuleFunction }>();

  constructor(
    private readonly sources: Sources,
    private readonly context: Context,
    private readonly translate: Guest["translate"],
  ) {}

  /** Throws for a file that cannot be read or parsed. */
  functionOf(path: string): ModuleFunction {
    const ahead = this.ahead.get(path);
    this.ahead.delete(path);
    return ahead?.text === this.textOf(path) ? ahead.run : this.compile(this.codeOf(path), path);
  }

  /**
   * For SQLX files that are about to be defined. Many in a row take half as long as each between the others' code. All
   * their functions will run, so V8 need not pass over them first. A file with a fault is left for its turn.
   */
  compileAhead(paths: readonly string[]): void {
    this.ahead.clear();
    const codes = paths.map((path) => unlessThrown(() => this.codeOf(path)));
    setFlagsFromString("--no-lazy");
    paths.forEach((path, at) => {
      const code = codes[at];
      const run = code && unlessThrown(() => this.compile(code, path));
      if (run) this.ahead.set(path, { text: this.textOf(path), run });
    });
    setFlagsFromString("--lazy");
  }

  /** The JavaScript that a file runs as. */
  chunksOf(path: string): readonly Chunk[] {
    const file = { path, text: this.textOf(path) };
    const plainChunks = (): Chunk[] => this.plainChunksOf(file);
    return this.instrumenter && !isInPackage(path) ? this.instrumenter.instrument(file, plainChunks) : plainChunks();
  }

  private textOf(path: string): string {
    return this.standIn?.path === path ? this.standIn.text : this.sources.read(path);
  }

  private codeOf(path: string): string {
    return this.chunksOf(path).reduce((joined, { text }) => joined + text, "");
  }

  private compile(code: string, path: string): ModuleFunction {
    const options = { filename: `${VIRTUAL_ROOT}/${path}`, parsingContext: this.context };
    return compileFunction(code, MODULE_PARAMETERS, options) as ModuleFunction;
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

function unlessThrown<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
