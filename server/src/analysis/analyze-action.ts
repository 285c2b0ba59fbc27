// Analyses one action and records what it asked of the project, so that a later pass can tell whether that still holds.
import { isDeepStrictEqual } from "node:util";
import type { CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { SourceFile, type ProjectFiles } from "../project/files";
import type { CatalogTable, Routine, TableSchema } from "../resolve/catalog";
import { resolveAction } from "../resolve/resolve-action";
import { getOrCreate } from "../text/maps";
import { sqlOf } from "./action-sql";
import type { AnalyzedAction, Lookup } from "./analyzed-action";
import { jobOf } from "./job";
import type { TableNames } from "./table-names";
import { tableSchemaOf } from "./table-schema";

/** The project as the action finds it at its turn. */
export interface Surroundings {
  readonly files: ProjectFiles;
  readonly project: CompiledProject;
  readonly names: TableNames;
  table(path: readonly string[], reader: CompiledAction): CatalogTable;
  routine(path: readonly string[], caller: CompiledAction): Routine | undefined;
  schemaSeenBy(reader: CompiledAction, table: string): TableSchema;
  outsideSchemaOf(action: CompiledAction): TableSchema;
}

export function analyzeAction(
  compiled: CompiledAction,
  pass: Surroundings,
  earlier: AnalyzedAction | undefined,
): AnalyzedAction {
  const tables = new Map<string, Lookup<CatalogTable>>();
  const tableIds = new Map<string, Lookup<string>>();
  const routines = new Map<string, Lookup<Routine | undefined>>();
  const outsideSchema = pass.outsideSchemaOf(compiled);
  const resolution = resolveAction(sqlOf(compiled, pass.project, outsideSchema), {
    table: recording(tables, (path) => pass.table(path, compiled)),
    tableId: recording(tableIds, (path) => pass.names.idOf(path, compiled.linked)),
    routine: recording(routines, (path) => pass.routine(path, compiled)),
  });
  const schema = tableSchemaOf(compiled, resolution, outsideSchema);
  const { warehouse } = pass.project;
  return {
    id: compiled.id,
    compiled,
    file: pass.files.get(compiled.file) ?? new SourceFile(compiled.file, ""),
    resolution,
    job: jobOf(compiled, resolution),
    schema: earlier && isDeepStrictEqual(earlier.schema, schema) ? earlier.schema : schema,
    inputs: {
      tables: [...tables.values()],
      tableIds: [...tableIds.values()],
      routines: [...routines.values()],
      outsideSchema,
      warehouse,
    },
  };
}

export function inputsHold(
  { compiled, inputs }: AnalyzedAction,
  pass: Surroundings,
  isExempt?: (table: string) => boolean,
): boolean {
  return (
    inputs.tables.every(
      ({ path, written, answer }) =>
        pass.names.idOf(path, compiled.linked, written) === answer.id &&
        (pass.schemaSeenBy(compiled, answer.id) === answer.schema || isExempt?.(answer.id)),
    ) &&
    inputs.tableIds.every(({ path, written, answer }) => pass.names.idOf(path, compiled.linked, written) === answer) &&
    inputs.warehouse === pass.project.warehouse &&
    inputs.outsideSchema === pass.outsideSchemaOf(compiled) &&
    inputs.routines.every(({ path, answer }) => isDeepStrictEqual(pass.routine(path, compiled), answer))
  );
}

export function tablesNamedBy({ inputs }: AnalyzedAction): string[] {
  return [...inputs.tables.map(({ answer }) => answer.id), ...inputs.tableIds.map(({ answer }) => answer)];
}

/** Those by which an action that comes or goes can change its result. */
export function idsNamedBy(action: AnalyzedAction): string[] {
  const { tables, tableIds, routines } = action.inputs;
  const written = [...tables, ...tableIds, ...routines].map((lookup) => lookup.written);
  return [...action.compiled.dependencies, ...tablesNamedBy(action), ...written];
}

function recording<Answer>(
  lookups: Map<string, Lookup<Answer>>,
  ask: (path: readonly string[]) => Answer,
): (path: readonly string[]) => Answer {
  return (path) => {
    const written = path.join(".");
    return getOrCreate(lookups, written, () => ({ path, written, answer: ask(path) })).answer;
  };
}
