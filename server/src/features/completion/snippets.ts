// A whole action for a file that is still empty, and the blocks that any other may lack.
import type { Cursor } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { tokenize } from "../../sql/lexer";
import { sqlxOf } from "../../sqlx/blocks";
import { touches } from "../../text/span";
import { CONFIG_TYPES } from "../config/keys";
import { writtenTypeOf } from "../config/slot";
import type { Completion, Completions } from "./model";

/** In a snippet, `\$` is a dollar sign. */
const SOURCE = '\\${ref("${1:source}")}';
const SELF = "\\${self()}";
const QUERY = `SELECT\n\t\${2:*}\nFROM ${SOURCE}`;

const config = (...entries: string[]): string => `config {\n\t${entries.join(",\n\t")}\n}\n`;

const ACTIONS: readonly (readonly [label: string, description: string, snippet: string])[] = [
  ["table", CONFIG_TYPES.table, `${config('type: "table"')}\n${QUERY}\n`],
  ["view", CONFIG_TYPES.view, `${config('type: "view"')}\n${QUERY}\n`],
  [
    "incremental",
    CONFIG_TYPES.incremental,
    `${config('type: "incremental"', 'uniqueKey: ["${3:id}"]')}\n${QUERY}\n` +
      // MAX is NULL while the table is empty, and the bare comparison would then keep it empty for ever.
      `\\\${when(incremental(), \`WHERE IFNULL(\${4:updated_at} >= (SELECT MAX(\${4:updated_at}) FROM ${SELF}), TRUE)\`)}\n`,
  ],
  [
    "materialized view",
    "A view whose result BigQuery stores and keeps up to date.",
    `${config('type: "view"', "materialized: true")}\n${QUERY}\n`,
  ],
  [
    "operations",
    "SQL statements that make a table, which others can refer to.",
    `${config('type: "operations"', "hasOutput: true")}\nCREATE OR REPLACE TABLE ${SELF} AS\n${QUERY}\n`,
  ],
  ["assertion", CONFIG_TYPES.assertion, `${config('type: "assertion"')}\n${QUERY}\nWHERE \${3:id IS NULL}\n`],
  [
    "declaration",
    CONFIG_TYPES.declaration,
    config('type: "declaration"', 'schema: "${1:dataset}"', 'name: "${2:table}"'),
  ],
  [
    "test",
    CONFIG_TYPES.test,
    `${config('type: "test"', 'dataset: "${1:table}"')}\ninput "\${2:source}" {\n\tSELECT \${3:1 AS id}\n}\n\nSELECT \${4:1 AS id}\n`,
  ],
];

const CONFIG_BLOCK = { label: "config", description: "What the action is.", snippet: 'config {\n\ttype: "$1"\n}' };
const BLOCKS = [
  ["js", "JavaScript that this file's SQL can use."],
  ["pre_operations", "SQL that runs before the table is built."],
  ["post_operations", "SQL that runs after the table is built."],
] as const;

export function completeEmptyFile({ file: { path, text }, offset }: Cursor): Completions | undefined {
  const span = wordAt(text, offset);
  const withWord = `${text.slice(0, span.start)}x${text.slice(span.end)}`.replace(/^\uFEFF/, " ");
  const [only, other] = path.endsWith(".sqlx") ? tokenize(withWord) : [];
  if (other || only?.start !== span.start) return undefined;
  const actions = ACTIONS.map(([label, description, snippet]) => ({ label, description, snippet }));
  const items = [...actions, { ...CONFIG_BLOCK, continues: true }];
  return { span, items: items.map((item) => ({ ...item, kind: "snippet" })) };
}

/** At the start of a line outside every block. */
export function blockSnippets(cursor: Cursor): Completion[] {
  const { file, offset } = cursor;
  if (!file.path.endsWith(".sqlx") || file.lines.positionAt(wordAt(file.text, offset).start).character > 0) return [];
  const { blocks, placeholders } = sqlxOf(file);
  if ([...blocks.map(({ span }) => span), ...placeholders].some((span) => touches(span, offset))) return [];
  const isTable = ["table", "view", "incremental"].includes(writtenTypeOf(cursor) ?? "");
  const others = BLOCKS.filter(([label]) => isTable || label === "js").map(([label, description]) => ({
    label,
    description,
    snippet: `${label} {\n\t$1\n}`,
  }));
  return [{ ...CONFIG_BLOCK, continues: true }, ...others]
    .filter(({ label }) => !blocks.some(({ kind }) => kind === label))
    .map((item) => ({ ...item, kind: "snippet" }));
}
