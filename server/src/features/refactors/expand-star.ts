// Writes out the columns of a star, where all of them are known.
import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { sameName } from "../../graph/column-path";
import { indented, replace } from "../../project/object-edits";
import type { Resolution, SqlSpan } from "../../resolve/resolution";
import type { Cursor, StarMention } from "../../semantics/cursor";
import { sqlPositionsAt, sqlTextAt } from "../../semantics/locate";
import { nodesAround } from "../../semantics/syntax";
import { quoteIdentifier } from "../../sql/keywords";
import { counted } from "../../text/plural";
import { touches, type Span } from "../../text/span";
import type { Refactor } from "./refactors";
import { gainsProblem, resolutionOf, withSqlReplaced, writtenSpanOf } from "./sql-trial";

/** A longer list has a line for each column. */
const MAX_LINE_LENGTH = 60;

export function expandStar(cursor: Cursor, { action, span }: StarMention): Refactor[] {
  const { snapshot, file } = cursor;
  // The two runs of an incremental table share the text, so they must agree on the columns.
  const positions = sqlPositionsAt(action, span.start, file.path);
  const texts = positions.map(({ piece }) => action.compiled.sql[piece]?.text);
  const runs = positions
    .filter((_, run) => texts.indexOf(texts[run]) === run)
    .map(({ piece, offset }) => expansionAt(snapshot, action, { piece, start: offset, end: offset + 1 }));
  const items = runs[0]?.items;
  if (!items || runs.some((run) => !isDeepStrictEqual(run?.items, items))) return [];
  const places = runs.flatMap((run) => run?.at ?? []);
  const written = writtenSpanOf(cursor, action, places);
  const line = items.join(", ");
  const after = resolutionOf(snapshot, withSqlReplaced(action, places, line));
  if (!written || gainsProblem(action.resolution, after) || !hasSameTable(resolutionOf(snapshot, action), after))
    return [];
  const text = line.length > MAX_LINE_LENGTH ? indented(file, written.start, items.join(",\n")) : line;
  return [{ title: `Expand * into ${counted(items.length, "column")}`, edits: [replace(file, written, text)] }];
}

function expansionAt(
  snapshot: Snapshot,
  action: AnalyzedAction,
  cursor: SqlSpan,
): { at: SqlSpan; items: string[] } | undefined {
  const { piece } = cursor;
  const use = snapshot.detailOf(action).stars.find(({ at }) => at.piece === piece && at.end === cursor.end);
  const star = nodesAround(action, cursor).findLast(({ kind }) => kind === "star");
  if (!use || use.isOpen || star?.kind !== "star" || star.damaged || !touches(star, cursor.start)) return undefined;
  const textOf = ({ start, end }: Span): string => sqlTextAt(action, { piece, start, end });
  const names = use.columns.map(({ name }) => name);
  const areDistinct = new Set(names.map((name) => name.toLowerCase())).size === names.length;
  // A comment would be lost, and anything but a name before `.*` would be computed once for each column.
  if (names.length === 0 || names.includes("") || !areDistinct || /--|\/\*|#/.test(textOf(star))) return undefined;
  if (star.operand && !/^[\w`.-]+$/.test(textOf(star.operand))) return undefined;

  const at = { piece, start: star.start, end: star.end };
  const visible = snapshot.namesAt(withSqlReplaced(action, [at], "x"), { piece, offset: at.start });
  const tables = visible.filter(({ kind }) => kind === "range_variable");
  const items = names.map((name) => {
    const replaced = star.replace.find((each) => sameName(each.name.name, name));
    if (replaced) return `${textOf(replaced.value)} AS ${quoteIdentifier(name)}`;
    if (star.operand) return `${textOf(star.operand)}.${quoteIdentifier(name)}`;
    const owner = visible.find((each) => each.kind === "column" && sameName(each.name, name))?.owner;
    const needsOwner = tables.length > 1 || tables.some((table) => sameName(table.name, name));
    return [...(owner && needsOwner ? [owner] : []), name].map(quoteIdentifier).join(".");
  });
  return { at, items };
}

function hasSameTable(before: Resolution, after: Resolution): boolean {
  const facts = ({ schema, columns, outputs }: Resolution): unknown => [schema, columns, outputs];
  return isDeepStrictEqual(facts(before), facts(after));
}
