// The places in a script that make strings: literals, templates, `+`, and the keys of objects.
import type { AnyNode, Program, TemplateLiteral } from "acorn";
import { fullAncestor } from "acorn-walk";
import type { Span } from "../../text/span";
import { spanOf } from "../values";
import { keyOf } from "./bindings";

/** Written text, or code whose value is put in. */
export interface StringPart extends Span {
  readonly kind: "text" | "value" | "call";
}

export type StringSite = Span & { readonly parts: readonly StringPart[] } & (
    | { readonly kind: "literal" | "template" }
    | { readonly kind: "raw_template"; readonly tag: Span }
    /** `target` is the variable before `+=`. */
    | { readonly kind: "sum"; readonly operator: Span; readonly target?: string }
    | { readonly kind: "keys"; readonly names: readonly string[] }
  );

const COMPARISONS = ["==", "===", "!=", "!==", "in"];
const TAKES_A_NAME = ["ref", "resolve", "require"];
const BEFORE_OPERATOR = /(?:[\s)]|\/\/.*|\/\*[^]*?\*\/)*/y;

export function stringSitesOf(program: Program, code: string): StringSite[] {
  const sites: StringSite[] = [];
  const valueOf = (node: AnyNode, span: Span = node): StringPart => ({
    ...spanOf(span),
    kind: node.type === "CallExpression" ? "call" : "value",
  });
  const partsOf = ({ quasis, expressions }: TemplateLiteral): StringPart[] =>
    quasis.flatMap((quasi, index): StringPart[] => {
      const [value, next] = [expressions[index], quasis[index + 1]];
      const text = { ...spanOf(quasi), kind: "text" as const };
      return value && next ? [text, valueOf(value, { start: quasi.end, end: next.start })] : [text];
    });

  fullAncestor(program, (node, _, ancestors) => {
    const parent = ancestors.at(-2);
    const span = spanOf(node);
    if (node.type === "Literal" && typeof node.value === "string" && mayReachSql(node, parent)) {
      sites.push({ ...span, kind: "literal", parts: [inside(node)] });
    } else if (node.type === "TemplateLiteral") {
      const tag = parent?.type === "TaggedTemplateExpression" && parent.quasi === node ? parent.tag : undefined;
      if (!tag) sites.push({ ...span, kind: "template", parts: partsOf(node) });
      else if (code.slice(tag.start, tag.end) === "String.raw")
        sites.push({ ...span, kind: "raw_template", tag: spanOf(tag), parts: partsOf(node) });
    } else if (node.type === "BinaryExpression" || node.type === "AssignmentExpression") {
      const target = node.operator === "+=" && node.left.type === "Identifier" ? node.left.name : undefined;
      if (node.operator !== "+" && target === undefined) return;
      BEFORE_OPERATOR.lastIndex = node.left.end;
      const start = node.left.end + (BEFORE_OPERATOR.exec(code)?.[0].length ?? 0);
      const operator = { start, end: start + node.operator.length };
      sites.push({ ...span, kind: "sum", operator, target, parts: [valueOf(node.left), valueOf(node.right)] });
    } else if (node.type === "ObjectExpression") {
      const keys = node.properties.flatMap((each) => (each.type === "Property" && !each.computed ? each.key : []));
      const parts = keys.map((key): StringPart =>
        key.type === "Literal" && /["']/.test(code.charAt(key.start)) ? inside(key) : { ...spanOf(key), kind: "text" },
      );
      if (keys.length > 0)
        sites.push({ ...span, kind: "keys", parts, names: keys.map((key) => keyOf(key, false) ?? "") });
    }
  });
  return sites;
}

function inside({ start, end }: Span): StringPart {
  return { kind: "text", start: start + 1, end: end - 1 };
}

/** A literal that is only compared or looked up would pass for the source of any SQL that is spelt alike. */
function mayReachSql(literal: AnyNode, parent: AnyNode | undefined): boolean {
  switch (parent?.type) {
    case "ExpressionStatement":
    case "SwitchCase":
      return false;
    case "MemberExpression":
      return parent.object === literal;
    case "BinaryExpression":
      return !COMPARISONS.includes(parent.operator);
    case "CallExpression": {
      const name = parent.callee.type === "MemberExpression" ? parent.callee.property : parent.callee;
      return !TAKES_A_NAME.includes(keyOf(name, false) ?? "");
    }
    default:
      return true;
  }
}
