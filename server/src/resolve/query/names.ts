// What a name in an expression means.
import type { Identifier, Path } from "../../sql/tree";
import { functionNamed } from "../../types/functions";
import { DATE, fieldsIn, isFlat, STRING, TIMESTAMP, UNKNOWN } from "../../types/type";
import { column, keyOf, NO_STARS, type Column, type OpenStar, type Row } from "../model/row";
import { computed, unknown, withShape, type Stored } from "../model/value";
import type { NameMeaning } from "../validity/meanings";
import {
  checkRivals,
  fieldOf,
  knownColumn,
  memberColumn,
  memberOfAny,
  missingColumn,
  provedStars,
  starsFor,
} from "./columns";
import { checkAlias } from "./likely-mistakes";
import type { RangeVariable, Scope } from "./scope";

const PSEUDO_COLUMNS = new Map([
  ["_table_suffix", STRING],
  ["_partitiontime", TIMESTAMP],
  ["_partitiondate", DATE],
  ["_file_name", STRING],
]);

export function resolvePath(scope: Scope, { parts }: Path, flattens = false): Column {
  const { context } = scope;
  const first = parts[0];
  const second = parts[1];
  if (!first) return column("", unknown("The name is not finished."));
  context.suggestAt(first, () => ({ kind: "expression", scope }));
  const head = lookUp(scope, first, second);
  let current = head.kind === "range" ? head.whole : head;
  if (current.symbols.length > 0 || head.kind !== "range") context.mention(first, current);

  // Of `a.b.c`, only the deepest column of a table counts as used.
  let deepest = current;
  for (let at = 1, part = second; part; part = parts[++at]) {
    current =
      at === 1 && head.kind === "range"
        ? rangeMember(scope, head, part, flattens)
        : fieldOf(context, current.value, part, current.name, flattens);
    if (current.symbols[0]?.kind === "table") deepest = current;
  }
  context.use(deepest);
  return current;
}

/** Whether a path in FROM starts at something in scope, and so is an array rather than a table. */
export function startsInScope(scope: Scope, { parts: [first, second] }: Path): boolean {
  if (!first || !second) return false;
  const key = keyOf(first.name);
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    if (level.ranges.has(key) || level.locals?.has(key) || hasStruct(level.rows, key)) return true;
  }
  return false;
}

function rangeMember(scope: Scope, range: RangeVariable, identifier: Identifier, flattens: boolean): Column {
  const { whole, row, table, isValueTable } = range;
  if (isValueTable) return fieldOf(scope.context, whole.value, identifier, whole.name, flattens);
  const key = table && isPseudoColumn(identifier) && keyOf(identifier.name);
  const pseudo = key && row.find(key).length === 0 ? pseudoColumn([table], key) : undefined;
  return pseudo ?? memberColumn(scope.context, row, identifier, "column", whole.name);
}

/**
 * A bare name is a column that is known to exist, in the nearest scope that has one; else a script variable; else a
 * column of the open relation in the innermost scope that has any.
 */
function lookUp(scope: Scope, identifier: Identifier, next: Identifier | undefined): Column | RangeVariable {
  const { context } = scope;
  const key = keyOf(identifier.name);
  const near = knownAt(scope, identifier, key, next);
  if (!near) return lookFurther(scope, identifier, key, next);
  scope.named?.add((near.kind === "range" && next ? next : identifier).name);
  context.meanings?.addName(identifier, meaningOf(near, key, scope));
  return near;
}

