// The names that one level of a query brings in. A scope also sees those of its parents.
import type { Window } from "../../sql/tree";
import type { Context } from "../context";
import { column, keyOf, type Column, type Relation, type Row } from "../model/row";
import { struct, type Stored, type Value } from "../model/value";
import type { SqlSpan } from "../resolution";

export interface RangeVariable {
  readonly kind: "range";
  /** The whole row, or the element of a value table, under the variable's name. */
  readonly whole: Column;
  readonly row: Row;
  readonly isValueTable: boolean;
  /** The name is only the last part of a quoted path, so a column of that name comes first. */
  readonly weak: boolean;
  /** The permanent table that it ranges over. */
  readonly table?: Stored | undefined;
}

export interface NamedRelation {
  readonly name: string;
  relation: Relation;
  readonly uses: SqlSpan[] | undefined;
}

export class Scope {
  /** The columns of FROM, in the order in which `*` gives them. */
  rows: Row[] = [];
  ranges = new Map<string, RangeVariable>();
  /** Where the first item of FROM is a value table, the value that each of its rows is. */
  element: Value | undefined;
  /** The permanent tables in FROM, which have pseudo-columns. */
  tables: Stored[] = [];
  /** The select list, once the clauses that see it are reached. */
  aliases: Row | undefined;
  /** Parameters of a routine or a lambda, and the variables of a WITH expression. */
  locals: Map<string, Column> | undefined;
  relations: Map<string, NamedRelation> | undefined;
  windows: Map<string, { readonly window: Window; value?: Value }> | undefined;
  /** How many aggregate and window functions have been met. */
  aggregates = 0;
  /** When present, gathers the names of the columns that expressions read. */
  named: Set<string> | undefined;

  constructor(
    readonly context: Context,
    readonly parent?: Scope,
  ) {}

  child(): Scope {
    return new Scope(this.context, this);
  }

  withLocals(locals: readonly Column[]): Scope {
    const scope = this.child();
    scope.locals = new Map(locals.map((local) => [local.key, local]));
    return scope;
  }

  addRange(range: RangeVariable): void {
    if (!range.weak || !this.ranges.has(range.whole.key)) this.ranges.set(range.whole.key, range);
  }

  /** Takes in the names of a scope that was resolved apart. */
  addNamesOf(other: Scope): void {
    for (const row of other.rows) this.rows.push(row);
    for (const table of other.tables) this.tables.push(table);
    for (const range of other.ranges.values()) this.addRange(range);
  }

  relation(name: string): NamedRelation | undefined {
    return this.relations?.get(keyOf(name)) ?? this.parent?.relation(name);
  }

  /** The scope of the query that an expression belongs to. */
  get query(): Scope {
    return this.locals && this.parent ? this.parent.query : this;
  }
}

export function rangeVariable(name: string, { row, element }: Relation, table?: Stored, weak = false): RangeVariable {
  const whole = column(name, element ?? struct(row));
  return { kind: "range", whole, row, isValueTable: element !== undefined, weak, table };
}
