// UNION, INTERSECT and EXCEPT, by position and by name.
import type * as Tree from "../../sql/tree";
import { counted } from "../../text/plural";
import { encloses, type Span } from "../../text/span";
import { supertypeOf } from "../../types/supertype";
import { UNKNOWN } from "../../types/type";
import type { Context } from "../context";
import { alignByPosition, namesOf, pairByName } from "../model/pairing";
import { keyOf, positionalRow, unknownRelation, valueOf, type Column, type Relation, type Row } from "../model/row";
import { indirect, mergeInfluences, NOTHING, oneOf, shapeOf, withShape, type Value } from "../model/value";
import { typedColumn } from "../typing/assignment";
import { expectSupertype } from "../typing/expect";
import { oddColumn } from "../validity/odd-column";
import { refuseWidth } from "../validity/refuse";
import { nameColumn } from "./columns";
import { nullValue } from "./constructors";
import { SYNTAX_ERROR_HERE } from "./expression";
import { checkColumnOrder } from "./likely-mistakes";
import { distinctOn, valueTable } from "./select";

export interface Operand {
  readonly node: Span;
  readonly relation: Relation;
}

/** A run of like operators is combined at once, so that many branches cost no more than their columns. */
export function combineAll(
  context: Context,
  operands: readonly Operand[],
  operators: readonly Tree.SetOperator[],
): Relation {
  let [left] = operands;
  if (!left) return unknownRelation(SYNTAX_ERROR_HERE);
  let start = 0;
  for (const [at, operator] of operators.entries()) {
    if (areAlike(operator, operators[at + 1])) continue;
    const relation = combine(context, left, operands.slice(start + 1, at + 2), operator);
    left = { node: left.node, relation };
    start = at + 1;
  }
  return left.relation;
}

function areAlike(a: Tree.SetOperator, b: Tree.SetOperator | undefined): boolean {
  const listOf = ({ columns }: Tree.SetOperator): string | undefined => columns?.map(({ name }) => keyOf(name)).join();
  return a.name === b?.name && a.distinct === b.distinct && a.byName === b.byName && listOf(a) === listOf(b);
}

export function combine(
  context: Context,
  first: Operand,
  others: readonly Operand[],
  operator: Tree.SetOperator,
): Relation {
  const operands = [first, ...others].map((operand) => (operator.byName ? operand : asPlainTable(operand)));
  const rows = operands.map(({ relation }) => relation.row);
  const [firstRow = first.relation.row] = rows;
  const influences = operands.map(({ relation }) => relation.influence);
  context.pass.budget.spend(rows.length * firstRow.entries.length * 4);
  const reported = context.pass.problems.length;
  const needsSameNames = operator.byName === "STRICT" && !operator.columns;
  if (!operator.byName || needsSameNames) checkWidths(context, operands, operator);
  if (needsSameNames && context.pass.problems.length === reported) checkNames(context, operands, operator);
  for (const { relation, node } of operator.byName ? [] : others)
    checkColumnOrder(context, operator, first.relation.row, relation.row, node);
  const unites = operator.name === "UNION";
  checkTypes(context, operands, operator);
  const paired = operator.byName ? byName(context, rows, operator) : unites ? byPosition(rows) : firstRow;
  const row = unites ? paired : widened(paired, rows, operator);
  const filters = unites ? [] : rows.slice(1).flatMap((other) => comparedValues(other, row, operator));
  influences.push(context.step(operator, indirect("FILTER", filters)));
  if (operator.distinct) influences.push(distinctOn({ context }, row, operator));
  const influence = mergeInfluences(influences);
  // The first branch decides whether the result is a value table.
  const element = first.relation.element && !operator.byName ? row.columns[0]?.value : undefined;
  return element ? valueTable(element, influence) : { row, influence };
}

function asPlainTable({ node, relation }: Operand): Operand {
  return { node, relation: { row: positionalRow(relation), influence: relation.influence } };
}

/** The column of `other` that is paired with a column of the first branch, where that is sure. */
function partnerIn(other: Row, first: Row, at: number, { byName }: Tree.SetOperator): Column | undefined {
  if (byName) return other.find(first.columns[at]?.key ?? "")[0];
  const inStep = first.open || other.open || first.columns.length === other.columns.length;
  return inStep && at < first.leading && at < other.leading ? other.columns[at] : undefined;
}

/** Stops at the first fault, since one column out of place puts all later ones out too. */
function checkTypes(context: Context, operands: readonly Operand[], operator: Tree.SetOperator): void {
  const first = operands[0]?.relation.row;
  if (!first || !context.state.reportsProblems || operands.some(({ relation }) => relation.element)) return;
  first.columns.every(({ name, key }, at) => {
    if (operator.columns?.every((listed) => keyOf(listed.name) !== key)) return true;
    const branches = operands.flatMap(({ node, relation }) => {
      const partner = partnerIn(relation.row, first, at, operator);
      return partner ? typedColumn(partner, at, node) : [];
    });
    const need = `${operator.byName ? `The column ${name}` : `Column ${at + 1}`} of the ${operator.name} needs one type`;
    return expectSupertype(context, need, branches);
  });
}

