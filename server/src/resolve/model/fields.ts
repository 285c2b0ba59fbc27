// The fields of a value. A field of a passed value is pushed down to its inputs one level at a time, and only when
// sources are collected, so that long chains need no deep recursion and cycles need no special care.
import { getOrCreate } from "../../text/maps";
import { memoize } from "../../text/memoize";
import { fieldsIn, isFlat, structOf, UNKNOWN, type Fields, type Type } from "../../types/type";
import type { SchemaColumn, TableSchema } from "../catalog";
import type { TableSymbol } from "../detail";
import { LIMITS } from "../limits";
import { column, keyOf, openStar, Row, withUnknownPosition, type Column, type OpenStar } from "./row";
import type { FieldKey, PassThrough, Shape, Stored, Value } from "./value";
import { computed, jsonPart, NOTHING, passThrough, shapeOf, unknown, withShape } from "./value";

/** Stands for all the fields whose names are not known. */
export const UNKNOWN_FIELDS: FieldKey = { name: "*" };

const NO_SHAPE: Shape = { type: UNKNOWN };

const tableType = memoize((schema: TableSchema) => structOf(schema));

export function storedTable(table: string, schema: TableSchema): Stored {
  return { kind: "stored", type: tableType(schema), table, column: "", fields: schema };
}

/** The fields of a struct, or of the elements of an array. */
export function rowOf(value: Value): Row {
  if (value.kind === "struct") return value.row;
  if (value.kind === "stored") return (value.row ??= storedRow(value));
  if (!value.template) {
    const fields = fieldsIn(value.type);
    return fields ? (value.row ??= typedRow(fields, value)) : new Row([openStar(value)]);
  }
  return (value.row ??= rowAfter(rowOf(value.template), value));
}

/** The column of that name inside an open star. */
export function memberOf(star: OpenStar, name: string): Column {
  if (star.element?.key === keyOf(name)) return star.element;
  const fields = star.origins.map((origin) => inferredField(origin, name));
  const [first] = fields;
  const value = first && star.of === star.origins[0] ? first : projectField(star.of, { name });
  return withUnknownPosition(
    column(name, value === first ? value : withShape(value, first ? shapeOf(first) : NO_SHAPE), fields.map(symbolOf)),
  );
}

/** The lineage of one field of a value. The result says nothing of the field's shape. */
export function projectField(value: Value, key: FieldKey): Value {
  switch (value.kind) {
    case "passed":
      return projectLater(value, key);
    case "stored":
      return isFlat(value.type) ? computed([value]) : projectStored(value, key);
    case "struct":
      return projectRow(value.row, key) ?? unknown(`The struct has no field ${key.name}.`);
    case "computed":
      if (key === UNKNOWN_FIELDS) return unknown("The fields of a computed value are not known.", [value]);
      return value.json?.isDocument ? jsonPart(value, { path: key.name, isDocument: true }) : value;
    case "unknown":
      return unknown(
        value.reason,
        value.candidates.map((candidate) => projectCandidate(candidate, key)),
      );
    case "empty":
      return NOTHING;
  }
}

export function inputsOf(value: PassThrough): readonly Value[] {
  const { field } = value;
  return (value.inputs ??= field ? inputsOf(field.of).map((input) => projectField(input, field.key)) : []);
}

/** The value, then each value that it is an unchanged copy of. */
export function* copyChain(value: Value): Iterable<Value> {
  const seen = new Set<Value>();
  for (let next: Value | undefined = value; next && !seen.has(next);) {
    yield next;
    seen.add(next);
    const inputs: readonly Value[] = next.kind === "passed" && next.via === "IDENTITY" ? inputsOf(next) : [];
    next = inputs.length === 1 ? inputs[0] : undefined;
  }
}

function projectCandidate(candidate: Value, key: FieldKey): Value {
  return projectField(candidate.kind === "unknown" ? passThrough([candidate], NO_SHAPE) : candidate, key);
}

function projectLater(of: PassThrough, key: FieldKey): Value {
  if (descendsTooFar(of, key)) return of;
  return getOrCreate(
    (of.projections ??= new Map<string, PassThrough>()),
    `${key.index}.${keyOf(key.name)}`,
    (): PassThrough => {
      // The fields of a struct that is built on the spot have steps of their own.
      const step = of.inputs?.[0]?.kind === "struct" && !of.field ? undefined : of.step;
      const { via, chooser, split, cyclic } = of;
      return {
        kind: "passed",
        type: UNKNOWN,
        via,
        inputs: undefined,
        chooser,
        field: { of, key },
        cyclic,
        split,
        step,
      };
    },
  );
}

