// The GoogleSQL parser: recursive descent, without backtracking. For any text it gives a tree and a list of errors.
import { withCommas } from "../text/plural";
import { Cursor } from "./cursor";
import { expression } from "./grammar/operators";
import { topLevelStatements } from "./grammar/scripts";
import { LENGTH_LIMIT } from "./limits";
import type { Expression, ParseError, Script } from "./tree";

export function parseScript(text: string): Script {
  return parse(text, false);
}

/**
 * For texts that run as one script, as an action's pre-operations, query and post-operations do. One of them may open a
 * block that a later one closes.
 */
export function parsePieces(texts: readonly string[]): Script[] {
  const scripts = texts.map(parseScript);
  if (scripts.filter(hasErrors).length < 2 || hasErrors(parseScript(texts.join("\n;\n")))) return scripts;
  return texts.map((text) => parse(text, true));
}

function hasErrors(script: Script): boolean {
  return script.errors.length > 0;
}

function parse(text: string, fragment: boolean): Script {
  if (text.length > LENGTH_LIMIT) {
    const message = `The SQL is longer than ${withCommas(LENGTH_LIMIT)} characters, the limit for analysis.`;
    return {
      statements: [{ kind: "unreadable", start: 0, end: text.length, expressions: [], verbatim: [] }],
      errors: [{ kind: "limit", message, start: 0, end: 0 }],
    };
  }
  const cursor = new Cursor(text, fragment);
  const statements = topLevelStatements(cursor);
  return { statements, errors: cursor.errors.sort((a, b) => a.start - b.start) };
}

/** For SQL in a config block, such as `partitionBy`. */
export function parseExpression(text: string): { expression: Expression; errors: readonly ParseError[] } {
  const cursor = new Cursor(text);
  const parsed = cursor.withinLimit(expression);
  if (parsed && cursor.token.kind !== "end") cursor.expected("the end of the expression");
  return { expression: parsed ?? { kind: "missing", start: 0, end: text.length }, errors: cursor.errors };
}
