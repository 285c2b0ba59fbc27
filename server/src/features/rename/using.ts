// A join with USING of which only one side is renamed. Its rows and columns stay, and the key follows the left side.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { sameName } from "../../graph/column-path";
import type { SqlSpan } from "../../resolve/resolution";
import { sqlTextAt } from "../../semantics/locate";
import { quoteIdentifier } from "../../sql/keywords";
import type * as Tree from "../../sql/tree";
import { encloses } from "../../text/span";
import { insertion, nodesIn, type SqlEdit } from "./sql-text";

export interface SplitKey {
  readonly action: AnalyzedAction;
  /** The name in the USING list. */
  readonly at: SqlSpan;
  /** What each side will call the column. */
  readonly left: string;
  readonly right: string;
}

export function rewriteUsing(key: SplitKey): SqlEdit[] {
  const join = nodesIn(key.action, key.at.piece, "join").find(({ using }) =>
    using?.columns.some(({ start }) => start === key.at.start),
  );
  if (!join) return [];
  const select = nodesIn(key.action, key.at.piece, "select").find(({ from }) => from?.joins.includes(join));
  const condition = select && asCondition(key, join, select);
  return condition ? [condition] : aliasRightSide(key, join.item, select);
}

/** ON does not merge the two columns, which shows in a star, in a FULL or RIGHT join, and in any other key. */
function asCondition({ action, at, left, right }: SplitKey, join: Tree.Join, select: Tree.Select): SqlEdit | undefined {
  const { using, type, item } = join;
  const hasStar = select.items.some((each) => each.kind === "star" && !each.operand);
  if (using?.columns.length !== 1 || hasStar || type === "FULL" || type === "RIGHT") return undefined;
  if (item.source.kind === "unnest") return undefined;
  const { first, joins = [] } = select.from ?? {};
  const isFirst = joins[0] === join;
  if (!isFirst && !qualifierOf(item)) return undefined;
  const leftSide = (isFirst && first ? qualifierOf(first) : "") + quoteIdentifier(left);
  const rightSide = qualifierOf(item) + quoteIdentifier(right);
  const on = action.compiled.sql[at.piece]?.text[using.start] === "u" ? "on" : "ON";
  return { action, at: { ...at, start: using.start, end: using.end }, text: `${on} ${leftSide} = ${rightSide}` };
}

function qualifierOf({ alias, source, operators }: Tree.FromItem): string {
  const name = operators.length > 0 || source.kind === "unnest" ? undefined : (alias ?? cteName(source));
  return name ? `${quoteIdentifier(name.name)}.` : "";
}

function cteName(source: Tree.FromItem["source"]): Tree.Identifier | undefined {
  return source.kind === "path" && source.parts.length === 1 ? source.parts[0] : undefined;
}

/** Puts the right side in a subquery that gives the key the left side's name. */
function aliasRightSide(key: SplitKey, { source, alias }: Tree.FromItem, select: Tree.Select | undefined): SqlEdit[] {
  const { action, at } = key;
  const [from, to] = [quoteIdentifier(key.right), quoteIdentifier(key.left)];
  const range = (alias ?? (source.kind === "path" ? source.parts.at(-1) : undefined))?.name;
  const qualified = nodesIn(action, at.piece, "path").filter(
    (path) =>
      path !== source && sameName(path.parts[0]?.name ?? "", range ?? "") && (!select || encloses(select, path)),
  );
  const keptAlias = !alias && range && qualified.length > 0 ? ` AS ${quoteIdentifier(range)}` : "";
  return [
    insertion(action, at.piece, source.start, `(SELECT * EXCEPT (${from}), ${from} AS ${to} FROM `),
    insertion(action, at.piece, source.end, `)${keptAlias}`),
    ...qualified.flatMap((path) => qualifiedKey(key, path, select)),
  ];
}

/** `right.key` follows the subquery, but as a select item it still gives the right side's name. */
function qualifiedKey({ action, at, left, right }: SplitKey, path: Tree.Path, select?: Tree.Select): SqlEdit[] {
  const [range, column, field] = path.parts;
  const key = sqlTextAt(action, at).replaceAll("`", "");
  if (!range || !column || !sameName(column.name, key)) return [];
  const isItem = select?.items.some((item) => item.kind === "item" && item.expression === path && !item.alias);
  const alias = isItem && !field ? ` AS ${quoteIdentifier(right)}` : "";
  const text = `${quoteIdentifier(range.name)}.${quoteIdentifier(left)}${alias}`;
  return [{ action, at: { ...at, start: path.start, end: column.end }, text }];
}
