// Maps SQL that JavaScript wrote to the string or template literal that holds it, in whichever file.
import { memoize } from "../text/memoize";
import { lastIndexAtOrBefore } from "../text/order";
import { encloses, touches, type Location, type Span } from "../text/span";

/** A tree in preorder, as plain numbers, since a project can have a million nodes. See `NODE_FIELDS`. */
export interface ScriptMap {
  readonly files: readonly string[];
  readonly nodes: readonly number[];
}

/**
 * An `expression` is a literal, a template or a sum, and its children are its parts. `text` is the same on both sides.
 * A `value` or a `call` is code whose result was put in; where it is known what made that, those are its children.
 */
export const NODE_KINDS = ["expression", "text", "value", "call"] as const;

/** The kind, the start and end in the SQL, the file, and the start and end in that. */
const NODE_FIELDS = 6;

interface MapNode extends Location {
  readonly kind: (typeof NODE_KINDS)[number];
  readonly compiled: Span;
  readonly children: MapNode[];
}

export interface ScriptLocation extends Location {
  /** The span holds exactly that SQL, inside one literal. */
  readonly literal: boolean;
  /** The calls that led there, the innermost first. */
  readonly calls: readonly Location[];
}

const treeOf = memoize(({ files, nodes }: ScriptMap) => {
  const [roots, open, texts]: [MapNode[], MapNode[], MapNode[]] = [[], [], []];
  for (let at = 0; at < nodes.length; at += NODE_FIELDS) {
    const [kind = 0, start = 0, end = 0, file = 0, from = 0, to = 0] = nodes.slice(at, at + NODE_FIELDS);
    const node: MapNode = {
      kind: NODE_KINDS[kind] ?? "value",
      compiled: { start, end },
      file: files[file] ?? "",
      span: { start: from, end: to },
      children: [],
    };
    while ((open.at(-1)?.compiled.end ?? Infinity) <= start) open.pop();
    (open.at(-1)?.children ?? roots).push(node);
    (node.kind === "text" ? texts : open).push(node);
  }
  return { roots, texts };
});

/** The innermost code that wrote all of the span. Nothing where no one expression did. */
export function locateInScript(map: ScriptMap, span: Span): ScriptLocation | undefined {
  const path: MapNode[] = [];
  for (let node = childAt(treeOf(map).roots, span.start); node && encloses(node.compiled, span);) {
    path.push(node);
    node = childAt(node.children, span.start);
  }
  const holder = path.pop();
  if (!holder) return undefined;
  const calls = path.flatMap(({ kind, file, span }) => (kind === "call" ? { file, span } : [])).reverse();
  const [first = holder, last = holder] =
    holder.kind === "expression" ? [partAt(holder, span, span.start), partAt(holder, span, span.end - 1)] : [];
  const start = first.kind === "text" ? first.span.start + span.start - first.compiled.start : first.span.start;
  const end = last.kind === "text" ? last.span.start + span.end - last.compiled.start : last.span.end;
  return { file: holder.file, span: { start, end: Math.max(start, end) }, literal: holder.kind === "text", calls };
}

/** Where a cursor in a literal stands in the SQL: once for each time that the literal was used. */
export function offsetsInSql(map: ScriptMap, file: string, offset: number): number[] {
  return textsFrom(map, file)
    .filter(({ span }) => touches(span, offset))
    .map(({ compiled, span }) => compiled.start + offset - span.start);
}

/** The text of a file's literals that is in the SQL, in the order of the SQL. */
export function textsFrom(map: ScriptMap, file: string): { readonly span: Span; readonly compiled: Span }[] {
  return map.files.includes(file) ? treeOf(map).texts.filter((node) => node.file === file) : [];
}

/** The part of the node's own code at one end of a span. The operands of `a + b + c` are nested, so it may lie deep. */
function partAt(node: MapNode, span: Span, offset: number): MapNode {
  const part = childAt(node.children, offset);
  const isInside = part?.file === node.file && encloses(node.span, part.span) && offset < part.compiled.end;
  if (!isInside) return node;
  return encloses(span, part.compiled) ? part : partAt(part, span, offset);
}

function childAt(nodes: readonly MapNode[], offset: number): MapNode | undefined {
  return nodes[lastIndexAtOrBefore(nodes, offset, ({ compiled }) => compiled.start)];
}
