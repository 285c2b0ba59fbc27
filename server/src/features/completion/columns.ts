// The columns, fields and aliases that are in scope at a cursor in SQL, ahead of the words of the language.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { lastPart, sameName } from "../../graph/column-path";
import type { ColumnRef } from "../../graph/model";
import type { VisibleName } from "../../resolve/detail";
import { descriptionOn } from "../../semantics/column-notes";
import type { Cursor } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { tableName } from "../../semantics/display-names";
import { quoteIdentifier } from "../../sql/keywords";
import { groupBy } from "../../text/maps";
import { shortTypeName } from "../../types/spelling";
import { sqlBefore } from "../calls/call-site";
import { draftOf } from "../draft";
import { InferredColumns } from "./inferred";
import { detailOf, type Completion, type Completions } from "./model";
import { sqlWordsAt } from "./sql-words";

const KINDS: Record<VisibleName["kind"], Completion["kind"]> = {
  column: "column",
  field: "field",
  range_variable: "relation",
  relation: "relation",
  variable: "variable",
};

/** A quote or a number stands before the cursor, so no name can start there. */
const AFTER_LITERAL = /(?:['"]|(?<![\p{L}\p{N}_])\d+\.)$/u;

export function completeColumn(cursor: Cursor): Completions | undefined {
  const { snapshot, file, offset } = cursor;
  const draft = draftOf(cursor);
  if (!draft) return undefined;
  const span = wordAt(file.text, offset);
  if (!draft.position || AFTER_LITERAL.test(file.text.slice(Math.max(span.start - 40, 0), span.start))) {
    return { span, items: [] };
  }
  const inferred = new InferredColumns(snapshot.graph);
  const names = snapshot.namesAt(inferred.shownTo(draft.action), draft.position);
  const namesakes = groupBy(names, ({ name }) => name.toLowerCase());
  const items = names
    .filter(({ origin }) => !(origin && inferred.has(origin) && isHalfTyped(cursor, draft.action, origin)))
    .map((visible): Completion => {
      const { name, kind, owner, origin } = visible;
      const qualifier = owner && namesakes.get(name.toLowerCase())?.length !== 1 ? [owner] : [];
      const place = origin ? tableName(snapshot, origin.table) : owner;
      return {
        label: name,
        kind: KINDS[kind],
        insert: [...qualifier, name].map(quoteIdentifier).join("."),
        detail:
          KINDS[kind] === "relation"
            ? undefined
            : detailOf(shortTypeName(visible.type), place, inferred.has(origin) && "inferred"),
        description: origin && descriptionOn(snapshot, origin),
      };
    });
  const sql = sqlBefore(cursor, draft);
  const { first = [], last = [] } = sql ? sqlWordsAt(cursor, sql) : {};
  return { span, items: [...first, ...items, ...last] };
}

/** The word being typed was itself taken for a column at the last analysis, unless something else names it too. */
function isHalfTyped({ snapshot, file, offset }: Cursor, action: AnalyzedAction, column: ColumnRef): boolean {
  const { text } = action.file;
  const { start, end } = wordAt(text, wordAt(file.text, offset).start);
  const word = text.slice(start, end);
  return (
    sameName(lastPart(column.column), word) &&
    text.split(new RegExp(`\\b${word}\\b`, "i")).length <= 2 &&
    snapshot.graph.jobsNaming(column).every(({ id }) => id === action.id)
  );
}
