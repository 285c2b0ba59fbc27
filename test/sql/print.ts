// Prints a tree as SQL, with brackets round every operator. It reads no span, except to order a definition's parts.
import { quoteIdentifier } from "../../server/src/sql/keywords";
import { childrenOf } from "../../server/src/sql/visit";

export function print(part) {
  if (!part) return "";
  if (typeof part === "string") return part;
  if (Array.isArray(part)) return part.map(print).filter(Boolean).join(" ");
  return print(part.verbatim ? childrenOf(part).map((child) => inDefinition(child, part)) : PRINTERS[part.kind](part));
}

const joined = (items, separator) => items.map(print).join(separator);
const list = (items, each = (item) => item) => joined(items.map(each), ", ");
const inBrackets = (part) => `(${print(part)})`;
const bracketList = (items, each) => items && inBrackets(list(items, each));
const clause = (keyword, part) => print(part) && [keyword, part];
const as = (alias) => clause("AS", alias);
const not = (negated) => negated && "NOT";
const named = (form) => (item) => form.replace(/name|value/g, (key) => print(item[key]));
const options = (items) => items.length > 0 && ["OPTIONS", bracketList(items, named("name = value"))];
const order = (by) => by && [by.descending ? "DESC" : "ASC", clause("NULLS", by.nulls)];
const privacy = (by) => by && ["WITH", by.name, options(by.options)];
const bound = ({ side, offset }) => [offset ?? (side !== "CURRENT ROW" && "UNBOUNDED"), side];
const keys = (node) => [clause("PARTITION BY", list(node.partitionBy)), clause("ORDER BY", list(node.orderBy))];
const aliased = (node) => [node.expression, as(node.alias), order(node.order)];
const queryBody = (body) => (body.kind === "query" ? inBrackets(body) : body.kind === "from" ? from(body) : body);
const from = (node) => clause("FROM", node);
const statements = (items) => items.map((item) => [item, ";"]);
const label = (node) => node.label && [node.label, ":"];
const string = (value) => JSON.stringify(value);
const operand = (node) => (node.kind === "subquery" || node.kind === "call" ? node : inBrackets(node));

function inDefinition(node, parent) {
  if (node.kind === "named_argument") return named("name = value")(node);
  if (node === parent.body && /^(aggregate_)?function$/.test(parent.object) && node.form !== "scalar")
    return inBrackets(node);
  if (node.kind === "query" && parent.extraQueries?.length > 0) return inBrackets(node);
  if (node.kind === "star") return ["ALL COLUMNS", node.except.length > 0 && ["EXCEPT", bracketList(node.except)]];
  return node;
}

function modifiers({ nulls, where, groupBy, having, clamped, orderBy, limit } = {}) {
  return [
    nulls && `${nulls} NULLS`,
    clause("WHERE", where),
    groupBy,
    having && ["HAVING", having.extreme, having.expression],
    clamped && ["CLAMPED BETWEEN", clamped.low, "AND", clamped.high],
    orderBy,
    limit,
  ];
}

function control(node) {
  const { keyword, operand, branches } = node;
  const branch = ({ condition, statements: items }, at) => {
    const body = statements(items);
    if (keyword === "BEGIN") return [at > 0 && "EXCEPTION WHEN ERROR THEN", body];
    if (keyword === "REPEAT") return [body, "UNTIL", condition];
    if (node.kind === "loop") return [condition && [condition, "DO"], body];
    return condition ? [keyword === "CASE" ? "WHEN" : at > 0 && "ELSEIF", condition, "THEN", body] : ["ELSE", body];
  };
  return [label(node), keyword, operand, branches.map(branch), "END", keyword !== "BEGIN" && keyword];
}

function mergeAction({ kind, assignments, columns, values }) {
  if (kind === "insert") return ["INSERT", bracketList(columns), values ? ["VALUES", bracketList(values)] : "ROW"];
  return kind === "update" ? ["UPDATE SET", list(assignments)] : "DELETE";
}

function literal({ type, text, element }) {
  if (/^(INT64|FLOAT64|BOOL|NULL|DEFAULT)$/.test(type)) return text;
  return type === "BYTES" ? `b${string(text)}` : [type, element && ["<", element, ">"], string(text)];
}

