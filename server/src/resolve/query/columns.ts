// Finds a name among given columns: those of a range variable, a struct, one side of a join, or a statement's target.
import type { Identifier } from "../../sql/tree";
import { listed } from "../../text/wording";
import { arrayOf, elementOf, fieldsIn, isFlat, JSON_TYPE, UNKNOWN } from "../../types/type";
import type { Context } from "../context";
import { memberOf, rowOf } from "../model/fields";
import { column, keyOf, valueOf, type Column, type OpenStar, type Row } from "../model/row";
import { computed, jsonPart, shapeOf, unknown, withShape, type Value } from "../model/value";
import { reportMismatch } from "../typing/report";

/** The column that an entry of a list such as USING or EXCEPT names. */
export function nameColumn(context: Context, rows: readonly Row[], identifier: Identifier, ifMissing?: string): Column {
  context.suggestAt(identifier, () => ({ kind: "column", rows }));
  const found = findColumn(context, rows, identifier) ?? missingColumn(context, rows, identifier, ifMissing);
  context.mention(identifier, found);
  context.use(found);
  return found;
}

/** One step along a path. `owner` is what stands before the dot. With `flattens`, that may be an array. */
export function fieldOf(
  context: Context,
  value: Value,
  identifier: Identifier,
  owner?: string,
  flattens = false,
): Column {
  const { type } = value;
  const element = flattens ? elementOf(type) : type;
  const hasFields = element.kind === "struct" || element.kind === "unknown" || element === JSON_TYPE;
  if (!hasFields && identifier.name !== "") {
    const need = `.${identifier.name} needs a struct or JSON${fieldsIn(type) ? ", such as an element that UNNEST gives" : ""}`;
    reportMismatch(context, need, { at: identifier, value, subject: owner || "the value before it" });
  }
  if (isFlat(type)) {
    context.suggestAt(identifier, () => ({ kind: "field", rows: [] }));
    return column(
      identifier.name,
      element === JSON_TYPE ? jsonPart(value, { path: identifier.name, isDocument: true }, type) : computed([value]),
    );
  }
  const field = memberColumn(context, rowOf(value), identifier, "field", owner);
  if (type.kind !== "array") return field;
  const flattened = hasFields && field.value.type !== UNKNOWN ? arrayOf(field.value.type) : UNKNOWN;
  return { ...field, value: withShape(field.value, { ...shapeOf(field.value), type: flattened }) };
}

export function memberColumn(
  context: Context,
  row: Row,
  identifier: Identifier,
  kind: "column" | "field",
  owner: string | undefined,
): Column {
  const rows = [row];
  context.suggestAt(identifier, () => ({ kind, rows }));
  const found =
    findColumn(context, rows, identifier, true) ??
    missingColumn(context, rows, identifier, `${owner ?? "The struct"} has no ${kind} named ${identifier.name}.`);
  context.mention(identifier, found);
  return found;
}

export function findColumn(
  context: Context,
  rows: readonly Row[],
  identifier: Identifier,
  qualified = false,
): Column | undefined {
  if (identifier.name === "") return undefined;
  const key = keyOf(identifier.name);
  const known = knownColumn(context, rows, identifier, key);
  if (known) return known;
  const stars = starsFor(rows, key);
  const [only] = stars;
  if (!only) return undefined;
  if (stars.length === 1) {
    if (qualified) context.pass.evidence.prove(only, key);
    return memberOf(only, identifier.name);
  }
  const proved = provedStars(context, stars, key);
  if (proved.length === 0) context.pass.evidence.miss(stars, key);
  return memberOfAny(proved.length > 0 ? proved : stars, identifier.name);
}

export function knownColumn(
  context: Context,
  rows: readonly Row[],
  identifier: Identifier,
  key: string,
): Column | undefined {
  let known: readonly Column[] | undefined;
  for (const row of rows) {
    const found = row.find(key);
    if (found.length > 0) known = known ? [...known, ...found] : found;
  }
  if (!known || known.length === 1) return known?.[0];
  const message = `The column name ${identifier.name} is ambiguous.`;
  if (known.every((each) => !each.uncertain)) context.problem("ambiguous-column", message, identifier);
  return eitherOf(identifier.name, known, message);
}

