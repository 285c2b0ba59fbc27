// The columns of a select list, by position and by name, as GROUP BY and ORDER BY find them.
import type * as Tree from "../../sql/tree";
import { addTo } from "../../text/maps";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import { lastName } from "../query/expression";
import type { Contents } from "./expression";
import { formOf } from "./form";

export interface Selected {
  readonly item: Tree.SelectItem;
  readonly key: string;
  /** Absent for a column that a star passes on. */
  readonly expression: Tree.Expression | undefined;
  readonly contents: Contents;
  /** From 1. Absent after a star of unknown width. */
  readonly position: number | undefined;
}

export class SelectList {
  readonly columns: Selected[] = [];
  readonly mostColumns: number;
  private readonly byKey = new Map<string, Selected[]>();

  constructor(
    private readonly context: Context,
    readonly items: readonly Tree.SelectItem[],
    contents: readonly Contents[],
  ) {
    let isPlaced = true;
    const add = (item: Tree.SelectItem, key: string, expression: Tree.Expression | undefined, held: Contents): void => {
      const column = {
        item,
        key,
        expression,
        contents: held,
        position: isPlaced ? this.columns.length + 1 : undefined,
      };
      this.columns.push(column);
      if (key) addTo(this.byKey, key, column);
    };
    for (const [at, item] of items.entries()) {
      if (item.kind === "item") {
        add(item, keyOf((item.alias ?? lastName(item.expression))?.name ?? ""), item.expression, contents[at] ?? {});
        continue;
      }
      const row = context.meanings?.stars.get(item);
      const replaced = new Map(item.replace.map(({ name, value }) => [keyOf(name.name), value]));
      isPlaced &&= row?.open === false;
      for (const { key } of row?.columns ?? []) add(item, key, replaced.get(key), { unknown: contents[at]?.unknown });
    }
    this.mostColumns = isPlaced ? this.columns.length : Infinity;
  }

  at(position: number): Selected | undefined {
    const column = this.columns[position - 1];
    return column?.position === undefined ? undefined : column;
  }

  named(key: string): readonly Selected[] {
    return this.byKey.get(key) ?? [];
  }

  /** Those that name one column. */
  *aliases(): Iterable<[string, Contents]> {
    for (const [key, [only, other]] of this.byKey) if (only && !other) yield [key, only.contents];
  }

  isAmbiguous(key: string): boolean {
    const named = this.named(key);
    if (named.length < 2) return false;
    return new Set(named.map(({ expression }) => (expression ? formOf(this.context, expression) : key))).size > 1;
  }
}
