// Types as text, both ways.
import {
  ANY_STRUCT,
  arrayOf,
  BIGNUMERIC,
  BOOL,
  FLOAT64,
  INT64,
  isWhollyKnown,
  NUMERIC,
  rangeOf,
  SCALARS,
  structOf,
  UNKNOWN,
  type Field,
  type Type,
} from "./type";

const SQL_NAMES = new Map<string, Type>([
  ...SCALARS.map((type) => [printType(type), type] as const),
  ...["INT", "INTEGER", "SMALLINT", "BIGINT", "TINYINT", "BYTEINT"].map((name) => [name, INT64] as const),
  ["BOOLEAN", BOOL],
  ["DECIMAL", NUMERIC],
  ["BIGDECIMAL", BIGNUMERIC],
]);

/** BigQuery's API still prints the names of legacy SQL. */
const SCHEMA_NAMES = new Map<string, Type>([
  ...SQL_NAMES,
  ["FLOAT", FLOAT64],
  ["RECORD", ANY_STRUCT],
  ["STRUCT", ANY_STRUCT],
  ["ARRAY", arrayOf(UNKNOWN)],
  ["RANGE", rangeOf(UNKNOWN)],
]);

export const SCALAR_NAMES: readonly string[] = [...SQL_NAMES.keys()];

/** The scalar type that SQL means by a name in upper case. */
export function scalarNamed(name: string): Type | undefined {
  return SQL_NAMES.get(name);
}

/** As BigQuery spells it, without lengths or precision. An unknown part is `?`, and unknown fields are `...`. */
function printType(type: Type): string {
  switch (type.kind) {
    case "unknown":
      return "?";
    case "scalar":
      return type.name;
    case "array":
    case "range":
      return `${type.kind.toUpperCase()}<${printType(type.element)}>`;
    case "struct": {
      const fields = type.fields.columns.map(({ name, type }) => (name ? `${name} ` : "") + printType(type));
      return `STRUCT<${[...fields, ...(type.fields.open ? ["..."] : [])].join(", ")}>`;
    }
  }
}

/** For programs: nothing unless all of the type is known. */
export function exactTypeName(type: Type): string | undefined {
  return isWhollyKnown(type) ? printType(type) : undefined;
}

/** Without the fields of a struct, and without what is not known: `ARRAY<STRUCT>`, `ARRAY`. */
export function shortTypeName(type: Type): string | undefined {
  if (type.kind === "unknown") return undefined;
  if (type.kind === "scalar") return type.name;
  const element = type.kind === "struct" ? undefined : shortTypeName(type.element);
  return type.kind.toUpperCase() + (element ? `<${element}>` : "");
}

const LONGEST_SHOWN = 120;

/** For people: in full where that is known and fits on a line. */
export function readableTypeName(type: Type): string | undefined {
  const exact = exactTypeName(type);
  return exact !== undefined && exact.length <= LONGEST_SHOWN ? exact : shortTypeName(type);
}

/**
 * Reads what `printType` prints, and the types of a schema: `INTEGER`, `NUMERIC(10, 2)`. What it cannot read is
 * unknown. `T` stands for `template`.
 */
export function parseType(text: string, template: Type = UNKNOWN): Type {
  const [, word = "", inner] = /^\s*(\w+)\s*(?:<(.*)>|\([\d\s,]*\))?\s*$/s.exec(text) ?? [];
  const name = word.toUpperCase();
  if (inner === undefined) return name === "T" ? template : (SCHEMA_NAMES.get(name) ?? UNKNOWN);
  if (name === "ARRAY") return arrayOf(parseType(inner, template));
  if (name === "RANGE") return rangeOf(parseType(inner, template));
  if (name !== "STRUCT" && name !== "TABLE") return UNKNOWN;
  const parts = splitAtCommas(inner);
  const columns = parts.filter((part) => part !== "...").map((part) => parseField(part, template));
  return structOf({ columns, open: columns.length < parts.length });
}

function parseField(text: string, template: Type): Field {
  const [, name = "", type = text] = /^`?(\w+)`?\s+([\w?].*)$/s.exec(text) ?? [];
  return { name, type: parseType(type, template) };
}

/** Only at those outside all brackets. */
export function splitAtCommas(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of `${text},`.matchAll(/[=-]>|[<>(),]/g)) {
    if (mark === "<" || mark === "(") depth++;
    else if (mark === ">" || mark === ")") depth--;
    else if (mark === "," && depth === 0) {
      parts.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return parts.filter(Boolean);
}
