// A row as plain data, for the actions that read it.
import { ANY_STRUCT, structIn, withElement } from "../../types/type";
import type { TableSchema } from "../catalog";
import { LIMITS } from "../limits";
import type { Row } from "../model/row";
import { fieldsOfRow } from "../model/row-type";

/** With `columnsMayDiffer`, it may have other columns than the row says, in any place. */
export function schemaOf(row: Row, columnsMayDiffer: boolean): TableSchema {
  const schema = fieldsOfRow(row, columnsMayDiffer);
  let left = LIMITS.fields;
  const columns = schema.columns.map((column) => {
    const size = structIn(column.type)?.size ?? 0;
    left -= size;
    return size > 0 && left < 0 ? { ...column, type: withElement(column.type, ANY_STRUCT) } : column;
  });
  return left < 0 ? { ...schema, columns } : schema;
}
