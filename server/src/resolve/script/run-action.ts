// Runs the pieces of an action: those of the full run, then those of the incremental run.
import { parsePieces } from "../../sql/parse";
import type { Script } from "../../sql/tree";
import { type Span } from "../../text/span";
import { UNKNOWN_SCHEMA, type Catalog, type TableSchema } from "../catalog";
import { Context, pieceSource } from "../context";
import { Evidence } from "../evidence";
import { readForeignPiece } from "../foreign/warehouse";
import { keyOf, unknownRelation, type Relation, type Row } from "../model/row";
import { Pass, type Observers } from "../pass";
import { SYNTAX_ERROR_HERE } from "../query/expression";
import { resolveQuery } from "../query/query";
import { Scope } from "../query/scope";
import { ownSchema } from "../report/summary";
import type { ActionSql, SqlPiece } from "../resolution";
import { storedIn } from "../typing/assignment";
import { expectType } from "../typing/expect";
import { checkValidity } from "../validity/statement";
import { defineTable } from "./ddl";
import { permanentDestination, writeRows } from "./destination";
import { outputRow } from "./output-row";
import { Session } from "./session";
import { runStatement, statementsOf, withinLimits } from "./statements";

/** A piece with its place among the action's pieces, and its tree if it is GoogleSQL. */
interface ReadPiece extends SqlPiece {
  readonly index: number;
  readonly script: Script | undefined;
}

/** Takes a second pass where the first learnt something too late: proof of a column, or its own columns. */
export function runAction(sql: ActionSql, catalog: Catalog, observe: () => Observers): Pass {
  const runs = runsOf(sql);
  const evidence = new Evidence();
  const runAll = (schema: TableSchema, queryRow?: Row): Pass => {
    const pass = new Pass(catalog, sql.self, evidence, observe());
    pass.ownSchema = schema;
    pass.queryRow = queryRow;
    for (const pieces of runs) runPieces(pass, pieces, sql.dialect ?? "");
    return pass;
  };
  const hasQuery = sql.pieces.some(({ role }) => role === "query");
  const stated = hasQuery ? UNKNOWN_SCHEMA : (sql.statedSchema ?? UNKNOWN_SCHEMA);
  const first = runAll(stated);
  const own = first.lackedOwnSchema && hasQuery ? ownSchema(first) : stated;
  return evidence.needsSecondPass || own !== stated ? runAll(own, first.queryRow) : first;
}

/** An incremental run that repeats the full one has nothing to add. */
function runsOf({ pieces, dialect }: ActionSql): ReadPiece[][] {
  const numbered = pieces.map(({ role, run, text }, index) => ({ role, run, text, index }));
  const full = numbered.filter(({ run }) => run === "full");
  const incremental = numbered.filter(({ run }) => run === "incremental");
  const repeats = incremental.every(({ role, text }, at) => full[at]?.role === role && full[at].text === text);
  return (repeats ? [full] : [full, incremental]).map((run) => {
    const scripts = dialect ? [] : parsePieces(run.map(({ text }) => text));
    return run.map(({ role, run, text, index }, at) => ({ role, run, text, index, script: scripts[at] }));
  });
}

function runPieces(pass: Pass, pieces: readonly ReadPiece[], dialect: string): void {
  const session = new Session();
  for (const piece of pieces) {
    const source = pieceSource(piece.index, piece.text);
    const context = new Context(pass, { source, session, executes: true, reportsProblems: true, callStack: [] });
    let relation: Relation | undefined;
    if (piece.script) relation = runScript(context, piece.script, piece);
    else readForeignPiece(context, dialect);
    if (piece.role !== "query") continue;
    const reason = piece.script
      ? (pass.gaps.at(-1)?.message ?? SYNTAX_ERROR_HERE)
      : `Columns are not traced in ${dialect} SQL.`;
    withinLimits(context, { start: 0, end: 0 }, () =>
      writeOwnTable(context, piece, relation ?? unknownRelation(reason)),
    );
  }
}

/** The last query of a `query` piece is the action's table, and is returned. */
function runScript(context: Context, script: Script, { role, run }: SqlPiece): Relation | undefined {
  const statements = statementsOf(context, script);
  const query = role === "query" ? statements.findLast((statement) => statement.kind === "query") : undefined;
  let relation: Relation | undefined;
  for (const statement of statements) {
    withinLimits(context, statement, () => {
      if (statement === query) {
        const { row, influence } = resolveQuery(new Scope(context), query);
        relation = { row: context.pass.self ? outputRow(context, row, query, run === "full") : row, influence };
      } else runStatement(context, statement);
      checkValidity(context, statement);
    });
  }
  return relation;
}

function writeOwnTable(context: Context, piece: SqlPiece, relation: Relation): void {
  const { self } = context.pass;
  if (self === undefined) return;
  const destination = permanentDestination(context, { id: self, schema: UNKNOWN_SCHEMA });
  const start = Math.max(piece.text.search(/\S/), 0);
  const adds = piece.run === "incremental" && destination.state.defined;
  context.write(self, "table", adds ? "insert" : "create", { start, end: start });
  if (piece.run === "full") context.pass.queryRow = relation.row;
  if (!adds) return defineTable(destination, relation, false);
  if (context.recorder) {
    for (const column of relation.row.columns) {
      context.link(
        "runs",
        [...destination.state.row.find(keyOf(column.name)), column],
        column.at ?? { start, end: start },
      );
    }
  }
  const full = destination.state.row;
  checkAgreement(context, full, relation.row, { start, end: start });
  const row = relation.row.mapValues((value, entry) => {
    const [holder] = entry.kind === "column" ? full.find(entry.key) : [];
    return holder ? storedIn(holder.value, value) : value;
  });
  writeRows(destination, [row], relation.influence);
}

/** Dataform inserts the table's columns by name from the incremental query. The full query gave them their types. */
function checkAgreement(context: Context, full: Row, incremental: Row, query: Span): void {
  for (const { name, key, value, uncertain } of full.columns) {
    const [given] = incremental.find(key);
    if (uncertain || given?.uncertain) continue;
    if (given) {
      const typed = { at: given.at ?? query, value: given.value, subject: "that of the incremental query" };
      expectType(context, `The column ${name}, as the full query makes it,`, typed, value.type);
    } else if (!incremental.open) {
      const message = `The incremental query has no column named ${name}, which the full query gives the table.`;
      context.problem("missing-incremental-column", message, query);
    }
  }
}
