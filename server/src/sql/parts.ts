// The parts of a node that several readers of the tree ask for.
import type { Expression, GroupingItem, GroupingKey, Literal, OperatorExpression, Type } from "./tree";

export function operandsOf(node: OperatorExpression): readonly Expression[] {
  switch (node.kind) {
    case "unary":
    case "is":
      return [node.operand];
    case "binary":
      return node.operands;
    case "comparison":
      return [node.left, node.right];
    case "between":
      return [node.operand, node.low, node.high];
    case "in":
      return [node.operand, ...node.candidates];
  }
}

/** With those inside ROLLUP, CUBE and GROUPING SETS. */
export function groupingKeysOf(items: readonly GroupingItem[]): GroupingKey[] {
  return items.flatMap((item) => (item.kind === "grouping_key" ? item : groupingKeysOf(item.items)));
}

/** The expressions of sort keys, grouping keys or aliased items. */
export function expressionsOf(items: readonly { readonly expression: Expression }[] = []): Expression[] {
  return items.map(({ expression }) => expression);
}

/** ANY TYPE or ANY TABLE. */
export function isTemplateType(type: Type | undefined): boolean {
  return type?.name.startsWith("ANY ") === true;
}

/** In GROUP BY and ORDER BY, such a literal is the position of a column. */
export function isNumeral(node: Expression): node is Literal & { readonly type: "INT64" } {
  return node.kind === "literal" && node.type === "INT64";
}

/** The value of a literal such as 2 or -1.5, and NaN for any other expression. */
export function numberIn(node: Expression | undefined): number {
  if (node?.kind === "unary" && node.operator === "-") return -numberIn(node.operand);
  return node?.kind === "literal" && (node.type === "INT64" || node.type === "FLOAT64") ? Number(node.text) : NaN;
}
