// The limits of the analysis of one action. docs/analysis.md lists them.
import { withCommas } from "../text/plural";

export const LIMITS = {
  /** Columns of one relation. BigQuery allows a table 10,000. */
  columns: 100_000,
  /** Nested fields listed for one table. They count among the 10,000 that BigQuery allows. */
  fields: 10_000,
  /** Levels of nested fields, as in BigQuery. */
  fieldDepth: 15,
  /** Steps of a path that are told apart. A longer path reads all that is at that depth. */
  pathDepth: 32,
  /** Calls of routines within one another. */
  callDepth: 50,
  /** Characters of routine bodies read for all calls together. */
  inlinedText: 5_000_000,
  /** Columns copied and links followed. */
  work: 20_000_000,
};

/** Ends the analysis of a statement or a column. Its message is that of the `limit` gap. */
export class LimitError extends Error {}

export class Budget {
  private spent = 0;

  spend(work: number): void {
    this.spent += work;
    if (this.spent > LIMITS.work) throw new LimitError(limitMessage("The analysis takes", LIMITS.work, "steps"));
  }

  /** Accounts for the copying of columns into a row. */
  spendOnRow(width: number, copied = width): void {
    if (width > LIMITS.columns) throw new LimitError(limitMessage("A query has", LIMITS.columns, "columns"));
    this.spend(copied);
  }
}

export function limitMessage(subject: string, limit: number, unit: string): string {
  return `${subject} more than ${withCommas(limit)} ${unit}, which is the limit.`;
}
