// A compiled action in the resolver's terms.
import { definesTable, type CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import type { TableSchema } from "../resolve/catalog";
import type { ActionSql } from "../resolve/resolution";

export function sqlOf(action: CompiledAction, { warehouse }: CompiledProject, statedSchema?: TableSchema): ActionSql {
  return {
    self: definesTable(action) ? action.id : undefined,
    pieces: action.sql,
    dialect: warehouse === "bigquery" ? undefined : warehouse,
    statedSchema,
  };
}
