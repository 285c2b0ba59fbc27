// Which expressions BigQuery may take for the same, as it must a select item and its grouping key.
import type * as Tree from "../../sql/tree";
import { visit } from "../../sql/visit";
import { scalarNamed } from "../../types/spelling";
import { surelyDiffer, UNKNOWN } from "../../types/type";
import type { Context } from "../context";
import { keyOf } from "../model/row";

/** Other names of one function. Those for dates also stand in for one another, by the type of the argument. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/(DATETIME|TIMESTAMP)(?=_(ADD|SUB|DIFF|TRUNC|BUCKET)$)|(?<=^FORMAT_)(DATETIME|TIMESTAMP)$/, "DATE"],
  [/^SUBSTRING$/, "SUBSTR"],
  [/^CEILING$/, "CEIL"],
  [/^POWER$/, "POW"],
  [/^CHARACTER_LENGTH$/, "CHAR_LENGTH"],
  [/^OCTET_LENGTH$/, "BYTE_LENGTH"],
  [/^REGEXP_SUBSTR$/, "REGEXP_EXTRACT"],
  [/^ST_NUMPOINTS$/, "ST_NPOINTS"],
  [/^(ARRAY_)?CONCAT$/, ""],
];

/** Two expressions whose forms differ are surely not the same. It errs the other way: qualifiers are left out. */
export function formOf(context: Context, root: Tree.Expression): string {
  const leaves: string[] = [];
  const joints: string[] = [];
  visit(root, (node) => {
    if (node.kind === "path") leaves.push(...namesIn(context, node));
    else (node.kind === "literal" || node.kind === "string" ? leaves : joints).push(wordFor(context, node));
    return node.kind !== "path" && node.kind !== "type";
  });
  // Brackets that change nothing still move the operators of `(a + b) - c` about, but not its operands.
  return [...leaves, ...joints.flatMap((words) => words.split(" ")).sort()].filter(Boolean).join(" ");
}

/** A cast to the type that its operand has is no operation at all. */
export function withoutIdleCast(context: Context, node: Tree.Expression): Tree.Expression {
  return node.kind === "cast" && mayBeIdle(context, node) ? withoutIdleCast(context, node.operand) : node;
}

function mayBeIdle({ meanings }: Context, { operand, type }: Tree.Cast): boolean {
  const meaning = operand.kind === "path" && operand.parts.length === 1 ? meanings?.ofPath(operand) : undefined;
  return !surelyDiffer(meaning?.type ?? UNKNOWN, scalarNamed(type.name) ?? UNKNOWN);
}

function namesIn({ meanings }: Context, path: Tree.Path): string[] {
  const meaning = meanings?.ofPath(path);
  const name = path.parts.at(-1)?.name ?? "";
  return [
    meaning ? keyOf(name) : SYNONYMS.reduce((word, [other, own]) => word.replace(other, own), name.toUpperCase()),
  ];
}

function wordFor(context: Context, node: Tree.Node): string {
  switch (node.kind) {
    case "literal":
      return Number.isNaN(Number(node.text)) ? node.text : String(Number(node.text));
    case "string":
      return Number.isNaN(Number(node.value)) ? node.value : String(Number(node.value));
    case "binary":
      return node.operators.filter((operator) => operator !== "||").join(" ");
    case "comparison":
      return node.operator.replace("NOT ", "");
    case "date_part":
      return node.name;
    case "field":
      // Like a path, of which `(a).b` is one.
      return node.operand.kind === "subscript" ? keyOf(node.field.name) : "";
    case "case":
    case "between":
    case "in":
      return node.kind;
    case "is":
      return node.test;
    default:
      return node.kind === "cast" && !mayBeIdle(context, node) ? "cast" : "";
  }
}
