// One `node:vm` context, with core and the guest in it, and the process's side of the bridge to it.
import { posix } from "node:path";
import { constants, createContext, type Context } from "node:vm";
import type { CoreChoice } from "./core-choice";
import type { Bridge, Constants, Fault, Guest, GuestCall, GuestEntry, ModuleFunction } from "./guest/api";
import { VIRTUAL_ROOT } from "./guest/api";
import { ModuleCode } from "./module-code";
import { guestScript } from "./scripts";
import type { Sources } from "./sources";

export class Sandbox {
  readonly code: ModuleCode;
  private readonly guest: GuestCall;
  private defining: string | undefined;
  private constants: Constants | undefined;

  constructor(
    readonly sources: Sources,
    readonly core: CoreChoice,
  ) {
    // Without DONT_CONTEXTIFY, which came with Node 20.18, every use of a global goes through slow interceptors.
    const global =
      (constants as Partial<typeof constants> | undefined)?.DONT_CONTEXTIFY ?? (Object.create(null) as Context);
    // Promises get a queue of their own, which is never run: Dataform does not wait for them either.
    const context = createContext(global, { microtaskMode: "afterEvaluate", codeGeneration: { wasm: false } });
    this.code = new ModuleCode(sources, context, (text, path) => this.call("translate", text, path));
    const module = { exports: {} as { enter: GuestEntry } };
    (guestScript().runInContext(context) as ModuleFunction)(module.exports, undefined, module);
    this.guest = module.exports.enter(this.bridge(), core.script().runInContext(context) as ModuleFunction);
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
    this.code.standIn = undefined;
    this.defining = definition.path;
    return this.call("define", definition);
  }

  /** Defines an action from this SQLX text, as if the file held it. What the file itself gave stays forgotten. */
  defineFrom(id: number, path: string, text: string): Fault[] {
    this.code.standIn = { path: path.endsWith(".sqlx") ? path : `${path}.sqlx`, text };
    this.call("forget", this.code.standIn.path);
    const faults = this.call("define", { id, path: this.code.standIn.path });
    this.code.standIn = undefined;
    return faults;
  }

  private bridge(): Bridge {
    return {
      resolve: (specifier, from) => JSON.stringify(this.resolve(specifier, from)),
      compile: (path) => this.compile(path),
      constants: () => JSON.stringify(this.constants ?? null),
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
      // In a file that another requires, neither core nor the guest could tell whose shared code is running.
      const { run, constants } = this.code.moduleOf(path, path === this.defining);
      this.constants = constants;
      return run;
    } catch (error) {
      const fault: Fault = { message: (error as Error).message, frames: [{ path, unparsed: true }] };
      return JSON.stringify(fault);
    }
  }
}
