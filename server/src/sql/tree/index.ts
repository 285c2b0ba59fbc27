// The syntax tree of GoogleSQL. Invariants:
// - Whatever changes the meaning is in it. Spacing, comments, hints and optional words are not.
// - Every node has a kind and a span of the parsed text, and lies within its parent.
// - Whatever repeats without brackets is a flat list, so no tree is much deeper than `NESTING_LIMIT`.
// - Keywords are given in upper case; names keep their spelling.
// - Broken text gives `missing` nodes and `damaged` marks, and the rest of the tree stands.
import type * as E from "./expression";
import type * as F from "./from";
import type { PipeOperator } from "./pipe";
import type * as Q from "./query";
import type * as S from "./statement";

export type * from "./expression";
export type * from "./from";
export type * from "./pipe";
export type * from "./query";
export type * from "./statement";

// prettier-ignore
export type Node =
  | E.Expression | E.Identifier | E.NamedArgument | E.Aliased | E.Window | E.Frame | E.DatePart | E.Type | E.TypedName
  | F.FromItem | F.Using | F.WithOffset | F.Unnest | F.GraphTable
  | Q.QueryBody | Q.CommonTable | Q.SelectItem | Q.GroupBy | Q.GroupingItem | Q.NamedWindow | Q.SortKey | Q.SetOperator
  | S.Statement | S.Values | S.Assignment | S.MergeClause | S.GraphElement
  | PipeOperator;

export type NodeOf<Kind extends Node["kind"]> = Node & { readonly kind: Kind };
