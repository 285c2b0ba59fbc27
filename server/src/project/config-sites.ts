// Where an action's config is written: in a config block, in the arguments of a call, or in actions.yaml.
import { posix } from "node:path";
import { configBlockOf, scriptOf, type Call } from "../sqlx/javascript/script";
import { entryOf, itemsOf, spanOf, valueOfYaml, type Entry, type ObjectValue } from "../sqlx/values";
import { memoize } from "../text/memoize";
import { lastIndexAtOrBefore } from "../text/order";
import { touches, type Span } from "../text/span";
import type { CompiledAction } from "./action";
import type { ProjectFiles, SourceFile } from "./files";
import { yamlOf } from "./settings";

export interface ConfigSite {
  /** The action's own file, or the actions.yaml that lists it. */
  readonly file: SourceFile;
  readonly form: "sqlx" | "call" | "yaml";
  /** Absent without a config block, or when the call has no object written in it. */
  readonly object?: ObjectValue;
  /** Those of the object, then chained calls such as `.columns({...})` as if they were entries. */
  readonly entries: readonly Entry[];
  /** All of the file that belongs to the action. */
  readonly extent: Span;
  /** The call that defines the action. */
  readonly call?: Call;
}

/** `file` is the action's own or, for a `.sql` file, what `actionListOf` gives. */
export function configSiteOf(action: CompiledAction, file: SourceFile): ConfigSite {
  const whole = { start: 0, end: file.text.length };
  if (/\.ya?ml$/.test(file.path)) {
    const object = listedEntry(action, file);
    return { file, form: "yaml", object, entries: object?.entries ?? [], extent: object ? spanOf(object) : whole };
  }
  if (action.definedAt) return callSite(file, action.definedAt);
  const object = file.path.endsWith(".sqlx") ? configBlockOf(file) : undefined;
  return { file, form: "sqlx", object, entries: object?.entries ?? [], extent: whole };
}

/** The actions.yaml, in its folder or one above, that holds the config of an action whose file is SQL or a notebook. */
export function actionListOf(action: CompiledAction, files: ProjectFiles): SourceFile | undefined {
  if (!/\.(sql|ipynb)$/.test(action.file)) return undefined;
  const folders = action.file.split("/").slice(0, -1);
  return folders
    .map((_, index) => files.get([...folders.slice(0, index + 1), "actions.yaml"].join("/")))
    .findLast((list) => list && listedEntry(action, list));
}

export function callSite(file: SourceFile, definedAt: Span): ConfigSite {
  const { calls } = scriptOf(file);
  const found = calls[lastIndexAtOrBefore(calls, definedAt.start, ({ start }) => start)];
  const call = found?.end === definedAt.end ? found : undefined;
  let object = call?.args.find((arg) => arg.kind === "object");
  const entries = [...(object?.entries ?? [])];
  let { end } = definedAt;
  for (let link = call?.next; link; link = link.next) {
    const { name: key, args } = link;
    const [value] = args;
    end = link.end;
    if (key.value === "config" && value?.kind === "object") entries.push(...(object = value).entries);
    else if (value) entries.push({ start: key.start, end, key, value });
  }
  return { file, form: "call", object, entries, extent: { start: definedAt.start, end }, call };
}

interface Listed {
  readonly item: Span;
  readonly config: ObjectValue;
}

const listingsOf = memoize((list: SourceFile) => {
  const items = itemsOf(entryOf(valueOfYaml(yamlOf(list).contents), "actions")?.value);
  const listed = items.flatMap((item): Listed[] => {
    const config = item.kind === "object" ? item.entries[0]?.value : undefined;
    return config?.kind === "object" ? [{ item, config }] : [];
  });
  return { all: listed, byFile: new Map(listed.map(({ config }) => [fileNamedIn(config, list), config])) };
});

function listedEntry({ file, definedAt }: CompiledAction, list: SourceFile): ObjectValue | undefined {
  const { all, byFile } = listingsOf(list);
  if (file !== list.path) return byFile.get(file);
  const found = definedAt && all[lastIndexAtOrBefore(all, definedAt.start, ({ item }) => item.start)];
  return found && touches(found.item, definedAt.start) ? found.config : undefined;
}

function fileNamedIn(config: ObjectValue, list: SourceFile): string {
  const name = entryOf(config, "filename")?.value;
  return name?.kind === "string" ? posix.join(posix.dirname(list.path), name.value) : "";
}
