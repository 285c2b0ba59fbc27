// The keys of a GROUP BY, or the columns of a DISTINCT, and what an expression reads apart from them.
import type * as Tree from "../../sql/tree";
import { visit, type Subtree } from "../../sql/visit";
import { addTo } from "../../text/maps";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import type { Scope } from "../query/scope";
import { formOf, withoutIdleCast } from "./form";

/** A column of the query's FROM, or a field of one. */
interface ColumnPath {
  /** The range variable that it starts with. */
  readonly range: string | undefined;
  readonly names: readonly string[];
}

export class Keys {
  /** The range variables of the keys, by the rest of their paths. */
  private readonly paths = new Map<string, (string | undefined)[]>();
  private readonly expressions: Tree.Expression[] = [];
  private forms: Set<string> | undefined;

  constructor(
    private readonly context: Context,
    private readonly scope: Scope,
  ) {}

  add(key: Tree.Expression): void {
    this.expressions.push(key);
    const path = this.pathOf(withoutIdleCast(this.context, key));
    if (path) this.addPath(path);
  }

  addPath({ range, names }: ColumnPath): void {
    addTo(this.paths, names.join("."), range);
  }

  /** Whether a key may be this column, or a struct or a row that holds it. */
  covers({ range, names }: ColumnPath): boolean {
    const agrees = (other: string | undefined): boolean => !range || !other || other === range;
    const holds = (whole = ""): boolean => {
      const row = this.scope.ranges.get(whole)?.row;
      return range ? whole === range : !row || row.open || row.find(names[0] ?? "").length > 0;
    };
    if (this.paths.get("")?.some(holds)) return true;
    const startsWith = (path: readonly string[], fits: typeof agrees): boolean =>
      path.some((_, at) => this.paths.get(path.slice(0, at + 1).join("."))?.some(fits));
    // The last part of a table's quoted name may be the name of a column too.
    return startsWith(names, agrees) || (range !== undefined && startsWith([range, ...names], (other) => !other));
  }

  /** As a whole. BigQuery does not look for a key such as `DATE(t)` within a larger expression. */
  includes(expression: Tree.Expression): boolean {
    this.forms ??= new Set(this.expressions.flatMap((key) => (key.kind === "path" ? [] : formOf(this.context, key))));
    return this.forms.size > 0 && expression.kind !== "path" && this.forms.has(formOf(this.context, expression));
  }

  /** The first column of the query's FROM that is read outside every aggregate, and is no key. */
  strayIn(root: Subtree, windows: readonly Tree.NamedWindow[] = [], isNested = false): Tree.Expression | undefined {
    let stray: Tree.Expression | undefined;
    visit(root, (node) => {
      if (stray) return false;
      switch (node.kind) {
        case "path":
        case "field": {
          const path = this.pathOf(node);
          if (path && !this.covers(path)) stray = node;
          return !path && node.kind === "field";
        }
        case "call":
          return isNested || node.over !== undefined || this.context.meanings?.calls.get(node)?.kind === "scalar";
        case "window": {
          const base = windows.find(({ name }) => keyOf(name.name) === keyOf(node.base?.name ?? ""));
          const others = windows.filter((each) => each !== base);
          stray = base && this.strayIn(base.window, others);
          return true;
        }
        case "query":
          // Its aggregates are its own.
          if (!isNested) stray = this.strayIn(node, [], true);
          return isNested;
        default:
          return true;
      }
    });
    return stray;
  }

  pathOf(node: Tree.Expression): ColumnPath | undefined {
    if (node.kind === "field") {
      const path = this.pathOf(node.operand);
      return path && { ...path, names: [...path.names, keyOf(node.field.name)] };
    }
    const meaning = this.context.meanings?.ofPath(node);
    if (node.kind !== "path" || meaning?.owner !== this.scope || meaning.kind === "alias") return undefined;
    const names = node.parts.map(({ name }) => keyOf(name));
    return meaning.kind === "range" ? { range: names[0], names: names.slice(1) } : { range: undefined, names };
  }
}
