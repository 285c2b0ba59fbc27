// The hover of a column or a field.
import { isUnresolved } from "../../analysis/job";
import type { Snapshot } from "../../analysis/snapshot";
import { findColumn } from "../../graph/column-path";
import type { ColumnRef } from "../../graph/model";
import type { ColumnSymbol, Detail, NameUse } from "../../resolve/detail";
import { copiedFrom, notesOf, schemaColumnOf, type ColumnNotes, type Noted } from "../../semantics/column-notes";
import type { NameMention } from "../../semantics/cursor";
import { columnName, tableName } from "../../semantics/display-names";
import { counted } from "../../text/plural";
import { readableTypeName } from "../../types/spelling";
import { expressionsOfColumn, expressionsOfSymbols, type Expressions } from "./expressions";
import { code, codeBlock, paragraphs, someOf, text } from "./markdown";
import { originsList, type Hop } from "./origins";
import { usersOfColumn } from "./users";

const MOST_EXPRESSIONS = 3;
const INFERRED = "*Inferred: the table's schema is not known, but SQL reads this column from it.*";

/** All that a hover tells of a value. */
interface Card {
  readonly name: string;
  readonly type: string | undefined;
  readonly expressions: Expressions;
  readonly hops: readonly Hop[];
  readonly notes: ColumnNotes;
  readonly unknown: string | undefined;
  /** The table column that it is. */
  readonly column?: ColumnRef | undefined;
  readonly inferred?: boolean | undefined;
}

export function nameHover(snapshot: Snapshot, mention: NameMention): string | undefined {
  const [use] = mention.uses;
  const detail = snapshot.detailOf(mention.action);
  const [symbol, another] = use.symbols;
  if (!symbol && use.sources.length === 0) return undefined;
  const isStored = symbol?.kind === "table" && !another && !use.uncertain && !isUnresolved(symbol.table);
  const card =
    isStored && use.sources.every(({ subtype }) => subtype === "IDENTITY")
      ? storedCard(snapshot, symbol)
      : localCard(snapshot, mention, detail);
  const output = card.column?.table === mention.action.id ? undefined : outputNamedBy(use, detail);
  return paragraphs([cardText(snapshot, card), output && passedOnText(snapshot, output)]);
}

export function columnHover(snapshot: Snapshot, column: ColumnRef): string | undefined {
  const exists =
    schemaColumnOf(snapshot, column) !== undefined || snapshot.graph.edgesInto(column.table, column.column).length > 0;
  return exists || snapshot.schemaOf(column.table).open ? cardText(snapshot, storedCard(snapshot, column)) : undefined;
}

function storedCard(snapshot: Snapshot, column: ColumnRef): Card {
  const { graph } = snapshot;
  const known = schemaColumnOf(snapshot, column);
  const listed = findColumn(graph.columnsOf(column.table), column.column)?.column;
  return {
    name: columnName(snapshot, column),
    type: known && readableTypeName(known.type),
    expressions: expressionsOfColumn(snapshot, column),
    hops: graph.edgesInto(column.table, column.column),
    notes: notesOf(snapshot, column, listed?.unknown ? [] : copiedFrom(snapshot, column)),
    unknown: listed?.unknown,
    column,
    inferred: listed?.inferred,
  };
}

/** A name that the action's own SQL gives, or one that stands for several columns. */
function localCard(snapshot: Snapshot, { action, uses }: NameMention, detail: Detail): Card {
  const [use] = uses;
  const column = use.uncertain ? undefined : outputOf(use, detail);
  // Only the graph has what is stated by hand.
  if (column && snapshot.graph.jobs.get(action.id)?.stated) return storedCard(snapshot, column);
  const sources = uses.flatMap((each) => each.sources).filter(({ table }) => !isUnresolved(table));
  const isCopy = !use.unknown && sources.every(({ subtype }) => subtype === "IDENTITY");
  const isBehindFailedRef = use.sources.some(({ table }) => isUnresolved(table));
  return {
    name: column ? columnName(snapshot, column) : use.name,
    type: readableTypeName(use.type),
    expressions: expressionsOfSymbols(action, use.symbols),
    hops: sources.map((from) => ({ from })),
    notes: notesOf(snapshot, column, isCopy ? sources : []),
    unknown: isBehindFailedRef ? "It is read through a reference that does not resolve." : use.unknown,
    column,
  };
}

function outputOf({ symbols }: NameUse, { columns }: Detail): ColumnRef | undefined {
  return columns.find((column) => column.symbols.some((each) => each.kind === "local" && symbols.includes(each)));
}

/** A select item without an alias both reads a column and makes one. */
function outputNamedBy({ at }: NameUse, { columns }: Detail): ColumnRef | undefined {
  const endsHere = (symbol: ColumnSymbol): boolean =>
    symbol.kind === "local" && !symbol.alias && symbol.item.piece === at.piece && symbol.item.end === at.end;
  return columns.find(({ symbols }) => symbols.some(endsHere));
}

function passedOnText(snapshot: Snapshot, column: ColumnRef): string {
  const notes = notesOf(snapshot, column, []);
  const heading = `Passed on as ${code(columnName(snapshot, column))}. ${usersOfColumn(snapshot, column)}`;
  return paragraphs(["---", heading, notes.description && text(notes.description.value), tagsText(snapshot, notes)]);
}

function cardText(snapshot: Snapshot, card: Card): string {
  const { name, type, expressions, notes, unknown, column } = card;
  const { description } = notes;
  const origins = originsList(snapshot, card.hops);
  const moreExpressions = expressions.sql.length - MOST_EXPRESSIONS;
  return paragraphs([
    `**${code(name)}**${type ? ` ${text(type)}` : ""}`,
    description && text(description.value) + sourceOf(snapshot, description),
    expressions.table && `In ${code(tableName(snapshot, expressions.table))}:`,
    ...expressions.sql.slice(0, MOST_EXPRESSIONS).map((sql) => codeBlock("sql", sql)),
    moreExpressions > 0 && `… and ${counted(moreExpressions, "more expression")}`,
    unknown && `**Lineage unknown.** ${text(unknown)}`,
    card.inferred && INFERRED,
    tagsText(snapshot, notes),
    column && usersOfColumn(snapshot, column),
    // Last, since an editor shows only the top of a long hover.
    origins && `Comes from\n${origins}`,
  ]);
}

/** BigQuery does not carry a tag downstream, so one from upstream is shown as being there. */
function tagsText(snapshot: Snapshot, { policyTags }: ColumnNotes): string | undefined {
  if (!policyTags) return undefined;
  const label = policyTags.from
    ? `Policy tags upstream, on ${code(columnName(snapshot, policyTags.from))}`
    : "Policy tags";
  return `${label}: ${someOf(policyTags.value, 3, code)}`;
}

function sourceOf(snapshot: Snapshot, { from }: Noted<string>): string {
  return from ? ` *(from ${code(columnName(snapshot, from))})*` : "";
}
