// EXECUTE IMMEDIATE. A constant is resolved like any other SQL; any other text is a gap.
import { tokenize } from "../../sql/lexer";
import { parseScript } from "../../sql/parse";
import type * as Tree from "../../sql/tree";
import { embeddedSource, type Context, type SqlSource } from "../context";
import { keyOf, valueOf, type Row } from "../model/row";
import { passThrough, shapeOf, unknown, type Value } from "../model/value";
import { functionName } from "../query/call";
import { resolveExpression } from "../query/expression";
import { resolveQuery } from "../query/query";
import { Scope } from "../query/scope";
import { checkValidity } from "../validity/statement";
import { assignVariable, noteUnknownSql, runStatement, statementsOf } from "./statements";

const DYNAMIC = "EXECUTE IMMEDIATE runs SQL that is built at run time, so what it reads and writes is not known.";

export function runExecute(outer: Context, { sql, into, using }: Tree.ExecuteImmediate): void {
  const scope = new Scope(outer);
  const args = using.map(({ expression }) => resolveExpression(scope, expression));
  const text = constantText(sql);
  if (text === undefined) {
    resolveExpression(scope, sql);
    noteUnknownSql(outer, "dynamic_sql", DYNAMIC, sql);
    for (const name of into) assignVariable(outer, name, unknown(DYNAMIC));
    return;
  }
  const { session } = outer.state;
  const context = outer.with({
    source: sourceOf(outer, sql, text),
    parameters: parametersOf(text, using, args),
  });
  const results = session.isolated(new Map(), () => runForResults(context));
  into.forEach((name, at) => assignVariable(outer, name, results[at] ?? unknown("The query's columns are not known.")));
}

/** The text of string literals, alone or joined. */
export function constantText(node: Tree.Expression | undefined): string | undefined {
  if (node?.kind === "string") return node.value;
  const isConcat = node?.kind === "call" && functionName(node) === "CONCAT";
  const isJoined = node?.kind === "binary" && node.operators.every((operator) => operator === "||");
  const parts = isConcat ? node.args : isJoined ? node.operands : [];
  const texts = parts.map(constantText);
  return texts.length > 0 && !texts.includes(undefined) ? texts.join("") : undefined;
}

/** Where the string holds its value letter for letter, the names in it have spans of their own. */
function sourceOf(outer: Context, sql: Tree.Expression, text: string): SqlSource {
  const { source } = outer.state;
  const embeddedAt = source.embeddedAt ?? outer.locate(sql);
  const raw = source.text.slice(sql.start, sql.end);
  const shift = sql.start + (/^r?('''|"""|'|")/i.exec(raw)?.[0].length ?? 0);
  if (!source.exact || !source.text.startsWith(text, shift)) return embeddedSource(embeddedAt, text);
  return {
    text,
    exact: true,
    embeddedAt,
    locate: ({ start, end }) => source.locate({ start: start + shift, end: end + shift }),
  };
}

/** A named parameter is listed under its key, and each `?` under its offset in the text. */
function parametersOf(
  text: string,
  using: readonly Tree.Aliased[],
  args: readonly Value[],
): Map<string | number, Value> {
  const marks = using.some(({ alias }) => !alias) ? tokenize(text).filter(({ key }) => key === "?") : [];
  const parameters = new Map<string | number, Value>();
  using.forEach(({ alias }, at) => {
    const key = alias ? `@${keyOf(alias.name)}` : marks[at]?.start;
    if (key !== undefined && args[at]) parameters.set(key, args[at]);
  });
  return parameters;
}

/** Gives the columns of the last query, for INTO. */
function runForResults(context: Context): Value[] {
  let results: Value[] = [];
  for (const statement of statementsOf(context, parseScript(context.state.source.text))) {
    if (statement.kind !== "query") runStatement(context, statement);
    else {
      const { row, influence } = resolveQuery(new Scope(context), statement);
      results = placedValues(row).map((value) => passThrough([value], shapeOf(value), "IDENTITY", influence));
    }
    checkValidity(context, statement);
  }
  return results;
}

function placedValues(row: Row): Value[] {
  return row.entries.slice(0, row.leading).map(valueOf);
}
