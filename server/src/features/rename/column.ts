// Renames a column or a struct field wherever its name is carried.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { columnNamed, findColumn, lastPart, sameName } from "../../graph/column-path";
import type { ColumnSymbol, Detail } from "../../resolve/detail";
import { NameSearch } from "../../semantics/column-references";
import { describePlace } from "../../semantics/display-names";
import { locate, locateAction } from "../../semantics/locate";
import { symbolKey } from "../../semantics/name-origins";
import { UserError } from "../../text/errors";
import { checkColumnRename } from "./column-check";
import type { Definition } from "./column-definition";
import { configEdit, sqlEditsOf, type ColumnRenaming } from "./column-edits";
import { columnNotices } from "./column-notices";
import type { Placement } from "./placement";
import { expectedSqlOf, placeEdits } from "./placement";
import type { RenamePlan } from "./plan";
import { statedColumnEdits } from "./stated-lineage";
import { renameInUnitTests } from "./unit-tests";

/** BigQuery's flexible names, less what Dataform would take for a string or a comment. */
const COLUMN_NAME = /^(?!.*--)[\p{L}\p{N}\p{M}_ &%=+:<>|-]{1,300}$/u;
const RESERVED_PREFIX = /^(_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER)/i;

export async function renameColumn(
  snapshot: Snapshot,
  definitions: readonly Definition[],
  typedName: string,
  editsLiterals: boolean,
): Promise<RenamePlan> {
  const search = new NameSearch(snapshot);
  const renaming = { snapshot, search, oldName: definitions[0]?.symbol.name ?? "", newName: validName(typedName) };
  search.follow(definitions);
  if (!sameName(renaming.oldName, renaming.newName)) {
    followPartners(renaming);
    refuseCollisions(renaming);
  }
  const sqlPlaces = search.sqlPlaces();
  const configPlaces = search.configPlaces();
  const sqlEdits = sqlEditsOf(renaming, sqlPlaces);
  const placement = placeEdits(snapshot, sqlEdits, editsLiterals);
  refuseUneditedDefinition(renaming, definitions, placement);
  await checkColumnRename(renaming, sqlEdits);

  const tests = renameInUnitTests(renaming);
  const inConfig = configPlaces.filter(({ generated }) => !generated).map((place) => configEdit(renaming, place));
  const edits = [...placement.edits, ...inConfig, ...tests.edits, ...statedColumnEdits(renaming, search.columns)];
  const notices = columnNotices(renaming, { sqlPlaces, configPlaces, left: placement.left, edits });
  return { edits, notices: [...notices, ...tests.notices], expectedSql: expectedSqlOf(snapshot, sqlEdits, placement) };
}

function refuseUneditedDefinition(
  { snapshot, oldName }: ColumnRenaming,
  definitions: readonly Definition[],
  { left }: Placement,
): void {
  for (const { action, symbol } of definitions) {
    const { piece, end } = symbol.alias ?? symbol.item;
    const edit = left.find(({ at, ...each }) => each.action === action && at.piece === piece && at.end === end);
    if (!edit) continue;
    const place = describePlace(snapshot, locate(action, symbol.alias ?? symbol.item));
    throw new UserError(
      `${oldName} gets its name from JavaScript at ${place}, which has other uses that would keep it.`,
    );
  }
}

function validName(typed: string): string {
  const name = typed.replace(/^`(.*)`$/, "$1");
  const prefix = RESERVED_PREFIX.exec(name)?.[0];
  if (prefix) throw new UserError(`BigQuery does not allow a column name that starts with ${prefix}.`);
  if (COLUMN_NAME.test(name) && name === name.trim()) return name;
  throw new UserError(`"${typed}" cannot be a column name. Use up to 300 letters, digits and underscores.`);
}

/** Both runs of an incremental table, and all branches of a union BY NAME, must go on agreeing on the name. */
function followPartners({ snapshot, search, oldName }: ColumnRenaming): void {
  for (;;) {
    const partners = [...search.actions].flatMap(([action, detail]) =>
      pairedSymbols(action, detail, oldName)
        .filter((symbols) => symbols.some((symbol) => search.carries(action, symbol)))
        .flatMap((symbols) => symbols.filter((symbol) => !search.carries(action, symbol)))
        .map((symbol) => ({ action, symbol })),
    );
    const items = partners.filter(({ symbol }) => symbol.kind === "local");
    const [first] = partners;
    if (!first) return;
    if (items.length === 0 && first.symbol.kind === "table") {
      const place = describePlace(snapshot, locateAction(first.action));
      throw new UserError(
        `${place} pairs ${oldName} by name with the column of ${first.symbol.table}, which would keep its name. List the columns there in place of the star.`,
      );
    }
    search.follow(items);
  }
}

/** The right side of USING is left out: that join can be rewritten. */
function pairedSymbols(action: AnalyzedAction, { nameLinks, columns }: Detail, name: string): ColumnSymbol[][] {
  const keyOf = (symbol: ColumnSymbol | undefined): string => (symbol ? symbolKey(action, symbol) : "");
  const joins = nameLinks.filter(({ kind }) => kind === "using").map(({ symbols }) => symbols.map(keyOf));
  return [...nameLinks.filter(({ kind }) => kind !== "using"), ...columns]
    .filter(({ symbols: [first, second] }) => second && first && sameName(nameOf(first), name))
    .map(({ symbols }) => {
      const keys = symbols.map(keyOf);
      const rightSides = joins.filter(([left = ""]) => keys.includes(left)).map((join) => join.at(-1));
      return symbols.filter((symbol) => !rightSides.includes(keyOf(symbol)));
    });
}

function nameOf(symbol: ColumnSymbol): string {
  return symbol.kind === "local" ? symbol.name : lastPart(symbol.column);
}

function refuseCollisions({ snapshot, search, newName }: ColumnRenaming): void {
  for (const { table, column } of search.columns) {
    const parent = column.slice(0, Math.max(column.lastIndexOf("."), 0));
    const columns = snapshot.graph.columnsOf(table);
    const holder = findColumn(columns, parent);
    const siblings = parent === "" ? columns : holder?.rest === "" ? holder.column.fields : undefined;
    const rival = columnNamed(siblings ?? [], newName);
    if (!rival) continue;
    throw new UserError(
      parent === ""
        ? `${table} already has a column named ${rival.name}.`
        : `${parent} in ${table} already has a field named ${rival.name}.`,
    );
  }
}
