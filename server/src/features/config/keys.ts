// The keys of an action's config, as SQLX spells them. A test holds this table to the definitions of both cores.

const TABLES = ["table", "view", "incremental"] as const;
const STORED = ["table", "incremental"] as const;
const RUNNABLE = [...TABLES, "operations", "assertion"] as const;
const NAMED = [...RUNNABLE, "declaration"] as const;

export const CONFIG_TYPES = {
  table: "A table that every run builds anew.",
  view: "A view.",
  incremental: "A table to which each run adds the new rows.",
  operations: "Any SQL statements. With hasOutput, others can refer to what they make.",
  assertion: "A check, which fails if its query gives any row.",
  declaration: "A table from outside the project, which ref() can then name.",
  test: "A unit test of a table's query.",
};
export type ConfigType = keyof typeof CONFIG_TYPES;

export interface ConfigKey {
  /** `map` has keys of the user's choosing, and `columns` has one for each column. */
  readonly value: "text" | "texts" | "boolean" | "number" | "map" | "columns" | "choice" | ConfigKeys;
  readonly help: string;
  /** For a `choice`: the values, and what each means. */
  readonly choices?: Readonly<Record<string, string>>;
  /** The types that take it, if not all that take its parent. */
  readonly on?: readonly ConfigType[];
  /** A core that knows it, where some do not. Older ones are not offered the key. */
  readonly since?: string;
  /** The same, for one type that got it later. */
  readonly later?: Partial<Record<ConfigType, string>>;
}

export type ConfigKeys = Readonly<Record<string, ConfigKey>>;

export const COLUMN_KEYS: ConfigKeys = {
  description: { value: "text", help: "What the column means. BigQuery shows it in the schema." },
  bigqueryPolicyTags: { value: "texts", help: "The policy tags that guard the column, by their full resource names." },
  columns: { value: "columns", help: "Describes the fields of a struct." },
  tags: { value: "texts", help: "Labels for the column, which only Dataform's compiled graph keeps." },
};

const ASSERTION_KEYS: ConfigKeys = {
  uniqueKey: { value: "texts", help: "Fails if two rows agree in all these columns." },
  uniqueKeys: { value: "texts", help: 'Several unique keys, each a list: [["id"], ["day", "shop"]].' },
  nonNull: { value: "texts", help: "Fails if one of these columns is NULL." },
  rowConditions: { value: "texts", help: "SQL conditions that every row must meet." },
};

const ICEBERG_KEYS: ConfigKeys = {
  bucketName: { value: "text", help: "The Cloud Storage bucket that holds the data." },
  tableFolderRoot: { value: "text", help: "The first folder in that bucket." },
  tableFolderSubpath: { value: "text", help: "The path below that folder." },
  connection: { value: "text", help: "The BigQuery connection that reaches the bucket, or DEFAULT." },
  fileFormat: { value: "choice", choices: { PARQUET: "Apache Parquet." }, help: "The format of the data files." },
};

const BIGQUERY_KEYS: ConfigKeys = {
  partitionBy: {
    value: "text",
    later: { view: "3.0.22" },
    help: "The column or expression that divides the table, such as DATE(created_at). A view must be materialized.",
  },
  clusterBy: {
    value: "texts",
    later: { view: "3.0.22" },
    help: "Up to four columns by which the rows are sorted in storage. A view must be materialized.",
  },
  partitionExpirationDays: { value: "number", on: STORED, help: "BigQuery deletes partitions that are older." },
  requirePartitionFilter: { value: "boolean", on: STORED, help: "Refuses queries that do not filter by partition." },
  updatePartitionFilter: {
    value: "text",
    on: ["incremental"],
    help: "A SQL condition that limits which existing rows a merge looks at.",
  },
  incrementalPredicates: {
    value: "texts",
    on: ["incremental"],
    since: "3.0.62",
    help: "SQL conditions that limit which existing rows an incremental run changes.",
  },
  labels: { value: "map", help: "BigQuery's labels, as names and values." },
  additionalOptions: { value: "map", help: "More entries for OPTIONS(...). Each value is SQL, with its own quotes." },
  iceberg: { value: ICEBERG_KEYS, on: STORED, since: "3.0.36", help: "Stores the table as Apache Iceberg." },
};

