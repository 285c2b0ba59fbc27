// What the statements of one run share: variables, temporary tables and temporary functions.
import { addTo, groupBy } from "../../text/maps";
import { unionByName } from "../model/pairing";
import { valueOf, type Column } from "../model/row";
import { loopValue, mergeInfluences, oneOf, type LoopValue, type Value } from "../model/value";
import type { DefinedRoutine, TableState } from "../pass";
import type { SqlSpan } from "../resolution";

interface TemporaryTable extends TableState {
  readonly name: string;
  readonly uses: SqlSpan[] | undefined;
}

export class Session {
  variables = new Map<string, Column>();
  tables = new Map<string, TemporaryTable>();
  readonly functions = new Map<string, DefinedRoutine>();
  /** The values of `@@dataset_project_id` and `@@dataset_id`. */
  readonly defaults: { project?: string | undefined; dataset?: string | undefined } = {};
  private openChoices = 0;
  /** The variables as they were at each BREAK or CONTINUE of the innermost loop. */
  private jumps: Map<string, Column>[] | undefined;
  /** Each variable as it was before each assignment. */
  private readonly overwritten: Column[] = [];

  /** Whether the current statement may be passed over. */
  get conditional(): boolean {
    return this.openChoices > 0;
  }

  qualify(path: readonly string[]): readonly string[] {
    const { project, dataset } = this.defaults;
    const withDataset = path.length === 1 && dataset ? [...dataset.split("."), ...path] : path;
    return withDataset.length === 2 && project ? [project, ...withDataset] : withDataset;
  }

  /** Runs something that sees only these variables, such as the body of a routine. */
  isolated<T>(variables: Map<string, Column>, run: () => T): T {
    const outer = this.variables;
    this.variables = variables;
    try {
      return run();
    } finally {
      this.variables = outer;
    }
  }

  /** Runs each branch from the present state. Afterwards everything may hold what any of them left in it. */
  anyOf(branches: readonly (() => void)[]): void {
    const { variables, tables } = this;
    const variableStates = new Map<string, Column[]>();
    const tableStates = new Map<string, TemporaryTable[]>();
    for (const branch of branches) {
      this.variables = new Map(variables);
      this.tables = new Map(tables);
      this.conditionally(branch);
      for (const [key, variable] of this.variables) addTo(variableStates, key, variable);
      for (const [key, table] of this.tables) addTo(tableStates, key, table);
    }
    this.variables = merged(variableStates, (first, all) => ({ ...first, value: oneOf(all.map(valueOf)) }));
    this.tables = merged(tableStates, (first, all) => ({ ...first, ...mergeStates(all) }));
  }

  assign(variable: Column, value: Value): void {
    this.overwritten.push(variable);
    this.variables.set(variable.key, { ...variable, value });
  }

  /** The body may fail at any statement, so in the handler a variable may hold whatever it held along the way. */
  withExceptionHandler(body: () => void, handler: () => void): void {
    const start = this.overwritten.length;
    body();
    const rescue = (): void => {
      for (const [key, earlier] of groupBy(this.overwritten.slice(start), (variable) => variable.key)) {
        const variable = this.variables.get(key);
        if (variable) this.variables.set(key, { ...variable, value: oneOf([variable, ...earlier].map(valueOf)) });
      }
      handler();
    };
    this.anyOf([rescue, () => undefined]);
  }

  /** Runs the body of a loop once. What it leaves is fed back into what it started from. */
  loop(body: () => void): void {
    const feeds: (() => void)[] = [];
    for (const [key, variable] of this.variables) {
      const { value, feed } = loopValue(variable.value);
      this.variables.set(key, { ...variable, value });
      feeds.push(() => feed(this.variables.get(key)?.value ?? value));
    }
    for (const [key, table] of this.tables) feeds.push(this.withLoopValues(key, table));
    this.anyOf([() => this.runRound(body), () => undefined]);
    for (const feed of feeds) feed();
  }

  /** Notes that the rest of the loop's body may be passed over. */
  jump(): void {
    this.jumps?.push(new Map(this.variables));
  }

  private runRound(body: () => void): void {
    const outer = this.jumps;
    const jumps: Map<string, Column>[] = (this.jumps = []);
    try {
      body();
    } finally {
      this.jumps = outer;
    }
    if (jumps.length === 0) return;
    for (const [key, variable] of this.variables) {
      const atJumps = jumps.flatMap((variables) => variables.get(key)?.value ?? []);
      this.variables.set(key, { ...variable, value: oneOf([variable.value, ...atJumps]) });
    }
  }

  /** Makes loop values of a table's columns, and gives the function that feeds them. */
  private withLoopValues(key: string, table: TemporaryTable): () => void {
    const cells: LoopValue[] = [];
    const influence = loopValue(table.influence);
    const row = table.row.mapValues((value, _, at) => (cells[at] = loopValue(value)).value);
    this.tables.set(key, { ...table, row, influence: influence.value });
    return () => {
      const after = this.tables.get(key) ?? table;
      influence.feed(after.influence);
      row.entries.forEach((entry, at) => {
        const entries = entry.kind === "column" ? after.row.find(entry.key) : after.row.stars;
        for (const each of entries) cells[at]?.feed(valueOf(each));
      });
    };
  }

  private conditionally(run: () => void): void {
    this.openChoices++;
    try {
      run();
    } finally {
      this.openChoices--;
    }
  }
}

/** A table that may be in any of these states. */
export function mergeStates(states: readonly TableState[]): TableState {
  const layouts = new Set(states.map(({ row }) => row.columns.map(({ key }) => key).join()));
  return {
    row: unionByName(states.map(({ row }) => row)),
    influence: mergeInfluences(states.map(({ influence }) => influence)),
    defined: states.every(({ defined }) => defined),
    columnsMayDiffer: layouts.size > 1 || states.some(({ columnsMayDiffer }) => columnsMayDiffer),
  };
}

function merged<T>(states: Map<string, T[]>, merge: (first: T, all: T[]) => T): Map<string, T> {
  const result = new Map<string, T>();
  for (const [key, all] of states) {
    const distinct = [...new Set(all)];
    const [first] = distinct;
    if (first !== undefined) result.set(key, distinct.length === 1 ? first : merge(first, distinct));
  }
  return result;
}