// prettier-ignore
const PRINTERS = {
  verbatim: (n) => n.text,
  identifier: (n) => (n.name.startsWith("@") ? n.name : quoteIdentifier(n.name)),
  path: (n) => joined(n.parts, "."),
  literal,
  string: (n) => string(n.value),
  parameter: (n) => n.name,
  unary: (n) => inBrackets([n.operator, n.operand]),
  binary: (n) => inBrackets(n.operands.map((each, at) => [n.operators[at - 1], each])),
  comparison: (n) => inBrackets([n.left, n.operator, n.right]),
  is: (n) => inBrackets([n.operand, "IS", not(n.negated), n.test]),
  between: (n) => inBrackets([n.operand, not(n.negated), "BETWEEN", n.low, "AND", n.high]),
  in: (n) => inBrackets([n.operand, n.operator, n.quantifier, n.form === "unnest" && "UNNEST", n.form === "subquery" ? n.candidates : bracketList(n.candidates)]),
  field: (n) => `${print(operand(n.operand))}.${print(n.field)}`,
  subscript: (n) => [operand(n.operand), "[", n.mode, n.mode ? inBrackets(n.index) : n.index, "]"],
  call: (n) => {
    const args = n.args.map((arg, at) => [arg, as(n.aliases.find(({ position }) => position === at)?.alias)]);
    const all = [...(n.modifiers?.star ? ["*"] : []), ...args, ...n.named.map(named("name => value"))];
    return [n.name, inBrackets([n.modifiers?.distinct && "DISTINCT", list(all), modifiers(n.modifiers)]), clause("OVER", n.over)];
  },
  window: (n) => inBrackets([n.base, keys(n), n.frame]),
  frame: (n) => [n.unit, "BETWEEN", bound(n.from), "AND", bound(n.to)],
  cast: (n) => [n.safe ? "SAFE_CAST" : "CAST", inBrackets([n.operand, "AS", n.type, clause("FORMAT", n.format), clause("AT TIME ZONE", n.timeZone)])],
  extract: (n) => ["EXTRACT", inBrackets([n.part, "FROM", n.operand, clause("AT TIME ZONE", n.timeZone)])],
  interval: (n) => ["INTERVAL", n.operand, n.part, clause("TO", n.to)],
  date_part: (n) => [n.name, n.weekday && inBrackets(n.weekday)],
  case: (n) => ["CASE", n.operand, n.branches.map(({ when, then }) => ["WHEN", when, "THEN", then]), clause("ELSE", n.otherwise), "END"],
  array: (n) => [n.type, "[", list(n.elements), "]"],
  struct: (n) => [n.type ?? (!n.tuple && "STRUCT"), bracketList(n.fields)],
  aliased,
  subquery: (n) => [{ array: "ARRAY", exists: "EXISTS" }[n.form], inBrackets(n.query)],
  with_expression: (n) => ["WITH", bracketList([...n.variables.map(named("name AS value")), n.body])],
  lambda: (n) => [bracketList(n.parameters), "->", n.body],
  relation: (n) => [n.object, n.path],
  type: (n) => [n.name, n.parameters.length > 0 && bracketList(n.parameters), (n.element ?? n.fields) && ["<", n.element ?? list(n.fields), ">"], n.attributes],
  typed_name: (n) => [n.mode, n.name, n.type, clause("DEFAULT", n.default), n.attributes],

  query: (n) => [n.with, queryBody(n.body), n.orderBy, n.limit, n.pipes.map((pipe) => ["|>", pipe])],
  with: (n) => ["WITH", n.recursive && "RECURSIVE", list(n.tables)],
  common_table: (n) => [n.name, "AS", inBrackets(n.query), n.depth],
  select: (n) => ["SELECT", privacy(n.privacy), n.distinct, as(n.as), list(n.items), from(n.from), n.where, n.groupBy, n.having, n.qualify, clause("WINDOW", list(n.windows))],
  distinct: () => "DISTINCT",
  item: aliased,
  star: (n) => [n.operand && [n.operand, "."], "*", n.except.length > 0 && ["EXCEPT", bracketList(n.except)], n.replace.length > 0 && ["REPLACE", bracketList(n.replace, named("value AS name"))]],
  condition: (n) => [n.keyword, n.expression],
  group_by: (n) => ["GROUP BY", n.all && "ALL", list(n.items)],
  grouping_key: aliased,
  grouping_set: (n) => [n.form !== "list" && n.form, bracketList(n.items)],
  named_window: (n) => [n.name, "AS", n.window],
  order_by: (n) => ["ORDER BY", list(n.items)],
  sort_key: (n) => [n.expression, clause("COLLATE", n.collation), order(n)],
  limit: (n) => ["LIMIT", n.count ?? "ALL", clause("OFFSET", n.offset)],
  set_operation: (n) => n.operands.map((each, at) => [n.operators[at - 1], queryBody(each)]),
  set_operator: (n) => [n.byName !== "STRICT" && n.byName, n.name, n.distinct ? "DISTINCT" : "ALL", n.byName && "BY NAME", clause("ON", bracketList(n.columns))],

  from: (n) => [n.first, n.joins],
  join: (n) => [n.type === "COMMA" ? "," : `${n.type} JOIN`, n.item, n.on, n.using],
  using: (n) => ["USING", bracketList(n.columns)],
  from_item: (n) => [n.lateral && "LATERAL", /^(query|from)$/.test(n.source.kind) ? inBrackets(n.source) : n.source, as(n.alias), n.offset, clause("FOR SYSTEM_TIME AS OF", n.systemTime), n.operators],
  offset: (n) => ["WITH OFFSET", as(n.alias)],
  unnest: (n) => ["UNNEST", inBrackets(n.array)],
  graph: (n) => ["GRAPH_TABLE", inBrackets([n.graph, n.patterns])],
  pivot: (n) => ["PIVOT", inBrackets([list(n.aggregates), "FOR", n.for, "IN", bracketList(n.values)]), as(n.alias)],
  unpivot: (n) => ["UNPIVOT", n.includeNulls && "INCLUDE NULLS", inBrackets([bracketList(n.valueColumns), "FOR", n.nameColumn, "IN", bracketList(n.groups, (group) => [bracketList(group.columns), as(group.label)])]), as(n.alias)],
  match_recognize: (n) => ["MATCH_RECOGNIZE", inBrackets([keys(n), "MEASURES", list(n.measures), n.pattern, "DEFINE", list(n.definitions, named("name AS value")), options(n.options)]), as(n.alias)],
  tablesample: (n) => ["TABLESAMPLE", n.method, inBrackets([n.size, n.unit, clause("PARTITION BY", list(n.partitionBy))]), n.seed && ["REPEATABLE", inBrackets(n.seed)]],

  extend: (n) => ["EXTEND", list(n.items), clause("WINDOW", list(n.windows))],
  pipe_set: (n) => ["SET", list(n.items, named("name = value"))],
  pipe_drop: (n) => ["DROP", list(n.columns)],
  rename: (n) => ["RENAME", list(n.items, (item) => [item.from, as(item.to)])],
  as: (n) => as(n.alias),
  aggregate: (n) => ["AGGREGATE", privacy(n.privacy), list(n.items), n.groupBy],
  pipe_call: (n) => ["CALL", n.call, as(n.alias)],
  pipe_set_operation: (n) => [n.operator, list(n.operands, inBrackets)],

  insert: (n) => ["INSERT", n.table, bracketList(n.columns), n.source],
  values: (n) => ["VALUES", list(n.rows, (row) => bracketList(row))],
  update: (n) => ["UPDATE", n.table, as(n.alias), "SET", list(n.assignments), from(n.from), n.where],
  assignment: (n) => [n.column, "=", n.value],
  delete: (n) => [n.truncate ? "TRUNCATE TABLE" : "DELETE", n.table, as(n.alias), n.where],
  merge: (n) => ["MERGE", n.table, as(n.alias), "USING", n.source, n.on, n.clauses],
  merge_clause: (n) => ["WHEN", n.when.replaceAll("_", " "), n.condition, "THEN", mergeAction(n.action)],
  declare: (n) => ["DECLARE", list(n.names), n.type, clause("DEFAULT", n.value)],
  set: (n) => ["SET", bracketList(n.names), "=", n.value],
  execute: (n) => ["EXECUTE IMMEDIATE", n.sql, clause("INTO", list(n.into)), clause("USING", list(n.using))],
  call_procedure: (n) => ["CALL", n.call],
  block: control,
  choice: control,
  loop: control,
  for: (n) => [label(n), "FOR", n.variable, "IN", inBrackets(n.query), "DO", statements(n.statements), "END FOR"],
};
