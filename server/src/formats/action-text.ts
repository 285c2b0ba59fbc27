import type { ActionReport, ColumnReport } from "./action-report";
import { findingLines } from "./lint-text";
import { section, terminalText, type Namer } from "./terminal";

const MAX_TYPE_WIDTH = 24;

export function actionText(report: ActionReport, nameOf: Namer): string {
  const { id, type, file, line, description, tags, config, columns, open, upstream, downstream, findings } = report;
  const settings = Object.entries({ tags: tags.length > 0 ? tags : undefined, ...config });
  const sections = [
    section(
      "Config",
      settings.flatMap(([key, value]) => (value ? `${key}: ${[value].flat().join(", ")}` : [])),
    ),
    section("Columns", [...columnLines(columns), ...(open && columns.length > 0 ? ["and maybe others"] : [])]),
    section("Upstream", upstream.map(nameOf)),
    section("Downstream", downstream.map(nameOf)),
    section("Findings", findings.flatMap(findingLines)),
  ];
  return terminalText([
    `${id} (${type}, ${file}:${line})`,
    ...(description ? [description] : []),
    ...sections.flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])),
  ]);
}

function columnLines(columns: readonly ColumnReport[]): string[] {
  const rows = columns.flatMap((column) => rowsOf(column, ""));
  const widthOf = (at: 0 | 1): number => rows.reduce((width, row) => Math.max(width, row[at].length), 0);
  const [names, types] = [widthOf(0), Math.min(widthOf(1), MAX_TYPE_WIDTH)];
  return rows.map(([name, type, note]) => `${name.padEnd(names)}  ${type.padEnd(types)}  ${note}`.trimEnd());
}

/** A struct's fields have rows of their own, so its type leaves them out. */
function rowsOf(column: ColumnReport, indent: string): [name: string, type: string, note: string][] {
  const { name, type = "", description, policyTags, inferred, fields = [] } = column;
  const note = [inferred && "[inferred]", policyTags && "[policy tag]", description].filter(Boolean).join(" ");
  const short =
    fields.length > 0 ? type.replace(/^(ARRAY<)?STRUCT<.*/s, (_, array) => (array ? "ARRAY<STRUCT>" : "STRUCT")) : type;
  return [[indent + name, short, note], ...fields.flatMap((field) => rowsOf(field, `${indent}  `))];
}
