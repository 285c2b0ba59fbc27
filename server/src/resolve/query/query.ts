// A query: its CTEs, its body, its ordering and its pipe operators.
import { expressionsOf, isNumeral } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { findAll } from "../../sql/visit";
import { INT64 } from "../../types/type";
import type { Context } from "../context";
import { alignByPosition } from "../model/pairing";
import { keyOf, positionalRow, unknownRelation, type Relation, type Row } from "../model/row";
import { indirect, loopValue, mergeInfluences, NOTHING, type LoopValue, type Value } from "../model/value";
import { expectFitsRow } from "../typing/assignment";
import { expectType } from "../typing/expect";
import { refuseWidth } from "../validity/refuse";
import { onlyColumn, resolveTyped, SYNTAX_ERROR_HERE } from "./expression";
import { resolveFrom } from "./from";
import { pipeInput, relationOf, resolvePipes, type PipeInput } from "./pipe";
import type { NamedRelation, Scope } from "./scope";
import { resolveSelect, valueTable } from "./select";
import { resolveKeys } from "./select-list";
import { combine, combineAll } from "./set-operation";

export function resolveQuery(outer: Scope, query: Tree.Query): Relation {
  const scope = query.with ? resolveWith(outer, query.with) : outer;
  const { body, orderBy, limit, pipes } = query;
  if (body.kind === "from" && !orderBy && !limit) return resolvePipes(scope, fromAlone(scope, body), pipes);
  let relation = body.kind === "select" ? resolveSelect(scope, body, orderBy) : resolveBody(scope, body);
  if (orderBy && body.kind !== "select") {
    checkPositions(scope.context, orderBy, relation.row);
    const keys = resolveKeys(pipeInput(scope, relation).scope, orderBy.items, relation.row);
    relation = withInfluence(relation, scope.context.step(orderBy, indirect("SORT", keys)));
  }
  if (limit) relation = withInfluence(relation, resolveLimit(scope, limit));
  return pipes.length > 0 ? resolvePipes(scope, pipeInput(scope, relation), pipes) : relation;
}

function checkPositions(context: Context, { items }: Tree.OrderBy, { open, columns }: Row): void {
  const key = expressionsOf(items).find((each) => isNumeral(each) && Number(each.text) > columns.length);
  if (key && !open)
    refuseWidth(context, `ORDER BY names a column past the last: the query has ${columns.length}.`, key);
}

export function resolveLimit(scope: Scope, limit: Tree.Limit): Value {
  const counts = [limit.count, limit.offset].flatMap((node) => (node ? resolveTyped(scope, node) : []));
  counts.every((count) => expectType(scope.context, "LIMIT", count, INT64));
  return scope.context.step(
    limit,
    indirect(
      "FILTER",
      counts.map(({ value }) => value),
    ),
  );
}

export function withInfluence(relation: Relation, influence: Value): Relation {
  return { ...relation, influence: mergeInfluences([relation.influence, influence]) };
}

function resolveBody(scope: Scope, body: Tree.QueryBody): Relation {
  switch (body.kind) {
    case "select":
      return resolveSelect(scope, body, undefined);
    case "query":
      return resolveQuery(scope, body);
    case "set_operation": {
      const operands = body.operands.map((node) => ({ node, relation: resolveBody(scope, node) }));
      return combineAll(scope.context, operands, body.operators);
    }
    case "from":
      return relationOf(fromAlone(scope, body));
    case "missing":
      return unknownRelation(SYNTAX_ERROR_HERE);
  }
}

/** A query that is only the FROM of one value table is a value table too. */
function fromAlone(outer: Scope, from: Tree.From): PipeInput {
  const scope = outer.child();
  const influence = resolveFrom(scope, from);
  return { scope, influence, element: from.joins.length === 0 ? scope.element : undefined };
}

/** A scope in which the CTEs can be named. */
export function resolveWith(outer: Scope, { recursive, tables }: Tree.With): Scope {
  const scope = outer.child();
  const relations = (scope.relations = new Map<string, NamedRelation>());
  for (const table of recursive ? inDependencyOrder(tables) : tables) {
    const { name } = table.name;
    const uses = scope.context.declare("cte", name, table.name, table);
    const publish = (relation: Relation): void => void relations.set(keyOf(name), { name, relation, uses });
    publish(recursive ? resolveRecursive(scope, table.query, name, publish) : resolveQuery(scope, table.query));
  }
  return scope;
}

