// Columns that are known to exist only because something reads them.
import { addTo } from "../text/maps";
import { columnNamed, topLevelName } from "./column-path";
import type { JobIndex } from "./job-index";
import type { KnownColumns, Output } from "./model";
import { starsThatMayHave } from "./stars";

/** Names by their lower case. */
type Names = Map<string, string>;

/** Finds the columns that a table must have because something downstream reads them, also through open stars. */
export class ColumnInference {
  private readonly demanded = new Map<string, Names>();

  constructor(
    private readonly jobs: JobIndex,
    private readonly knownColumns: (table: string) => KnownColumns,
  ) {}

  /** Top-level names, sorted. They may include names that are known anyway. */
  namesDemandedOf(table: string): string[] {
    if (!this.demanded.has(table)) this.settle(table);
    return [...(this.demanded.get(table)?.values() ?? [])].sort();
  }

  /** Settles the table together with all that it reaches through stars. A worklist, since stars can form a cycle. */
  private settle(start: string): void {
    const feeding = new Map<string, { output: Output; source: string }[]>();
    const unsettled = new Set([start]);
    for (const table of unsettled) {
      this.demanded.set(table, this.namesUsedDirectly(table));
      for (const output of this.outputsStarring(table)) {
        addTo(feeding, output.table, { output, source: table });
        if (!this.demanded.has(output.table)) unsettled.add(output.table);
      }
    }

    const pending = [...feeding.keys()].reverse().flatMap((table) => {
      const names = [...(this.demanded.get(table)?.values() ?? []), ...this.knownColumns(table).names];
      return names.map((name) => ({ table, name }));
    });
    for (const { table, name } of pending) {
      if (this.jobs.isAddedLater(table, name)) continue;
      for (const { output, source } of feeding.get(table) ?? []) {
        const names = this.demanded.get(source);
        if (names && surelyComesFrom(source, output, name) && add(names, name)) pending.push({ table: source, name });
      }
    }
  }

  private namesUsedDirectly(table: string): Names {
    const names: Names = new Map();
    for (const job of this.jobs.touching(table)) {
      for (const use of job.uses) if (use.table === table) add(names, topLevelName(use.column));
    }
    return names;
  }

  /** Only a table's one definition shows where all its columns come from; an INSERT may fill just some. */
  private outputsStarring(table: string): Output[] {
    return this.jobs
      .readersOf(table)
      .flatMap((job) => job.own ?? [])
      .filter(({ stars }) => stars.some(({ from }) => from.some((source) => source.table === table)));
  }
}

function surelyComesFrom(table: string, output: Output, name: string): boolean {
  if (columnNamed(output.columns, name)) return false;
  const [star, rival] = starsThatMayHave(output, name);
  return !rival && star !== undefined && star.from.some((source) => source.table === table && source.column === "");
}

/** Keeps the first spelling in sort order, so that the result does not depend on the order of discovery. */
function add(names: Names, name: string): boolean {
  const spelling = names.get(name.toLowerCase());
  if (spelling !== undefined && spelling <= name) return false;
  names.set(name.toLowerCase(), name);
  return true;
}