/** For a name that its own scope is not known to have. */
function lookFurther(scope: Scope, identifier: Identifier, key: string, next?: Identifier): Column | RangeVariable {
  const { context } = scope;
  let innermost: readonly OpenStar[] | undefined;
  let passedOver = NO_STARS;
  let found: Column | RangeVariable | undefined;
  let owner: Scope | undefined;
  for (let level: Scope | undefined = scope; level && !found; level = level.parent) {
    if (level !== scope) found = knownAt(level, identifier, key, next);
    const stars = found ? NO_STARS : starsFor(level.rows, key);
    if (found || stars.length > 0) level.named?.add((found?.kind === "range" && next ? next : identifier).name);
    if (found || stars.length > 0) owner = innermost ? undefined : level;
    if (stars.length === 0) continue;
    const proved = provedStars(context, stars, key);
    if (proved.length > 0 && stars.length > 1) checkRivals(context, stars, identifier, 0);
    if (proved.length > 0) found = memberOfAny(proved, identifier.name);
    else passedOver = [...passedOver, ...stars];
    innermost ??= stars;
  }
  // An open table nearer by may have a column of this name after all, and of any type.
  if (found?.kind === "column" && passedOver.length > 0 && isFlat(found.value.type))
    found = { ...found, value: withShape(found.value, { type: UNKNOWN }) };
  const outside = found ? undefined : (context.state.session.variables.get(key) ?? functionWithoutBrackets(key));
  found ??= outside;
  if (passedOver.length > (found ? 0 : 1)) context.pass.evidence.miss(passedOver, key);
  const doubt = !found && innermost && next && checkAlias(scope, identifier, next);
  if (doubt) {
    context.pass.evidence.miss(passedOver, key);
    return column(identifier.name, unknown(doubt));
  }
  if (innermost && key !== "") found ??= memberOfAny(innermost, identifier.name);
  if (found) {
    context.meanings?.addName(identifier, meaningOf(found, key, outside ? undefined : owner));
    return found;
  }
  const message = next && `There is no table or column named ${identifier.name} here.`;
  return missingColumn(context, visibleRows(scope), identifier, message);
}

/** `owner` is absent where more than one scope may have the name. */
function meaningOf(found: Column | RangeVariable, key: string, owner: Scope | undefined): NameMeaning {
  if (found.kind === "range")
    return { kind: owner ? "range" : "other", owner, type: found.isValueTable ? found.whole.value.type : UNKNOWN };
  const { type } = found.value;
  if (!owner || owner.locals?.has(key)) return { kind: "other", owner: undefined, type };
  return { kind: owner.aliases?.find(key)[0] === found ? "alias" : "column", owner, type };
}

function knownAt(
  scope: Scope,
  identifier: Identifier,
  key: string,
  next?: Identifier,
): Column | RangeVariable | undefined {
  if (key === "") return undefined;
  const range = scope.ranges.get(key);
  const local = scope.locals?.get(key) ?? scope.aliases?.find(key)[0];
  if (local && !(range && next)) return local;
  if (range && (!range.weak || (next && !hasStruct(scope.rows, key)))) return range;
  const known = knownColumn(scope.context, scope.rows, identifier, key);
  if (known && !known.uncertain && scope.rows.some(isOpen))
    checkRivals(scope.context, starsFor(scope.rows, key), identifier, 1);
  return known ?? pseudoColumn(scope.tables, key) ?? (range?.row.open ? undefined : range);
}

const isOpen = (row: Row): boolean => row.open;

function hasStruct(rows: readonly Row[], key: string): boolean {
  return rows.some((row) => row.find(key).some(({ value }) => fieldsIn(value.type)));
}

export function isPseudoColumn({ name }: Identifier): boolean {
  return name.startsWith("_") && PSEUDO_COLUMNS.has(keyOf(name));
}

function pseudoColumn(tables: readonly Stored[], key: string): Column | undefined {
  const type = PSEUDO_COLUMNS.get(key);
  if (!type) return undefined;
  const owners = key === "_table_suffix" ? tables.filter(({ table }) => table.endsWith("*")) : tables;
  const name = key.toUpperCase();
  const values = [...new Set(owners.length > 0 ? owners : tables)].map(({ table }): Stored => ({
    kind: "stored",
    type,
    table,
    column: name,
    fields: undefined,
  }));
  if (values.length > 1) return column(name, unknown(`Several tables may have ${name}.`, values));
  return values[0] && column(name, values[0]);
}

function functionWithoutBrackets(key: string): Column | undefined {
  const definition = key.startsWith("current_") ? functionNamed(key.toUpperCase()) : undefined;
  return definition?.traits.has("bare")
    ? column("", computed([], definition.signatures[0]?.result(UNKNOWN)))
    : undefined;
}

function visibleRows(scope: Scope): Row[] {
  const rows: Row[] = [];
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    rows.push(...level.rows, ...(level.aliases ? [level.aliases] : []));
  }
  return rows;
}
