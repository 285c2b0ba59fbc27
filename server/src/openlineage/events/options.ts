import type { Repository } from "./source-location";

/** What the events say. */
export interface EventOptions {
  /** Only the links that hosted Dataform reports: from an action's declared dependencies to its table. */
  readonly asDataform?: boolean;
  /** Also the links found in operations without `hasOutput`. */
  readonly operationWrites?: boolean;
  /** Which tables get a schema facet. By default those whose columns are all known, and those that Marquez needs. */
  readonly schemas?: "auto" | "complete" | "partial" | "none";
  /** False leaves the SQL text out. */
  readonly sql?: boolean;
  /** Send the values of variables in place of placeholders. */
  readonly varValues?: boolean;
  readonly jobEvents?: boolean;
  readonly namespace?: string;
}

/** The options, and what the events take from outside the project. */
export interface EventContext extends EventOptions {
  /** The variables that the command line gave. */
  readonly vars?: Readonly<Record<string, string>>;
  /** The ids of the actions that have a fault. */
  readonly faulty: ReadonlySet<string>;
  readonly repository?: Repository;
  readonly parent?: Parent;
  readonly jobTags?: Readonly<Record<string, string>>;
  readonly runTags?: Readonly<Record<string, string>>;
}

export interface RunRef {
  readonly run: { readonly runId: string };
  readonly job: { readonly namespace: string; readonly name: string };
}

export interface Parent extends RunRef {
  readonly root: RunRef;
}
