/** What a client may pass as `initializationOptions`. */
export interface InitializationOptions {
  /** False keeps all project code from running. */
  readonly trusted?: boolean;
  /** The client understands this server's own notifications and commands. */
  readonly extended?: boolean;
  /** The roots of the projects outside the workspace that the user has agreed to link. */
  readonly allowedProjects?: readonly string[];
}

/** Server to client, with `{ root }`: one more for `allowedProjects`. */
export const PROJECT_ALLOWED_NOTIFICATION = "sqlxLineage/projectAllowed";

/** Server to client, whenever any of it changes. */
export const STATUS_NOTIFICATION = "sqlxLineage/status";

export interface StatusParams {
  readonly projects: readonly ProjectStatus[];
}

export interface ProjectStatus {
  readonly rootUri: string;
  readonly name: string;
  readonly state: "compiling" | "ready" | "untrusted" | "failed";
  /** Why it failed. */
  readonly message?: string;
  readonly actions: number;
  readonly errors: number;
  readonly warnings: number;
  /** How many tables have a saved schema. */
  readonly schemas: number;
  /** Whether Dataform itself reports lineage. `old-core` is a request that the project's core cannot honour. */
  readonly lineage: "enabled" | "disabled" | "unset" | "invalid" | "old-core";
}
