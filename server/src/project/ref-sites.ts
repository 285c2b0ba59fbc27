// Where a file names other actions, and which of the compiler's refs each of those places made.
import { scriptOf, type Call } from "../sqlx/javascript/script";
import { entryOf, itemsOf, spanOf, splitAtDots, valueOfYaml, type Value } from "../sqlx/values";
import { memoize } from "../text/memoize";
import { lastIndexAtOrBefore } from "../text/order";
import { encloses, type Location, type Span } from "../text/span";
import type { ActionRef } from "./action";
import type { ConfigSite } from "./config-sites";
import type { SourceFile } from "./files";
import { yamlOf } from "./settings";

/** The span is that of the whole call, or of the entry in a list of dependencies. */
export interface RefSite extends Location {
  readonly via: ActionRef["via"];
  /** Each is a string where it is written out. `self()` has none. */
  readonly name?: Value;
  readonly schema?: Value;
  readonly database?: Value;
}

/** Every `ref()`, `resolve()` and `self()` of a file, in order, whether or not the compiler came to it. */
export const refCallsIn = memoize((file: SourceFile): readonly RefSite[] =>
  scriptOf(file).calls.flatMap((call) => sitesOfCall(call, file.path)),
);

/** The calls within the action's definition, then the dependencies of its config. */
export function refSitesOf(config: ConfigSite): RefSite[] {
  if (config.file.path.endsWith("/graph.yaml")) return graphRefSites(config.file);
  const calls = refCallsIn(config.file);
  const before = (offset: number): number => lastIndexAtOrBefore(calls, offset - 1, ({ span }) => span.start) + 1;
  const listed = config.entries
    .filter(({ key }) => key.value === "dependencies" || key.value === "dependencyTargets")
    .flatMap(({ value }) => itemsOf(value).map((item) => dependencySite(item, config.file.path)));
  return [...calls.slice(before(config.extent.start), before(config.extent.end)), ...listed];
}

/** Whether the site spells this ref's name, and nothing that is at odds with the rest of it. */
export function spellsRef(site: RefSite, { via, written }: ActionRef): boolean {
  if (site.via !== via) return false;
  if (via === "self") return true;
  const agrees = (value: Value | undefined, part: string | undefined): boolean =>
    value ? value.kind !== "string" || value.value === (part ?? "") : !part;
  return (
    site.name?.kind === "string" &&
    agrees(site.name, written.name) &&
    agrees(site.schema, written.schema) &&
    agrees(site.database, written.database)
  );
}

/** The sites that spell a ref: within the action's definition or, failing that, elsewhere in its file. */
export function sitesOfRef(ref: ActionRef, config: ConfigSite): RefSite[] {
  const own = refSitesOf(config).filter((site) => spellsRef(site, ref));
  if (own.length > 0 || config.form !== "call" || ref.via === "self") return own;
  return refCallsIn(config.file).filter((site) => spellsRef(site, ref));
}

/** The name inside its quotes, or else the whole site. */
export function nameLocation({ file, span, name }: RefSite): Location {
  return { file, span: name?.kind === "string" && name.value !== "" ? name.content : span };
}

/** For a ref that no site spells: the string that holds its name, or the only site that could have computed it. */
export function likelyPlaceOfRef({ via, written }: ActionRef, config: ConfigSite): Span | undefined {
  const strings = scriptOf(config.file).strings.filter(({ value }) => value === written.name);
  const string = strings.find((candidate) => encloses(config.extent, candidate));
  const computed = refSitesOf(config).filter((site) => site.via === via && site.name?.kind !== "string");
  if (computed.length === 1) return computed[0]?.span;
  return (via === "dependency" ? undefined : string?.content) ?? computed[0]?.span;
}

function sitesOfCall(call: Call, file: string): RefSite[] {
  const { name, args } = call;
  const [first] = args;
  const span = spanOf(call);
  if (name.value === "self") return first ? [] : [{ via: "self", file, span }];
  if (name.value !== "ref" && name.value !== "resolve") return [];
  return [{ via: name.value, file, span, ...partsOf(args.length === 1 ? itemsOf(first) : args) }];
}

function graphRefSites(file: SourceFile): RefSite[] {
  const graph = valueOfYaml(yamlOf(file).contents);
  return ["entities", "relationships"]
    .flatMap((key) => itemsOf(entryOf(graph, key)?.value))
    .flatMap((element) => entryOf(element, "ref", "dataSourceRef", "data_source_ref") ?? [])
    .map(({ value }) => dependencySite(value, file.path));
}

function dependencySite(item: Value, file: string): RefSite {
  return {
    via: "dependency",
    file,
    span: spanOf(item),
    ...partsOf(item.kind === "string" ? splitAtDots(item) : [item]),
  };
}

function partsOf(values: readonly Value[]): Pick<RefSite, "name" | "schema" | "database"> {
  const [name, schema, database] = values.toReversed();
  if (name?.kind !== "object") return { name, schema, database };
  const unseen: Value | undefined = name.open ? { kind: "computed", ...spanOf(name) } : undefined;
  const part = (...keys: string[]): Value | undefined => entryOf(name, ...keys)?.value ?? unseen;
  return { name: part("name"), schema: part("schema", "dataset"), database: part("database", "project") };
}
