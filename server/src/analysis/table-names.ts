import { definesTable, UNRESOLVED_DATASET, type CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { bigQueryId } from "../sources/ids";

/** Turns the paths that SQL spells into ids, and finds the actions behind them. */
export class TableNames {
  private readonly positions: ReadonlyMap<string, number>;

  /** `alike` has actions of the same ids. */
  constructor(
    private readonly project: CompiledProject,
    alike?: TableNames,
  ) {
    this.positions = alike?.positions ?? new Map(project.actions.map(({ id }, position) => [id, position]));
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

function lacksProject(path: readonly string[]): boolean {
  const isMetadata = path.at(-2)?.toUpperCase() === "INFORMATION_SCHEMA";
  if (!isMetadata) return path.length === 2;
  // `x.INFORMATION_SCHEMA.SCHEMATA` starts with a project, unless x is a region.
  return path.length === 3 && (/^region-/i.test(path[0] ?? "") || !/^SCHEMATA/i.test(path[2] ?? ""));
}
