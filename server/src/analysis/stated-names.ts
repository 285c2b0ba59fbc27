// Names as people write them in sqlx-lineage.yaml: an action's name, dataset.table, a full id or NAMESPACE/NAME.
import type { ColumnRef } from "../graph/model";
import { definesTable, type CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { CONFIG_FILE } from "../project/config";
import type { ProjectFiles } from "../project/files";
import { spanOfKey, yamlOf } from "../project/settings";
import { asTableId, bigQueryId } from "../sources/ids";
import type { FileProblem } from "../text/errors";
import { START_OF_FILE } from "../text/span";
import { didYouMean, nearest } from "../text/spelling";
import type { TableNames } from "./table-names";

/** The path of a key in the file. */
export type Key = readonly (string | number)[];

/** A name that cannot be settled gives nothing, and a problem at its key. */
export class StatedNames {
  readonly problems: FileProblem[] = [];

  constructor(
    private readonly files: ProjectFiles,
    private readonly project: CompiledProject,
    private readonly names: TableNames,
  ) {}

  action(written: string, key: Key): CompiledAction | undefined {
    const matches = this.names.named(written);
    if (matches.length === 1) return matches[0];
    if (matches.length > 1) this.reportAmbiguous(written, matches, key);
    else this.reportAbsent(key, `No action is named "${written}".${this.suggestion(written)}`);
    return undefined;
  }

  table(written: string, key: Key): string | undefined {
    const ids = this.tablesNamed(written);
    if (ids.length === 1) return ids[0];
    if (ids.length > 1) this.reportAmbiguous(written, this.definersNamed(written), key);
    else
      this.reportAbsent(
        key,
        `No action has a table named "${written}".${this.suggestion(written) || " Write another table as dataset.table."}`,
      );
    return undefined;
  }

  /** `TABLE.COLUMN`, where the table is one of `listed` or an action's. A bare name is a column of `fallback`. */
  column(written: string, key: Key, listed: readonly string[], fallback?: string): ColumnRef | undefined {
    if (fallback !== undefined && !written.includes(".")) return { table: fallback, column: written };
    const readings = [...written.matchAll(/\.(?=.)/g)]
      .map(({ index }) => ({ name: written.slice(0, index), column: written.slice(index + 1) }))
      .reverse();
    for (const { name, column } of readings) {
      const [table, rival] = this.tablesNamed(name).filter((id) => listed.includes(id));
      if (table !== undefined && rival === undefined) return { table, column };
    }
    const reading = readings.find(({ name }) => this.definersNamed(name).length > 0);
    if (!reading) this.reportAbsent(key, `"${written}" must be TABLE.COLUMN, of an action, an input or an output.`);
    const table = reading && this.table(reading.name, key);
    return reading && table !== undefined ? { table, column: reading.column } : undefined;
  }

  report(key: Key, cause: string): void {
    const file = this.files.get(CONFIG_FILE);
    const span = file ? spanOfKey(yamlOf(file), key) : START_OF_FILE;
    this.problems.push({ file: CONFIG_FILE, span, message: `${key.join(".")}: ${cause}` });
  }

  /** While some of the project does not compile, the name may be right. */
  private reportAbsent(key: Key, cause: string): void {
    if (!this.project.mayLackActions) this.report(key, cause);
  }

  private suggestion(written: string): string {
    return didYouMean(
      nearest(
        written,
        this.project.actions.map(({ refTarget }) => refTarget.name),
      ),
    );
  }

  private reportAmbiguous(written: string, matches: readonly CompiledAction[], key: Key): void {
    this.report(key, `"${written}" may be any of ${matches.map(({ id }) => id).join(", ")}. Name one.`);
  }

  private tablesNamed(written: string): string[] {
    if (written.includes("/")) return [asTableId(written)];
    const name = bigQueryId(written);
    const definers = this.definersNamed(name);
    if (definers.length > 0) return definers.map(({ id }) => id);
    return name.includes(".") ? [asTableId(this.names.idOf(name.split(".")))] : [];
  }

  private definersNamed(written: string): CompiledAction[] {
    return this.names.named(written).filter(definesTable);
  }
}
