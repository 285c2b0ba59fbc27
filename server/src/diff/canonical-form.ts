// SQL as a list of words that spacing, comments, letter case, quoting, optional words and brackets do not change.
import { tokenize, type Token } from "../sql/lexer";
import { parseScript } from "../sql/parse";
import { unquote } from "../sql/strings";
import type { Binary, Node } from "../sql/tree";
import { childrenOf, isNode } from "../sql/visit";

/** A word, or a part of a tree. */
export type Part = string | object | undefined;

/** What to write in place of a node. Undefined leaves it as it is. */
export type Substitution = (node: Node) => readonly Part[] | undefined;

const ASSOCIATIVE = new Set(["AND", "OR", "||"]);
const OPTIONAL_WORDS = new Set<Token["key"]>(["AS", "ASC", "INNER", "OUTER", "INTO"]);
const LIST_ENDS = new Set<Token["key"] | undefined>(["FROM", ")", "|>", undefined]);

export function isSameSql(a: string, b: string): boolean {
  if (a === b) return true;
  const scripts = [a, b].map(parseScript);
  // The tree of broken text lacks what the parser skipped.
  const isBroken = scripts.some(({ errors }) => errors.length > 0);
  const [x, y] = isBroken ? [a, b].map(canonicalTokens) : scripts.map(({ statements }) => canonicalWords(statements));
  return JSON.stringify(x) === JSON.stringify(y);
}

export function canonicalWords(root: Part, substitute?: Substitution): string[] {
  const words: string[] = [];
  const write = (part: Part): void => {
    if (typeof part === "string") words.push(part);
    else if (Array.isArray(part)) part.forEach(write);
    else if (part && isNode(part)) write(substitute?.(part) ?? partsOf(part));
    else if (part) writeFields(part);
  };
  const writeFields = (fields: object): void => {
    words.push("(");
    for (const [key, value] of Object.entries(fields) as [string, Part | boolean | number][]) {
      if (value === undefined || value === false) continue;
      const count = words.push(key);
      write(typeof value === "object" ? value : String(value));
      if (words.length === count) words.pop();
    }
    words.push(")");
  };
  write(root);
  return words;
}

function partsOf(node: Node): Part {
  if ("verbatim" in node) return [node.kind, childrenOf(node), ";"];
  switch (node.kind) {
    case "identifier":
      return node.name.toUpperCase();
    case "verbatim":
      return canonicalTokens(node.text);
    case "path":
      return dotted(node.parts);
    case "field":
      return dotted([node.operand, node.field]);
    case "unnest":
      return node.array;
    case "binary":
      return postfix(flatOperands(node), (at) => node.operators[at] ?? node.operators[0]);
    case "set_operation":
      return postfix(node.operands, (at) => node.operators[at]);
    case "item":
    case "aliased":
      return node.alias || ("order" in node && node.order) ? fieldsOf(node) : node.expression;
    case "from_item":
      return node.alias || node.offset || node.systemTime || node.lateral || node.operators[0]
        ? fieldsOf(node)
        : node.source;
    case "query":
      return node.with || node.orderBy || node.limit || node.pipes[0] ? fieldsOf(node) : node.body;
    default:
      return fieldsOf(node);
  }
}

/** The node without its span, and so no longer a node. */
function fieldsOf(node: Node): object {
  return Object.fromEntries(Object.entries(node).filter(([key]) => key !== "start" && key !== "end"));
}

export function dotted(parts: readonly Part[]): Part[] {
  return parts.flatMap((part, at) => (at > 0 ? [".", part] : [part]));
}

/** In this order `(a - b) + c` and `a - b + c` are the same words. */
function postfix([first, ...others]: readonly Part[], operatorAt: (at: number) => Part): Part[] {
  return [first, others.map((operand, at) => [operand, operatorAt(at)])];
}

/** Makes `a AND b AND c` of `a AND (b AND c)`. */
function flatOperands({ operands, operators }: Binary): readonly Node[] {
  const [operator = ""] = operators;
  const isAlike = (each: string): boolean => each === operator;
  if (!ASSOCIATIVE.has(operator) || !operators.every(isAlike)) return operands;
  return operands.flatMap((each) =>
    each.kind === "binary" && each.operators.every(isAlike) ? flatOperands(each) : each,
  );
}

/** For text that has no tree. */
export function canonicalTokens(sql: string): string[] {
  return tokenize(sql).flatMap((token, index, tokens) => {
    const { start, end, kind, key } = token;
    const next = tokens[index + 1];
    if (OPTIONAL_WORDS.has(key) || (key === "," ? LIST_ENDS.has(next?.key) : key === ";" && !next)) return [];
    if (kind === "string" || kind === "bytes") return `${kind}:${unquote(sql, token)}`;
    // `a.b` and `a`.`b` are one path.
    if (kind === "quoted")
      return unquote(sql, token)
        .toUpperCase()
        .split(/([.*-])/)
        .filter(Boolean);
    return key === "<>" ? "!=" : sql.slice(start, end).toUpperCase();
  });
}
