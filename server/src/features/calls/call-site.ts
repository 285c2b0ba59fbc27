// The SQL round a cursor, read by its tokens, since a call that is being typed does not parse.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Cursor } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { tokenize, type Token } from "../../sql/lexer";
import { draftOf } from "../draft";
import { callableNamed, type Callable } from "./callable";

/** The tokens before the word at the cursor. */
export interface SqlBefore {
  readonly action: AnalyzedAction;
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly word: string;
  readonly after: string;
  /** The cursor is in a string, a quoted name or a comment. */
  readonly isInText: boolean;
}

export interface OpenBracket {
  /** The name before it, in parts. */
  readonly path: readonly string[];
  /** How many arguments come before the cursor's. */
  readonly position: number;
  /** The name of the cursor's argument, where it is given by name. */
  readonly named: string | undefined;
}

export function sqlBefore(cursor: Cursor, draft = draftOf(cursor)): SqlBefore | undefined {
  if (!draft?.position) return undefined;
  const { action, position } = draft;
  const text = action.compiled.sql[position.piece]?.text ?? "";
  const { start, end } = wordAt(text, position.offset);
  // A name in the word's place is a token of its own, unless text swallows it.
  const tokens = tokenize(`${text.slice(0, start)}x`);
  const isInText = tokens.at(-1)?.start !== start;
  if (tokens.at(-1)?.end === start + 1) tokens.pop();
  return { action, text, tokens, word: text.slice(start, end), after: text.slice(end), isInText };
}

/** The parts of the dotted name that ends at a token. */
export function pathEndingAt({ text, tokens }: SqlBefore, last: number): string[] {
  const parts: string[] = [];
  for (let at = last, token; (token = tokens[at]); at -= 2) {
    if (!["word", "reserved", "quoted"].includes(token.kind)) return [];
    parts.unshift(...text.slice(token.start, token.end).replaceAll("`", "").split("."));
    if (tokens[at - 1]?.key !== ".") break;
  }
  return parts;
}

/** The round brackets that are open at the cursor, from the inside out, as far as the start of its query. */
export function* openBrackets(sql: SqlBefore): Generator<OpenBracket> {
  const { tokens } = sql;
  let [depth, position] = [0, 0];
  let named: string | undefined;
  for (let at = tokens.length - 1; at >= 0; at--) {
    const key = tokens[at]?.key;
    if (key === ")" || key === "]") depth++;
    else if (depth > 0) depth -= Number(key === "(" || key === "[");
    else if (key === "SELECT" || key === ";") return;
    else if (key === ",") position++;
    else if (key === "=>" && position === 0) [named] = pathEndingAt(sql, at - 1);
    else if (key === "(" || key === "[" || key === "ORDER") {
      if (key === "(") yield { path: pathEndingAt(sql, at - 1), position, named };
      // The commas of a list, or of an aggregate's ORDER BY, do not divide arguments.
      [position, named] = [0, undefined];
    }
  }
}

/** The function whose name the cursor is in. */
export function callableAt(cursor: Cursor): Callable | undefined {
  const sql = sqlBefore(cursor);
  const rest = sql && /^((?:\.\w+)*)\s*\(/.exec(sql.after)?.[1];
  if (!sql?.word || sql.isInText || rest === undefined) return undefined;
  const qualifiers = sql.tokens.at(-1)?.key === "." ? pathEndingAt(sql, sql.tokens.length - 2) : [];
  return callableNamed(cursor.snapshot, sql.action, [...qualifiers, ...(sql.word + rest).split(".")]);
}
