// What a table's new name changes in SQL: paths that spell it, and the alias that it has when it is given none.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { sameName } from "../../graph/column-path";
import type { SqlSpan } from "../../resolve/resolution";
import { actionsTouching, tableUsesIn } from "../../semantics/actions";
import { sqlTextAt } from "../../semantics/locate";
import { quoteIdentifier } from "../../sql/keywords";
import type * as Tree from "../../sql/tree";
import type { Renaming } from "./plan";
import { inFile, insertion, nodesIn, type SqlEdit } from "./sql-text";

/** Only an alias can be at a generated place: a generated path is the business of the ref that made it. */
export function tablePathEdits(renaming: Renaming, renamed: AnalyzedAction): SqlEdit[] {
  const { snapshot, oldName, newName } = renaming;
  const { name } = renamed.compiled.target;
  const table = { ...renaming, oldName: name, newName: name.slice(0, -oldName.length) + newName };
  return actionsTouching(snapshot, renamed.id).flatMap((action) => {
    if (action.compiled.parent !== undefined) return [];
    return tableUsesIn(action)
      .filter((mention) => mention.table === renamed.id && !mention.indirect)
      .flatMap(({ at }) => [...nameEdits(table, action, at), ...keepAlias(table, action, at)]);
  });
}

function nameEdits({ oldName, newName }: Renaming, action: AnalyzedAction, path: SqlSpan): SqlEdit[] {
  const text = sqlTextAt(action, path);
  const isQuoted = text.endsWith("`");
  if (!text.endsWith(isQuoted ? `${oldName}\`` : oldName)) return [];
  const end = path.end - Number(isQuoted);
  const at = { ...path, start: end - oldName.length, end };
  const edit = { action, at, text: isQuoted ? newName : quoteIdentifier(newName) };
  return inFile(edit) ? [edit] : [];
}

/** Needed where the SQL uses the old name as an alias, or where the new one would hide or repeat another name. */
function keepAlias({ snapshot, oldName, newName }: Renaming, action: AnalyzedAction, at: SqlSpan): SqlEdit[] {
  const fromItems = nodesIn(action, at.piece, "from_item");
  const graphElements = nodesIn(action, at.piece, "graph_element");
  const tables = [
    ...fromItems.flatMap(({ source, alias }) => (source.kind === "path" ? { table: source, alias } : [])),
    ...nodesIn(action, at.piece, "update", "delete", "merge"),
    ...graphElements,
  ];
  const mention = tables.find(({ table }) => table.start === at.start);
  if (!mention || mention.alias) return [];
  const columns = snapshot.detailOf(action).names.filter((use) => use.at.piece === at.piece);
  const isAliasUse = (path: Tree.Path): boolean =>
    sameName(path.parts[0]?.name ?? "", oldName) &&
    !columns.some((use) => use.at.start === path.start) &&
    !tables.some(({ table }) => table === path && (path.parts.length === 1 || isTable(action, at.piece, path)));
  const taken = [
    ...tables.map(({ table, alias }) => (alias ?? table.parts.at(-1))?.name),
    ...fromItems.map(({ alias }) => alias?.name),
    // The last part of a path in one pair of backticks gives way to a column.
    ...(/^`[^`]*`$/.test(sqlTextAt(action, at)) ? [] : columns.map(({ name }) => name)),
  ];
  // Edges and graph queries know a node by the name of its table.
  const isNeeded =
    graphElements.some((element) => element === mention) ||
    nodesIn(action, at.piece, "path").some(isAliasUse) ||
    taken.some((name = "") => sameName(name, newName));
  if (!isNeeded) return [];
  // A `${...}` that gives more than the path may give nothing in another run, so no alias can stand behind it.
  const alias = ` AS ${quoteIdentifier(oldName)}`;
  const standsAlone = inFile(insertion(action, at.piece, at.start, "")) !== undefined;
  return [
    standsAlone ? insertion(action, at.piece, at.end, alias) : { action, at, text: sqlTextAt(action, at) + alias },
  ];
}

function isTable(action: AnalyzedAction, piece: number, { start }: Tree.Path): boolean {
  return tableUsesIn(action).some(({ at }) => at.piece === piece && at.start === start);
}
