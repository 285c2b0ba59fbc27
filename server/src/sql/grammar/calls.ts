// Calls of scalar, aggregate, window and table functions.
import type { Cursor } from "../cursor";
import type { AggregateModifiers, Call, Expression, Lambda, NamedArgument, Path } from "../tree";
import { groupBy, limit, orderBy, windowSpecification } from "./clauses";
import { fromOf } from "./from";
import { bracketList, close, nextInBrackets, NONE } from "./lists";
import { anyWord, atReservedName, atTablePath, identifier, isName, tablePath } from "./names";
import { bounds, expression } from "./operators";
import { subquery } from "./primaries";
import { atBracketedQuery, query, queryOf } from "./queries";

/** Reads from the opening bracket. */
export function call(cursor: Cursor, name: Path): Call {
  return callWith(cursor, name.start, name, []);
}

export function chainedCall(cursor: Cursor, first: Expression, name: Path): Call {
  return callWith(cursor, first.start, name, [first]);
}

function callWith(cursor: Cursor, start: number, name: Path, args: Expression[]): Call {
  let named: NamedArgument[] | undefined;
  let aliases: Call["aliases"][number][] | undefined;
  let modifiers: AggregateModifiers | undefined;
  if (cursor.expect("(")) {
    const distinct = cursor.eat("DISTINCT");
    const star = cursor.eat("*");
    let more = star ? cursor.eat(",") : !cursor.at(")") && !atModifier(cursor);
    for (; more; more = !atModifier(cursor) && nextInBrackets(cursor, ")")) {
      if (cursor.peek(1).key === "=>") (named ??= []).push(namedArgument(cursor));
      else args.push(argument(cursor));
      if (cursor.at("AS") && takesAliases(name) && cursor.eat("AS"))
        (aliases ??= []).push({ position: args.length - 1, alias: identifier(cursor) });
    }
    if (distinct || star || atModifier(cursor)) modifiers = aggregateModifiers(cursor, star, distinct);
    close(cursor, ")");
  }
  const over = cursor.eat("OVER") ? windowSpecification(cursor) : undefined;
  const { end } = cursor;
  return { kind: "call", start, end, name, args, aliases: aliases ?? NONE, named: named ?? NONE, modifiers, over };
}

function takesAliases(name: Path): boolean {
  return name.parts.at(-1)?.name.toUpperCase() === "ARRAY_ZIP";
}

function namedArgument(cursor: Cursor): NamedArgument {
  const name = anyWord(cursor);
  cursor.advance();
  return { kind: "named_argument", start: name.start, name, value: argument(cursor), end: cursor.end };
}

function argument(cursor: Cursor): Expression {
  const { key, start } = cursor.token;
  if (key === "TABLE" || key === "MODEL" || key === "CONNECTION") return relationArgument(cursor) ?? expression(cursor);
  if (atLambda(cursor)) return lambda(cursor);
  if (key !== "SELECT" || !cursor.brackets.balancedAt(cursor.index)) return expression(cursor);
  cursor.fail("A query as an argument needs brackets of its own.");
  return { kind: "subquery", start, form: "scalar", query: query(cursor), end: cursor.end };
}

/** Gives nothing, and takes nothing, where TABLE, MODEL or CONNECTION is the name of a column. */
function relationArgument(cursor: Cursor): Expression | undefined {
  const { key, start } = cursor.token;
  const next = cursor.peek(1);
  if (key === "TABLE" && atBracketedQuery(cursor, 1)) return subquery(cursor, "scalar", cursor.advance().start);
  if (!atTablePath(cursor, next) && !cursor.atBoth("CONNECTION", "DEFAULT")) return undefined;
  cursor.advance();
  const path = key === "CONNECTION" ? connectionName(cursor) : tablePath(cursor);
  if (key === "TABLE" && cursor.at("(")) {
    return { kind: "subquery", start, form: "scalar", query: queryOf(fromOf(call(cursor, path))), end: cursor.end };
  }
  const object = key === "TABLE" ? "table" : key === "MODEL" ? "model" : "connection";
  return { kind: "relation", start, end: cursor.end, object, path };
}

export function connectionName(cursor: Cursor): Path {
  if (!cursor.at("DEFAULT")) return tablePath(cursor);
  const name = anyWord(cursor);
  return { kind: "path", start: name.start, end: name.end, parts: [name] };
}

function atLambda(cursor: Cursor): boolean {
  if (!cursor.at("(")) return cursor.peek(1).key === "->" && isName(cursor.token);
  let ahead = 1;
  while (isName(cursor.peek(ahead)) || cursor.peek(ahead).key === ",") ahead++;
  return cursor.peek(ahead).key === ")" && cursor.peek(ahead + 1).key === "->";
}

function lambda(cursor: Cursor): Lambda {
  const { start } = cursor.token;
  const parameters = cursor.at("(") ? bracketList(cursor, identifier, "loose") : [identifier(cursor)];
  cursor.expect("->");
  return { kind: "lambda", start, parameters, body: expression(cursor), end: cursor.end };
}

function atModifier(cursor: Cursor): boolean {
  switch (cursor.token.key) {
    case "IGNORE":
    case "RESPECT":
      return true;
    case "CLAMPED":
      return cursor.peek(1).key === "BETWEEN";
    case "ORDER":
    case "LIMIT":
    case "HAVING":
    case "WHERE":
    case "GROUP":
      return !atReservedName(cursor);
    default:
      return false;
  }
}

function aggregateModifiers(cursor: Cursor, star: boolean, distinct: boolean): AggregateModifiers {
  const nulls = cursor.eatOneOf("IGNORE", "RESPECT");
  if (nulls) cursor.expect("NULLS");
  const where = cursor.eat("WHERE") ? expression(cursor) : undefined;
  const groups = cursor.at("GROUP") ? groupBy(cursor) : undefined;
  return {
    star,
    distinct,
    nulls,
    where,
    groupBy: groups,
    having: cursor.eat("HAVING")
      ? { extreme: groups ? undefined : cursor.eatOneOf("MAX", "MIN"), expression: expression(cursor) }
      : undefined,
    clamped: cursor.eatPhrase("CLAMPED", "BETWEEN") ? bounds(cursor) : undefined,
    orderBy: cursor.at("ORDER") ? orderBy(cursor) : undefined,
    limit: cursor.at("LIMIT") ? limit(cursor) : undefined,
  };
}
