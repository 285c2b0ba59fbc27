// SQL functions, table functions and procedures. A call is followed by resolving the body over its arguments.
import { parseScript } from "../../sql/parse";
import { isTemplateType } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { counted } from "../../text/plural";
import { embeddedSource, NO_TABLE, type Context } from "../context";
import { LimitError, limitMessage, LIMITS } from "../limits";
import { rowOf } from "../model/fields";
import { column, keyOf, unknownRelation, valueOf, type Column, type Relation } from "../model/row";
import { computed, empty, NOTHING, passThrough, shapeOf, unknown, type Value } from "../model/value";
import type { DefinedRoutine } from "../pass";
import { resolveAll, resolveExpression, resolveTyped } from "../query/expression";
import { resolveQuery } from "../query/query";
import { Scope } from "../query/scope";
import { relationArgument } from "../query/table-function";
import { catalogTable } from "../query/tables";
import { coerced, declaredShape } from "../query/types";
import { storedIn } from "../typing/assignment";
import { expectType } from "../typing/expect";
import { Session } from "./session";
import { assignVariable, noteUnknownSql, runStatement } from "./statements";

/** The built-in functions with dotted names, which need not be sought in the catalog. */
const NAMESPACES = /^(AEAD|AI|BQ|HLL_COUNT|KEYS|KLL_QUANTILES|ML|NET|OBJ)$/i;

export function runCreateRoutine(context: Context, tree: Tree.CreateRoutine): void {
  const { source, session } = context.state;
  const name = tree.name.parts.at(-1)?.name ?? "";
  const uses = context.declare("routine", name, tree.name, tree);
  const id = tree.temporary ? undefined : catalogTable(context, tree.name).id;
  checkBody(context, tree);
  const routine = { tree, text: source.text, source, id, uses };
  if (id === undefined) return void session.functions.set(keyOf(name), routine);
  context.write(id, "routine", "create", tree.name);
  if (!context.state.executes || id === NO_TABLE) return;
  context.pass.callable.set(id, routine);
  context.pass.routines.set(id, { id, definition: source.text.slice(tree.start, tree.end) });
}

export function findRoutine(context: Context, path: Tree.Path): DefinedRoutine | undefined {
  const [first, second] = path.parts;
  if (!first) return undefined;
  const { session, executes } = context.state;
  if (!second && session.functions.size === 0) return undefined;
  if (second && path.parts.length === 2 && NAMESPACES.test(first.name)) return undefined;
  const routine = second ? permanentRoutine(context, path) : session.functions.get(keyOf(first.name));
  routine?.uses?.push(context.locate(path));
  if (routine?.id && executes) context.pass.calls.add(routine.id);
  return routine;
}

function permanentRoutine(context: Context, path: Tree.Path): DefinedRoutine | undefined {
  const { catalog, callable } = context.pass;
  const own = callable.size > 0 ? callable.get(catalogTable(context, path).id) : undefined;
  const found = own ? undefined : catalog.routine(context.state.session.qualify(path.parts.map(({ name }) => name)));
  if (!found) return own;
  const { statements, errors } = parseScript(found.definition);
  const [tree] = statements;
  if (tree?.kind !== "create_routine") return undefined;
  const routine = {
    tree: errors.length > 0 ? { ...tree, body: undefined } : tree,
    text: found.definition,
    id: found.id,
  };
  callable.set(found.id, routine);
  return routine;
}

export function callFunction(scope: Scope, call: Tree.Call, routine: DefinedRoutine): Value {
  const { body, returns, object } = routine.tree;
  const via = object === "aggregate_function" ? "AGGREGATION" : "TRANSFORMATION";
  const nodes = argumentsOf(call, routine);
  const args = nodes.map((node) => (node ? resolveExpression(scope, node) : NOTHING));
  checkArguments(scope.context, call, routine.tree, nodes, args);
  if (!body || !isExpression(body))
    return passThrough([computed(args)], declaredShape(definitionContext(scope.context, call), returns), via);
  return enter(scope.context, call, routine, (context) => {
    const inner = new Scope(context).withLocals(parametersOf(context, routine.tree, args));
    const value = coerced(context, context.step(body, resolveExpression(inner.child(), body)), returns);
    return passThrough([value], shapeOf(value), "TRANSFORMATION");
  });
}

