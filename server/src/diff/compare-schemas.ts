// The differences between two versions of a table's schema.
import { joinPath } from "../graph/column-path";
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import {
  ANY_STRUCT,
  elementOf,
  fieldsIn,
  JSON_TYPE,
  surelyDiffer,
  UNKNOWN,
  withElement,
  type Type,
} from "../types/type";
import type { LocalDifference } from "./change";

/** A declaration has only its saved schema to compare. The recursion is as deep as the nesting. */
export function compareSchemas(old: TableSchema, now: TableSchema, parent = ""): LocalDifference[] {
  if (old.open || now.open) return [];
  const unmatched = new Map(now.columns.map((column) => [column.name.toLowerCase(), column]));
  const ofOld = old.columns.flatMap((was): LocalDifference[] => {
    const column = joinPath(parent, was.name);
    const is = unmatched.get(was.name.toLowerCase());
    unmatched.delete(was.name.toLowerCase());
    if (!is) return [{ kind: "removed", column }];
    const [oldFields, newFields] = [fieldsIn(was.type), fieldsIn(is.type)];
    if (isRetyped(was, is)) {
      const lost = isScalar(is) ? (oldFields?.columns ?? []) : [];
      return [
        { kind: "modified", column, note: "Its type changed." },
        ...lost.map(({ name }): LocalDifference => ({ kind: "removed", column: joinPath(column, name) })),
      ];
    }
    return oldFields && newFields ? compareSchemas(oldFields, newFields, column) : [];
  });
  const added = [...unmatched.values()].map(({ name }): LocalDifference => ({
    kind: "added",
    column: joinPath(parent, name),
  }));
  return [...ofOld, ...added];
}

/** Only where both types are known. */
export function isRetyped(old: SchemaColumn, now: SchemaColumn): boolean {
  const outline = (type: Type): Type => (fieldsIn(type) ? withElement(type, ANY_STRUCT) : type);
  return surelyDiffer(outline(old.type), outline(now.type));
}

/** It surely has no fields to name. */
export function isScalar(column: SchemaColumn | undefined): boolean {
  const type = elementOf(column?.type ?? UNKNOWN);
  return type.kind === "range" || (type.kind === "scalar" && type !== JSON_TYPE);
}
