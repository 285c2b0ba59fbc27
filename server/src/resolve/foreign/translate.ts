// Rewrites a query of another database as GoogleSQL that has the same lineage, though not the same result.
import { functionNamed } from "../../types/functions";
import { isNode, nameIn, nodesIn, type ForeignNode } from "./parser";

function isKept(name: string): boolean {
  const definition = functionNamed(name);
  return name === "IF" || definition?.kind === "aggregate" || definition?.traits.has("masks") === true;
}

/** The position of the argument that is a keyword, though the library takes it for a column. */
const KEYWORD_ARGUMENTS = new Map([
  ["TIMESTAMPDIFF", 0],
  ["TIMESTAMPADD", 0],
  ["GET_FORMAT", 0],
  ["CONVERT", 1],
]);

/** Functions that need no brackets, which it may take for columns too. */
const BARE_FUNCTION = /^(LOCALTIME(STAMP)?|CURRENT_(CATALOG|ROLE|SCHEMA|USER)|SESSION_USER)$/i;

export function toGoogleSql(select: ForeignNode): string {
  const tables = nodesIn(select.with).map(commonTable);
  const recursive = nodesIn(select.with).some((table) => table.recursive) ? "RECURSIVE " : "";
  let text = `(${selectText(select)})`;
  let previous: string | undefined;
  for (let branch = select; isNode(branch._next); branch = branch._next) {
    const [name = "union", all] = (nameIn(branch.set_op) ?? "").split(" ");
    const operator = `${name} ${all === "all" && name === "union" ? "ALL" : "DISTINCT"}`;
    // GoogleSQL wants brackets between unlike operators.
    text = `${previous && previous !== operator ? `(${text})` : text} ${operator} (${selectText(branch._next)})`;
    previous = operator;
  }
  return tables.length > 0 ? `WITH ${recursive}${tables.join(", ")} ${text}` : text;
}

function commonTable({ name, stmt, columns }: ForeignNode): string {
  return `${quoted(name)} AS (${renamed(queryText(stmt), nodesIn(columns))})`;
}

/** A column list names by position, as the first branch of a union does. */
function renamed(query: string, columns: readonly unknown[]): string {
  return columns.length === 0
    ? query
    : `SELECT ${columns.map((name) => `NULL AS ${quoted(name)}`).join(", ")} UNION ALL (${query})`;
}

function queryText(value: unknown): string {
  const [node = {}] = nodesIn(isNode(value) ? (value.ast ?? value) : value);
  return node.type === "select" ? toGoogleSql(node) : "SELECT * FROM unknown_rows()";
}

function selectText(select: ForeignNode): string {
  const { distinct, columns, from, where, groupby, having, window, orderby } = select;
  const distinctOn = isNode(distinct) ? nodesIn(distinct.columns) : [];
  const isDistinct = distinctOn.length === 0 && (isNode(distinct) ? distinct.type : distinct);
  const groups = [...nodesIn(isNode(groupby) ? (groupby.columns ?? groupby) : undefined), ...distinctOn];
  return [
    `SELECT ${isDistinct ? "DISTINCT " : ""}${columns === "*" ? "*" : nodesIn(columns).map(itemText).join(", ")}`,
    clause("FROM", nodesIn(from).map(fromText).join(" ")),
    clause("WHERE", listText(where)),
    clause("GROUP BY", listText(groups)),
    clause("HAVING", listText(having)),
    clause(
      "WINDOW",
      nodesIn(isNode(window) ? window.expr : undefined)
        .map(namedWindowText)
        .join(", "),
    ),
    clause("ORDER BY", listText(orderby)),
  ].join(" ");
}

function namedWindowText(window: ForeignNode): string {
  return `${quoted(window.name)} AS ${windowText(window)}`;
}

function windowText(window: ForeignNode): string {
  const { as_window_specification: name } = window;
  return typeof name === "string" ? quoted(name) : `(ORDER BY f(${partsText(window)}))`;
}

function itemText(item: ForeignNode): string {
  const node = item.type === "cast" ? item : item.expr;
  const alias = nameIn(item.as) ?? implicitName(node);
  return alias ? `${expressionText(node)} AS ${quoted(alias)}` : expressionText(node);
}

