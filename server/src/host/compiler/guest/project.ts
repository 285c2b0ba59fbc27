// Drives core's session a file at a time and an action at a time, where core's `main` does all in one go.
import { targetKey } from "../target-index";
import type { Definition, Evaluation, Fault, Frame, Guest, Nested, Registered, Setup, Started } from "./api";
import { KNOWN_CALLER, VIRTUAL_ROOT } from "./api";
import { chainedTable } from "./chained-table";
import { configOf, DEFINERS, isInline, type CoreAction, type Definer, type Session } from "./core";
import { turnOf, typeOf } from "./describe";
import { Evaluator } from "./evaluator";
import { currentFrames, faultOf, limitError } from "./faults";
import { globals } from "./globals";
import type { Modules } from "./modules";
import { PinnedCore } from "./pinned-core";
import { Registry, type Entry } from "./registry";
import { sqlTag } from "./renderings";
import { StringRecorder } from "./strings";

const SETTINGS_FILES = ["workflow_settings.yaml", "dataform.json"];

const MOST_ACTIONS = 50_000;

interface ExtensionModule {
  extension(): { compile(request: object, session: Session): void };
}

interface Origin {
  readonly definition: Pick<Definition, "id" | "path">;
  readonly frame?: Frame;
  readonly isOfRequiredFile?: true;
}

export class GuestProject implements Guest {
  private readonly session: Session;
  private readonly registry: Registry;
  private readonly evaluator: Evaluator;
  private readonly faults: Fault[] = [];
  private setup: Setup | undefined;
  private pinnedCore: PinnedCore;
  private lastDefinedAt = 0;
  private readonly includeNames: string[] = [];
  /** Of the actions that await `register`. */
  private readonly origins = new Map<CoreAction, Origin>();
  /** Where the running definition called for each action. By name too, since `.type()` replaces an action. */
  private readonly calls = new Map<CoreAction | string | undefined, Frame | undefined>();
  /** Without a definition, an action is being compiled. */
  private running: { definition?: Definition; firstAction: number; isOfRequiredFile?: true } | undefined;

  constructor(private readonly modules: Modules) {
    const session = (this.session = modules.core.session);
    this.registry = new Registry(session);
    this.evaluator = new Evaluator(session, this.registry, this.faults);
    this.pinnedCore = new PinnedCore(session, this.faults, undefined);
    session.compile = () => ({});
    session.compileError = (error) => {
      const fault = faultOf(typeof error === "string" ? new Error(error) : error);
      this.faults.push({ ...fault, survived: true, ignoredKey: this.pinnedCore.keyToIgnore(fault.message) });
    };
    this.watchDefiners();
  }

  translate(text: string, path: string): string {
    return this.modules.core.compiler(text, path);
  }

  start(setup: Setup): Started {
    const { session } = this;
    const init = session.init.bind(session);
    this.setup = setup;
    if (setup.sourceMaps) sqlTag.strings = new StringRecorder();
    this.pinnedCore = new PinnedCore(session, this.faults, setup.pinned);
    // Core 2 chains as older cores do.
    if (setup.pinned === "older" && !session.config) this.chainTables();
    session.init = (_root, config, ...rest) => {
      const vars = { ...config.vars, ...(setup.overrides.vars as object | undefined) };
      init(VIRTUAL_ROOT, Object.assign(config, setup.overrides, { vars }), ...rest);
    };
    if (!this.accepts(setup, setup.settings)) {
      const usable = Object.entries(setup.settings).filter(([key, value]) => this.accepts(setup, { [key]: value }));
      this.runMain(setup, Object.fromEntries(usable));
    }
    // Later runs of `main` must add to the session.
    session.init = () => undefined;
    const { warehouse, defaultDatabase, defaultSchema, defaultLocation } = configOf(session);
    const [database, schema, location] = [defaultDatabase, defaultSchema, defaultLocation].map((v) => v || undefined);
    return { warehouse: warehouse || "bigquery", defaults: { database, schema, location } };
  }

