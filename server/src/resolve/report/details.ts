// Turns a recorded pass into the detail that the editor asks for.
import { compareText } from "../../text/order";
import type { ColumnDerivation, Detail, RowDerivation } from "../detail";
import { projectField, UNKNOWN_FIELDS } from "../model/fields";
import type { Column } from "../model/row";
import type { Pass } from "../pass";
import { distinctSymbols, type Recorder } from "./recorder";
import { StepFinder } from "./steps";
import { TableWalk } from "./written-table";

export function detailOf(pass: Pass, recorder: Recorder): Detail {
  const walk = new TableWalk();
  const finder = new StepFinder();
  const columns: ColumnDerivation[] = [];
  const derive = (table: string, path: string, column: Column, depth: number): void => {
    columns.push({ table, column: path, symbols: distinctSymbols([column]), steps: finder.lastSteps(column.value) });
    for (const field of walk.builtFields(column.value, depth)) derive(table, `${path}.${field.name}`, field, depth + 1);
  };
  const tables = [...pass.written].sort(
    ([a], [b]) => Number(b === pass.self) - Number(a === pass.self) || compareText(a, b),
  );
  const rows = tables.map(([table, { row, influence }]): RowDerivation => {
    for (const column of row.columns) derive(table, column.name, column, 0);
    const behindStars = row.stars.map((star) => finder.lastSteps(projectField(star.of, UNKNOWN_FIELDS)));
    const stars = row.stars.map((star, at) => star.at ?? behindStars[at]?.[0]?.at ?? { piece: 0, start: 0, end: 0 });
    return { table, steps: finder.lastSteps(influence), stars, starSteps: behindStars };
  });
  return {
    names: recorder.names,
    columns,
    rows,
    nameLinks: recorder.nameLinks,
    relations: recorder.relations,
    stars: recorder.stars,
  };
}
