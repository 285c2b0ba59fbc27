// Valid SQL that is hardly what was meant. These need the names in scope, so they are found while resolving.
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";
import { nearest } from "../../text/spelling";
import { listed } from "../../text/wording";
import type { Context } from "../context";
import { keyOf, type Row } from "../model/row";
import type { Rewrite } from "../resolution";
import { starsFor } from "./columns";
import type { RangeVariable, Scope } from "./scope";

/** A longer name that is like no alias is more likely a struct column. */
const MAX_ALIAS_LENGTH = 3;
const BLANK_OR_COMMENT = /\s+|(?:--|#).*|\/\*[^]*?\*\//g;

function replacing(context: Context, at: Span, text: string, title: string): Rewrite {
  return { at: context.locate(at), title, safe: false, before: text, replaces: true };
}

/** `source` and then `medium` on a line of its own is `source AS medium`. */
export function checkMissingComma(scope: Scope, { expression, alias, start }: Tree.ExpressionItem): void {
  if (!alias) return;
  const { context } = scope;
  const { text } = context.state.source;
  const between = text.slice(expression.end, alias.start);
  if (!between.includes("\n") || between.replace(BLANK_OR_COMMENT, "") !== "") return;
  const key = keyOf(alias.name);
  const ownName = expression.kind === "path" ? keyOf(expression.parts.at(-1)?.name ?? "") : undefined;
  const columnOf = (offset: number): number => offset - text.lastIndexOf("\n", offset - 1);
  // Where the input's columns are unknown, only two names that stand as items of one list are a sign.
  const isInput =
    scope.rows.some((row) => row.find(key).length > 0) ||
    (ownName !== undefined && columnOf(alias.start) <= columnOf(start) && starsFor(scope.rows, key).length > 0);
  // `SUM(amount)` and then `amount` is an alias in earnest.
  const mentionsIt = text
    .slice(start, expression.end)
    .split(/[^\p{L}\p{N}_]+/u)
    .some((word) => keyOf(word) === key);
  if (!isInput || mentionsIt) return;
  const message = `With no comma here, ${alias.name} below is an alias, and not a column of its own. Add the comma, or write AS.`;
  const rewrite = { at: context.locate(expression), title: "Add the comma", safe: false, before: "", after: "," };
  // Any other expression would be left without a name.
  context.warn(
    "missing-comma",
    message,
    { start: expression.end, end: expression.end },
    ownName === undefined ? {} : { rewrite },
  );
}

/** For `p.name` where no table is called `p`, and one of unknown schema could have such a struct. Gives the reason. */
export function checkAlias(scope: Scope, written: Tree.Identifier, member: Tree.Identifier): string | undefined {
  const key = keyOf(written.name);
  const owners: RangeVariable[] = [];
  for (let level: Scope | undefined = scope; level; level = level.parent)
    owners.push(...[...level.ranges.values()].filter(({ row }) => row.find(keyOf(member.name)).length > 0));
  const alike = owners.filter(({ whole, table }) =>
    [whole.key, table?.table.split(".").at(-1) ?? ""].some((name) => resembles(key, keyOf(name))),
  );
  const [meant, rival] = alike.length > 0 || key.length > MAX_ALIAS_LENGTH ? alike : owners;
  if (!meant) return undefined;
  const { name } = meant.whole;
  const message = `No table here is called ${written.name}, and ${name} has a column ${member.name}. If ${written.name} is a struct column, put its table's alias before it.`;
  const rewrite =
    rival || !/^\w+$/.test(name) ? undefined : replacing(scope.context, written, name, `Change to "${name}"`);
  scope.context.warn("misspelt-alias", message, written, { rewrite });
  return `${written.name} may be a misspelt alias.`;
}

function resembles(written: string, name: string): boolean {
  const isAbbreviation =
    name[0] === written[0] &&
    [...written].reduce((at, letter) => (at < 0 ? at : name.indexOf(letter, at) + 1 || -1), 0) > 0;
  return isAbbreviation || nearest(written, [name]) !== undefined;
}

/** Compares a later branch of a positional set operation with the first. */
export function checkColumnOrder(
  context: Context,
  operator: Tree.SetOperator,
  first: Row,
  branch: Row,
  node: Span,
): void {
  const width = Math.min(first.leading, branch.leading);
  const moved = branch.columns.slice(0, width).filter(({ key }, at) => {
    const partner = first.columns[at]?.key ?? "";
    return key !== "" && key !== partner && first.find(key).length === 1 && branch.find(partner).length === 1;
  });
  // The same columns the other way round, as in `a, b` and `b, a` of one table, make a relation symmetric.
  const isMirror = moved.every(({ key, value }) => value.kind === "stored" && first.find(key)[0]?.value === value);
  if (isMirror) return;
  const names = listed(moved.map(({ name }) => name));
  const message = `${operator.name} pairs columns by position, and this branch has ${names} in another order than the first. Reorder them, or write BY NAME.`;
  const at = moved[0]?.at;
  context.warn("union-order", message, at && at.start >= node.start && at.end <= node.end ? at : node);
}

export function checkNullComparison(context: Context, whole: Tree.Comparison): void {
  const { operator, left, right } = whole;
  const isNull = (node: Tree.Expression): boolean => node.kind === "literal" && node.type === "NULL";
  if ((operator !== "=" && operator !== "!=") || !(isNull(left) || isNull(right))) return;
  const test = operator === "=" ? "IS NULL" : "IS NOT NULL";
  const rewrite = isNull(right)
    ? replacing(context, { start: left.end, end: right.end }, ` ${test}`, `Write ${test}`)
    : undefined;
  context.warn("null-comparison", `A comparison with NULL is never true. Write ${test}.`, whole, { rewrite });
}

/** A condition that NULL fails drops the rows that the join found no match for. */
export function checkLeftJoins(context: Context, { from, where }: Tree.Select): void {
  if (!where || !from?.joins.some(({ type }) => type === "LEFT")) return;
  const optional = from.joins.flatMap(({ type, item: { alias, source }, on, using }) => {
    const name = alias ?? (source.kind === "path" ? source.parts.at(-1) : undefined);
    return type === "LEFT" && name && (on ?? using) ? keyOf(name.name) : [];
  });
  for (const condition of optional.length > 0 ? conjunctsOf(where.expression) : []) {
    const [table] = operandsRejectingNull(condition)
      .flatMap((node) => (node.kind === "path" && node.parts.length > 1 ? (node.parts[0] ?? []) : []))
      .filter(({ name }) => optional.includes(keyOf(name)));
    if (!table) continue;
    const message = `This drops the rows that have no match in ${table.name}, so its LEFT JOIN is an inner one. Move the condition to ON, or write JOIN.`;
    context.warn("left-join-filtered", message, condition);
  }
}

function conjunctsOf(node: Tree.Expression): readonly Tree.Expression[] {
  return node.kind === "binary" && node.operators[0] === "AND" ? node.operands.flatMap(conjunctsOf) : [node];
}

function operandsRejectingNull(node: Tree.Expression): readonly Tree.Expression[] {
  if (node.kind === "comparison") return node.operator.startsWith("IS") ? [] : [node.left, node.right];
  if (node.kind === "between" || (node.kind === "in" && node.operator === "IN")) return [node.operand];
  return [node];
}
