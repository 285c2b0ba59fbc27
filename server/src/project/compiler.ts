// The compiler as the engine sees it. host/ implements it with Dataform's own core in a child process.
import type { FileProblem } from "../text/errors";
import type { Span } from "../text/span";
import type { CompiledAction } from "./action";
import type { ProjectFiles } from "./files";

export interface Compiler {
  /**
   * Compiles these files, redoing only what differs from the last call. One call at a time.
   * Faults of the project come back as `problems`, never as a rejection, and an action that compiles
   * to what it did before is the same object as before.
   */
  compile(files: ProjectFiles, options: CompileOptions, call?: CompileCall): Promise<CompiledProject>;
  /**
   * Takes in the change to one file, and leaves the others to the next `compile`, which goes on where an interrupted
   * one stopped. Gives nothing where that file cannot be compiled alone.
   */
  compileOnly(path: string, files: ProjectFiles, options: CompileOptions): Promise<CompiledProject | undefined>;
  dispose(): void;
}

export interface CompileCall {
  /** Evaluate every file again, even those that did not change. */
  readonly full?: boolean;
  /** Interrupts a long compile, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Called as more actions are ready, with a way to get all of them so far. */
  readonly onProgress?: (soFar: () => CompiledProject) => void;
  /** Called once the compiler has all the files. Until then, work in this process would hold them up. */
  readonly onSent?: () => void;
}

/** Dataform's own compile flags, and one of ours. */
export interface CompileOptions {
  /** Map the SQL that JavaScript writes to its literals. That slows the JavaScript down. */
  readonly sourceMaps?: boolean;
  readonly vars?: Readonly<Record<string, string>>;
  readonly schemaSuffix?: string;
  readonly databaseSuffix?: string;
  readonly tablePrefix?: string;
  readonly defaultDatabase?: string;
  readonly defaultSchema?: string;
  readonly defaultLocation?: string;
}

export interface CompiledProject {
  /** Sorted by id. */
  readonly actions: readonly CompiledAction[];
  /** Faults of refs and dependency cycles are not here: they show in each action's `refs` and `dependencies`. */
  readonly problems: readonly CompileProblem[];
  /** No fault of the project, but the user must be told: its code ran with less confinement than it should. */
  readonly warning?: FileProblem | undefined;
  /** Some file failed that may define actions, so a name that matches nothing may yet be right. */
  readonly mayLackActions: boolean;
  /** All the names that those actions can have, where the text of their files shows it. */
  readonly lostNames?: ReadonlySet<string> | undefined;
  /** A full compile should follow when idle: some files were not evaluated again, and files can share state. */
  readonly partial: boolean;
  readonly core?: { readonly version: string; readonly bundled: boolean };
  readonly warehouse: string;
  /** After the compile options. */
  readonly defaults: { readonly database?: string; readonly schema?: string; readonly location?: string };
}

export interface CompileProblem {
  /** `ignored_key` is no fault: the key is passed over here, and the core that the project pins may accept it. */
  readonly kind: "error" | "missing_package" | "limit" | "ignored_key";
  readonly file: string;
  readonly span: Span;
  readonly message: string;
}
