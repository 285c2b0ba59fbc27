// One `node:vm` context, with core and the guest in it, and the process's side of the bridge to it.
import { posix } from "node:path";
import { setFlagsFromString } from "node:v8";
import { compileFunction, constants, createContext, type Context } from "node:vm";
import type { TextFile } from "../../sqlx/javascript/code";
import { getOrCreate } from "../../text/maps";
import type { CoreChoice } from "./core-choice";
import type { Bridge, Fault, Guest, GuestCall, GuestEntry, ModuleFunction } from "./guest/api";
import { MODULE_PARAMETERS, VIRTUAL_ROOT } from "./guest/api";
import type { Instrumenter } from "./instrument";
import { guestScript } from "./scripts";
import { isInPackage, type Sources } from "./sources";
import { sqlxToChunks, withoutUnusedBindings, type Chunk } from "./sqlx-code";

/** Dataform runs each file in strict mode and inside a block, where it may declare a `module` of its own. */
const PROLOGUE: Chunk = { text: '"use strict";{' };
const EPILOGUE: Chunk = { text: "\n}" };
const TRANSLATED_BY_CORE = /\.(sql|ya?ml|ipynb|md)$/;
const PLAIN_NAME = /\/([\w -]+)\.sqlx$/;
const NAME_MARKER = "\x01";

export class Sandbox {
  private readonly outlines = new Map<string, string>();
  /** Each with the text of its file. */
  private readonly compiledAhead = new Map<string, { readonly text: string; readonly run: ModuleFunction }>();
  private readonly context: Context;
  private readonly guest: GuestCall;
  /** SQLX text to load in place of a file, while its stand-in is being defined. */
  private standIn: { path: string; text: string } | undefined;
  private defining: string | undefined;
  /** Set before any file loads, where source maps are wanted. */
  instrumenter: Instrumenter | undefined;

  constructor(
    readonly sources: Sources,
    readonly core: CoreChoice,
  ) {
    // Without DONT_CONTEXTIFY, which came with Node 20.18, every use of a global goes through slow interceptors.
    const global =
      (constants as Partial<typeof constants> | undefined)?.DONT_CONTEXTIFY ?? (Object.create(null) as Context);
    // Promises get a queue of their own, which is never run: Dataform does not wait for them either.
    this.context = createContext(global, { microtaskMode: "afterEvaluate", codeGeneration: { wasm: false } });
    const module = { exports: {} as { enter: GuestEntry } };
    (guestScript().runInContext(this.context) as ModuleFunction)(module.exports, undefined, module);
    this.guest = module.exports.enter(this.bridge(), core.script().runInContext(this.context) as ModuleFunction);
  }

  call<M extends keyof Guest>(method: M, ...parameters: Parameters<Guest[M]>): ReturnType<Guest[M]> {
    let result: string;
    try {
      result = this.guest(method, JSON.stringify(parameters));
    } catch (thrown) {
      // An error of the guest's realm is no `Error` here.
      throw new Error(String((thrown as Partial<Error> | null)?.message), { cause: thrown });
    }
    return JSON.parse(result) as ReturnType<Guest[M]>;
  }

  define(...[definition]: Parameters<Guest["define"]>): Fault[] {
    this.standIn = undefined;
    this.defining = definition.path;
    return this.call("define", definition);
  }

  /** Defines an action from this SQLX text, as if the file held it. What the file itself gave stays forgotten. */
  defineFrom(id: number, path: string, text: string): Fault[] {
    this.standIn = { path: path.endsWith(".sqlx") ? path : `${path}.sqlx`, text };
    this.call("forget", this.standIn.path);
    const faults = this.call("define", { id, path: this.standIn.path });
    this.standIn = undefined;
    return faults;
  }

  /**
   * For SQLX files that are about to be defined. Many in a row take half as long as each between the others' code. All
   * their functions will run, so V8 need not pass over them first. A file with a fault is left for its turn.
   */
  compileAhead(paths: readonly string[]): void {
    this.compiledAhead.clear();
    const codes = paths.map((path) => unlessThrown(() => this.codeOf(path)));
    setFlagsFromString("--no-lazy");
    paths.forEach((path, at) => {
      const code = codes[at];
      const run = code && unlessThrown(() => this.functionOf(code, path));
      if (run) this.compiledAhead.set(path, { text: this.textOf(path), run });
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

  private functionOf(code: string, path: string): ModuleFunction {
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
      TRANSLATED_BY_CORE.test(path) ? { text: this.call("translate", text, path) } : { text, source: 0 },
      EPILOGUE,
    ];
  }

  /** Most files share an outline. Core puts the file's name in it too, and a plain name goes in as it is. */
  private translateOutline(outline: string, path: string): string {
    const name = PLAIN_NAME.exec(path)?.[1];
    if (name === undefined) return this.call("translate", outline, path);
    const code = getOrCreate(this.outlines, outline, () => this.call("translate", outline, `${NAME_MARKER}.sqlx`));
    return code.replace(NAME_MARKER, name);
  }

  private bridge(): Bridge {
    return {
      resolve: (specifier, from) => JSON.stringify(this.resolve(specifier, from)),
      compile: (path) => this.compile(path),
      path(name, parameters) {
        const values = JSON.parse(parameters) as string[];
        // These two would otherwise tell the working folder of the process.
        if (name === "resolve") return JSON.stringify(posix.resolve(VIRTUAL_ROOT, ...values));
        const rooted = name === "relative" ? values.map((path) => posix.resolve(VIRTUAL_ROOT, path)) : values;
        return JSON.stringify(posix[name as "join"](...rooted));
      },
    };
  }

  private resolve(specifier: string, from: string): string | Fault {
    // Core makes a data preparation require its own file, which is no reason to compile in full when that changes.
    return specifier === this.defining ? specifier : this.sources.resolve(specifier, from);
  }

  private compile(path: string): ModuleFunction | string {
    try {
      const ahead = this.compiledAhead.get(path);
      this.compiledAhead.delete(path);
      return ahead?.text === this.textOf(path) ? ahead.run : this.functionOf(this.codeOf(path), path);
    } catch (error) {
      const fault: Fault = { message: (error as Error).message, frames: [{ path, unparsed: true }] };
      return JSON.stringify(fault);
    }
  }
}

function unlessThrown<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
