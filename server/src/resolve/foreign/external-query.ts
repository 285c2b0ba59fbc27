// EXTERNAL_QUERY, whose text runs on PostgreSQL, MySQL or Spanner.
import { parseScript } from "../../sql/parse";
import type { Call, Query } from "../../sql/tree";
import { UNKNOWN } from "../../types/type";
import { embeddedSource } from "../context";
import { unknownRelation, type Relation } from "../model/row";
import { NOTHING, shapeOf, withShape } from "../model/value";
import { resolveAll } from "../query/expression";
import { resolveQuery, withInfluence } from "../query/query";
import { Scope } from "../query/scope";
import { constantText } from "../script/execute";
import { Session } from "../script/session";
import { parseForeign, type Grammar } from "./parser";
import { toGoogleSql } from "./translate";

const DYNAMIC = "The connection or the query of EXTERNAL_QUERY is not a constant.";
const UNREADABLE = "The query in EXTERNAL_QUERY could not be read as PostgreSQL, MySQL or GoogleSQL.";

export function resolveExternalQuery(scope: Scope, call: Call): Relation {
  const { context } = scope;
  const [connection, text] = call.args.map(constantText);
  if (connection === undefined || text === undefined) {
    resolveAll(scope, call.args);
    context.gap("dynamic_sql", DYNAMIC, call);
    return unknownRelation(DYNAMIC);
  }
  const translated = translate(text) ?? text;
  const query = parseQuery(translated);
  if (!query) {
    context.gap("unsupported", UNREADABLE, call);
    return unknownRelation(UNREADABLE);
  }
  const source = embeddedSource(context.state.source.embeddedAt ?? context.locate(call), translated);
  const inner = context.with({ source, connection, reportsProblems: false, session: new Session() });
  const { row, influence } = resolveQuery(new Scope(inner), query);
  // The other database has its own rules of types.
  const stepped = row.mapValues((value, entry) =>
    context.step(
      call,
      withShape(value, { ...shapeOf(value), type: UNKNOWN }),
      entry.kind === "column" ? entry.name : undefined,
    ),
  );
  return withInfluence({ row: stepped, influence }, context.step(call, NOTHING));
}

/** The connection does not say which database it is. Only MySQL has backticks. */
function translate(text: string): string | undefined {
  const grammars: Grammar[] = text.includes("`") ? ["mysql"] : ["postgresql", "mysql"];
  for (const grammar of grammars) {
    const [select] = parseForeign(text, grammar)?.statements ?? [];
    if (select?.type === "select") return toGoogleSql(select);
  }
  return undefined;
}

function parseQuery(text: string): Query | undefined {
  const { statements, errors } = parseScript(text);
  return errors.length === 0 && statements[0]?.kind === "query" ? statements[0] : undefined;
}