  exposeGlobals(includes: readonly string[]): void {
    for (const name of this.includeNames.splice(0)) delete globals[name];
    for (const path of includes) {
      const file = path.slice(path.lastIndexOf("/") + 1);
      const name = file.slice(0, this.session.config ? file.indexOf(".") : file.lastIndexOf("."));
      this.includeNames.push(name);
      try {
        globals[name] = this.modules.load(path);
      } catch {
        // Using an include that failed throws its own fault again, rather than a new one for an unknown name.
        Reflect.defineProperty(globals, name, { get: () => this.modules.load(path), set() {}, configurable: true });
      }
    }
    if (this.setup) this.modules.core.main(this.setup.request);
  }

  define(definition: Definition): Fault[] {
    const { path, listed, extension } = definition;
    // Where no file of the project is on the stack, Dataform's CLI tells core the caller in this way.
    globals.__dataform_current_file = `${VIRTUAL_ROOT}/${path}`;
    this.session.indexedActions = undefined;
    this.running = { definition, firstAction: this.session.actions.length };
    const faults = this.collectFaults(() => {
      if (extension) return this.runExtension(extension);
      if (!listed) return this.modules.load(path);
      return this.pinnedCore.define(listed.entry, (entry) => {
        this.modules.supplied.set(path, { asJson: { actions: [entry] } });
        this.modules.core.main(listed.request);
      });
    });
    // JavaScript keeps what it defined before it failed, as in Dataform. A SQLX file or an entry is all or nothing.
    this.finishDefinition(faults.every(({ survived, limit }) => survived ?? (isScript(definition) && !limit)));
    return faults;
  }

  isDefining(): boolean {
    return this.definedCount() >= 10 && Date.now() - this.lastDefinedAt < 1000;
  }

  forget(path: string): void {
    this.modules.forget(path);
  }

  register(): Registered[] {
    const { session, origins } = this;
    const registered: Registered[] = [];
    const tests = [...origins.keys()].filter(({ proto }) => "testQuery" in proto);
    let origin = origins.values().next().value;
    for (const action of new Set([...session.actions, ...tests])) {
      // An action that another file put in the place of one of these goes with its neighbour.
      origin = origins.get(action) ?? origin;
      if (origin) registered.push(this.registerOne(action, origin));
    }
    origins.clear();
    session.indexedActions = this.evaluator.index;
    return registered;
  }

  unregister(handles: readonly number[]): void {
    for (const handle of handles) this.registry.delete(handle);
    this.session.actions = [];
  }

  compile(handle: number, runsCode: boolean): Evaluation {
    const entry = this.registry.get(handle);
    this.faults.length = 0;
    this.running = { firstAction: this.session.actions.length };
    const evaluation = this.evaluator.compile(entry, runsCode);
    const { isOfRequiredFile } = this.running;
    // Core lists the tests before it compiles anything.
    const kept = this.takeDefined(false).filter(({ action }) => {
      const type = typeOf(action.proto);
      return type !== "test" && turnOf(type) > turnOf(entry.type);
    });
    const nested = kept.map(({ action, frame }): Nested => {
      const added = this.registry.add(action, entry.unit, true);
      return { handle: added.handle, kind: kindOf(added.entry), frame, isOfRequiredFile };
    });
    return nested.length > 0 ? { ...evaluation, nested } : evaluation;
  }

  abort(message: string, unit?: string): Fault {
    this.finishDefinition(false);
    return this.modules.abort(message, unit);
  }

  private registerOne(action: CoreAction, { definition, ...origin }: Origin): Registered {
    const { handle, entry } = this.registry.add(action, definition.path);
    return {
      handle,
      definition: definition.id,
      name: entry.refTarget.name,
      signature: `${targetKey(entry.refTarget)},${entry.type},${action.proto.hasOutput}`,
      kind: kindOf(entry),
      ...origin,
    };
  }

  private definedCount(): number {
    return this.running ? this.session.actions.length - this.running.firstAction : 0;
  }

  private finishDefinition(keepsActions: boolean): void {
    const { definition, isOfRequiredFile } = this.running ?? {};
    const defined = this.takeDefined(keepsActions);
    if (definition && keepsActions)
      for (const { action, frame } of defined) this.origins.set(action, { definition, frame, isOfRequiredFile });
  }

