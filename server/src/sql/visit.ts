// The one visitor of the syntax tree. It finds children by their spans, so a new kind of node needs nothing here.
import type { Node, NodeOf } from "./tree";

/** A node, or a list or a part of the tree that holds nodes. */
export type Subtree = object | undefined;

export function isNode(value: object): value is Node {
  return "start" in value;
}

/** Visits parents before their children. Where `visitor` gives false, the node's children are skipped. */
export function visit(root: Subtree, visitor: (node: Node) => boolean | void): void {
  if (root && (!isNode(root) || visitor(root) !== false)) visitChildren(root, visitor);
}

/** As `visit`, without the root itself. */
export function visitChildren(root: object, visitor: (node: Node) => boolean | void): void {
  if (Array.isArray(root)) for (const value of root) visitValue(value, visitor);
  else for (const key in root) visitValue(root[key as keyof object], visitor);
}

function visitValue(value: unknown, visitor: (node: Node) => boolean | void): void {
  if (typeof value === "object" && value) visit(value, visitor);
}

/** In the order of the text. */
export function childrenOf(node: object): Node[] {
  const children: Node[] = [];
  visitChildren(node, (child) => {
    children.push(child);
    return false;
  });
  return children.sort((a, b) => a.start - b.start);
}

/** The nodes of these kinds, parents first. */
export function findAll<Kind extends Node["kind"]>(root: Subtree, ...kinds: Kind[]): NodeOf<Kind>[] {
  const found: NodeOf<Kind>[] = [];
  visit(root, (node) => {
    if (kinds.includes(node.kind as Kind)) found.push(node as NodeOf<Kind>);
  });
  return found;
}
