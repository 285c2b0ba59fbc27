// The names that a file's JavaScript declares. Any of them hides the include of that name.
import { type AnyNode, type Pattern } from "acorn";
import { full } from "acorn-walk";
import { memoize } from "../../text/memoize";
import type { TextFile } from "./code";
import { treesOf } from "./code";

/** `const { a } = require("x").b` binds `a` to the members [b, a] of x. */
export interface RequiredMember {
  readonly specifier: string;
  readonly members: readonly string[];
}

/** Scopes are not told apart: a name that is declared in two ways counts as local. */
type Bindings = Map<string, RequiredMember | "local">;

export const bindingsOf = memoize((file: TextFile): ReadonlyMap<string, RequiredMember | "local"> => {
  const bindings: Bindings = new Map();
  for (const { program } of treesOf(file)) full(program, (node) => declare(bindings, node));
  return bindings;
});

export function requiredBy(node: AnyNode | null | undefined): RequiredMember | undefined {
  if (node?.type === "MemberExpression") return memberOf(requiredBy(node.object), keyOf(node.property, node.computed));
  if (node?.type !== "CallExpression" || keyOf(node.callee, false) !== "require") return undefined;
  const [first] = node.arguments;
  return first?.type === "Literal" ? { specifier: String(first.value), members: [] } : undefined;
}

export function keyOf(key: AnyNode, computed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !computed ? key.name : undefined;
}

function memberOf(holder: RequiredMember | undefined, key: string | undefined): RequiredMember | undefined {
  return holder && key !== undefined ? { ...holder, members: [...holder.members, key] } : undefined;
}

function declare(bindings: Bindings, node: AnyNode): void {
  if (node.type === "VariableDeclarator") bind(bindings, node.id, requiredBy(node.init));
  if ((node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") && node.id) bind(bindings, node.id);
  if ("params" in node) for (const parameter of node.params) bind(bindings, parameter);
}

function bind(bindings: Bindings, pattern: Pattern, value?: RequiredMember): void {
  switch (pattern.type) {
    case "Identifier":
      return void bindings.set(pattern.name, value && !bindings.has(pattern.name) ? value : "local");
    case "ObjectPattern":
      for (const part of pattern.properties) {
        if (part.type === "RestElement") bind(bindings, part.argument);
        else bind(bindings, part.value, memberOf(value, keyOf(part.key, part.computed)));
      }
      return;
    case "ArrayPattern":
      return pattern.elements.forEach((element) => element && bind(bindings, element));
    case "AssignmentPattern":
      return bind(bindings, pattern.left, value);
    case "RestElement":
      return bind(bindings, pattern.argument);
    case "MemberExpression":
      return;
  }
}
