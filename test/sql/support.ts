import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseScript } from "../../server/src/sql/parse";

const FIXTURES = "test/sql/fixtures";

/** A fixture file holds cases with a blank line between them. */
export function casesIn(file) {
  return readFileSync(join(FIXTURES, file), "utf8").replaceAll("\r\n", "\n").trim().split("\n\n");
}

export const VALID_SQL = readdirSync(join(FIXTURES, "valid")).flatMap((file) => casesIn(join("valid", file)));

/** Every object of a tree that has a span, with the nearest such object above it. */
export function nodesOf(root) {
  const nodes = [];
  const pending = [{ value: root, parent: undefined, depth: 0 }];
  for (const { value, parent, depth } of pending) {
    const isNode = "start" in value;
    if (isNode) nodes.push({ node: value, parent, depth });
    for (const child of Object.values(value)) {
      if (typeof child !== "object") continue;
      pending.push({ value: child, parent: isNode ? value : parent, depth: depth + ("kind" in value ? 1 : 0) });
    }
  }
  return nodes;
}

/** What holds for the tree of any text at all. Gives the first breach. */
export function breachIn(text) {
  const { statements, errors } = parseScript(text);
  for (const { node, parent = { start: 0, end: text.length } } of [...nodesOf(statements), ...nodesOf(errors)]) {
    if (!(parent.start <= node.start && node.start <= node.end && node.end <= parent.end)) {
      return `${node.kind} ${node.start}-${node.end} is outside ${parent.kind} ${parent.start}-${parent.end}`;
    }
    const broken = node.damaged || node.kind === "unreadable";
    if (broken && errors.length === 0) return `${node.kind} at ${node.start} is broken, with no error`;
  }
  return errors.some(({ message }) => message === "") ? "an error has no message" : undefined;
}

/** Kinds that their place in the tree already tells. */
// prettier-ignore
const UNLABELLED = new Set([
  "aliased", "assignment", "common_table", "date_part", "frame", "from_item", "group_by", "grouping_key", "grouping_set",
  "merge_clause", "named_argument", "named_window", "offset", "set_operator", "sort_key", "type", "typed_name", "using",
  "window",
]);

/** A tree on one line: `(kind key=value ...)`, leaving out spans, the keywords of definitions, and whatever is absent, false or empty. */
export function outline(value) {
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map(outline).join(", ")}]`;
  if (value.kind === "path") return value.parts.map(outline).join(".");
  if (value.kind === "identifier") return value.name || "_";
  if (value.kind === "literal" && /^(INT64|FLOAT64|BOOL|NULL|DEFAULT)$/.test(value.type)) return value.text;
  if (value.kind === "verbatim") return `«${value.text}»`;
  if (value.kind === "condition") return outline(value.expression);
  if (value.kind === "unary") return `(${value.operator} ${outline(value.operand)})`;
  if (value.kind === "comparison") return `(${outline(value.left)} ${value.operator} ${outline(value.right)})`;
  if (value.kind === "binary")
    return `(${value.operands.flatMap((operand, at) => [value.operators[at - 1] ?? [], outline(operand)].flat()).join(" ")})`;
  const entries = Object.entries(value).filter(
    ([key, child]) =>
      !["kind", "start", "end", "verbatim"].includes(key) &&
      child !== undefined &&
      child !== false &&
      !(Array.isArray(child) && child.length === 0),
  );
  const kind = UNLABELLED.has(value.kind) ? undefined : value.kind;
  const isWrapper = [undefined, "query", "item", "from"].includes(kind);
  if (isWrapper && entries.length === 1 && typeof entries[0][1] !== "boolean") return outline(entries[0][1]) || "_";
  const parts = entries.map(([key, child]) => (child === true ? key : `${key}=${outline(child)}`));
  return `(${[kind, ...parts].filter(Boolean).join(" ")})`;
}
