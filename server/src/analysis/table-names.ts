import { lastPart } from "../graph/column-path";
import type { LinkedOrigin, Target } from "../project/action";
import { definesTable, refMatches, targetId, UNRESOLVED_DATASET, type CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { bigQueryId } from "../sources/ids";
import { addTo } from "../text/maps";
import type { JoinedProject } from "./linked-actions";

/** The one matcher of names: from a path in SQL, a `ref()` or a name that a user typed, to an id and its action. */
export class TableNames {
  private readonly positions: ReadonlyMap<string, number>;
  /** By the last part of the name, with and without a prefix. */
  private readonly byName: ReadonlyMap<string, readonly string[]>;
  private readonly linkedPositions: ReadonlyMap<string, readonly number[]>;

  /** `alike` has actions of the same ids. */
  constructor(
    private readonly project: JoinedProject,
    alike?: TableNames,
  ) {
    this.positions = alike?.positions ?? new Map(project.actions.map(({ id }, position) => [id, position]));
    this.byName = alike?.byName ?? idsByName(project);
    this.linkedPositions = alike?.linkedPositions ?? linkedPositionsOf(project);
  }

  /** A caller that has the path as one text saves joining it again. With `linked`, the SQL is that project's. */
  idOf(path: readonly string[], linked?: LinkedOrigin, written = path.join(".")): string {
    const { database } = linked ?? this.project.defaults;
    const isWhole =
      !database || path[0] === UNRESOLVED_DATASET || !lacksProject(path) || (!linked && this.positions.has(written));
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
    return (this.byName.get(lastPart(name)) ?? []).flatMap((id) => this.action(id) ?? []);
  }

  /** In the project's list of actions. */
  positionOf(id: string): number | undefined {
    return this.positions.get(id);
  }

  action(id: string): CompiledAction | undefined {
    const position = this.positionOf(id);
    return position === undefined ? undefined : this.project.actions[position];
  }

  /** Of this project's action and then the linked ones. All but one of them are declarations. */
  positionsOf(id: string): readonly number[] {
    const own = this.positions.get(id);
    const linked = this.linkedPositions.get(id) ?? [];
    return own === undefined ? linked : [own, ...linked];
  }

  /** Of the action that builds it in any project, or else of the first that declares it. */
  positionInGraph(id: string): number | undefined {
    if (!this.linkedPositions.has(id)) return this.positions.get(id);
    const positions = this.positionsOf(id);
    return positions.find((position) => this.at(position).type !== "declaration") ?? positions[0];
  }

  /**
   * Of the action whose table this is. An operation without `hasOutput` has a name but no table. A declaration speaks
   * only to its own project, since its saved schema may be out of date.
   */
  positionOfDefiner(table: string, reader?: LinkedOrigin): number | undefined {
    let declarer: number | undefined;
    for (const position of this.positionsOf(table)) {
      const action = this.at(position);
      if (action.type !== "declaration" && definesTable(action)) return position;
      if (action.type === "declaration" && action.linked === reader) declarer ??= position;
    }
    return declarer;
  }

  private at(position: number): CompiledAction {
    return this.project.allActions[position] as CompiledAction;
  }
}

function linkedPositionsOf({ actions, allActions }: JoinedProject): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (let at = actions.length; at < allActions.length; at++) addTo(positions, allActions[at]?.id ?? "", at);
  return positions;
}

export function canBeReferredTo({ type, nested }: CompiledAction): boolean {
  return type !== "test" && !nested;
}

function idsByName({ actions }: CompiledProject): Map<string, string[]> {
  const ids = new Map<string, string[]>();
  for (const { id, target, refTarget } of actions) {
    addTo(ids, lastPart(target.name), id);
    if (lastPart(refTarget.name) !== lastPart(target.name)) addTo(ids, lastPart(refTarget.name), id);
  }
  return ids;
}

function lacksProject(path: readonly string[]): boolean {
  const isMetadata = path.at(-2)?.toUpperCase() === "INFORMATION_SCHEMA";
  if (!isMetadata) return path.length === 2;
  // `x.INFORMATION_SCHEMA.SCHEMATA` starts with a project, unless x is a region.
  return path.length === 3 && (/^region-/i.test(path[0] ?? "") || !/^SCHEMATA/i.test(path[2] ?? ""));
}
