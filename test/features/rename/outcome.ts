// What a rename must leave as it was.
import { Pacer } from "../../../server/src/analysis/pacer";
import { withFields } from "../../../server/src/graph/column-path";
import { Linter } from "../../../server/src/rules/linter";

/** Every dependency, column and edge as a line, with `newName` read as `oldName`. */
export function lineageOf(snapshot, oldName, newName) {
  const edge = ({ table, column, subtype }) => `${table}:${column} ${subtype}`;
  const lines = snapshot.actions.flatMap(({ id, job }) => [
    ...job.dependencies.map((other) => `${id} depends on ${other}`),
    ...job.reads.map((table) => `${id} reads ${table}`),
    ...job.gaps.map(({ reason }) => `${id} has a gap: ${reason}`),
    ...[job.own ?? [], job.outputs]
      .flat()
      .flatMap(({ table, columns, influences }) => [
        ...influences.map((source) => `${table} rows from ${edge(source)}`),
        ...[...withFields(columns)].flatMap(({ column, path }, position) => [
          `${table} has ${path} at ${position}`,
          ...column.sources.map((source) => `${table}:${path} from ${edge(source)}`),
        ]),
      ]),
  ]);
  return [
    ...new Set(lines.map((line) => line.toLowerCase().replaceAll(newName.toLowerCase(), oldName.toLowerCase()))),
  ].sort();
}

export async function diagnosticsOf(snapshot) {
  const byFile = await new Linter().lint(snapshot, new Pacer());
  return [...byFile.values()].flat();
}