export function callTableFunction(scope: Scope, call: Tree.Call, routine: DefinedRoutine, piped?: Relation): Relation {
  const { body, parameters } = routine.tree;
  const pipedAt = piped ? parameters.findIndex(isTableParameter) : -1;
  const nodes = argumentsOf(call, routine, pipedAt);
  const tables = nodes.map((node, at) =>
    at === pipedAt ? piped : node && isTableParameter(parameters[at]) ? relationArgument(scope, node) : undefined,
  );
  const args = nodes.map((node, at) =>
    node && !tables[at] ? scope.context.step(node, resolveExpression(scope, node)) : NOTHING,
  );
  if (!piped) checkArguments(scope.context, call, routine.tree, nodes, args);
  if (body?.kind !== "query") return unknownRelation("The body of the table function is not known.", [computed(args)]);
  return enter(scope.context, call, routine, (context) => tableFunctionBody(context, routine.tree, body, args, tables));
}

export function runCall(context: Context, { call }: Tree.CallProcedure): void {
  const scope = new Scope(context);
  const routine = findRoutine(context, call.name);
  const body = routine?.tree.body;
  if (!routine || body?.kind !== "block") return callUnknown(scope, call);
  const nodes = argumentsOf(call, routine);
  const args = nodes.map((node) => (node ? resolveExpression(scope, node) : NOTHING));
  checkArguments(context, call, routine.tree, nodes, args);
  // A recursive call adds no lineage to that of the call in progress.
  if (context.state.callStack.includes(routine)) return;
  const results = enter(context, call, routine, (inner) => runProcedureBody(inner, routine.tree, body, args));
  routine.tree.parameters.forEach(({ mode }, at) => {
    const [name] = nodes[at]?.kind === "path" ? nodes[at].parts : [];
    if (name && mode !== "IN") assignVariable(context, name, results[at] ?? NOTHING);
  });
}

/** For reading the types of a routine's definition where it is called. Nothing in them is noted or reported there. */
function definitionContext(context: Context, call: Tree.Call): Context {
  return context.with({ source: embeddedSource(context.locate(call), ""), reportsProblems: false });
}

function checkArguments(
  context: Context,
  call: Tree.Call,
  { name, parameters }: Tree.CreateRoutine,
  nodes: readonly (Tree.Expression | undefined)[],
  args: readonly Value[],
): void {
  const label = name.parts.at(-1)?.name ?? "";
  if (nodes.length > parameters.length || parameters.some((parameter, at) => !nodes[at] && !parameter.default)) {
    const form = `${label}(${parameters.map((parameter) => parameter.name?.name).join(", ")})`;
    const given = counted(call.args.length + call.named.length, "argument");
    return context.problem("invalid-call", `The call has ${given}, and must be ${form}.`, call.name);
  }
  const definition = definitionContext(context, call);
  parameters.every((parameter, index) => {
    const [at, value] = [nodes[index], args[index]];
    if (!at || !value || isTableParameter(parameter)) return true;
    const { type } = declaredShape(definition, parameter.type);
    return expectType(context, `The parameter ${parameter.name?.name} of ${label}`, { at, value }, type);
  });
}

function callUnknown(scope: Scope, call: Tree.Call): void {
  const { context } = scope;
  const name = call.name.parts.map((part) => part.name).join(".");
  const args = resolveAll(scope, call.args);
  if (NAMESPACES.test(call.name.parts[0]?.name ?? "")) return;
  const message = `The procedure ${name} is not defined in SQL in this project, so what it reads and writes is not known.`;
  noteUnknownSql(context, "unsupported", message, call.name);
  for (const node of call.args) {
    if (node.kind === "path" && node.parts[0]) assignVariable(context, node.parts[0], unknown(message, args), true);
  }
}

/** Resolves a body where it is defined, for the names in it. Its parameters have no sources there. */
function checkBody(outer: Context, tree: Tree.CreateRoutine): void {
  const { body, parameters, temporary, object } = tree;
  const { pass, state } = outer;
  if (!body) return;
  const isTemplate = parameters.some(({ type }) => isTemplateType(type));
  const isProcedure = object === "procedure";
  const context = outer.with({
    executes: state.executes && !temporary && !isProcedure,
    reportsProblems: state.reportsProblems && !isTemplate && !isProcedure,
    ...(isProcedure && { session: new Session() }),
  });
  const args = parameters.map(() => computed([]));
  const { written, hasUnknownSql } = pass;
  pass.written = new Map(written);
  try {
    context.state.session.isolated(new Map(), () => {
      if (isExpression(body)) {
        const result = resolveTyped(new Scope(context).withLocals(parametersOf(context, tree, args)).child(), body);
        expectType(context, "RETURNS", result, declaredShape(context, tree.returns).type);
      } else if (body.kind === "query") tableFunctionBody(context, tree, body, args, []);
      else runProcedureBody(context, tree, body, args);
    });
  } finally {
    Object.assign(pass, { written, hasUnknownSql });
  }
}

