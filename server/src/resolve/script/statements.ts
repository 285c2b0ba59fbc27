// Runs statements in order, following every branch.
import { endOfSoundStart } from "../../sql/sound-start";
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";
import type { Context } from "../context";
import { LimitError } from "../limits";
import { projectField } from "../model/fields";
import { column, keyOf } from "../model/row";
import { empty, NOTHING, passThrough, shapeOf, struct, type Value } from "../model/value";
import { resolveAll, resolveCondition, resolveExpression, resolveTyped } from "../query/expression";
import { resolveQuery } from "../query/query";
import { Scope } from "../query/scope";
import { catalogTable } from "../query/tables";
import { coerced, declaredShape } from "../query/types";
import type { SqlGap } from "../resolution";
import { storedIn } from "../typing/assignment";
import { expectType } from "../typing/expect";
import { refuse } from "../validity/refuse";
import { runAlter } from "./alter";
import { resolveColumnReferences } from "./column-references";
import { runCreateTable, runDrop, runLoad } from "./ddl";
import { runDelete, runInsert, runMerge, runUpdate } from "./dml";
import { runExecute } from "./execute";
import { runCreateGraph } from "./property-graph";
import { runCall, runCreateRoutine } from "./routines";

/** The statements of a script, once what could not be read has been reported. */
export function statementsOf(context: Context, script: Tree.Script): readonly Tree.Statement[] {
  const { statements, errors } = script;
  // Of SQL in a string, nothing is known to be sound.
  const soundUpTo = errors.length === 0 || context.state.source.embeddedAt ? 0 : endOfSoundStart(script);
  for (const error of errors) {
    context.gap(error.kind, error.message, error);
    if (error.kind === "syntax") context.problem("syntax", error.message, error, { soundUpTo });
    if (context.state.executes) context.pass.damaged = true;
  }
  return statements;
}

/** Turns a limit that `run` passes into a gap, so that the statements after it are still resolved. */
export function withinLimits(context: Context, at: Span, run: () => void): void {
  try {
    run();
  } catch (error) {
    if (!(error instanceof LimitError || error instanceof RangeError)) throw error;
    context.gap(
      "limit",
      error instanceof LimitError ? error.message : "The SQL is nested too deeply to be analysed.",
      at,
    );
    context.pass.damaged = true;
  }
}

/** Notes that SQL runs whose text is not known. It may change any table. */
export function noteUnknownSql(context: Context, reason: SqlGap["reason"], message: string, at: Span): void {
  const { pass, state } = context;
  context.gap(reason, message, at);
  pass.hasUnknownSql = true;
  for (const [id, state] of pass.written)
    if (!state.columnsMayDiffer) pass.written.set(id, { ...state, columnsMayDiffer: true });
  for (const [key, table] of state.session.tables) state.session.tables.set(key, { ...table, columnsMayDiffer: true });
}

export function runStatement(context: Context, statement: Tree.Statement): void {
  switch (statement.kind) {
    case "query":
      return void resolveQuery(new Scope(context), statement);
    case "insert":
      return runInsert(context, statement);
    case "update":
      return runUpdate(context, statement);
    case "delete":
      return runDelete(context, statement);
    case "merge":
      return runMerge(context, statement);
    case "create_table":
      return runCreateTable(context, statement);
    case "create_graph":
      return runCreateGraph(context, statement);
    case "create_routine":
      return runCreateRoutine(context, statement);
    case "alter":
      return runAlter(context, statement);
    case "drop":
      return runDrop(context, statement);
    case "load":
      return runLoad(context, statement);
    case "export":
      return runExport(context, statement);
    case "declare":
      return runDeclare(context, statement);
    case "set":
      return runSet(context, statement);
    case "execute":
      return runExecute(context, statement);
    case "call_procedure":
      return runCall(context, statement);
    case "block":
    case "choice":
    case "loop":
      return runControl(context, statement);
    case "for":
      return runFor(context, statement);
    case "jump":
      context.pass.budget.spend(context.state.session.variables.size);
      return context.state.session.jump();
    case "other":
    case "unreadable":
      resolveAll(new Scope(context), statement.expressions);
      return resolveColumnReferences(context, statement.columnReferences ?? []);
  }
}

