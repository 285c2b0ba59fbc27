import { lastPart } from "../graph/column-path";
import type { LinkedOrigin, Target } from "../project/action";
import { definesTable, refMatches, targetId, UNRESOLVED_DATASET, type CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { bigQueryId } from "../sources/ids";
import type { Roster } from "./roster";

/** The one matcher of names: from a path in SQL, a `ref()` or a name that a user typed, to an id and its action. */
export class TableNames {
  constructor(
    private readonly project: CompiledProject,
    private readonly roster: Roster,
  ) {}

  /** A caller that has the path as one text saves joining it again. With `linked`, the SQL is that project's. */
  idOf(path: readonly string[], linked?: LinkedOrigin, written = path.join(".")): string {
    const { database } = linked ?? this.project.defaults;
    const isWhole =
      !database ||
      path[0] === UNRESOLVED_DATASET ||
      !lacksProject(path) ||
      (!linked && this.slotOf(written) !== undefined);
    // Legacy SQL and `bq` write project:dataset.table.
    const isLegacy = path.at(-2)?.includes(":") && bigQueryId(written) !== written;
    const id = isLegacy ? bigQueryId(written) : isWhole ? written : `${database}.${written}`;
    return linked?.ids.get(id) ?? id;
  }

  /** What `ref()` finds. Dataform matches the names before suffixes and prefixes. */
  matching(written: Target): CompiledAction[] {
    return this.candidates(written.name).filter((each) => canBeReferredTo(each) && refMatches(written, each.refTarget));
  }

  /** For a name as people type it: an id, or the end of one, with or without a suffix or a prefix. */
  named(typed: string): CompiledAction[] {
    const exact = this.action(typed);
    const endsWithIt = (id: string): boolean => `.${id}`.endsWith(`.${typed}`);
    return exact
      ? [exact]
      : this.candidates(typed).filter(({ id, refTarget }) => [id, targetId(refTarget)].some(endsWithIt));
  }

  private candidates(name: string): CompiledAction[] {
    return this.roster.itemsWith("name", lastPart(name)).filter(({ linked }) => !linked);
  }

  /** Of this project's action. Those of the linked ones come after it. */
  slotOf(id: string): number | undefined {
    const slot = this.roster.slotsWith("id", id)[0];
    return slot === undefined || this.roster.at(slot).linked ? undefined : slot;
  }

  action(id: string): CompiledAction | undefined {
    const slot = this.slotOf(id);
    return slot === undefined ? undefined : this.roster.at(slot);
  }

  /** Of the action that builds it in any project, or else of the first that declares it. */
  slotInGraph(id: string): number | undefined {
    const slots = this.roster.slotsWith("id", id);
    return slots.find((slot) => this.roster.at(slot).type !== "declaration") ?? slots[0];
  }

  /**
   * Of the action whose table this is. An operation without `hasOutput` has a name but no table. A declaration speaks
   * only to its own project, since its saved schema may be out of date.
   */
  slotOfDefiner(table: string, reader?: LinkedOrigin): number | undefined {
    let declarer: number | undefined;
    for (const slot of this.roster.slotsWith("id", table)) {
      const action = this.roster.at(slot);
      if (action.type !== "declaration" && definesTable(action)) return slot;
      if (action.type === "declaration" && action.linked === reader) declarer ??= slot;
    }
    return declarer;
  }
}

export function canBeReferredTo({ type, nested }: CompiledAction): boolean {
  return type !== "test" && !nested;
}

function lacksProject(path: readonly string[]): boolean {
  const isMetadata = path.at(-2)?.toUpperCase() === "INFORMATION_SCHEMA";
  if (!isMetadata) return path.length === 2;
  // `x.INFORMATION_SCHEMA.SCHEMATA` starts with a project, unless x is a region.
  return path.length === 3 && (/^region-/i.test(path[0] ?? "") || !/^SCHEMATA/i.test(path[2] ?? ""));
}
