// When a file fails, an action of the same name stands in for it, so that its readers still compile. The stand-in
// comes from the file's text alone, never from an earlier compile, so the same files always give the same result.
import { scanSqlx } from "../../sqlx/blocks";
import { parseScript } from "../../sqlx/javascript/code";
import { configBlockOf } from "../../sqlx/javascript/script";
import type { Entry } from "../../sqlx/values";
import { MISSPACED_OPENER } from "./sqlx-code";

const IDENTITY_KEYS = ["type", "name", "schema", "dataset", "database", "project", "hasOutput", "materialized"];
const LITERAL = /^\s*("[^"\\\n]*"|'[^'\\\n]*'|true|false)(?!\s*[+.?[|&=])/;
const TYPES = ["table", "view", "incremental", "assertion", "operations", "declaration", "test", "dataPreparation"];

export interface StandIn {
  readonly sqlx: string;
  /** Whether it surely has the name and the built-in assertions that the file would give. */
  readonly sure: boolean;
}

const UNKNOWN: StandIn = { sqlx: sqlxWith('type:"table"'), sure: false };

/** The stand-ins for a SQLX file, from the most faithful to one that cannot fail. */
export function standInsFor(source: string | undefined, mayRunCode: boolean): StandIn[] {
  if (source === undefined) return [UNKNOWN];
  const text = source.includes("config {") ? source : source.replace(MISSPACED_OPENER, "$1 {");
  const block = scanSqlx(text).blocks.findLast(({ kind }) => kind === "config");
  if (!block) return [{ sqlx: sqlxWith(""), sure: true }];
  const body = text.slice(block.body.start, block.body.end);
  const entries = configBlockOf({ path: ".sqlx", text })?.entries ?? [];
  const valueOf = ({ value }: Entry): string => text.slice(value.start, value.end);
  const kept = entries.filter(({ key }) => IDENTITY_KEYS.includes(key.value) || key.value === "assertions");
  const entriesText = (some: Entry[]): string => some.map((entry) => `${entry.key.value}:${valueOf(entry)}`).join(",");
  const literals = kept.flatMap((entry) => {
    const literal = LITERAL.exec(valueOf(entry))?.[1];
    const usable = literal !== undefined && (entry.key.value !== "type" || TYPES.includes(literal.slice(1, -1)));
    return usable ? [`${entry.key.value}:${literal}`] : [];
  });
  // A spread, a shorthand, or a key in text that cannot be read may set what is not seen here.
  const mentions = body.match(new RegExp(`\\.\\.\\.|\\b(${IDENTITY_KEYS.join("|")}|assertions)\\s*[:,]`, "g")) ?? [];
  const complete = mentions.length <= kept.length;
  // Where the type is in doubt, a table lets `ref()` work.
  const typed = complete && !kept.some(({ key }) => key.value === "type") ? "" : 'type:"table",';
  const evaluated = [
    ...(block.closed ? [{ config: body, sure: true }] : []),
    { config: typed + entriesText(kept), sure: complete },
    { config: typed + entriesText(kept.filter(({ key }) => key.value !== "assertions")), sure: false },
  ].filter(({ config }) => mayRunCode && typeof parseScript(`({${config}\n})`) !== "number");
  const literal = { config: typed + literals.join(","), sure: complete && literals.length === kept.length };
  return [...[...evaluated, literal].map(({ config, sure }) => ({ sqlx: sqlxWith(config), sure })), UNKNOWN];
}

/** `config` is the text between the braces. */
function sqlxWith(config: string): string {
  return `config {${config}\n}\nselect 1`;
}

/** An action with this config, whose values are data. */
export function sqlxFor(config: Readonly<Record<string, unknown>>): string {
  // Encoded, because Dataform's lexer loses its way in a string that has an escape.
  return sqlxWith(`...JSON.parse(decodeURIComponent("${encodeURIComponent(JSON.stringify(config))}"))`);
}