function enter<T>(outer: Context, call: Tree.Call, routine: DefinedRoutine, run: (context: Context) => T): T {
  const { pass, state } = outer;
  pass.inlinedText += routine.tree.end - routine.tree.start;
  if (state.callStack.length >= LIMITS.callDepth)
    throw new LimitError(limitMessage("Calls are nested", LIMITS.callDepth, "deep"));
  if (pass.inlinedText > LIMITS.inlinedText)
    throw new LimitError(limitMessage("The calls expand to", LIMITS.inlinedText, "characters"));
  const source = routine.source ?? embeddedSource(state.source.embeddedAt ?? outer.locate(call.name), routine.text);
  const context = outer.with({
    source,
    reportsProblems: false,
    callStack: [...state.callStack, routine],
  });
  return state.session.isolated(new Map(), () => run(context));
}

function tableFunctionBody(
  context: Context,
  tree: Tree.CreateRoutine,
  body: Tree.Query,
  args: readonly Value[],
  tables: readonly (Relation | undefined)[],
): Relation {
  const scope = new Scope(context).withLocals(
    parametersOf(context, tree, args).filter((_, at) => !isTableParameter(tree.parameters[at])),
  );
  scope.relations = new Map();
  tree.parameters.forEach((parameter, at) => {
    if (!parameter.name || !isTableParameter(parameter)) return;
    const { name } = parameter.name;
    const relation = tables[at] ?? { row: rowOf(coerced(context, computed([]), parameter.type)), influence: NOTHING };
    scope.relations?.set(keyOf(name), { name, relation, uses: undefined });
  });
  const result = resolveQuery(scope.child(), body);
  const declared =
    tree.returns?.fields && rowOf(empty(declaredShape(context.with({ reportsProblems: false }), tree.returns)));
  if (!declared) return result;
  const row = result.row.mapValues((value, entry) => {
    const [holder] = entry.kind === "column" ? declared.find(entry.key) : [];
    return holder ? storedIn(holder.value, value) : value;
  });
  return { ...result, row };
}

/** Gives the values that the parameters have at the end. */
function runProcedureBody(
  context: Context,
  tree: Tree.CreateRoutine,
  body: Tree.Control,
  args: readonly Value[],
): Value[] {
  const { session } = context.state;
  const parameters = parametersOf(context, tree, args);
  for (const parameter of parameters) session.variables.set(parameter.key, parameter);
  runStatement(context, body);
  return parameters.map((parameter) => valueOf(session.variables.get(parameter.key) ?? parameter));
}

function parametersOf(context: Context, { parameters }: Tree.CreateRoutine, args: readonly Value[]): Column[] {
  return parameters.map(({ name, type }, at) => column(name?.name ?? "", coerced(context, args[at] ?? NOTHING, type)));
}

/** The argument for each parameter, then any that are left over. The parameter at `skipped` takes none. */
function argumentsOf(
  { args, named }: Tree.Call,
  { tree }: DefinedRoutine,
  skipped = -1,
): (Tree.Expression | undefined)[] {
  const nodes: (Tree.Expression | undefined)[] = [...args];
  if (skipped >= 0) nodes.splice(skipped, 0, undefined);
  for (const { name, value } of named) {
    const at = tree.parameters.findIndex((parameter) => keyOf(parameter.name?.name ?? "") === keyOf(name.name));
    nodes[at < 0 ? Math.max(nodes.length, tree.parameters.length) : at] = value;
  }
  return [...nodes];
}

function isTableParameter(parameter: Tree.RoutineParameter | undefined): boolean {
  return parameter?.type?.name === "TABLE";
}

function isExpression(body: Tree.Expression | Tree.Query | Tree.Control): body is Tree.Expression {
  return body.kind !== "query" && body.kind !== "block" && body.kind !== "choice" && body.kind !== "loop";
}
