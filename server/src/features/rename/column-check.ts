// Makes a column's edits in a copy of the compiled SQL, resolves that, and refuses unless only the name has changed.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { Snapshot } from "../../analysis/snapshot";
import { columnKey, sameName, withFields } from "../../graph/column-path";
import type { ColumnRef } from "../../graph/model";
import type { CompiledAction } from "../../project/action";
import type { ColumnSymbol, NameUse } from "../../resolve/detail";
import type { SqlSpan } from "../../resolve/resolution";
import { describePlace } from "../../semantics/display-names";
import { locate } from "../../semantics/locate";
import { applyEdits, type TextEdit } from "../../text/edit";
import { UserError } from "../../text/errors";
import { groupBy } from "../../text/maps";
import { encloses } from "../../text/span";
import type { ColumnRenaming } from "./column-edits";
import { byPiece } from "./placement";
import { type SqlEdit } from "./sql-text";

/** One action before and after, with the edits to each of its pieces. */
interface EditedAction {
  readonly before: AnalyzedAction;
  readonly after: AnalyzedAction;
  readonly edits: readonly (readonly TextEdit[])[];
}

export async function checkColumnRename(renaming: ColumnRenaming, sqlEdits: readonly SqlEdit[]): Promise<void> {
  const { snapshot, search } = renaming;
  const byAction = groupBy(sqlEdits, ({ action }) => action.id);
  const edits = new Map(
    [...search.actions.keys()].map((each) => [each.id, byPiece(each, byAction.get(each.id) ?? [])]),
  );
  const outcome = await snapshot.withCompiled((each) => edited(each, edits.get(each.id)));
  const renamed = new Set(search.columns.map(columnKey));

  for (const before of snapshot.allActions) {
    const after = snapshot.anyAction(before.id) === before ? outcome.anyAction(before.id) : undefined;
    if (!after || after === before || before.compiled.parent !== undefined) continue;
    const change = { before, after, edits: edits.get(before.id) ?? [] };
    const fault =
      changedMeaning(renaming, change, outcome) ??
      newProblem(renaming, change) ??
      changedColumns(renaming, change, renamed);
    if (fault) throw new UserError(fault);
  }
}

function edited(action: CompiledAction, edits: EditedAction["edits"] | undefined): CompiledAction {
  if (!edits?.some((inPiece) => inPiece.length > 0)) return action;
  return {
    ...action,
    sql: action.sql.map((piece, at) => ({ ...piece, text: applyEdits(piece.text, edits[at] ?? []) })),
  };
}

function startAfter({ edits }: EditedAction, { piece, start }: SqlSpan): number {
  const earlier = (edits[piece] ?? []).filter(({ span }) => span.end <= start);
  return earlier.reduce((offset, { span, text }) => offset + text.length - (span.end - span.start), start);
}

/** Only a name that is spelt like the old or the new one can capture or be captured. */
function changedMeaning(renaming: ColumnRenaming, change: EditedAction, outcome: Snapshot): string | undefined {
  const { snapshot, oldName, newName } = renaming;
  const { before: action } = change;
  const isSpeltLikeEither = ({ name }: NameUse): boolean => sameName(name, oldName) || sameName(name, newName);
  const later = outcome.detailOf(change.after).names.filter(isSpeltLikeEither);
  const laterByPlace = new Map(later.map((use) => [`${use.at.piece} ${use.at.start}`, use]));
  const { names } = snapshot.detailOf(action);
  const changed = names.find((use) => {
    if (!isSpeltLikeEither(use) || isRewritten(change, use)) return false;
    if (use.uncertain && sameName(use.name, oldName)) return false;
    const now = laterByPlace.get(`${use.at.piece} ${startAfter(change, use.at)}`);
    return !now || !meansTheSame(renaming, change, use, now);
  });
  if (!changed) return undefined;
  const doubtful = names.find((use) => use.uncertain && sameName(use.name, oldName));
  if (doubtful) {
    return `It is not certain which column ${oldName} means at ${describePlace(snapshot, locate(action, doubtful.at))}. Qualify it first.`;
  }
  const place = describePlace(snapshot, locate(action, changed.at));
  return `With the name ${newName}, the ${changed.name} at ${place} would be ambiguous or mean something else.`;
}

function isRewritten({ edits }: EditedAction, { at }: NameUse): boolean {
  return (edits[at.piece] ?? []).some(({ span }) => encloses(span, at) && span.start < at.start);
}

function meansTheSame({ oldName, newName }: ColumnRenaming, change: EditedAction, use: NameUse, now: NameUse): boolean {
  const pathKey = ({ table, column }: ColumnRef): string =>
    columnKey({ table, column: column.replace(/[^.]+/g, (step) => (sameName(step, newName) ? oldName : step)) });
  const keyOf = (symbol: ColumnSymbol | undefined, startOf: (item: SqlSpan) => number): string | undefined =>
    symbol?.kind === "local" ? `${symbol.item.piece} ${startOf(symbol.item)}` : symbol && pathKey(symbol);
  if (use.uncertain !== now.uncertain) return false;
  if (keyOf(use.symbols[0], (item) => startAfter(change, item)) === keyOf(now.symbols[0], ({ start }) => start)) {
    return true;
  }
  // `a AS b ... GROUP BY a` may become `b AS b ... GROUP BY b`: another symbol, but the same value.
  const [first] = use.symbols;
  const [source, other] = now.sources;
  return first?.kind === "table" && source?.subtype === "IDENTITY" && !other && pathKey(source) === pathKey(first);
}

function newProblem({ newName }: ColumnRenaming, change: EditedAction): string | undefined {
  const { before, after } = change;
  // What is wrong inside a string or a called routine shows at these places, and is listed as uncertain.
  const holders = before.resolution.reads.filter(({ indirect }) => indirect);
  const known = new Set(
    [...before.resolution.problems, ...holders].map(({ at }) => `${at.piece} ${startAfter(change, at)}`),
  );
  const problem = after.resolution.problems.find(({ at }) => !known.has(`${at.piece} ${at.start}`));
  return problem && `With the name ${newName}, ${before.file.path} would break: ${problem.message}`;
}

function changedColumns(
  renaming: ColumnRenaming,
  { before, after }: EditedAction,
  renamed: Set<string>,
): string | undefined {
  const { snapshot, search, oldName, newName } = renaming;
  const expected = [...withFields(before.resolution.columns)].map(({ column, path }) =>
    renamed.has(columnKey({ table: before.id, column: path })) ? newName : column.name,
  );
  const found = [...withFields(after.resolution.columns)].map(({ column }) => column.name);
  // An open table still seems to have the old column here, from its config or its schema file.
  const keepsOldName = search.columns.some(({ table }) => snapshot.anyDefinerOf(table)?.resolution.schema.open);
  const listOf = (names: string[]): string =>
    (keepsOldName ? names.filter((name) => !sameName(name, oldName)).sort() : names).join("\n").toLowerCase();
  if (listOf(expected) === listOf(found)) return undefined;
  return `Renaming ${oldName} would change which columns ${before.file.path} gives, or their order.`;
}
