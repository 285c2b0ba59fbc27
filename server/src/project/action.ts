// What Dataform's compiler makes of a project, as plain data that can cross a process boundary.
import type { Location, Span } from "../text/span";
import type { ScriptMap } from "./script-map";

export type ActionType =
  | "table"
  | "view"
  | "incremental"
  | "materialized_view"
  | "assertion"
  | "operations"
  | "declaration"
  | "notebook"
  | "data_preparation"
  | "property_graph"
  | "test";

/** A name in Dataform's terms: `database` is the BigQuery project and `schema` the dataset. */
export interface Target {
  readonly database?: string;
  readonly schema?: string;
  readonly name: string;
}

export interface CompiledAction {
  /** Unique in the project: `targetId(target)`, or `test:NAME`. */
  readonly id: string;
  readonly type: ActionType;
  readonly file: string;
  /** Where a call or a YAML entry defines the action. Absent when the whole file does. */
  readonly definedAt?: Span;
  /** Where that call leads into an include: the `publish()` or the like in there. */
  readonly innerCall?: Location;
  readonly target: Target;
  /** The target before suffixes and prefixes, which is what `ref()` matches. */
  readonly refTarget: Target;
  /** Another action's code defined it while that one compiled, too late for `ref()` or a dependency to find it. */
  readonly nested?: true;
  /** Sorted ids. */
  readonly dependencies: readonly string[];
  readonly refs: readonly ActionRef[];
  /** In the order of execution, the full run before the incremental one. */
  readonly sql: readonly CompiledSql[];
  /** The tables of a data preparation that YAML defines without SQL. */
  readonly statedTables?: { readonly reads: readonly Target[]; readonly writes: readonly Target[] };
  readonly config: ActionConfig;
  /** For a built-in assertion, the id of the table that it checks. */
  readonly parent?: string;
  /** Why the action did not compile. It then stands in for the real one, so that its readers still compile. */
  readonly failure?: { readonly reason: "compile" | "limit" | "dynamic_sql"; readonly message: string };
  /** For an action of a linked project. Its ids and paths are then those that this project knows it by. */
  readonly linked?: LinkedOrigin;
}

export interface LinkedOrigin {
  readonly name: string;
  readonly folder: string;
  /** That project's default. */
  readonly database: string | undefined;
  /** From the ids in that project to those in this one, where they differ. */
  readonly ids: ReadonlyMap<string, string>;
}

export interface ActionConfig {
  /** Only an operation can have it. */
  readonly hasOutput?: boolean;
  readonly disabled?: boolean;
  readonly description?: string;
  readonly tags: readonly string[];
  readonly columns: readonly ColumnDescription[];
  readonly uniqueKey?: readonly string[];
  readonly partitionBy?: string;
  readonly clusterBy?: readonly string[];
  readonly updatePartitionFilter?: string;
  readonly protected?: boolean;
  readonly onSchemaChange?: "IGNORE" | "FAIL" | "EXTEND" | "SYNCHRONIZE";
  /** Every other setting that is not prose, by its dotted key, such as `partitionExpirationDays` or `labels.team`. */
  readonly other?: Readonly<Record<string, SettingValue>>;
}

export type SettingValue = string | number | boolean | readonly string[];

export interface ColumnDescription {
  readonly path: readonly string[];
  readonly description?: string;
  readonly tags: readonly string[];
  readonly policyTags: readonly string[];
}

export interface CompiledSql {
  /** A `query` gives the action's rows. A `script` is an operation, or a pre or post operation. */
  readonly role: "query" | "script";
  readonly run: "full" | "incremental";
  readonly text: string;
  /** What `sqlMapOf` needs. Absent when JavaScript or Dataform wrote all of the text. */
  readonly origin?: SqlOrigin;
  /** For the parts that JavaScript wrote, with the option `sourceMaps`. */
  readonly scriptMap?: ScriptMap;
}

export interface SqlOrigin {
  readonly query: "sql_file" | SqlxRendering;
  /** The query has a `where` clause of Dataform's round it, as in `FILTERED_QUERY`. */
  readonly filtered?: true;
  /** That clause, when an `incremental_where` block gave it. */
  readonly filter?: SqlxRendering;
}

/** One evaluation of one statement of a SQLX file. */
export interface SqlxRendering {
  readonly block: "body" | "pre_operations" | "post_operations" | "incremental_where";
  /** Which of the block's statements, as `---` divides them. */
  readonly statement: number;
  /** The length of the text that each `${...}` of that statement gave. */
  readonly valueLengths: readonly number[];
}

/** How Dataform runs an incremental query that has a `where`: before, the query, between, the condition. */
export const FILTERED_QUERY = { before: "select * from (", between: "\n) as subquery where " } as const;

/** A `ref()` that fails gives a table of this dataset, so that the rest of the query still parses. */
export const UNRESOLVED_DATASET = "__unresolved__";

/** One distinct use of another action's name that the compiler saw. `dependency` is an entry of the config. */
export interface ActionRef {
  readonly via: "ref" | "resolve" | "self" | "dependency";
  readonly written: Target;
  /** The ids that it matches: none for an unknown name, several for an ambiguous one. */
  readonly matches: readonly string[];
}

export function targetId({ database, schema, name }: Target): string {
  const dataset = database && schema ? `${database}.${schema}` : database || schema;
  return dataset && name ? `${dataset}.${name}` : dataset || name;
}

/** Whether a `ref()` with these parts finds the target. */
export function refMatches(written: Target, target: Target): boolean {
  return (
    written.name === target.name &&
    (!written.schema || written.schema === target.schema) &&
    (!written.database || written.database === target.database)
  );
}

/** The id of a project can itself hold a dot. */
export function targetOfTable(table: string): Target {
  const [name = "", schema, ...database] = table.split(".").reverse();
  return { database: database.reverse().join(".") || undefined, schema, name };
}

/** Whether SQL can read the action by its name. */
export function definesTable({ type, config }: CompiledAction): boolean {
  return type === "operations" ? config.hasOutput === true : type !== "notebook" && type !== "test";
}
