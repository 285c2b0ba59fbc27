import { isDeepStrictEqual } from "node:util";
import { breadthFirstIds } from "../text/breadth-first";
import { getOrCreate } from "../text/maps";
import { compareText, sortedUnique } from "../text/order";
import { SlottedList, type Indexing } from "../text/slotted-list";
import type { Job, Output } from "./model";
import { isWildcard } from "./wildcards";

export function outputsOf(job: Job): readonly Output[] {
  return job.own ? [job.own, ...job.outputs] : job.outputs;
}

type Index = "id" | "reads" | "writes" | "dependencies" | "wildcard";

const linksOf = ({ id, reads, writes, dependencies }: Job): unknown[] => [id, reads, writes, dependencies];
const groupOf = ({ origin, project }: Job): number => (origin === "dataform" ? Number(project !== undefined) : 2);

const INDEXING: Indexing<Job, Index> = {
  keys: {
    id: ({ id }) => [id],
    reads: ({ reads }) => reads,
    writes: ({ writes }) => writes,
    dependencies: ({ dependencies }) => dependencies,
    wildcard: ({ reads }) => (reads.some(isWildcard) ? [""] : []),
  },
  isAlike: (a, b) => isDeepStrictEqual(linksOf(a), linksOf(b)),
  compare: (a, b) => groupOf(a) - groupOf(b) || compareText(a.id, b.id),
};

/** The graph at the level of tables. A node is a job, a table, or both under one id. */
export class JobIndex {
  private readonly list: SlottedList<Job, Index>;
  private readonly addedNames = new Map<string, Set<string>>();

  /** An edit changes the links of few jobs, so the earlier index serves again. */
  constructor(
    readonly all: readonly Job[],
    earlier?: JobIndex,
  ) {
    const serves = earlier && !earlier.list.isSparse;
    this.list = serves ? earlier.list.followedBy(all) : SlottedList.of(all, INDEXING);
  }

  get(id: string): Job | undefined {
    const slot = this.list.slotsWith("id", id).at(-1);
    return slot === undefined ? undefined : this.list.at(slot);
  }

  readersOf(table: string): readonly Job[] {
    return this.list.itemsWith("reads", table);
  }

  writersOf(table: string): readonly Job[] {
    return this.list.itemsWith("writes", table);
  }

  dependentsOf(id: string): readonly Job[] {
    return this.list.itemsWith("dependencies", id);
  }

  get readsWildcards(): boolean {
    return this.list.slotsWith("wildcard", "").length > 0;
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
    return sortedUnique(
      [...this.list.keysIn("reads"), ...this.list.keysIn("writes")].filter((table) => !this.get(table)?.own),
    );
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
}

function ids(jobs: readonly Job[]): string[] {
  return jobs.map((job) => job.id);
}

function others(self: string, nodes: string[]): string[] {
  return sortedUnique(nodes).filter((id) => id !== self);
}
