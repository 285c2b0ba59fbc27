// Reads core's message for an action as our own plain data. Project code can put anything in any field.
import {
  FILTERED_QUERY,
  type ActionConfig,
  type ActionType,
  type CompiledSql,
  type SqlxRendering,
} from "../../../project/action";
import { groupBy } from "../../../text/maps";
import type { StringOrigin } from "./api";
import type { Proto } from "./core";
import { otherSettingsOf } from "./other-settings";
import type { Rendered } from "./renderings";
import { sqlTag } from "./renderings";

const ON_SCHEMA_CHANGE = ["IGNORE", "FAIL", "EXTEND", "SYNCHRONIZE"] as const;

export function typeOf(proto: Proto): ActionType {
  if ("testQuery" in proto) return "test";
  if ("queries" in proto) return "operations";
  if ("notebookContents" in proto) return "notebook";
  if ("canonicalTargets" in proto) return "data_preparation";
  if (!("preOps" in proto)) return "query" in proto ? "assertion" : "declaration";
  if (proto.type === "table" || proto.type === "incremental") return proto.type;
  return proto.materialized ? "materialized_view" : "view";
}

/** Core compiles one kind of action after another, and lists those of a kind only when their turn comes. */
export function turnOf(type: ActionType): number {
  return ["operations", "assertion", "declaration", "test", "notebook", "data_preparation"].indexOf(type);
}

export function actionConfigOf(proto: Proto, type: ActionType): ActionConfig {
  const { actionDescriptor, bigquery } = proto;
  const incremental = type === "incremental";
  return {
    hasOutput: type === "operations" ? Boolean(proto.hasOutput) : undefined,
    disabled: proto.disabled ? true : undefined,
    description: textOf(actionDescriptor?.description),
    tags: [...new Set(textsOf(proto.tags))],
    columns: (actionDescriptor?.columns ?? []).map((column) => ({
      path: textsOf(column.path),
      description: textOf(column.description),
      tags: textsOf(column.tags),
      policyTags: textsOf(column.bigqueryPolicyTags),
    })),
    uniqueKey: someTextsOf(proto.uniqueKey),
    partitionBy: textOf(bigquery?.partitionBy),
    clusterBy: someTextsOf(bigquery?.clusterBy),
    updatePartitionFilter: textOf(bigquery?.updatePartitionFilter),
    protected: incremental ? Boolean(proto.protected) : undefined,
    onSchemaChange: incremental ? ON_SCHEMA_CHANGE[proto.onSchemaChange ?? 0] : undefined,
    other: otherSettingsOf(proto),
  };
}

export type Piece = CompiledSql & { readonly origins?: readonly StringOrigin[] };

/** `since` is the string recorder's clock when the action began to compile. */
export function sqlOf(proto: Proto, type: ActionType, renderings: readonly Rendered[], since: number): Piece[] {
  const pieces = new Pieces(renderings, since);
  if (type === "operations") return pieces.of(proto.queries, "script", "full", "body");
  // Core trims this query, which would shift it against its template.
  const query = type === "data_preparation" ? (renderings[0]?.text ?? proto.query) : proto.query;
  const full = [
    ...pieces.of(proto.preOps, "script", "full", "pre_operations"),
    ...pieces.of(query, "query", "full", "body"),
    ...pieces.of(proto.postOps, "script", "full", "post_operations"),
  ];
  if (type !== "incremental") return full;
  const [filter] = pieces.of(proto.where, "query", "incremental", "incremental_where");
  return [
    ...full,
    ...pieces.of(proto.incrementalPreOps, "script", "incremental", "pre_operations"),
    ...pieces
      .of(proto.incrementalQuery || proto.query, "query", "incremental", "body")
      .map((piece) => (filter ? filtered(piece, filter) : piece)),
    ...pieces.of(proto.incrementalPostOps, "script", "incremental", "post_operations"),
  ];
}

export function sqlLength({ query, queries, incrementalQuery, preOps, postOps }: Proto): number {
  let length = 0;
  for (const sql of [query, queries, incrementalQuery, preOps, postOps])
    for (const text of textsOf(sql)) length += text.length;
  return length;
}

class Pieces {
  private readonly unused: Map<string, Rendered[]>;

  constructor(
    renderings: readonly Rendered[],
    private readonly since: number,
  ) {
    this.unused = groupBy(renderings, ({ block, text }) => block + text);
  }

  /** Blank SQL is left out, as Dataform runs nothing for it. */
  of(sql: unknown, role: CompiledSql["role"], run: CompiledSql["run"], block: SqlxRendering["block"]): Piece[] {
    return textsOf(sql)
      .filter((text) => /\S/.test(text))
      .map((text) => {
        // Statements of the same text are taken in turn, so that each maps to its own place.
        const found = this.unused.get(block + text)?.shift();
        const origins = found ? found.origins : sqlTag.strings?.originsOf(text, this.since, 0);
        const origin = found && { query: { block, statement: found.statement, valueLengths: found.valueLengths } };
        return { role, run, text, origin, origins };
      });
  }
}

function filtered(query: Piece, filter: Piece): Piece {
  const { before, between } = FILTERED_QUERY;
  const shifted = ({ origins = [] }: Piece, by: number): StringOrigin[] =>
    origins.map(([site, part, offset, start, end]) => [site, part, offset + by, start + by, end + by]);
  const clause = filter.origin?.query;
  return {
    ...query,
    text: before + query.text + between + filter.text,
    origins: [...shifted(query, before.length), ...shifted(filter, (before + query.text + between).length)],
    origin: query.origin && { ...query.origin, filtered: true, filter: clause === "sql_file" ? undefined : clause },
  };
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

function textsOf(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => typeof item === "string");
}

function someTextsOf(value: unknown): string[] | undefined {
  const texts = textsOf(value);
  return texts.length > 0 ? texts : undefined;
}
