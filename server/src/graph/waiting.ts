// Who waits for whom, at any distance. A search for each question would cost actions times actions, so each action gets
// the set of all that it waits for, made from the sets of its dependencies.
import { components, type Successors } from "./cycles";

interface Entry {
  /** Its bit in the sets. Those that it waits for have lower ones, unless they wait for it too. */
  readonly bit: number;
  readonly awaited: Uint32Array;
}

export class Waiting {
  /** Only of the actions that were asked about, and of those that they wait for. */
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly dependenciesOf: Successors) {}

  /** An action waits for itself only in a cycle. */
  waitsFor(id: string, other: string): boolean {
    const { awaited } = this.entries.get(id) ?? this.add(id);
    const bit = this.entries.get(other)?.bit;
    return bit !== undefined && ((awaited[bit >>> 5] ?? 0) & (1 << bit)) !== 0;
  }

  private add(id: string): Entry {
    const { entries, dependenciesOf } = this;
    for (const { nodes } of components([id], (each) => dependenciesOf(each).filter((other) => !entries.has(other)))) {
      const awaited = new Uint32Array(Math.ceil((entries.size + nodes.length) / 32));
      for (const node of nodes) entries.set(node, { bit: entries.size, awaited });
      for (const dependency of nodes.flatMap((node) => dependenciesOf(node)))
        include(awaited, entries.get(dependency) as Entry);
    }
    return entries.get(id) as Entry;
  }
}

function include(set: Uint32Array, { bit, awaited }: Entry): void {
  for (let word = 0; word < awaited.length; word++) (set[word] as number) |= awaited[word] as number;
  (set[bit >>> 5] as number) |= 1 << bit;
}
