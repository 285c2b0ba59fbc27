// Importing lineage and schemas from outside the project.

export type ImportSource =
  | { readonly kind: "openlineage"; readonly paths: readonly string[] }
  | {
      readonly kind: "cdap";
      readonly url: string;
      readonly namespaces?: readonly string[];
      readonly start?: string;
      readonly end?: string;
    }
  /** A `url` gets the user's Google token, so it must never come from the workspace. */
  | { readonly kind: "bigquery"; readonly url?: string };

/** Client to server, with `ImportParams`. Gives an `ImportResult`, and can be cancelled. */
export const IMPORT_REQUEST = "sqlxLineage/import";

/** Server to client, with an `ImportProgress`. */
export const IMPORT_PROGRESS_NOTIFICATION = "sqlxLineage/import/progress";

export interface ImportParams {
  /** The project, or a file in it. */
  readonly uri: string;
  readonly source: ImportSource;
  /** The client cuts this key out of a trace of the protocol. */
  readonly secrets?: ImportSecrets;
  readonly progressId?: string;
}

export interface ImportSecrets {
  readonly token?: string;
  readonly proxy?: string;
}

export interface ImportResult {
  readonly summary: string;
  /** How many lines, jobs or tables were left out. The log names each. */
  readonly skipped: number;
  /** The jobs that were imported, by their ids in the graph. */
  readonly jobs: readonly string[];
}

export interface ImportProgress {
  readonly progressId: string;
  readonly message: string;
}
