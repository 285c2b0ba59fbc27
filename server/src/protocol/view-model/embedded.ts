// A view model as plain data, for the HTML export. Whatever repeats is stored once and named by its index.
import { getOrCreate, groupBy } from "../../text/maps";
import type { ChangeOverlay } from "../changes";
import type {
  Absent,
  CursorFocus,
  Direction,
  NodeFacts,
  Place,
  ProjectFacts,
  ViewColumn,
  ViewColumnRef,
  ViewEdge,
  ViewLink,
  ViewNode,
  ViewStep,
} from "../view";
import { keyOf, type ViewModel } from "./model";

/** The id of the script element that holds the data. */
export const EMBEDDED_ID = "lineage-data";

export interface Embedded {
  readonly project: ProjectFacts;
  readonly start?: Omit<CursorFocus, "project">;
  readonly overlay?: ChangeOverlay;
  readonly nodes: readonly { node: ViewNode; facts: NodeFacts; columns: readonly ViewColumn[]; absent?: Absent }[];
  readonly links: readonly ViewLink[];
  readonly texts: readonly string[];
  readonly refs: readonly EmbeddedRef[];
  readonly edges: readonly EmbeddedEdge[];
  readonly steps: readonly EmbeddedStep[];
}

export type EmbeddedRef = readonly [
  table: number,
  column: number,
  upstream: readonly number[],
  downstream: readonly number[],
  stepsByJob: readonly (readonly [job: number, ...steps: number[]])[],
  absent?: Absent,
];
export type EmbeddedEdge = readonly [from: number, to: number, job: number, kind: number, how: number];
export type EmbeddedStep = readonly [sql: number, file: number, line: number, column: number, ...reads: number[]];

const NO_FACTS: NodeFacts = { problems: [], gaps: [], assertions: [] };

export class EmbeddedModel implements ViewModel {
  readonly project: ProjectFacts;
  private readonly byId: Map<string, Embedded["nodes"][number]>;
  private readonly linksAt: Record<Direction, Map<string, ViewLink[]>>;
  private readonly refsByTable: Map<string, EmbeddedRef[]>;
  private readonly refsByKey = new Map<string, Map<string, EmbeddedRef>>();

  constructor(private readonly data: Embedded) {
    this.project = data.project;
    this.byId = new Map(data.nodes.map((entry) => [entry.node.id, entry]));
    this.linksAt = {
      upstream: groupBy(data.links, ({ to }) => to),
      downstream: groupBy(data.links, ({ from }) => from),
    };
    this.refsByTable = groupBy(data.refs, ([table]) => this.text(table));
  }

  ids(): string[] {
    return [...this.byId.keys()];
  }

  node(id: string): ViewNode | undefined {
    return this.byId.get(id)?.node;
  }

  facts(id: string): NodeFacts {
    return this.byId.get(id)?.facts ?? NO_FACTS;
  }

  links(id: string, direction: Direction): readonly ViewLink[] {
    return this.linksAt[direction].get(id) ?? [];
  }

  columns(id: string): readonly ViewColumn[] {
    return this.byId.get(id)?.columns ?? [];
  }

  edges(column: ViewColumnRef, direction: Direction): ViewEdge[] {
    const [, , upstream = [], downstream = []] = this.find(column) ?? [];
    return (direction === "upstream" ? upstream : downstream).map((index) => {
      const [from, to, job, kind, how] = this.data.edges[index] as EmbeddedEdge;
      const ends = { from: this.ref(from), to: this.ref(to) };
      return { ...ends, job: this.text(job), kind: this.text(kind) as ViewEdge["kind"], how: this.text(how) };
    });
  }

  writers(result: ViewColumnRef): string[] {
    const [, , , , stepsByJob = []] = this.find(result) ?? [];
    return stepsByJob.map(([job]) => this.text(job));
  }

  steps(job: string, result: ViewColumnRef): ViewStep[] {
    const [, , , , stepsByJob = []] = this.find(result) ?? [];
    const [, ...steps] = stepsByJob.find(([id]) => this.text(id) === job) ?? [];
    return steps.map((index) => {
      const [sql, file, line, column, ...reads] = this.data.steps[index] as EmbeddedStep;
      const place: Place = { file: this.text(file), line, column };
      return { sql: this.text(sql), place, reads: reads.map((read) => this.ref(read)) };
    });
  }

  absent(table: string, column?: string): Absent | undefined {
    return column === undefined ? this.byId.get(table)?.absent : this.find({ table, column })?.[5];
  }

  private find(wanted: ViewColumnRef): EmbeddedRef | undefined {
    const { table } = wanted;
    const keyed = (ref: EmbeddedRef): [string, EmbeddedRef] => [keyOf({ table, column: this.text(ref[1]) }), ref];
    return getOrCreate(this.refsByKey, table, () => new Map(this.refsByTable.get(table)?.map(keyed))).get(
      keyOf(wanted),
    );
  }

  private ref(index: number): ViewColumnRef {
    const [table, column] = this.data.refs[index] as EmbeddedRef;
    return { table: this.text(table), column: this.text(column) };
  }

  private text(index: number): string {
    return this.data.texts[index] ?? "";
  }
}