/** PostgreSQL names a cast after its operand, and a call after its function. */
function implicitName(node: unknown): string | undefined {
  if (!isNode(node)) return undefined;
  if (node.type === "cast")
    return isNode(node.expr) && node.expr.type === "column_ref" ? nameIn(node.expr.column) : implicitName(node.expr);
  return node.type === "function" || node.type === "aggr_func" ? nameIn(node.name)?.toLowerCase() : undefined;
}

function fromText(item: ForeignNode, at: number): string {
  const path = [item.db, item.schema, item.table].filter(Boolean).map(quoted).join(".");
  const isJoin = isNode(item.expr) && item.expr.type === "tables";
  const source = item.table
    ? path
    : isJoin && isNode(item.expr)
      ? `(${nodesIn(item.expr.expr).map(fromText).join(" ")})`
      : derivedTable(item);
  const side = /LEFT|RIGHT|FULL/i.exec(nameIn(item.join) ?? "")?.[0] ?? "";
  const using = Array.isArray(item.using) ? `USING (${item.using.map(quoted).join(", ")})` : "";
  const condition = item.on ? `ON ${expressionText(item.on)}` : using;
  const join = at === 0 ? "" : condition ? `${side} JOIN` : "CROSS JOIN";
  return `${join} ${source} ${item.as ? `AS ${quoted(item.as)}` : ""} ${condition}`;
}

/** In GoogleSQL only an array can depend on the tables beside it. */
function derivedTable({ prefix, expr }: ForeignNode): string {
  const query = `(${queryText(expr)})`;
  return nameIn(prefix)?.toUpperCase() === "LATERAL" ? `UNNEST(ARRAY(SELECT AS STRUCT * FROM ${query}))` : query;
}

function expressionText(node: unknown): string {
  if (!isNode(node)) return "NULL";
  if (node.ast) return `(${queryText(node)})`;
  switch (node.type) {
    case "column_ref":
      if (!node.table && BARE_FUNCTION.test(nameIn(node.column) ?? "")) return "f()";
      return [node.table, node.column]
        .filter(Boolean)
        .map((part) => (nameIn(part) === "*" ? "*" : quoted(part)))
        .join(".");
    case "number":
      return String(Math.abs(Number(node.value)) || 0);
    case "case":
      return `CASE ${node.expr ? expressionText(node.expr) : ""} ${nodesIn(node.args).map(branchText).join(" ")} END`;
    case "function":
    case "aggr_func":
    case "window_func":
      return callText(node);
    default:
      // An item of ORDER BY or PARTITION BY only wraps its expression.
      return node.expr && /^(expr|ASC|DESC|)$/i.test(nameIn(node.type) ?? "")
        ? expressionText(node.expr)
        : `f(${partsText(node)})`;
  }
}

function branchText({ cond, result }: ForeignNode): string {
  return `${cond ? `WHEN ${expressionText(cond)} THEN` : "ELSE"} ${expressionText(result)}`;
}

function callText({ type, name: nameNode, args, over, filter, ...rest }: ForeignNode): string {
  const name = nameIn(nameNode)?.toUpperCase() ?? "";
  const list = isNode(args) ? nodesIn(args.type === "expr_list" ? args.value : args.expr) : [];
  if (name === "EXISTS") return `EXISTS ${expressionText(list[0])}`;
  const known = isKept(name) ? name : type === "aggr_func" ? "STRING_AGG" : "f";
  const values =
    list
      .filter((node, at) => node.type !== "star" && at !== KEYWORD_ARGUMENTS.get(name))
      .map(expressionText)
      .join(", ") || "0";
  const order = clause("ORDER BY", isNode(args) ? listText(args.orderby) : "");
  const call = `${known}(${values} ${order}) ${isNode(over) ? `OVER ${windowText(over)}` : ""}`;
  const chosen = isNode(filter) ? `IF(f(${partsText(filter)}), ${call}, NULL)` : call;
  const others = partsText(rest);
  return others ? `f(${chosen}, ${others})` : chosen;
}

/** Whatever expressions a node of any other kind holds. */
function partsText(node: ForeignNode): string {
  return Object.values(node).filter(isNode).map(expressionText).join(", ");
}

function listText(value: unknown): string {
  return nodesIn(value).map(expressionText).join(", ");
}

function clause(keyword: string, text: string): string {
  return text && `${keyword} ${text}`;
}

function quoted(name: unknown): string {
  return `\`${(nameIn(name) ?? "").replace(/[\\`]/g, "\\$&")}\``;
}