  /** Ends what is running, and gives the actions that it defined. Only those that `stay` are left in the session. */
  private takeDefined(stay: boolean): { action: CoreAction; frame: Frame | undefined }[] {
    if (!this.running) return [];
    const { session, calls } = this;
    const { firstAction } = this.running;
    const defined = [...session.actions.slice(firstAction), ...Object.values(session.tests)].map((action) => ({
      action,
      frame: calls.get(action) ?? calls.get(action.proto.target?.name),
    }));
    session.tests = Array.isArray(session.tests) ? [] : {};
    if (!stay) session.actions.length = firstAction;
    calls.clear();
    this.running = undefined;
    return defined;
  }

  private watchDefiners(): void {
    for (const name of DEFINERS) {
      const define = this.session[name]?.bind(this.session);
      if (!define) continue;
      this.session[name] = (...parameters) => {
        globals[KNOWN_CALLER] = name === "sqlxAction" ? this.definingSqlxFile() : this.callerInSharedCode();
        try {
          const action = this.pinnedCore.define(parameters, (usable) => define(...usable), name);
          if (action) this.noteCall(action);
          return action;
        } finally {
          globals[KNOWN_CALLER] = undefined;
        }
      };
    }
  }

  private definingSqlxFile(): string | undefined {
    const path = this.running?.definition?.path;
    return path?.endsWith(".sqlx") && !this.modules.isLoadingOtherThan(path) ? path : undefined;
  }

  private callerInSharedCode(): string | undefined {
    const definition = this.running?.definition;
    const frame = definition && isScript(definition) ? undefined : currentFrames().find(isInDefinitions);
    return frame?.shared && frame.path;
  }

  private noteCall(action: CoreAction): void {
    const definition = this.running?.definition;
    if (this.running && this.modules.isLoadingOtherThan(definition?.path)) this.running.isOfRequiredFile = true;
    if (!this.running || (definition && !isScript(definition))) return;
    const frames = currentFrames().filter(({ path }) => !path.startsWith("node_modules/"));
    const [inner] = frames;
    const outer = frames.find(isInDefinitions) ?? (definition?.extension && inner);
    const frame = outer && outer !== inner ? { ...outer, inner } : outer;
    this.calls.set(action, frame).set(action.proto.target?.name, frame);
    this.lastDefinedAt = Date.now();
    if (this.definedCount() > MOST_ACTIONS) throw limitError("This file passed the limit of 50,000 actions.");
  }

  private chainTables(): void {
    const { session } = this;
    const publish = session.publish as Definer;
    session.publish = (...parameters) => chainedTable(session, publish, parameters);
  }

  private runExtension({ filePaths, ...extension }: NonNullable<Definition["extension"]>): void {
    const compileConfig = {
      projectDir: VIRTUAL_ROOT,
      projectConfigOverride: this.setup?.overrides,
      filePaths,
      extension,
    };
    const module = this.modules.requireForCore(extension.name) as ExtensionModule;
    module.extension().compile({ compileConfig }, this.session);
  }

  private collectFaults(run: () => unknown): Fault[] {
    this.faults.length = 0;
    try {
      run();
    } catch (thrown) {
      this.faults.push(faultOf(thrown));
    }
    return this.faults;
  }

  private accepts(setup: Setup, settings: object): boolean {
    return this.collectFaults(() => this.runMain(setup, settings)).length === 0;
  }

  private runMain({ request, settingsFile }: Setup, settings: object): void {
    const exports = settingsFile.endsWith(".yaml") ? { asJson: settings } : settings;
    for (const file of SETTINGS_FILES) this.modules.supplied.set(file, file === settingsFile ? exports : undefined);
    this.modules.core.main(request);
  }
}

/** It may define any number of actions, each at a call. */
function isScript({ path, extension }: Definition): boolean {
  return path.endsWith(".js") || extension !== undefined;
}

function isInDefinitions({ path }: Frame): boolean {
  return path.startsWith("definitions/");
}

function kindOf({ type, action: { proto } }: Entry): Registered["kind"] {
  if (type === "test") return "test";
  if (isInline(proto)) return "inline";
  return proto.parentAction ? "built-in" : "other";
}
