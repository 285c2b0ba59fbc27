import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { statementsIn } from "../../semantics/syntax";
import { findAll } from "../../sql/visit";
import { entryOf, spanOf } from "../../sqlx/values";
import type { Ask, Finding, Rule } from "../rule";
import { askConfig, placeOfAction } from "../support/places";
import { findingAt, runsOwnSql } from "../support/sql-findings";

const isPadded = (name = ""): boolean => name !== name.trim();
const messageFor = (name: string): string =>
  `"${name}" has a space at one end, so whatever asks for ${name.trim()} does not find it.`;

export const paddedName: Rule = {
  code: "padded-name",
  severity: "warning",
  docs: {
    what: "The name of an action, of its dataset or of one of its columns starts or ends with a space.",
    why: "The space is part of the name, and nobody sees it.",
    example: { "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS `order_id `' },
    fix: "Rename it with F2, which also changes what names it.",
  },

  checkAction: (action, ask) => (runsOwnSql(action) ? [...paddedTarget(action, ask), ...paddedColumns(action)] : []),
};

function paddedTarget(action: AnalyzedAction, ask: Ask): Finding[] {
  const { name, schema = "" } = action.compiled.refTarget;
  return [name, schema].filter(isPadded).map((padded) => {
    const config = askConfig(action, ask);
    const values = [config.call?.args[0], ...["name", "schema", "dataset"].map((key) => entryOf(config, key)?.value)];
    const value = values.find((each) => each?.kind === "string" && each.value === padded);
    const place = value ? { file: config.file.path, span: spanOf(value) } : placeOfAction(action);
    return { ...place, message: messageFor(padded) };
  });
}

/** A name that comes from a source as it is belongs to that source. */
function paddedColumns(action: AnalyzedAction): Finding[] {
  const { columns } = action.schema;
  if (!columns.some(({ name }) => isPadded(name))) return [];
  const padded = new Set(columns.map(({ name }) => name).filter(isPadded));
  return statementsIn(action).flatMap((statements, piece) =>
    findAll(statements, "item").flatMap(({ alias }) =>
      alias && padded.has(alias.name)
        ? findingAt<never>(action, { ...spanOf(alias), piece }, messageFor(alias.name))
        : [],
    ),
  );
}