/** INTERSECT and EXCEPT take their values from the first branch, and their types from all. */
function widened(row: Row, rows: readonly Row[], operator: Tree.SetOperator): Row {
  let next = 0;
  return row.mapValues((value, entry) => {
    if (entry.kind === "star") return value;
    const at = next++;
    // By name, a branch that lacks the column is padded with NULL.
    const lacking = (other: Row): Value => (operator.byName && !other.open ? nullValue() : NOTHING);
    const partners = rows.map((other) => partnerIn(other, row, at, operator)?.value ?? lacking(other));
    const type = supertypeOf(partners) ?? UNKNOWN;
    return type === value.type ? value : withShape(value, { ...shapeOf(value), type, mixed: true });
  });
}

function comparedValues(other: Row, result: Row, { byName }: Tree.SetOperator): Value[] {
  return other.columns.filter(({ key }) => !byName || result.open || result.find(key).length > 0).map(valueOf);
}

function byPosition([first, ...others]: readonly Row[]): Row {
  if (!first) return unknownRelation(SYNTAX_ERROR_HERE).row;
  const aligned = others.map((other) => alignByPosition(first, other));
  return first.mapValues((value, _, at) => oneOf([value, ...aligned.map((values) => values[at] ?? NOTHING)]));
}

function byName(context: Context, rows: readonly Row[], operator: Tree.SetOperator): Row {
  const mode = operator.byName;
  const mustHave = (at: number): boolean => mode === "STRICT" || mode === "INNER" || (mode === "LEFT" && at === 0);
  for (const name of operator.columns ?? []) {
    const holders = rows.filter((row, at) => mustHave(at) || row.find(keyOf(name.name)).length > 0);
    for (const row of holders) nameColumn(context, [row], name);
  }
  const names = operator.columns?.map(({ name }) => name) ?? sharedNames(rows, mode);
  if (context.recorder) {
    for (const name of names)
      context.link(
        "by_name",
        rows.flatMap((row) => row.find(keyOf(name))),
        operator,
      );
  }
  const closes = operator.columns !== undefined || rows.some((row, at) => mustHave(at) && !row.open);
  return pairByName(operator.name === "UNION" ? rows : rows.slice(0, 1), {
    names,
    holdsAll: mustHave,
    keepStars: !closes,
  });
}

function sharedNames(rows: readonly Row[], mode: Tree.SetOperator["byName"]): string[] {
  if (mode === "LEFT") return namesOf(rows.slice(0, 1));
  const mayHold = (row: Row, key: string): boolean => row.find(key).length > 0 || row.starsFor(key).length > 0;
  return namesOf(rows).filter((name) => mode !== "INNER" || rows.every((row) => mayHold(row, keyOf(name))));
}

function checkNames(context: Context, operands: readonly Operand[], operator: Tree.SetOperator): void {
  const isSure = ({ row, element }: Relation): boolean =>
    !element && !row.open && row.columns.every(({ uncertain }) => !uncertain);
  const [first, ...others] = operands.filter(({ relation }) => isSure(relation));
  for (const { node, relation } of others) {
    const extra = relation.row.columns.find(({ key }) => key && first?.relation.row.find(key).length === 0);
    if (!extra) continue;
    const message = `${operator.name} BY NAME needs the same names in every branch, but an earlier one has no ${extra.name}.`;
    refuseWidth(context, message, extra.at && encloses(node, extra.at) ? extra.at : node);
  }
}

function checkWidths(context: Context, operands: readonly Operand[], operator: Tree.SetOperator): void {
  const tables = operands.filter(({ relation }) => !relation.element);
  const model = tables.find(({ relation }) => !relation.row.open);
  if (!model) return;
  const expected = model.relation.row.columns.length;
  for (const branch of tables) {
    const { open, columns } = branch.relation.row;
    // A star of unknown schema adds to the items that the branch itself lists.
    const width = open ? columns.filter(({ at }) => at && encloses(branch.node, at)).length : columns.length;
    if (open ? width <= expected : width === expected) continue;
    const other = branch.node.start < model.node.start ? "a later" : "an earlier";
    const has = `${open ? "at least " : ""}${counted(width, "column")}`;
    const message = `This branch of the ${operator.name} has ${has}, but ${other} one has ${expected}.`;
    const { at = branch.node, advice = "" } = oddColumn(branch.relation.row, branch.node, model.relation.row) ?? {};
    context.problem("union-width", message + advice, at, { related: context.locate(model.node) });
  }
}