export const CONFIG_KEYS: ConfigKeys = {
  type: { value: "choice", choices: CONFIG_TYPES, help: "What the action makes." },
  description: { value: "text", on: NAMED, help: "What it is for. BigQuery shows that of a table or a view." },
  schema: { value: "text", on: NAMED, help: "Its BigQuery dataset, if not the default one." },
  name: { value: "text", help: "Its name, if not that of the file." },
  database: { value: "text", on: NAMED, help: "Its Google Cloud project, if not the default one." },
  dataset: { value: "text", on: ["test"], help: "The table or view whose query is tested." },
  tags: { value: "texts", on: NAMED, later: { declaration: "3.0.52" }, help: "Names by which a run can select it." },
  columns: {
    value: "columns",
    on: [...TABLES, "operations", "declaration"],
    help: "A description, or a description and policy tags, for each column. An operation needs hasOutput.",
  },
  hasOutput: {
    value: "boolean",
    on: ["operations"],
    help: "The SQL creates ${self()}, so that ref() can name it and Dataform reports its lineage.",
  },
  uniqueKey: {
    value: "texts",
    on: ["incremental"],
    help: "New rows replace the old ones that agree in these columns.",
  },
  assertions: { value: ASSERTION_KEYS, on: TABLES, help: "Checks that run after the table is built." },
  bigquery: { value: BIGQUERY_KEYS, on: TABLES, help: "Partitions, clusters, labels and other options." },
  dependencies: { value: "texts", on: RUNNABLE, help: "Actions to run first, besides those that ref() names." },
  materialized: { value: "boolean", on: ["view"], help: "BigQuery stores the view's result and keeps it up to date." },
  protected: { value: "boolean", on: ["incremental"], help: "Even a full refresh does not rebuild it." },
  onSchemaChange: {
    value: "choice",
    choices: {
      IGNORE: "New columns are left out, and a removed one fails the run. The default.",
      FAIL: "Any new or removed column fails the run.",
      EXTEND: "New columns are added, and a removed one fails the run.",
      SYNCHRONIZE: "New columns are added, and removed ones are dropped with their data.",
    },
    on: ["incremental"],
    since: "3.0.22",
    help: "What an incremental run does when the query's columns are no longer those of the table.",
  },
  incrementalStrategy: {
    value: "choice",
    choices: {
      MERGE: "Updates or inserts each row, by uniqueKey.",
      INSERT_OVERWRITE: "Replaces every partition for which there are new rows.",
    },
    on: ["incremental"],
    since: "3.0.62",
    help: "How new rows go in. By default they are merged where there is a uniqueKey, and otherwise appended.",
  },
  disabled: { value: "boolean", on: RUNNABLE, help: "It is not run, though others may still depend on it." },
  dependOnDependencyAssertions: {
    value: "boolean",
    on: RUNNABLE,
    since: "3.0.0",
    help: "It also waits for the assertions on what it depends on.",
  },
  hermetic: { value: "boolean", on: RUNNABLE, help: "It reads nothing but its declared dependencies." },
  reservation: { value: "text", on: RUNNABLE, since: "3.0.50", help: "The BigQuery reservation that runs it." },
  preserveGovernanceControls: {
    value: "boolean",
    on: ["table"],
    since: "3.0.62",
    help: "Its columns keep their data policies when it is built anew.",
  },
  metadata: {
    value: {
      overview: { value: "text", help: "A longer description." },
      extraProperties: { value: "map", help: "Any further facts about it." },
    },
    on: [...TABLES, "assertion"],
    since: "3.0.50",
    later: { assertion: "3.0.62" },
    help: "More that a catalog can say about it.",
  },
};
