// The results of the checks of single actions, kept for as long as they are sure to hold.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { cameOrWent, namesOf } from "../analysis/roster";
import type { Snapshot } from "../analysis/snapshot";
import { lastPart } from "../graph/column-path";
import { aspectOf, type Aspect } from "../semantics/aspects";
import { differingPositions, KeyIndex } from "../text/lists";
import { getOrCreate } from "../text/maps";
import type { BySlot } from "../text/slotted-list";
import type { Diagnostic } from "./diagnostic";
import type { Question } from "./rule";

export interface Asked {
  readonly question: Question<string[], unknown>;
  readonly keys: string[];
  readonly answer: unknown;
}

/** What the rules found in one action, and all that they learnt of the rest of the project on the way. */
export interface CheckedAction {
  readonly action: AnalyzedAction;
  readonly diagnostics: readonly Diagnostic[];
  readonly asked: readonly Asked[];
}

interface Version {
  readonly version: object;
  /** At least those whose results rest on it. */
  readonly slots: Set<number>;
}

/** The results that hold in one snapshot without a question being asked again. */
export class LastingResults {
  private readonly actions: BySlot<AnalyzedAction>;
  private readonly results: (CheckedAction | undefined)[];
  private readonly versions: Map<Aspect, Version>;
  private readonly byName: KeyIndex<CheckedAction>;

  /** `earlier` is of the same basis. It is copied, as another run may still be adding to it. */
  constructor(snapshot: Snapshot, earlier?: LastingResults) {
    this.actions = snapshot.bySlot;
    this.results = earlier ? [...earlier.results] : new Array<undefined>(this.actions.length);
    this.versions = new Map(earlier?.versions);
    this.byName = earlier?.byName ?? new KeyIndex(({ asked }) => asked.flatMap(({ keys }) => keys.map(lastPart)));
    if (!earlier) return;
    const differing = differingPositions(earlier.actions, this.actions);
    this.forget(differing);
    const names = cameOrWent(earlier.actions, this.actions, differing).flatMap(({ id, compiled }) => [
      lastPart(id),
      ...namesOf(compiled),
    ]);
    this.forget(this.byName.find([...this.results], names));
    for (const [versionOf, { version, slots }] of this.versions) {
      if (versionOf(snapshot) === version) continue;
      this.versions.delete(versionOf);
      this.forget(slots);
    }
  }

  get(slot: number): CheckedAction | undefined {
    return this.results[slot];
  }

  /** It does not last if one of its questions may look at anything. */
  keep(slot: number, result: CheckedAction, snapshot: Snapshot): void {
    const aspects = result.asked.map(({ question }) => aspectOf(question));
    const lasts = aspects.every((versionOf) => versionOf !== undefined);
    this.results[slot] = lasts ? result : undefined;
    for (const versionOf of lasts ? aspects : []) {
      const created = (): Version => ({ version: versionOf(snapshot), slots: new Set() });
      getOrCreate(this.versions, versionOf, created).slots.add(slot);
    }
  }

  private forget(slots: Iterable<number>): void {
    for (const slot of slots) this.results[slot] = undefined;
  }
}
