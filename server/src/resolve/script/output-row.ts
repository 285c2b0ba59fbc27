// The columns of a table that is made from a query: all named, and no name twice.
import type * as Tree from "../../sql/tree";
import { encloses, type Span } from "../../text/span";
import type { Context } from "../context";
import { unionByName } from "../model/pairing";
import { Row, type Column, type Entry } from "../model/row";
import { refuse } from "../validity/refuse";

/** Without `needsNames`, as in an incremental query, only the columns that the table has are read. */
export function outputRow(
  context: Context,
  selected: Row,
  statement: Tree.Query | Tree.CreateTable,
  needsNames = true,
): Row {
  const row = context.asColumns(selected);
  let anonymous = 0;
  const seen = new Map<string, Column>();
  const entries = row.entries.map((entry): Entry => {
    if (entry.kind === "star") return entry;
    if (entry.name === "") {
      if (needsNames && !entry.uncertain) reportNameless(context, entry, statement);
      const name = `f${anonymous++}_`;
      return { ...entry, name, key: name };
    }
    const first = seen.get(entry.key);
    if (!first) seen.set(entry.key, entry);
    else if (!first.uncertain && !entry.uncertain) reportDuplicate(context, first, entry, statement);
    return entry;
  });
  if (seen.size + anonymous < row.columns.length) return unionByName([new Row(entries)]);
  return anonymous > 0 ? new Row(entries) : row;
}

function reportNameless(context: Context, { at }: Column, statement: Tree.Query | Tree.CreateTable): void {
  const place = at && encloses(statement, at) ? at : (itemsOf(statement)[0] ?? statement);
  refuse(context, "Every column of a table or a view needs a name. Give this one an alias with AS.", place);
}

function itemsOf(statement: Tree.Query | Tree.CreateTable): readonly Span[] {
  const query = statement.kind === "query" ? statement : statement.columns ? undefined : statement.query;
  return query ? namingItems(query) : [statement];
}

function reportDuplicate(
  context: Context,
  first: Column,
  second: Column,
  statement: Tree.Query | Tree.CreateTable,
): void {
  const items = itemsOf(statement);
  // A column that a star brings in was named somewhere else.
  const [at, related] = [second.at, first.at].filter((span) => span && isWithin(items, span));
  const place = at ?? items.findLast((item) => "except" in item) ?? items[0] ?? statement;
  const message = `The table would have two columns named ${second.name}.`;
  context.problem("duplicate-column", message, place, related && { related: context.locate(related) });
}

function isWithin(items: readonly Span[], span: Span): boolean {
  const [first, last] = [items[0], items.at(-1)];
  return first !== undefined && last !== undefined && encloses({ start: first.start, end: last.end }, span);
}

/** The select list, or else the last part of the query, that gives the columns their names. */
function namingItems(body: Tree.QueryBody | Tree.PipeOperator): readonly Span[] {
  if (body.kind === "query") return namingItems(body.pipes.at(-1) ?? body.body);
  if (body.kind === "set_operation" && body.operands[0]) return namingItems(body.operands[0]);
  return body.kind === "select" ? body.items : [body];
}
