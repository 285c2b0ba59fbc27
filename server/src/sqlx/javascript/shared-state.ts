// Whether a script changes something that outlives a call, so that the order in which files run could matter.
import type { AnyNode, CallExpression } from "acorn";
import { fullAncestor } from "acorn-walk";
import { encloses } from "../../text/span";
import { bindingsOf, declarationOfName, keyOf } from "./bindings";
import { treesOf, type TextFile } from "./code";

const CHANGES_ITS_OBJECT = /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$/;
const CHANGES_ITS_ARGUMENT = /^(assign|definePropert(y|ies)|setPrototypeOf)$/;
const OWN_EXPORTS = ["module", "exports"];

/** It goes by the variable that is written to, so a change through a parameter or another alias is not seen. */
export function changesSharedState(file: TextFile): boolean {
  let changes = false;
  for (const { program } of treesOf(file)) {
    fullAncestor(program, (node, _, ancestors) => {
      const root = rootOf(targetOf(node));
      const outermost = ancestors.find((each) => "params" in each);
      if (root?.type === "ThisExpression") changes ||= !ancestors.some(isConstructor);
      if (root?.type !== "Identifier") return;
      const declaration = declarationOfName(file, root.name, root);
      // As it loads, a script may fill what it has made itself.
      const isOwn = declaration ? bindingsOf(file).get(root.name) === "local" : OWN_EXPORTS.includes(root.name);
      changes ||= outermost ? !declaration || !encloses(outermost, declaration) : !isOwn;
    });
  }
  return changes;
}

function targetOf(node: AnyNode): AnyNode | undefined {
  switch (node.type) {
    case "AssignmentExpression":
      return node.left;
    case "UpdateExpression":
      return node.argument;
    case "UnaryExpression":
      return node.operator === "delete" ? node.argument : undefined;
    case "CallExpression":
      return targetOfCall(node);
    default:
      return undefined;
  }
}

function targetOfCall({ callee, arguments: [first] }: CallExpression): AnyNode | undefined {
  if (callee.type !== "MemberExpression") return undefined;
  const method = keyOf(callee.property, callee.computed) ?? "";
  if (CHANGES_ITS_OBJECT.test(method)) return callee.object;
  return CHANGES_ITS_ARGUMENT.test(method) ? first : undefined;
}

/** The `a` of `a.b[c]`, and the `require` of `require("x").b`. */
function rootOf(node: AnyNode | undefined): AnyNode | undefined {
  if (node?.type === "MemberExpression") return rootOf(node.object);
  return node?.type === "CallExpression" && keyOf(node.callee, false) === "require" ? node.callee : node;
}

function isConstructor(node: AnyNode): boolean {
  return node.type === "MethodDefinition" && node.kind === "constructor";
}
