// Finds actions by the names that refs spell, also in text that the compiler never came to.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { Target } from "../project/action";
import type { ConfigSite } from "../project/config-sites";
import type { RefSite } from "../project/ref-sites";
import { sqlxOf } from "../sqlx/blocks";
import { entryOf, spanOf, type StringValue, type Value } from "../sqlx/values";

/** The actions that agree with every part that the site writes out. */
export function actionsSpeltBy(snapshot: Snapshot, site: RefSite): AnalyzedAction[] {
  return site.name?.kind === "string" ? snapshot.actionsMatching({ ...qualifiersOf(site), name: site.name.value }) : [];
}

/** The dataset and the project, where the site writes them out. */
export function qualifiersOf({ schema, database }: RefSite): Omit<Target, "name"> {
  const textOf = (value: Value | undefined): string | undefined => (value?.kind === "string" ? value.value : undefined);
  return { schema: textOf(schema), database: textOf(database) };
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
