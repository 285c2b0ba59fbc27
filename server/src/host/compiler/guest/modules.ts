// `require` for project code.
import { VIRTUAL_ROOT, type Bridge, type Constants, type Fault, type ModuleFunction } from "./api";
import type { Core } from "./core";
import { currentFrames, FaultError, faultOf } from "./faults";
import { sharedTag, sqlTag } from "./renderings";

const CORE_PATH = "node_modules/@dataform/core/bundle.js";
const PATH_FUNCTIONS = "basename dirname extname format isAbsolute join normalize parse relative resolve".split(" ");

interface Module {
  exports: unknown;
  /** Why it did not load. Every later `require` gets this same fault, which is therefore reported once. */
  failure?: FaultError;
}

export class Modules {
  readonly core: Core;
  /** What core gets for these names in place of a file. Undefined stands for a file that is absent. */
  readonly supplied = new Map<string, unknown>();
  private readonly cache = new Map<string, Module>();
  private readonly loading: string[] = [];
  private readonly pathModule: Record<string, unknown> = { sep: "/", delimiter: ":" };

  // Private at run time too, since this object lives among those of project code.
  readonly #bridge: Bridge;

  constructor(bridge: Bridge, loadCore: ModuleFunction) {
    this.#bridge = bridge;
    for (const name of PATH_FUNCTIONS) {
      this.pathModule[name] = (...parameters: unknown[]): unknown =>
        JSON.parse(this.#ask((host) => host.path(name, JSON.stringify(parameters)))) as unknown;
    }
    this.pathModule.posix = this.pathModule;
    const module = { exports: {} };
    loadCore(module.exports, (specifier: string) => this.requireForCore(specifier), module);
    this.core = module.exports as Core;
  }

  load(path: string): unknown {
    const module = this.cache.get(path) ?? this.evaluate(path);
    if (module.failure) throw module.failure;
    return module.exports;
  }

  forget(path: string): void {
    if (this.cache.delete(path) && !path.endsWith(".sqlx")) sqlTag.strings?.forget(path);
  }

  isLoadingOtherThan(path: string | undefined): boolean {
    return this.loading.some((each) => each !== path);
  }

  /** Fails the modules that were loading when they were stopped, so that none of them runs again. */
  abort(message: string, unit?: string): Fault {
    const paths = this.loading.splice(0).reverse();
    if (unit !== undefined) paths.push(unit);
    const fault: Fault = { message, frames: paths.map((path) => ({ path })), limit: true };
    for (const path of paths) this.cache.set(path, { exports: {}, failure: new FaultError(fault) });
    return fault;
  }

  /** Finds a module as core would. */
  requireForCore(specifier: string): unknown {
    if (!this.supplied.has(specifier)) return this.require(specifier, CORE_PATH);
    const value = this.supplied.get(specifier);
    if (value === undefined) throw new Error(`Cannot find module '${specifier}'`);
    return value;
  }

  private require(specifier: string, from: string): unknown {
    if (specifier === "@dataform/core") return this.core;
    if (specifier === "path" || specifier === "node:path") return this.pathModule;
    const found = JSON.parse(this.#ask((host) => host.resolve(specifier, from))) as string | Fault;
    if (typeof found === "string") return this.load(found);
    throw Object.assign(new FaultError({ ...found, frames: currentFrames() }), { code: "MODULE_NOT_FOUND" });
  }

  private evaluate(path: string): Module {
    const module: Module = { exports: {} };
    this.cache.set(path, module);
    this.loading.push(path);
    try {
      const run = this.#ask((host) => host.compile(path));
      if (typeof run === "string") {
        const fault = JSON.parse(run) as Fault;
        throw new FaultError({ ...fault, frames: [...fault.frames, ...currentFrames()] });
      }
      const constants = JSON.parse(this.#ask((host) => host.constants())) as Constants | null;
      const tag = constants ? sharedTag(path, constants) : sqlTag;
      const file = `${VIRTUAL_ROOT}/${path}`;
      const require = (specifier: unknown): unknown => this.require(String(specifier), path);
      const load = (): void =>
        run.call(module.exports, module.exports, require, module, file, file.slice(0, file.lastIndexOf("/")), tag);
      // A SQLX file is loaded again after each edit, and its earlier strings must not linger.
      if (sqlTag.strings && !path.endsWith(".sqlx")) sqlTag.strings.whileLoading(path, load);
      else load();
    } catch (thrown) {
      module.failure = thrown instanceof FaultError ? thrown : new FaultError(faultOf(thrown, path));
    }
    this.loading.pop();
    return module;
  }

  /** An error of the process, as when the stack overflows there, must not reach project code. */
  #ask<T>(question: (host: Bridge) => T): T {
    let message: string;
    try {
      return question(this.#bridge);
    } catch (error) {
      message = `${(error as Error).message}`;
    }
    throw new Error(message);
  }
}
