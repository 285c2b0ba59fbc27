// Finds actions by the names that refs spell, also in text that the compiler never came to.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { ConfigSite } from "../project/config-sites";
import type { RefSite } from "../project/ref-sites";
import { sqlxOf } from "../sqlx/blocks";
import { entryOf, spanOf, type StringValue, type Value } from "../sqlx/values";
import { getOrCreate, groupBy } from "../text/maps";

const indexes = new WeakMap<Snapshot, Map<string, AnalyzedAction[]>>();

/** Everything that `ref()` can name, by that name. */
export function actionsByName(snapshot: Snapshot): ReadonlyMap<string, readonly AnalyzedAction[]> {
  return getOrCreate(indexes, snapshot, () =>
    groupBy(
      snapshot.actions.filter(({ compiled }) => compiled.type !== "test"),
      ({ compiled }) => compiled.refTarget.name,
    ),
  );
}

/** The actions that agree with every part that the site writes out. */
export function actionsSpeltBy(snapshot: Snapshot, site: RefSite): AnalyzedAction[] {
  const named = site.name?.kind === "string" ? actionsByName(snapshot).get(site.name.value) : undefined;
  return (named ?? []).filter((action) => fitsQualifiers(action, site));
}

export function fitsQualifiers({ compiled: { refTarget } }: AnalyzedAction, { schema, database }: RefSite): boolean {
  const agrees = (value: Value | undefined, part: string | undefined): boolean =>
    value?.kind !== "string" || value.value === "" || value.value === part;
  return agrees(schema, refTarget.schema) && agrees(database, refTarget.database);
}

/** Where a unit test names the action under test, and the inputs that it replaces. */
export function testSitesOf({ action, config }: { action: AnalyzedAction; config: ConfigSite }): RefSite[] {
  if (action.compiled.type !== "test") return [];
  const { file } = config;
  const named = ([name, schema, database]: readonly Value[]): RefSite[] =>
    name ? [{ via: "dependency", file: file.path, span: spanOf(name), name, schema, database }] : [];
  const entries = config.entries.filter(({ key }) => key.value === "dataset" || key.value === "input");
  const inputs = config.form === "sqlx" ? sqlxOf(file).blocks.filter(({ kind }) => kind === "input") : [];
  return [
    ...entries.flatMap(({ value }) => named(partsOf(value))),
    ...inputs.flatMap(({ span, body }) => named(stringsIn(file.text, span.start, body.start).reverse())),
  ];
}

function partsOf(value: Value): Value[] {
  if (value.kind !== "object") return [value];
  return ["name", "schema", "database"].flatMap((key) => entryOf(value, key)?.value ?? []);
}

function stringsIn(text: string, from: number, to: number): StringValue[] {
  return [...text.slice(from, to).matchAll(/"([^"]*)"/g)].map(({ 0: whole, 1: value = "", index }) => {
    const [start, end] = [from + index, from + index + whole.length];
    return { kind: "string", value, start, end, content: { start: start + 1, end: end - 1 } };
  });
}