/** Reports a bare name that, with `known` other columns, is ambiguous by what qualified uses prove of open tables. */
export function checkRivals(context: Context, stars: readonly OpenStar[], identifier: Identifier, known: number): void {
  const { evidence } = context.pass;
  const key = keyOf(identifier.name);
  const proved = stars.filter((star) => evidence.provesColumn(star, key));
  if (known + proved.length < 2)
    return evidence.miss(
      stars.filter((star) => !evidence.proves(star, key)),
      key,
    );
  const tables = listed([...new Set(proved.flatMap(({ origins }) => origins.map(({ table }) => table)))]);
  const message = `The column name ${identifier.name} is ambiguous: a qualified use in this action shows that ${tables} has it too.`;
  context.problem("ambiguous-column", message, identifier);
}

export function starsFor(rows: readonly Row[], key: string): readonly OpenStar[] {
  return rows.length === 1 && rows[0] ? rows[0].starsFor(key) : rows.flatMap((row) => row.starsFor(key));
}

export function provedStars(context: Context, stars: readonly OpenStar[], key: string): readonly OpenStar[] {
  return stars.filter((star) => star.element?.key === key || context.pass.evidence.proves(star, key));
}

/** A name that any of the stars may hold. Between several, it is not guessed. */
export function memberOfAny(stars: readonly OpenStar[], name: string): Column {
  const members = stars.map((star) => memberOf(star, name));
  if (members.length === 1 && members[0]) return members[0];
  const places = new Set(
    stars.map(({ origins: [origin] }) => origin && [origin.table, origin.column].filter(Boolean).join(".")),
  );
  const list = [...places].map((place) => place ?? "a relation whose columns are not known").join(" or ");
  return eitherOf(name, members, `${name} may come from ${list}. Qualify it, or add a schema.`);
}

function eitherOf(name: string, columns: readonly Column[], reason: string): Column {
  const symbols = columns.flatMap((each) => each.symbols);
  return { ...column(name, unknown(reason, columns.map(valueOf)), symbols), uncertain: true };
}

/** Reports a name that none of the rows can hold. */
export function missingColumn(
  context: Context,
  rows: readonly Row[],
  identifier: Identifier,
  message = `There is no column named ${identifier.name} here.`,
): Column {
  if (identifier.name === "") return column("", unknown("The name is not finished."));
  const { known, tables } = describe(context.state.reportsProblems ? rows : []);
  // A branch may be there to migrate an older form of the action's own table.
  const mayBeGuarded = context.state.session.conditional && tables.some((table) => table === context.pass.self);
  if (!mayBeGuarded) context.problem("unknown-column", message, identifier, { known, tables });
  return column(identifier.name, unknown(message));
}

const MOST_SUGGESTIONS = 1000;
const descriptions = new WeakMap<Row, { known: string[]; tables: string[] }>();

/** Many bad names in one wide query share one list of the good ones. */
function describe(rows: readonly Row[]): { known: string[]; tables: string[] } {
  const parts = rows.map((row) => {
    const description = descriptions.get(row) ?? {
      known: row.columns.map(({ name }) => name).filter(Boolean),
      tables: tablesOf(row),
    };
    descriptions.set(row, description);
    return description;
  });
  if (parts.length === 1 && parts[0]) return parts[0];
  const known = new Set(parts.flatMap((part) => part.known.slice(0, MOST_SUGGESTIONS)));
  return { known: [...known], tables: [...new Set(parts.flatMap((part) => part.tables))].sort() };
}

function tablesOf(row: Row): string[] {
  const symbols = row.columns.flatMap((each) => each.symbols).filter((symbol) => symbol.kind === "table");
  return [...new Set([...symbols, ...row.stars.flatMap((star) => star.origins)].map(({ table }) => table))].sort();
}
