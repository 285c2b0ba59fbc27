import { isDeepStrictEqual } from "node:util";
import { breadthFirstIds } from "../text/breadth-first";
import { addTo, getOrCreate } from "../text/maps";
import { sortedUnique } from "../text/order";
import type { Job, Output } from "./model";

export function outputsOf(job: Job): readonly Output[] {
  return job.own ? [job.own, ...job.outputs] : job.outputs;
}

/** Positions in the list of jobs, so that it holds for any list whose jobs have the same links. */
class Adjacency {
  readonly byId = new Map<string, number>();
  readonly readers = new Map<string, number[]>();
  readonly writers = new Map<string, number[]>();
  readonly dependents = new Map<string, number[]>();

  constructor(jobs: readonly Job[]) {
    for (const [position, job] of jobs.entries()) {
      this.byId.set(job.id, position);
      for (const table of job.reads) addTo(this.readers, table, position);
      for (const table of job.writes) addTo(this.writers, table, position);
      for (const id of job.dependencies) addTo(this.dependents, id, position);
    }
  }
}

function hasSameLinks(a: Job, b: Job | undefined): boolean {
  const linksOf = ({ id, reads, writes, dependencies }: Job): unknown[] => [id, reads, writes, dependencies];
  return a === b || (b !== undefined && isDeepStrictEqual(linksOf(a), linksOf(b)));
}

/** The graph at the level of tables. A node is a job, a table, or both under one id. */
export class JobIndex {
  private readonly adjacency: Adjacency;
  private readonly addedNames = new Map<string, Set<string>>();

  /** Most edits change only columns, and then the index of the version before serves again. */
  constructor(
    readonly all: readonly Job[],
    earlier?: JobIndex,
  ) {
    const isAlike = earlier?.all.length === all.length && all.every((job, at) => hasSameLinks(job, earlier.all[at]));
    this.adjacency = isAlike ? earlier.adjacency : new Adjacency(all);
  }

  get(id: string): Job | undefined {
    const position = this.adjacency.byId.get(id);
    return position === undefined ? undefined : this.all[position];
  }

  readersOf(table: string): readonly Job[] {
    return this.jobsAt(this.adjacency.readers.get(table));
  }

  writersOf(table: string): readonly Job[] {
    return this.jobsAt(this.adjacency.writers.get(table));
  }

  dependentsOf(id: string): readonly Job[] {
    return this.jobsAt(this.adjacency.dependents.get(id));
  }

  /** The jobs that can name a column of the table: an UPDATE does so without reading it. */
  touching(table: string): Job[] {
    return [...new Set([...this.readersOf(table), ...this.writersOf(table)])];
  }

  /** The wildcards through which the table is read. */
  wildcardsOver(table: string): string[] {
    return sortedUnique(this.readersOf(table).flatMap(({ shards }) => shards?.get(table)?.wildcards ?? []));
  }

  /** The columns that other jobs add to the table once it is made. */
  columnsAddedTo(table: string): string[] {
    const added = this.writersOf(table).flatMap(({ addedColumns = [] }) => addedColumns);
    return added.flatMap((ref) => (ref.table === table ? ref.column : []));
  }

  isAddedLater(table: string, column: string): boolean {
    const namesOf = (): Set<string> => new Set(this.columnsAddedTo(table).map((name) => name.toLowerCase()));
    return getOrCreate(this.addedNames, table, namesOf).has(column.toLowerCase());
  }

  /** The tables that are read or written although no job defines them. */
  externalTables(): string[] {
    const { readers, writers } = this.adjacency;
    return sortedUnique([...readers.keys(), ...writers.keys()].filter((table) => !this.get(table)?.own));
  }

  /** One hop, declared or real. */
  upstreamOf(id: string): string[] {
    const job = this.get(id);
    return others(id, [...(job?.dependencies ?? []), ...(job?.reads ?? []), ...ids(this.writersOf(id))]);
  }

  downstreamOf(id: string): string[] {
    return others(id, [...ids(this.dependentsOf(id)), ...ids(this.readersOf(id)), ...(this.get(id)?.writes ?? [])]);
  }

  /** The starts, and every node at any distance from them. */
  reach(starts: readonly string[], direction: "upstream" | "downstream"): string[] {
    const neighbours = (id: string): string[] =>
      direction === "upstream" ? this.upstreamOf(id) : this.downstreamOf(id);
    return [...breadthFirstIds(starts, neighbours)].map(({ node }) => node);
  }

  private jobsAt(positions: readonly number[] = []): Job[] {
    return positions.map((position) => this.all[position] as Job);
  }
}

function ids(jobs: readonly Job[]): string[] {
  return jobs.map((job) => job.id);
}

function others(self: string, nodes: string[]): string[] {
  return sortedUnique(nodes).filter((id) => id !== self);
}
