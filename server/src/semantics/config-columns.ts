// The places in an action's config that name columns of its table.
import type { CompiledAction } from "../project/action";
import type { ConfigSite } from "../project/config-sites";
import { parseExpression } from "../sql/parse";
import type { Identifier, Node } from "../sql/tree";
import { visit } from "../sql/visit";
import { entryOf, hasEscapes, itemsOf, splitAtDots, type Entry, type StringValue, type Value } from "../sqlx/values";
import type { Location, Span } from "../text/span";

/** `assertions` stands for all its keys. */
export type ColumnKey = "columns" | "uniqueKey" | "partitionBy" | "updatePartitionFilter" | "clusterBy" | "assertions";

/** One name. `a.b` makes two sites, with the paths [a] and [a, b]. */
export interface ColumnSite extends Location {
  readonly key: ColumnKey;
  readonly path: readonly string[];
  /** The string has escapes, so the span is all of it and must not be edited as a name. */
  readonly inexact?: true;
  /** For a key of `columns`, its entry. */
  readonly entry?: Entry;
}

type Site = Omit<ColumnSite, "file" | "key">;

const SQL_KEYS = ["uniqueKey", "partitionBy", "updatePartitionFilter", "clusterBy"] as const;
const ASSERTION_KEYS = ["uniqueKey", "uniqueKeys", "nonNull", "rowConditions"];
const NOT_A_COLUMN = /^(current_(date|time|datetime|timestamp)|_partition(date|time))$/i;
/** Where a bare word is a date part or a mode. */
const KEYWORD_ARGUMENTS: readonly [RegExp, number][] = [
  [/_trunc$|^last_day$|^normalize/i, 1],
  [/_diff$/i, 2],
];

export function columnSitesOf(config: ConfigSite): ColumnSite[] {
  const under = (key: ColumnKey, sites: Site[]): ColumnSite[] =>
    sites.map((site) => ({ file: config.file.path, key, ...site }));
  const assertions = configEntry(config, "assertions")?.value;
  const asserted = ASSERTION_KEYS.flatMap((key) => stringsIn(entryOf(assertions, key)?.value));
  return [
    ...under("columns", documented(configEntry(config, "columns")?.value, [])),
    ...SQL_KEYS.flatMap((key) => under(key, stringsIn(configEntry(config, key)?.value).flatMap(sitesInSql))),
    ...under("assertions", asserted.flatMap(sitesInSql)),
  ];
}

/** From the compiled config, so that computed keys count too. `assertions` is kept only as their SQL. */
export function configuredColumns({ config }: CompiledAction): { key: ColumnKey; path: string[] }[] {
  const pathsIn = (sql: string): string[][] => columnsInExpression(sql).map((parts) => parts.map(({ name }) => name));
  return [
    ...config.columns.map(({ path }) => ({ key: "columns" as const, path: path.join(".").split(".") })),
    ...SQL_KEYS.filter((key) => config[key]).flatMap((key) =>
      [config[key] ?? []]
        .flat()
        .flatMap(pathsIn)
        .map((path) => ({ key, path })),
    ),
  ];
}

/** The entry for a key, which may stand inside `bigquery: {}`. */
export function configEntry(config: ConfigSite, key: ColumnKey): Entry | undefined {
  return entryOf(config, key) ?? entryOf(entryOf(config, "bigquery")?.value, key);
}

/** The column paths that a SQL expression names. Nothing for text that does not parse, nor from inside a subquery. */
function columnsInExpression(sql: string): (readonly Identifier[])[] {
  const { expression, errors } = parseExpression(sql);
  const paths: (readonly Identifier[])[] = [];
  const notColumns = new Set<Node | undefined>();
  visit(errors.length > 0 ? undefined : expression, (node) => {
    if (notColumns.has(node) || ["subquery", "lambda", "with_expression"].includes(node.kind)) return false;
    if (node.kind === "path" && !NOT_A_COLUMN.test(node.parts[0]?.name ?? "")) paths.push(node.parts);
    if (node.kind === "call") {
      const name = node.name.parts.at(-1)?.name ?? "";
      notColumns.add(node.name).add(node.args[KEYWORD_ARGUMENTS.find(([pattern]) => pattern.test(name))?.[1] ?? -1]);
    }
    return true;
  });
  return paths;
}

/** `uniqueKeys` is a list of lists, or of objects that each hold one. */
function stringsIn(value: Value | undefined): StringValue[] {
  if (value?.kind === "array") return value.items.flatMap(stringsIn);
  if (value?.kind === "object") return stringsIn(entryOf(value, "uniqueKey")?.value);
  return value?.kind === "string" ? [value] : [];
}

function sitesInSql(string: StringValue): Site[] {
  return columnsInExpression(string.value).flatMap((parts) =>
    parts.map((part, index) => {
      const quote = string.value[part.start] === "`" ? 1 : 0;
      const path = parts.slice(0, index + 1).map(({ name }) => name);
      return { path, ...within(string, { start: part.start + quote, end: part.end - quote }) };
    }),
  );
}

/** `columns` is an object by name, with `columns` again for a record; or a list of objects with a `path`. */
function documented(columns: Value | undefined, parent: readonly string[]): Site[] {
  if (columns?.kind === "array") {
    return columns.items.flatMap((item) => {
      const steps = itemsOf(entryOf(item, "path")?.value);
      if (!steps.every((step) => step.kind === "string")) return [];
      const names = steps.map(({ value }) => value);
      return steps.flatMap((step, index) => dotted(step, names.slice(0, index)));
    });
  }
  return (columns?.kind === "object" ? columns.entries : []).flatMap((entry) => {
    const sites = dotted(entry.key, parent).map((site, index, all) =>
      index < all.length - 1 ? site : { ...site, entry },
    );
    return [...sites, ...documented(entryOf(entry.value, "columns")?.value, sites.at(-1)?.path ?? parent)];
  });
}

function dotted(string: StringValue, parent: readonly string[]): Site[] {
  const parts = splitAtDots(string);
  return parts.map(({ content }, index) => ({
    path: [...parent, ...parts.slice(0, index + 1).map(({ value }) => value)],
    span: content,
    ...(hasEscapes(string) && { inexact: true }),
  }));
}

function within(string: StringValue, { start, end }: Span): Pick<Site, "span" | "inexact"> {
  const { content } = string;
  if (hasEscapes(string)) return { span: content, inexact: true };
  return { span: { start: content.start + start, end: content.start + end } };
}
