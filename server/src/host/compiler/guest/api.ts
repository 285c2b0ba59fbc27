// What passes between the compiler's process and the guest, the code that runs beside the project's own in a
// `node:vm` context. Only text and numbers cross, so that project code never holds an object of the process.
import type { CompiledAction, Target } from "../../../project/action";

/** Where project code believes that it lives, on every system. Core finds a calling file by this prefix. */
export const VIRTUAL_ROOT = "/this-dataform-project";

/** The global that tells core which file is calling, where that is known without the stack. */
export const KNOWN_CALLER = "__sqlx_caller";

/** The name under which a module gets the tag for its SQL templates. */
export const SQL_TAG = "__sqlx";
export const MODULE_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname", SQL_TAG];

/** Code that many SQLX files run goes by this name. Core looks on the stack for a file in this folder. */
export const SHARED_CODE = "definitions/*.sqlx";

/** What one file gives to code that it shares with others. That finds them on its `SQL_TAG`. */
export interface Constants {
  readonly fileName: string;
  /** The text round its placeholders. */
  readonly sql: readonly string[];
  /** The arguments of its refs. */
  readonly names: readonly string[];
  readonly firstSite: number | undefined;
}

/** A function of the guest's own realm, which takes `MODULE_PARAMETERS`. */
export type ModuleFunction = (...parameters: unknown[]) => void;

export type Json<T> = string & { readonly of?: T };

/** What the guest may ask of the process. */
export interface Bridge {
  resolve(specifier: string, from: string): Json<string | Fault>;
  compile(path: string): ModuleFunction | Json<Fault>;
  /** For the function that `compile` gave last. Null unless other files share that. */
  constants(): Json<Constants | null>;
  /** Calls a function of `node:path`, the one built-in module that Dataform offers. */
  path(name: string, parameters: Json<unknown[]>): Json<unknown>;
}

export interface Guest {
  /** Core's translation of a file to JavaScript. */
  translate(text: string, path: string): string;
  start(setup: Setup): Started;
  /** Makes these includes and no others global, and Dataform's own functions. */
  exposeGlobals(includes: readonly string[]): void;
  define(definition: Definition): Fault[];
  /** Whether the definition that was cut short had given many actions, and one of them just now. */
  isDefining(): boolean;
  /** Lets a file be loaded again. */
  forget(path: string): void;
  /** Ends a round of definitions: their actions can now be found by name, and compiled. */
  register(): Registered[];
  unregister(handles: readonly number[]): void;
  /** Without `runsCode`, it tells only what the action's config says. */
  compile(handle: number, runsCode: boolean): Evaluation;
  /** Tidies up after a call was stopped from outside, and says where the fault lies. `unit` then counts as failed. */
  abort(message: string, unit?: string): Fault;
}

/** Each method takes and gives JSON. */
export type GuestCall = (method: keyof Guest, parameters: Json<unknown[]>) => Json<unknown>;

export type GuestEntry = (bridge: Bridge, loadCore: ModuleFunction) => GuestCall;

export interface Setup {
  /** A `CoreExecutionRequest` that lists no file. */
  readonly request: string;
  readonly settingsFile: string;
  readonly settings: Readonly<Record<string, unknown>>;
  readonly overrides: Readonly<Record<string, unknown>>;
  /** The project pins another core than this one, so a config that is refused may yet be right. */
  readonly pinned?: "older" | "newer";
  readonly sourceMaps?: boolean;
}

export interface Started {
  readonly warehouse: string;
  readonly defaults: { readonly database?: string; readonly schema?: string; readonly location?: string };
}

export interface Definition {
  readonly id: number;
  readonly path: string;
  /** One entry of an actions.yaml, and a request that lists this file. */
  readonly listed?: { readonly entry: unknown; readonly request: string };
  /** The extension that the settings name, and the paths that it is told of. */
  readonly extension?: Extension & { readonly filePaths: readonly string[] };
}

/** A module that defines actions before the project's files do (mode 1), or in their place (mode 2). */
export interface Extension {
  readonly name: string;
  readonly compilationMode: unknown;
  readonly options: unknown;
}

export interface Registered {
  readonly handle: number;
  readonly definition: number;
  readonly name: string;
  /** All that other actions can learn of this one by naming it. */
  readonly signature: string;
  readonly kind: "test" | "inline" | "built-in" | "other";
  readonly frame?: Frame;
  /** The code that defined it loaded another file, and that one defined actions. */
  readonly isOfRequiredFile?: true;
}

export type Nested = Pick<Registered, "handle" | "kind" | "frame" | "isOfRequiredFile">;

export interface Evaluation {
  /** Its `file` is the one that core states. */
  readonly action: CompiledAction;
  readonly faults: readonly Fault[];
  /** The names that it looked up. */
  readonly lookups: readonly string[];
  readonly links?: Links;
  readonly dataPreparationYaml?: string;
  /** For each piece of its SQL, with `sourceMaps`. */
  readonly stringOrigins?: readonly (readonly StringOrigin[])[];
  /** The actions that its code defined. They are to be compiled, and then unregistered. */
  readonly nested?: readonly Nested[];
}

/**
 * Where one part of a string site, or with `WHOLE_SITE` all of it, stands in the SQL. `offset` is where it would
 * begin, and `start` and `end` bound what is left of it.
 */
export type StringOrigin = readonly [site: number, part: number, offset: number, start: number, end: number];
export const WHOLE_SITE = -1;

/** The comments round code that is put in a script. The second ends in the text that it replaces. */
export const INSERTION = { opener: " /*\u2063*/", closer: "/*\u2064" } as const;

/** Dependencies that can be settled only when all actions are compiled. */
export interface Links {
  /** It also depends on the assertions that name these. */
  readonly assertionsOf?: readonly Target[];
  /** The id of the table that depends on this test. */
  readonly tested?: string;
}

/** An offset into the JavaScript that a file was translated to. */
export interface Frame {
  readonly path: string;
  readonly offset?: number;
  /** For the call that defines an action: the innermost one, if that is in another file. */
  readonly inner?: Frame;
  /** The offset is one in the code that the file shares with others. */
  readonly shared?: true;
  /** The file never ran, because of a fault in its text. */
  readonly unparsed?: true;
}

export interface Fault {
  readonly message: string;
  /** Innermost first. */
  readonly frames: readonly Frame[];
  /** The compile went on past it. */
  readonly survived?: true;
  /** The config key that this core refuses, and that the pinned one may accept. */
  readonly ignoredKey?: string;
  readonly missingPackage?: string;
  readonly limit?: true;
}

/** The name that a message of the engine's says is not defined. */
export function undeclaredName(message: string): string | undefined {
  return /^(\S+) is not defined$/.exec(message)?.[1];
}

/** The config key that a message of core's refuses, or whose value it does. */
export function refusedKey(message: string): string | undefined {
  const [, key, first = "", rest] =
    /Unexpected (?:property|empty value for) "([^"]*)"|^(\w)(\w+) value ".*" is not supported/.exec(message) ?? [];
  return key ?? (rest && first.toLowerCase() + rest);
}
