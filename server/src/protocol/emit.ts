// Emitting from the editor: the client asks for a plan, has the user confirm what needs it, and then asks to send.

/** Client to server: `EmitParams`, answered by `EmitPlan`. Nothing is sent. */
export const PLAN_REQUEST = "sqlxLineage/emit/plan";
/** Client to server: `EmitParams`, answered by `EmitPreview`. */
export const PREVIEW_REQUEST = "sqlxLineage/emit/preview";
/** Client to server: `SendParams`, answered by `EmitSummary`, also when it is cancelled. */
export const SEND_REQUEST = "sqlxLineage/emit/send";
/** Client to server: `EmitParams`, answered by the URLs that a key can belong to, whatever state the project is in. */
export const ENDPOINTS_REQUEST = "sqlxLineage/emit/endpoints";
/** Client to server: the `uri` of a project, answered by how many events wait to be resent. */
export const WAITING_REQUEST = "sqlxLineage/emit/waiting";
/** Server to client: `EmitProgress`. */
export const PROGRESS_NOTIFICATION = "sqlxLineage/emit/progress";

/** `kept` is the events that earlier emits could not deliver. */
export type EmitScope = "project" | "action" | "upstream" | "downstream" | "kept";

export interface EmitParams {
  /** The project's folder or a file in it. */
  readonly uri: string;
  /** The id of the action that `scope` starts from. Without it, the actions of the file. */
  readonly action?: string;
  readonly scope: EmitScope;
  readonly settings: EmitSettings;
  /** Where to look for openlineage.yml after the project's folder. */
  readonly workspaceFolder?: string;
}

export interface EmitSettings {
  readonly transport?: "http" | "gcplineage" | "console" | "file";
  readonly url?: string;
  readonly output?: string;
  readonly googleProject?: string;
  /** Who chose the four above. */
  readonly chosenBy?: "user" | "workspace";
  readonly catalog?: "marquez" | "datahub" | "openmetadata" | "atlan" | "generic";
  readonly googleLocation?: string;
  readonly gzip?: boolean;
  readonly timeoutSeconds?: number;
  readonly namespace?: string;
  readonly schemas?: "auto" | "complete" | "partial" | "none";
  readonly sql?: boolean;
  readonly varValues?: boolean;
  readonly asDataform?: boolean;
  readonly operationWrites?: boolean;
  readonly jobEvents?: boolean;
}

/** What the user is told. */
export interface EmitNotice {
  readonly message: string;
  readonly severity: "info" | "warning" | "error";
  /** The setting that stands in the way. Its line counts from 0. */
  readonly setting?: { readonly uri: string; readonly line: number };
}

export interface EmitPlan {
  /** Why nothing will be sent. */
  readonly refusal?: EmitNotice;
  readonly events: number;
  /** Empty when nothing names a destination. */
  readonly destinations: readonly PlannedDestination[];
}

export interface PlannedDestination {
  readonly type: NonNullable<EmitSettings["transport"]>;
  /** It holds no secret. For HTTP it is the endpoint's URL, to which a key is tied. */
  readonly label: string;
  /** The label and whatever else decides who gets to see the events. This is what a user confirms. */
  readonly description: string;
  readonly fromWorkspace: boolean;
  /** Kept events would go here in place of the catalog that they were meant for. The user confirms that each time. */
  readonly isRedirected?: boolean;
  /** What a user must know before the first emit. */
  readonly notice?: string;
}

export interface SendParams extends EmitParams {
  /** The descriptions of the plan. If the destinations have changed since, nothing is sent. */
  readonly confirmed: readonly string[];
  /** The client cuts this key out of a trace of the protocol. */
  readonly secrets?: EmitSecrets;
  readonly progressId?: number;
}

export interface EmitSecrets {
  /** By the label of their destination. */
  readonly keys: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly proxy?: string;
}

export interface EmitProgress {
  readonly progressId: number;
  readonly settled: number;
  readonly total: number;
}

export interface EmitPreview {
  /** An array of events. */
  readonly json: string;
  readonly events: number;
  /** What the events leave out, and whether an emit would refuse to send them. */
  readonly notice?: EmitNotice;
}

export interface EmitSummary {
  /** Events. */
  readonly sent: number;
  readonly failed: number;
  readonly notice: EmitNotice;
  /** Some actions have no events because of a fault. */
  readonly heldBack: boolean;
  readonly cancelled: boolean;
  /** A server refused the credentials. */
  readonly denied: boolean;
  /** The whole account, for the log. */
  readonly lines: readonly string[];
}
