// Large projects are often made from a few patterns. Files that differ only in their SQL and in the names that they
// refer to have one skeleton, so its JavaScript is compiled once for all of them.
import { sqlxOf, type SqlxPart } from "../../sqlx/blocks";
import type { TextFile } from "../../sqlx/javascript/code";
import { SQL_TAG, type Constants } from "./guest/api";
import { copy, MISSPACED_OPENER, type Chunk } from "./sqlx-code";

/** A SQLX text of its own, and what it leaves out of one file. */
export interface Skeleton extends Omit<Constants, "firstSite"> {
  readonly chunks: readonly Chunk[];
}

/** Core takes such a name as it is. */
export const PLAIN_NAME = /\/([\w -]+)\.sqlx$/;
/** With these, code could tell from the stack that it does not run in its own file. */
export const READS_STACK = /\.stack\b|StackTrace/;
/** It could be called while another file runs, and its frames be taken for that file's. A comment may hide its brace. */
const FUNCTION = /=>|\)\s*[{/]/;
/** JavaScript and Dataform agree on where it ends, whatever stands round it. */
const SIMPLE_CODE = /^\$\{[^{}`/\\]*\}$/;
const NAMES_ONLY = /^(\$\{\s*(?:ref|resolve)\()\s*(["'][\w "',.-]*)\)\s*\}$/;
const NAME = /^\s*(["'])([\w.-]+)\1\s*$/;

const CONFIG_START: Chunk = { text: `config {name: ${SQL_TAG}.fileName,` };
const CONFIG_END: Chunk = { text: "}" };
/** A quote that is left open must not find its partner in the next placeholder. */
const LINE_BREAK: Chunk = { text: "\n" };

/** Only a file with one statement, and no block but its config, has one. */
export function skeletonOf(file: TextFile): Skeleton | undefined {
  const { text } = file;
  const { blocks, statements } = sqlxOf(file);
  const [fileName, block, statement] = [PLAIN_NAME.exec(file.path)?.[1], blocks[0], statements[0]];
  if (fileName === undefined || !statement || blocks.length > 1 || statements.length > 1) return undefined;
  if ((block && !(block.kind === "config" && block.closed)) || text.search(MISSPACED_OPENER) >= 0) return undefined;
  const config = block ? copy(text, block.body) : { text: "" };
  // Core has a data preparation require its own file, which it finds on the stack.
  if (!canBeShared(config.text) || config.text.includes("dataPreparation")) return undefined;

  const chunks = [CONFIG_START, config, CONFIG_END];
  const sql = [""];
  const names: string[] = [];
  for (const part of statement.parts) {
    const own = text.slice(part.start, part.end);
    if (!isSimple(part.kind, own)) return undefined;
    if (part.kind === "code") {
      chunks.push(...withoutNames(own, part.start, names), LINE_BREAK);
      sql.push("");
    } else sql.push(`${sql.pop()}${own}`);
  }
  // In double quotes, JavaScript sees a placeholder where Dataform does not.
  if (sql.some((each) => each.includes("${"))) return undefined;
  // A template literal has only one kind of line break.
  return { chunks, fileName, names, sql: sql.map((each) => each.replace(/\r\n?/g, "\n")) };
}

function canBeShared(code: string): boolean {
  return !FUNCTION.test(code) && !READS_STACK.test(code);
}

/** JavaScript reads the escapes in a comment, and leaves other SQL as it is. */
function isSimple(kind: SqlxPart["kind"], text: string): boolean {
  if (kind === "code") return SIMPLE_CODE.test(text) && canBeShared(text);
  return kind === "text" || !text.includes("\\");
}

/** Moves the arguments of a plain `${ref("a", "b")}` to `names`. */
function withoutNames(code: string, source: number, names: string[]): Chunk[] {
  const [, start, list] = NAMES_ONLY.exec(code) ?? [];
  const found = list?.split(",").map((argument) => NAME.exec(argument)?.[2]);
  if (start === undefined || !found?.every((name) => name !== undefined)) return [{ text: code, source }];
  const args = found.map((name) => `${SQL_TAG}.names[${names.push(name) - 1}]`);
  return [{ text: start, source }, { text: `${args.join()})}` }];
}
