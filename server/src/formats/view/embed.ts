// Asks a model everything that the page could ask, and keeps the answers.
import { FieldQuota } from "../../graph/field-quota";
import type { Absent, Direction, ViewColumnRef, ViewEdge, ViewStep } from "../../protocol/view";
import { usesOf } from "../../protocol/view-model/details";
import type { Embedded, EmbeddedEdge, EmbeddedRef, EmbeddedStep } from "../../protocol/view-model/embedded";
import { depthOf, farEnd, keyOf, MAX_NESTING, unfoldedLinks, type ViewModel } from "../../protocol/view-model/model";
import { getOrCreate } from "../../text/maps";
import type { ExportOptions } from "./diagram";

/** Numbers each distinct value in the order in which it is first seen. */
class Numbering<T> {
  readonly values: T[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(private readonly keyOfValue: (value: T) => string = String) {}

  has(value: T): boolean {
    return this.numbers.has(this.keyOfValue(value));
  }

  of(value: T): number {
    return getOrCreate(this.numbers, this.keyOfValue(value), () => this.values.push(value) - 1);
  }
}

export function embed(model: ViewModel, ids: readonly string[], { start, overlay }: ExportOptions = {}): Embedded {
  const withAssertions = new Set(ids.flatMap((id) => [id, ...model.facts(id).assertions]));
  const nodes = [...withAssertions].sort().flatMap((id) => {
    const node = model.node(id);
    if (!node) return [];
    // An assertion that was chosen without its table keeps a card of its own.
    const foldedInto =
      node.foldedInto !== undefined && withAssertions.has(node.foldedInto) ? node.foldedInto : undefined;
    const absent = absentOf((direction) =>
      unfoldedLinks(model, id, direction).filter((link) => !withAssertions.has(farEnd(link, direction))),
    );
    return { node: { ...node, foldedInto }, facts: model.facts(id), columns: model.columns(id), absent };
  });
  const links = nodes
    .flatMap(({ node }) => model.links(node.id, "upstream"))
    .filter(({ from }) => withAssertions.has(from));
  const columns = nodes.flatMap(({ node, columns }) => columns.map(({ path }) => ({ table: node.id, column: path })));
  const cards = model.ids().filter((id) => model.node(id)?.foldedInto === undefined);
  const held = cards.filter((id) => withAssertions.has(id)).length;
  const project = { ...model.project, ...(held < cards.length && { partial: { held, all: cards.length } }) };
  return { project, start, overlay, nodes, links, ...embedColumns(model, withAssertions, columns) };
}

/** Only counts, so that a partial export names nothing beyond what was chosen. */
function absentOf(lacking: (direction: Direction) => readonly unknown[]): Absent | undefined {
  const [upstream, downstream] = [lacking("upstream").length, lacking("downstream").length];
  return upstream + downstream > 0 ? { upstream, downstream } : undefined;
}

function embedColumns(
  model: ViewModel,
  tables: ReadonlySet<string>,
  listed: readonly ViewColumnRef[],
): Pick<Embedded, "texts" | "refs" | "edges" | "steps"> {
  const texts = new Numbering<string>();
  const columns = new Numbering(keyOf);
  const edges = new Numbering<EmbeddedEdge>();
  const steps = new Numbering<EmbeddedStep>();
  const unlisted = new FieldQuota();
  const isKept = (ref: ViewColumnRef): boolean =>
    columns.has(ref) || (tables.has(ref.table) && depthOf(ref.column) <= MAX_NESTING && unlisted.admits(ref));
  const numberEdges = (list: readonly ViewEdge[]): number[] =>
    list
      .filter(({ from, to }) => isKept(from) && isKept(to))
      .map(({ from, to, job, kind, how }) =>
        edges.of([columns.of(from), columns.of(to), texts.of(job), texts.of(kind), texts.of(how)]),
      );
  const numberStep = ({ sql, place, reads }: ViewStep): number => {
    const read = reads.filter(isKept).map((column) => columns.of(column));
    return steps.of([texts.of(sql), texts.of(place.file), place.line, place.column, ...read]);
  };

  for (const column of listed) columns.of(column);
  const refs: EmbeddedRef[] = [];
  // The list grows as edges lead to fields that no table lists.
  for (const column of columns.values) {
    const jobs = [...new Set(model.writers(column))].filter((job) => tables.has(job));
    const absent = absentOf((direction) =>
      direction === "upstream"
        ? [
            ...new Set(
              model.edges(column, direction).flatMap(({ from }) => (tables.has(from.table) ? [] : keyOf(from))),
            ),
          ]
        : usesOf(model, column).filter(([edge]) => !tables.has(edge?.to.table ?? "")),
    );
    const ref = [
      texts.of(column.table),
      texts.of(column.column),
      numberEdges(model.edges(column, "upstream")),
      numberEdges(model.edges(column, "downstream")),
      jobs
        .map((job) => [texts.of(job), ...model.steps(job, column).map(numberStep)] as const)
        .filter((entry) => entry.length > 1),
    ] as const;
    refs.push(absent ? [...ref, absent] : ref);
  }
  return { texts: texts.values, refs, edges: edges.values, steps: steps.values };
}
