import type { Job } from "../graph/model";
import type { CompiledAction } from "../project/action";
import type { SourceFile } from "../project/files";
import type { CatalogTable, Routine, TableSchema } from "../resolve/catalog";
import type { Resolution } from "../resolve/resolution";

/** Keeps its identity between snapshots until its file, its compiled form or a schema that it reads changes. */
export interface AnalyzedAction {
  readonly id: string;
  readonly compiled: CompiledAction;
  readonly file: SourceFile;
  /** With positions. It may mention the stand-ins for failed refs: see `isUnresolved`. */
  readonly resolution: Resolution;
  /** Without positions or stand-ins. */
  readonly job: Job;
  /** Its table as readers see it. Keeps its identity while it stays equal, which is what ends an edit's ripple. */
  readonly schema: TableSchema;
  readonly inputs: ResolverInputs;
}

/** Everything outside the action that its analysis rests on. */
export interface ResolverInputs {
  readonly tables: readonly Lookup<CatalogTable>[];
  /** Of the tables whose columns do not matter to it. */
  readonly tableIds: readonly Lookup<string>[];
  readonly routines: readonly Lookup<Routine | undefined>[];
  readonly outsideSchema: TableSchema;
  readonly warehouse: string;
}

export interface Lookup<Answer> {
  readonly path: readonly string[];
  /** The path as one text. Every lookup is checked again when the basis changes, so it is joined only once. */
  readonly written: string;
  readonly answer: Answer;
}