/** Under RECURSIVE a CTE may read a later one, which must then be resolved before it. */
function inDependencyOrder(tables: readonly Tree.CommonTable[]): Tree.CommonTable[] {
  const byKey = new Map(tables.map((table) => [keyOf(table.name.name), table]));
  const ordered = new Set<Tree.CommonTable>();
  const entered = new Set<Tree.CommonTable>();
  const pending = tables.toReversed();
  for (let table = pending.at(-1); table; table = pending.at(-1)) {
    if (entered.has(table)) {
      ordered.add(table);
      pending.pop();
      continue;
    }
    entered.add(table);
    for (const name of tableNamesIn(table.query)) {
      const needed = byKey.get(name);
      if (needed && !entered.has(needed)) pending.push(needed);
    }
  }
  return [...ordered];
}

/** The keys of the one-part names that a tree reads from. */
function tableNamesIn(query: Tree.QueryBody): string[] {
  return findAll(query, "from_item").flatMap(({ source }) =>
    source.kind === "path" && source.parts.length === 1 ? keyOf(source.parts[0]?.name ?? "") : [],
  );
}

/** The last branch reads the CTE itself. Its columns are fed back into those of the branches before it. */
function resolveRecursive(
  outer: Scope,
  query: Tree.Query,
  name: string,
  publish: (relation: Relation) => void,
): Relation {
  const { body } = query;
  const union = query.pipes.at(-1);
  // A pipe operator WITH names tables for the operators after it, so those cannot be resolved apart.
  if (union?.kind === "pipe_set_operation" && query.pipes.every(({ kind }) => kind !== "with")) {
    const scope = query.with ? resolveWith(outer, query.with) : outer;
    const first = resolveQuery(scope, { ...query, with: undefined, pipes: query.pipes.slice(0, -1) });
    return fixedPoint(first, publish, () => {
      const others = union.operands.map((node) => ({ node, relation: resolveQuery(scope, node) }));
      return combine(scope.context, { node: union.operator, relation: first }, others, union.operator);
    });
  }
  if (union || query.orderBy || query.limit) return resolveQuery(outer, query);
  const scope = query.with ? resolveWith(outer, query.with) : outer;
  if (body.kind === "query") return resolveRecursive(scope, body, name, publish);
  const last = body.kind === "set_operation" ? body.operands.at(-1) : undefined;
  if (body.kind !== "set_operation" || !last) return resolveBody(scope, body);

  const operands = body.operands.slice(0, -1).map((node) => ({ node, relation: resolveBody(scope, node) }));
  const base = combineAll(scope.context, operands, body.operators.slice(0, -1));
  return fixedPoint(base, publish, () => {
    const reported = scope.context.pass.problems.length;
    const step = { node: last, relation: resolveBody(scope, last) };
    // Only the branches before the recursive one decide the types.
    const isComparable = tableNamesIn(last).includes(keyOf(name)) && !body.operators.at(-1)?.byName && !base.element;
    if (isComparable) expectFitsRow(scope.context, scope.context.asColumns(base.row), step.relation.row, last);
    return combineAll(
      scope.context.with({
        reportsProblems: scope.context.state.reportsProblems && scope.context.pass.problems.length === reported,
      }),
      [{ node: operands[0]?.node ?? body, relation: base }, step],
      body.operators.slice(-1),
    );
  });
}

function fixedPoint(base: Relation, publish: (relation: Relation) => void, resolveWhole: () => Relation): Relation {
  const cells: LoopValue[] = [];
  const row = positionalRow(base).mapValues((value, _, at) => (cells[at] = loopValue(value)).value);
  publish(base.element ? valueTable(onlyColumn(row), NOTHING) : { row, influence: NOTHING });
  const whole = resolveWhole();
  alignByPosition(row, positionalRow(whole)).forEach((value, at) => cells[at]?.feed(value));
  return whole;
}
