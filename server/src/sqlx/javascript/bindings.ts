// The names that a file's JavaScript declares. Any of them hides the include of that name.
import type { AnyNode, Identifier, Pattern } from "acorn";
import { fullAncestor } from "acorn-walk";
import { memoize } from "../../text/memoize";
import { encloses, type Span } from "../../text/span";
import { treesOf, type TextFile } from "./code";

/** `const { a } = require("x").b` binds `a` to the members [b, a] of x. */
export interface RequiredMember {
  readonly specifier: string;
  readonly members: readonly string[];
}

interface Declaration {
  readonly name: string;
  readonly span: Span;
  /** The block or function that can see it. For the top of a js block, all of the file. */
  readonly scope: Span;
  readonly required?: RequiredMember | undefined;
}

const SCOPES = /^(Block|For|ForIn|ForOf)Statement$|Function/;

const declarationsIn = memoize((file: TextFile): Declaration[] => {
  const declarations: Declaration[] = [];
  for (const { region, program } of treesOf(file)) {
    const inFile = ({ start, end }: Span): Span => ({ start: region.start + start, end: region.start + end });
    fullAncestor(program, (node, _, ancestors) => {
      const add = (pattern: Pattern, holder: AnyNode | undefined, value?: RequiredMember): void => {
        const scope = holder ? inFile(holder) : { start: 0, end: file.text.length };
        for (const [identifier, required] of namesIn(pattern, value))
          declarations.push({ name: identifier.name, span: inFile(identifier), scope, required });
      };
      const outer = (): AnyNode | undefined => ancestors.findLast((each) => each !== node && SCOPES.test(each.type));
      if (node.type === "VariableDeclarator") add(node.id, outer(), requiredBy(node.init));
      if ((node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") && node.id) add(node.id, outer());
      if ("params" in node) for (const parameter of node.params) add(parameter, node);
    });
  }
  return declarations;
});

/** Scopes are not told apart: a name that is declared in two ways counts as local. */
export const bindingsOf = memoize((file: TextFile): ReadonlyMap<string, RequiredMember | "local"> => {
  const bindings = new Map<string, RequiredMember | "local">();
  for (const { name, required } of declarationsIn(file))
    bindings.set(name, required && !bindings.has(name) ? required : "local");
  return bindings;
});

/** Where the variable, parameter or function that a name means at some place is declared. */
export function declarationOfName(file: TextFile, name: string, at: Span): Span | undefined {
  const visible = declarationsIn(file).filter((each) => each.name === name && encloses(each.scope, at));
  return visible.sort((a, b) => b.scope.start - a.scope.start)[0]?.span;
}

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

function namesIn(pattern: Pattern, value?: RequiredMember): [Identifier, RequiredMember | undefined][] {
  switch (pattern.type) {
    case "Identifier":
      return [[pattern, value]];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) =>
        part.type === "RestElement"
          ? namesIn(part.argument)
          : namesIn(part.value, memberOf(value, keyOf(part.key, part.computed))),
      );
    case "ArrayPattern":
      return pattern.elements.flatMap((element) => (element ? namesIn(element) : []));
    case "AssignmentPattern":
      return namesIn(pattern.left, value);
    case "RestElement":
      return namesIn(pattern.argument);
    case "MemberExpression":
      return [];
  }
}