/**
 * A cycle can step into a JSON value again in every round. The path then stops where it starts to repeat. Any other
 * stops at a limit, since each step is pushed down through all those before it.
 */
function descendsTooFar(of: PassThrough, key: FieldKey): boolean {
  let depth = 0;
  for (let { field } = of; field; { field } = field.of) {
    if (++depth >= LIMITS.pathDepth || (of.cyclic && keyOf(field.key.name) === keyOf(key.name))) return true;
  }
  return false;
}

function projectStored(value: Stored, key: FieldKey): Value {
  const row = rowOf(value);
  if (key === UNKNOWN_FIELDS) return row.open ? value : NOTHING;
  if (!row.open || row.find(keyOf(key.name)).length > 0) return projectRow(row, key) ?? computed([value]);
  // Where only the position is certain, all that can be said is that it is some field of this value.
  return key.index === undefined ? inferredField(value, key.name) : computed([value]);
}

function projectRow(row: Row, key: FieldKey): Value | undefined {
  if (key === UNKNOWN_FIELDS)
    return passThrough(
      row.stars.map((star) => projectField(star.of, UNKNOWN_FIELDS)),
      NO_SHAPE,
    );
  if (key.index !== undefined && (!row.open || key.index < row.leading)) return row.columns[key.index]?.value;
  const [known] = row.find(keyOf(key.name));
  if (known) return known.value;
  const members = row.starsFor(keyOf(key.name)).map((star) => memberOf(star, key.name).value);
  return members.length > 1 ? unknown(`Several tables of unknown schema may hold ${key.name}.`, members) : members[0];
}

function rowAfter(template: Row, value: Value): Row {
  const { leading } = template;
  return template.mapValues((model, entry, index) => {
    if (entry.kind === "star") return value;
    const field = projectField(value, { name: entry.name, index: index < leading ? index : undefined });
    const shape = shapeOf(model);
    return withShape(
      field,
      value.mixed ? { ...shape, type: fieldType(fieldsIn(value.type), template, entry, index), mixed: true } : shape,
    );
  });
}

/** The type of the field that a column of `row` stands for. */
function fieldType(fields: Fields | undefined, row: Row, { key }: Column, index: number): Type {
  const isPlaced = fields && !fields.open && index < row.leading;
  return (isPlaced ? fields.columns[index] : fields?.columns.find(({ name }) => keyOf(name) === key))?.type ?? UNKNOWN;
}

/** The fields of a value that has only its type to name them, such as the result of a function. */
function typedRow({ columns, open }: Fields, value: Value): Row {
  const known = columns.map(({ name, type }, index) =>
    column(name, withShape(projectField(value, { name, index: open ? undefined : index }), { type })),
  );
  return new Row(open ? [openStar(value), ...known.map(withUnknownPosition)] : known);
}

function storedRow(value: Stored): Row {
  const { columns = [], open = true, absent } = value.fields ?? {};
  const known = columns.map((field) => {
    const stored = storedField(value, field);
    return column(field.name, stored, [symbolOf(stored)]);
  });
  if (!open) return new Row(known);
  const anchored = (anchor: SchemaColumn["anchor"]): Column[] =>
    known.filter((_, at) => columns[at]?.anchor === anchor);
  const star = { ...openStar(value, [value]), absent };
  return new Row([...anchored("start"), star, ...anchored(undefined).map(withUnknownPosition), ...anchored("end")]);
}

function storedField(parent: Stored, { name, type }: SchemaColumn): Stored {
  const path = parent.column ? `${parent.column}.${name}` : name;
  return { kind: "stored", type, table: parent.table, column: path, fields: fieldsIn(type) };
}

function inferredField(parent: Stored, name: string): Stored {
  return getOrCreate((parent.inferred ??= new Map<string, Stored>()), keyOf(name), () =>
    storedField(parent, { name, type: UNKNOWN }),
  );
}

function symbolOf({ table, column }: Stored): TableSymbol {
  return { kind: "table", table, column };
}
