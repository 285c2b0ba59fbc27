import { lastPart } from "../graph/column-path";
import type { Target } from "../project/action";
import { definesTable, refMatches, targetId, UNRESOLVED_DATASET, type CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { bigQueryId } from "../sources/ids";
import { addTo } from "../text/maps";

/** The one matcher of names: from a path in SQL, a `ref()` or a name that a user typed, to an id and its action. */
export class TableNames {
  private readonly positions: ReadonlyMap<string, number>;
  /** By the last part of the name, with and without a prefix. */
  private readonly byName: ReadonlyMap<string, readonly string[]>;

  /** `alike` has actions of the same ids. */
  constructor(
    private readonly project: CompiledProject,
    alike?: TableNames,
  ) {
    this.positions = alike?.positions ?? new Map(project.actions.map(({ id }, position) => [id, position]));
    this.byName = alike?.byName ?? idsByName(project);
  }

  /** A caller that has the path as one text saves joining it again. */
  idOf(path: readonly string[], written = path.join(".")): string {
    // Legacy SQL and `bq` write project:dataset.table.
    if (path.at(-2)?.includes(":") && bigQueryId(written) !== written) return bigQueryId(written);
    const { database } = this.project.defaults;
    if (!database || path[0] === UNRESOLVED_DATASET || !lacksProject(path) || this.positions.has(written))
      return written;
    return `${database}.${written}`;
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

  /** Of the action whose table this is. An operation without `hasOutput` has a name but no table. */
  positionOfDefiner(table: string): number | undefined {
    const action = this.action(table);
    return action && definesTable(action) ? this.positionOf(table) : undefined;
  }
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