/** With `possibly`, the variable may also keep its value. */
export function assignVariable(context: Context, name: Tree.Identifier, value: Value, possibly = false): void {
  const { session } = context.state;
  const old = session.variables.get(keyOf(name.name));
  if (!old) return;
  const shape = shapeOf(old.value.type.kind === "unknown" ? storedIn(old.value, value) : old.value);
  session.assign(old, passThrough(possibly ? [old.value, value] : [value], shape));
}

function runExport(context: Context, { source, options }: Tree.Export): void {
  resolveAll(
    new Scope(context.with({ reportsProblems: false })),
    options.map(({ value }) => value),
  );
  if (source.kind === "query") resolveQuery(new Scope(context), source);
  else context.read(catalogTable(context, source).id, "model", source);
}

function runDeclare(context: Context, { names, type, value }: Tree.Declare): void {
  const given = value && resolveTyped(new Scope(context), value);
  const initial = given
    ? context.asColumn(coerced(context, context.step(given.at, given.value, names[0]?.name), type))
    : empty(declaredShape(context, type));
  if (given && type) expectType(context, `The variable ${names[0]?.name}`, given, initial.type);
  for (const { name } of names) context.state.session.variables.set(keyOf(name), column(name, initial));
}

function runSet(context: Context, { names, value: node }: Tree.SetVariables): void {
  const value = context.step(node, resolveExpression(new Scope(context), node), names[0]?.name);
  const constant = node.kind === "string" ? node.value : undefined;
  names.forEach((name, index) => {
    if (keyOf(name.name) === "@@dataset_id") context.state.session.defaults.dataset = constant;
    if (keyOf(name.name) === "@@dataset_project_id") context.state.session.defaults.project = constant;
    const variable = names.length === 1 ? context.state.session.variables.get(keyOf(name.name)) : undefined;
    if (!name.name.startsWith("@") && !context.state.session.variables.has(keyOf(name.name)))
      refuse(context, `No DECLARE before this makes a variable named ${name.name}.`, name);
    if (variable) expectType(context, `The variable ${name.name}`, { at: node, value }, variable.value.type);
    assignVariable(
      context,
      name,
      names.length > 1 ? passThrough([projectField(value, { name: name.name, index })], shapeOf(NOTHING)) : value,
    );
  });
}

function runControl(context: Context, { kind, keyword, operand, branches, unclosed }: Tree.Control): void {
  const { session } = context.state;
  const runs = branches.map(({ condition, statements }) => (): void => {
    if (condition && operand) resolveExpression(new Scope(context), condition);
    else if (condition) resolveCondition(new Scope(context), keyword, condition);
    runBlock(context, statements, unclosed);
  });
  const skip = (): void => undefined;
  if (operand) resolveExpression(new Scope(context), operand);
  if (kind === "choice") return session.anyOf(branches.at(-1)?.condition ? [...runs, skip] : runs);
  const [body = skip, handler] = runs;
  if (kind === "loop") return session.loop(body);
  if (handler) session.withExceptionHandler(body, handler);
  else body();
}

function runFor(context: Context, { variable, query, statements, unclosed }: Tree.ForLoop): void {
  const { session } = context.state;
  const { row, influence } = resolveQuery(new Scope(context), query);
  const record = struct(row);
  session.variables.set(
    keyOf(variable.name),
    column(variable.name, passThrough([record], shapeOf(record), "IDENTITY", influence)),
  );
  session.loop(() => runBlock(context, statements));
  if (!unclosed) session.variables.delete(keyOf(variable.name));
}

function runBlock(context: Context, statements: readonly Tree.Statement[], unclosed = false): void {
  const { session } = context.state;
  context.pass.budget.spend(session.variables.size + session.tables.size);
  for (const statement of statements) runStatement(context, statement);
  if (unclosed) return;
  for (const statement of statements) {
    if (statement.kind === "declare") for (const { name } of statement.names) session.variables.delete(keyOf(name));
  }
}
