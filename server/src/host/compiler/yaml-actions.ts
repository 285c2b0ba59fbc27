// Reads the YAML files that define actions: actions.yaml and data preparations.
import { posix } from "node:path";
import { isNode, isSeq, type Document } from "yaml";
import type { ActionType, CompiledAction, Target } from "../../project/action";
import { isRecord } from "../../text/json";
import { START_OF_FILE, type Span } from "../../text/span";
import { parseYaml } from "../../text/yaml";
import { wordAt } from "./places";
import { SourceError } from "./sqlx-code";

export type Fields = Record<string, unknown>;
type StatedTables = NonNullable<CompiledAction["statedTables"]>;

/** What each kind of entry is called in SQLX. A kind that SQLX lacks, or that needs its file, has a table stand in. */
const KINDS: Readonly<Record<string, { sqlx: string; type?: ActionType }>> = {
  table: { sqlx: "table" },
  view: { sqlx: "view" },
  incrementalTable: { sqlx: "incremental" },
  assertion: { sqlx: "assertion" },
  operation: { sqlx: "operations" },
  declaration: { sqlx: "declaration" },
  notebook: { sqlx: "table", type: "notebook" },
  dataPreparation: { sqlx: "table", type: "data_preparation" },
};

export interface ListedAction {
  readonly entry: unknown;
  readonly span: Span;
  /** The config of an action that can stand in for it, when the entry tells enough. */
  readonly standIn?: Fields;
  readonly type?: ActionType;
}

/** Throws a `SourceError`. */
export function readActionList(text: string): ListedAction[] {
  const { document, fields } = readMapping(text);
  const other = Object.keys(fields).find((key) => key !== "actions");
  if (other !== undefined) {
    throw new SourceError(
      `Unexpected property "${other}": only "actions" belongs here.`,
      wordAt(text, Math.max(0, text.indexOf(other))),
    );
  }
  const { actions = [] } = fields;
  if (!Array.isArray(actions))
    throw new SourceError('"actions" must be a list.', wordAt(text, text.indexOf("actions")));
  const nodes = document.get("actions");
  return actions.map((entry: unknown, index) => {
    const node: unknown = isSeq(nodes) ? nodes.items[index] : undefined;
    const [start = 0, end = 0] = (isNode(node) && node.range) || [];
    return { entry, span: { start, end: start + text.slice(start, end).trimEnd().length }, ...standInOf(entry) };
  });
}

function standInOf(entry: unknown): Pick<ListedAction, "standIn" | "type"> {
  const [kind = "", config] = Object.entries(fieldsOf(entry)).find(([key]) => Object.hasOwn(KINDS, key)) ?? [];
  const { name, filename, dataset, project, hasOutput } = fieldsOf(config);
  const named = textOf(name) ?? posix.parse(textOf(filename) ?? "").name.replace(/\.dp$/, "");
  if (!named) return {};
  const standIn = { type: KINDS[kind]?.sqlx, name: named, schema: textOf(dataset), database: textOf(project) };
  return {
    standIn: kind === "operation" && hasOutput === true ? { ...standIn, hasOutput } : standIn,
    type: KINDS[kind]?.type,
  };
}

/** `yaml` is core's copy of the definition, in which it has applied the project's defaults and suffixes. */
export function dataPreparationTables(yaml: string): StatedTables {
  const { nodes, configuration } = fieldsOf(parseYaml(yaml).toJS());
  const tables = (end: string): unknown[] => listOf(nodes).map((node) => fieldsOf(fieldsOf(node)[end]).table);
  return {
    reads: tablesOf(tables("source")),
    writes: tablesOf([...tables("destination"), fieldsOf(configuration).errorTable]),
  };
}

export function tablesOf(references: readonly unknown[]): Target[] {
  return references.map(fieldsOf).flatMap(({ project, dataset, table }) => {
    const name = textOf(table);
    return name ? [{ database: textOf(project), schema: textOf(dataset), name }] : [];
  });
}

export function readMapping(text: string): { document: Document; fields: Fields } {
  const document = parseYaml(text, { merge: true });
  const [error] = document.errors;
  if (error) throw new SourceError(error.message, wordAt(text, error.pos[0]));
  let value: unknown;
  try {
    value = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 100_000 }) ?? {}));
  } catch (thrown) {
    throw new SourceError((thrown as Error).message, START_OF_FILE);
  }
  if (!isRecord(value)) throw new SourceError("This file must hold keys and values.", START_OF_FILE);
  return { document, fields: value };
}

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
