// The statements that hold other statements. Each reads from its keyword.
import type { Cursor } from "../cursor";
import type { Keyword } from "../keywords";
import type { Branch, Control, Expression, ForLoop, OtherStatement } from "../tree";
import { NONE, skipUntil } from "./lists";
import { identifier } from "./names";
import { expression } from "./operators";
import { bracketedQuery } from "./queries";
import { nestedStatements } from "./scripts";
import { withVerbatim } from "./verbatim";

export function block(cursor: Cursor): Control {
  const { start } = cursor.advance();
  const branches = [branch(cursor, undefined)];
  if (cursor.eatPhrase("EXCEPTION", "WHEN", "ERROR", "THEN")) branches.push(branch(cursor, undefined));
  const unclosed = leftOpen(cursor);
  if (!unclosed) cursor.expect("END");
  return { kind: "block", keyword: "BEGIN", start, end: cursor.end, operand: undefined, branches, unclosed };
}

export function ifStatement(cursor: Cursor): Control {
  const { start } = cursor.advance();
  const branches: Branch[] = [];
  do branches.push(branch(cursor, guard(cursor, "THEN")));
  while (cursor.eat("ELSEIF"));
  if (cursor.eat("ELSE")) branches.push(branch(cursor, undefined));
  end(cursor, "IF");
  return { kind: "choice", keyword: "IF", start, end: cursor.end, operand: undefined, branches };
}

export function caseStatement(cursor: Cursor): Control {
  const { start } = cursor.advance();
  const operand = cursor.at("WHEN") ? undefined : expression(cursor);
  const branches: Branch[] = [];
  while (branches.length === 0 ? cursor.expect("WHEN") : cursor.eat("WHEN"))
    branches.push(branch(cursor, guard(cursor, "THEN")));
  if (cursor.eat("ELSE")) branches.push(branch(cursor, undefined));
  end(cursor, "CASE");
  return { kind: "choice", keyword: "CASE", start, end: cursor.end, operand, branches };
}

export function loop(cursor: Cursor, keyword: "LOOP" | "WHILE" | "REPEAT"): Control {
  const { start } = cursor.advance();
  let condition = keyword === "WHILE" ? guard(cursor, "DO") : undefined;
  const statements = nestedStatements(cursor);
  if (keyword === "REPEAT" && !leftOpen(cursor) && cursor.expect("UNTIL")) condition = expression(cursor);
  end(cursor, keyword);
  return { kind: "loop", keyword, start, end: cursor.end, operand: undefined, branches: [{ condition, statements }] };
}

export function forLoop(cursor: Cursor): ForLoop {
  const { start } = cursor.advance();
  const variable = identifier(cursor);
  cursor.expect("IN");
  const query = bracketedQuery(cursor);
  reach(cursor, "DO");
  const statements = nestedStatements(cursor);
  const unclosed = leftOpen(cursor);
  end(cursor, "FOR");
  return { kind: "for", start, end: cursor.end, variable, query, statements, unclosed };
}

function branch(cursor: Cursor, condition: Expression | undefined): Branch {
  return { condition, statements: nestedStatements(cursor) };
}

function guard(cursor: Cursor, keyword: "THEN" | "DO"): Expression {
  const condition = expression(cursor);
  reach(cursor, keyword);
  return condition;
}

function reach(cursor: Cursor, keyword: "THEN" | "DO"): void {
  if (cursor.expect(keyword)) return;
  skipUntil(cursor, () => cursor.at(keyword));
  cursor.eat(keyword);
}

function end(cursor: Cursor, keyword: Keyword): void {
  if (cursor.eat("END")) cursor.expect(keyword);
  else if (!leftOpen(cursor)) cursor.expected(`END ${keyword}`);
}

function leftOpen(cursor: Cursor): boolean {
  return cursor.fragment && cursor.token.kind === "end";
}

/** In a fragment, the words that divide or close a block of an earlier fragment. */
export function blockRemainder(cursor: Cursor): OtherStatement {
  const { key, start } = cursor.token;
  if (key === "ELSE") cursor.advance();
  else if (key === "END" || key === "UNTIL") skipUntil(cursor);
  else skipToBranch(cursor);
  return withVerbatim(cursor, { kind: "other", start, end: cursor.end, expressions: NONE });
}

function skipToBranch(cursor: Cursor): void {
  if (cursor.eatPhrase("EXCEPTION", "WHEN", "ERROR", "THEN")) return;
  cursor.advance();
  guard(cursor, "THEN");
}
