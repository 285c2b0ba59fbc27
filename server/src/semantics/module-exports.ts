// Where a CommonJS module of the project defines what it exports, as far as its text shows.
import type { AnyNode, Program } from "acorn";
import type { ProjectFiles, SourceFile } from "../project/files";
import { bindingsOf, keyOf, requiredBy, type RequiredMember } from "../sqlx/javascript/bindings";
import { treesOf } from "../sqlx/javascript/code";
import { spanOf } from "../sqlx/values";
import { START_OF_FILE, type Span } from "../text/span";
import { requiredFile, type ModuleMember } from "./includes";

export interface Exported {
  readonly file: SourceFile;
  readonly name: Span;
  readonly whole: Span;
  /** Absent for a module as a whole. */
  readonly value?: AnyNode | null | undefined;
}

/** Modules can require each other, and names can be defined in terms of each other. */
const MAX_HOPS = 12;

export function exportOf(files: ProjectFiles, member: ModuleMember, hops = 0): Exported | undefined {
  let found: Exported | undefined = { file: member.module, name: START_OF_FILE, whole: START_OF_FILE };
  for (const name of member.members) {
    const next: Exported | undefined = found && membersOf(files, found, hops).get(name);
    found = next && followed(files, next, hops);
  }
  return found;
}

export function membersOf(files: ProjectFiles, holder: Exported, hops = 0): Map<string, Exported> {
  if (hops > MAX_HOPS) return new Map();
  const { file, value } = holder;
  const membersOfValue = (node: AnyNode): [string, Exported][] => [
    ...membersOf(files, followed(files, { ...holder, value: node }, hops), hops + 1),
  ];
  const named = (key: AnyNode, computed: boolean, whole: AnyNode, node: AnyNode): [string, Exported][] => {
    const name = keyOf(key, computed);
    return name === undefined ? [] : [[name, { file, name: spanOf(key), whole: spanOf(whole), value: node }]];
  };
  if (value === undefined) {
    return new Map(
      assignmentsOf(file).flatMap((assignment) => {
        const { left, right } = assignment;
        if (isExports(left)) return membersOfValue(right);
        const isMember = left.type === "MemberExpression" && isExports(left.object);
        return isMember ? named(left.property, left.computed, assignment, right) : [];
      }),
    );
  }
  const object = value?.type === "CallExpression" && isFreeze(value.callee) ? value.arguments[0] : value;
  return new Map(
    (object?.type === "ObjectExpression" ? object.properties : []).flatMap((part) =>
      part.type === "SpreadElement" ? membersOfValue(part.argument) : named(part.key, part.computed, part, part.value),
    ),
  );
}

/** From a name to its declaration, and from a `require` to the other module. */
function followed(files: ProjectFiles, exported: Exported, hops: number): Exported {
  if (hops > MAX_HOPS) return exported;
  const { file, value } = exported;
  const name = value?.type === "Identifier" ? value.name : undefined;
  const required = name === undefined ? requiredBy(value) : requiredAs(file, name);
  const module = required && requiredFile(files, file, required.specifier);
  if (required && module) return exportOf(files, { module, members: required.members }, hops + 1) ?? exported;
  const declared = name === undefined ? undefined : declarationOf(file, name);
  return declared ? followed(files, declared, hops + 1) : exported;
}

function requiredAs(file: SourceFile, name: string): RequiredMember | undefined {
  const binding = bindingsOf(file).get(name);
  return binding === "local" ? undefined : binding;
}

function declarationOf(file: SourceFile, name: string): Exported | undefined {
  for (const statement of statementsOf(file)) {
    const declarators = statement.type === "VariableDeclaration" ? statement.declarations : [statement];
    for (const node of declarators) {
      if (!("id" in node) || keyOf(node.id, false) !== name) continue;
      const value = node.type === "VariableDeclarator" ? (node.init ?? null) : node;
      return { file, name: spanOf(node.id), whole: spanOf(statement), value };
    }
  }
  return undefined;
}

function assignmentsOf(file: SourceFile): Extract<AnyNode, { type: "AssignmentExpression" }>[] {
  return statementsOf(file).flatMap((statement) =>
    statement.type === "ExpressionStatement" && statement.expression.type === "AssignmentExpression"
      ? statement.expression
      : [],
  );
}

function statementsOf(file: SourceFile): Program["body"] {
  return treesOf(file)[0]?.program.body ?? [];
}

function isExports(node: AnyNode): boolean {
  return keyOf(node, false) === "exports" || isMember(node, "module", "exports");
}

function isFreeze(node: AnyNode): boolean {
  return isMember(node, "Object", "freeze");
}

function isMember(node: AnyNode, object: string, property: string): boolean {
  return (
    node.type === "MemberExpression" &&
    keyOf(node.object, false) === object &&
    keyOf(node.property, node.computed) === property
  );
}
