// What resolution found the nodes of a statement to mean. The validity pass reads it, and judges no node that it lacks.
import type * as Tree from "../../sql/tree";
import type { FunctionDefinition } from "../../types/functions";
import type { Type } from "../../types/type";
import type { Row } from "../model/row";
import type { Scope } from "../query/scope";

/** The first name of a path. */
export interface NameMeaning {
  /** An `alias` is one of the select list. `other` is a variable, a parameter, or a column of a query that is in doubt. */
  readonly kind: "column" | "range" | "alias" | "other";
  /** The query whose FROM or select list has it. */
  readonly owner: Scope | undefined;
  readonly type: Type;
}

/** A routine of the user's has no traits. */
export type CallMeaning = Pick<FunctionDefinition, "name" | "kind"> & Partial<FunctionDefinition>;

export class Meanings {
  readonly calls = new Map<Tree.Call, CallMeaning>();
  readonly scopes = new Map<Tree.Select | Tree.Aggregate | Tree.Extend | Tree.Join, Scope>();
  /** The columns that a star gives. */
  readonly stars = new Map<Tree.Star, Row>();
  /** The names without a dataset that are read as tables, and of which nothing is known. */
  readonly strangeTables = new Set<Tree.Path>();

  private readonly names = new Map<Tree.Identifier, NameMeaning>();
  /** Few queries are asked about their names, so those are indexed late. */
  private readonly newNames: { readonly name: Tree.Identifier; readonly meaning: NameMeaning }[] = [];

  addName(name: Tree.Identifier, meaning: NameMeaning): void {
    this.newNames.push({ name, meaning });
  }

  ofPath(node: Tree.Expression): NameMeaning | undefined {
    for (const { name, meaning } of this.newNames.splice(0)) this.names.set(name, meaning);
    const first = node.kind === "path" ? node.parts[0] : undefined;
    return first && this.names.get(first);
  }
}
