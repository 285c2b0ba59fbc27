// The differences between two versions of a table's schema.
import { schemaColumnNamed } from "../analysis/schema-columns";
import { joinPath } from "../graph/column-path";
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import { readableTypeName } from "../types/spelling";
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
        { kind: "modified", column, ...typeChangeOf(was, is) },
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

/** Nothing unless the type surely differs. */
export function typeChangeOf(
  old: SchemaColumn | undefined,
  now: SchemaColumn | undefined,
): Pick<LocalDifference, "type" | "note"> {
  if (!old || !now || !isRetyped(old, now)) return {};
  const [before = "", after = ""] = [old, now].map(({ type }) => readableTypeName(type));
  return { type: { before, after }, note: `Its type changes from ${before} to ${after}.` };
}

/** The columns and fields of both schemas whose types surely differ, as "id (INT64 to STRING)". */
export function retypedColumns(old: TableSchema, now: TableSchema, parent = ""): string[] {
  return now.columns.flatMap((is) => {
    const [was, path] = [schemaColumnNamed(old, is.name), joinPath(parent, is.name)];
    const { type } = typeChangeOf(was, is);
    if (type) return `${path} (${type.before} to ${type.after})`;
    const [oldFields, newFields] = [was && fieldsIn(was.type), fieldsIn(is.type)];
    return oldFields && newFields ? retypedColumns(oldFields, newFields, path) : [];
  });
}

/** Only where both types are known. The fields of a struct are compared one by one. */
function isRetyped(old: SchemaColumn, now: SchemaColumn): boolean {
  const outline = (type: Type): Type => (fieldsIn(type) ? withElement(type, ANY_STRUCT) : type);
  return surelyDiffer(outline(old.type), outline(now.type));
}

/** It surely has no fields to name. */
export function isScalar(column: SchemaColumn | undefined): boolean {
  const type = elementOf(column?.type ?? UNKNOWN);
  return type.kind === "range" || (type.kind === "scalar" && type !== JSON_TYPE);
}
