// What the graph page, the extension and the server say to each other. The page asks only for what it shows.
import type { ChangeOverlay } from "./changes";

export const VIEW_QUERY = "sqlxLineage/view/query";
export const VIEW_FOCUS = "sqlxLineage/view/target";
export const VIEW_EXPORT = "sqlxLineage/view/export";
/** With the `uri` of a project. Gives a `SampleColumn`, or null. */
export const SAMPLE_COLUMN = "sqlxLineage/view/sample";
/** Server to client, with the `uri` of a project that has been analysed anew. */
export const VIEW_CHANGED = "sqlxLineage/view/changed";

export const DIRECTIONS = ["upstream", "downstream"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export type NodeKind =
  | "table"
  | "view"
  | "incremental"
  | "materialized_view"
  | "assertion"
  | "operations"
  | "declaration"
  | "notebook"
  | "data_preparation"
  | "property_graph"
  | "test"
  | "external"
  | "job"
  | "consumer";

export interface ViewNode {
  readonly id: string;
  readonly name: string;
  /** The dataset or, outside BigQuery, the namespace. */
  readonly dataset: string;
  readonly kind: NodeKind;
  /** Absent for a Dataform action and for an outside table. */
  readonly origin?: "openlineage" | "cdap" | "stated";
  /** For an action of a linked project: that project's name. */
  readonly project?: string;
  /** The id before suffixes and prefixes, where that differs. */
  readonly refId?: string;
  readonly file?: string;
  readonly tags?: readonly string[];
  readonly errors?: number;
  readonly warnings?: number;
  /** How many assertions are folded into it. */
  readonly assertions?: number;
  /** The table that this assertion is folded into. */
  readonly foldedInto?: string;
  /** Why Dataform reports no lineage links for it. */
  readonly silent?: string;
}

/** Dataform tells the catalog of `reported` and `unread` links. `imported` ones belong to a job outside Dataform. */
export type LinkKind = "reported" | "sqlOnly" | "unread" | "imported";

export interface ViewLink {
  readonly from: string;
  readonly to: string;
  readonly kind: LinkKind;
}

/** Stands for the columns of an open table whose names are not known. */
export const STAR = "*";
/** Stands for the choice of a table's rows, which joins and filters have a part in. */
export const ROWS = "";

export interface ViewColumnRef {
  readonly table: string;
  /** A dotted path, `STAR` or `ROWS`. */
  readonly column: string;
}

export interface ViewColumn {
  readonly path: string;
  /** What to call it, where the path would mislead. */
  readonly label?: string;
  /** Short enough for a card: `STRUCT[]`. */
  readonly type?: string;
  /** As BigQuery spells it, where all of it is known. */
  readonly exactType?: string;
  readonly description?: string;
  readonly inferred?: true;
  /** Why its sources may be incomplete. */
  readonly unknown?: string;
}

export interface ViewEdge {
  readonly from: ViewColumnRef;
  readonly to: ViewColumnRef;
  readonly job: string;
  readonly kind: "direct" | "indirect" | "possible";
  /** OpenLineage's subtype, such as `AGGREGATION`. */
  readonly how: string;
  /** The JSON keys of `from` that are read, where only some are. */
  readonly keys?: readonly string[];
}

/** Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface ViewProblem {
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly place: Place;
}

/** One expression or clause on the way to a column. */
export interface ViewStep {
  readonly sql: string;
  readonly place: Place;
  readonly reads: readonly ViewColumnRef[];
}

export interface NodeFacts {
  readonly description?: string;
  readonly place?: Place;
  readonly problems: readonly ViewProblem[];
  /** Why its lineage may be incomplete. */
  readonly gaps: readonly string[];
  readonly assertions: readonly string[];
}

export interface ProjectFacts {
  readonly name: string;
  readonly trusted: boolean;
  readonly actions: number;
  /** Whether the project's settings turn lineage reporting off. */
  readonly optedOut: boolean;
  /** The first fault that kept a file from compiling. */
  readonly failure?: ViewProblem;
  /** Set for an export of part of the project: how many of its cards that holds, and how many there are. */
  readonly partial?: { readonly held: number; readonly all: number };
}

export interface Expansion {
  readonly id: string;
  readonly direction: Direction;
  /** How many more neighbours to show. */
  readonly count: number;
}

export interface FocusQuery {
  readonly kind: "focus";
  readonly centers: readonly string[];
  readonly hops: number;
  readonly expansions: readonly Expansion[];
  /** Which cards list their columns, where `opened` does not say. */
  readonly columns: "center" | "near" | "all" | "none";
  readonly opened: readonly (readonly [id: string, open: boolean])[];
  readonly column?: ViewColumnRef;
  readonly indirect: boolean;
}

/** How many neighbours, sources or uses a partial export lacks. */
export type Absent = Readonly<Record<Direction, number>>;

export interface FocusNode extends ViewNode {
  /** Neighbours that are not shown. */
  readonly hidden: Readonly<Record<Direction, number>>;
  /** Neighbours that a partial export lacks. */
  readonly absent?: Absent;
  readonly hasColumns: boolean;
  /** Present when the card is open. Parents stand before their fields. */
  readonly columns?: readonly ViewColumn[];
}

export interface ColumnPath {
  readonly columns: readonly ViewColumnRef[];
  readonly edges: readonly ViewEdge[];
  /** Tables on the path that there was no room for. What lies beyond them is not counted. */
  readonly omitted: number;
  /** It goes on beyond what a partial export holds. */
  readonly leavesPage?: boolean;
}

export interface Focus {
  readonly project: ProjectFacts;
  readonly nodes: readonly FocusNode[];
  readonly links: readonly ViewLink[];
  /** Between open cards. */
  readonly edges: readonly ViewEdge[];
  /** Absent when no column is selected, or when it does not exist at the moment. */
  readonly path?: ColumnPath;
}

export interface Overview {
  readonly project: ProjectFacts;
  readonly nodes: readonly ViewNode[];
  readonly links: readonly ViewLink[];
}

export interface Neighbour {
  readonly node: ViewNode;
  readonly link: LinkKind;
  /** How many neighbours it has further in the same direction. */
  readonly beyond: number;
}

export interface NodeDetails extends NodeFacts, Readonly<Record<Direction, readonly Neighbour[]>> {
  readonly node: ViewNode;
  readonly absent?: Absent;
}

/** What one job does to make one column. */
export interface ViewDerivation {
  readonly job: string;
  readonly result: ViewColumnRef;
  readonly edges: readonly ViewEdge[];
  readonly steps: readonly ViewStep[];
}

export interface ColumnDetails {
  readonly column: ViewColumn;
  readonly incoming: readonly ViewDerivation[];
  readonly outgoing: readonly ViewDerivation[];
  /** How many outgoing derivations there are in all. */
  readonly uses: number;
  /** `uses` counts these too. */
  readonly absent?: Absent;
}

export interface SearchHit {
  readonly node: ViewNode;
  readonly column?: string;
}

export interface SearchResult {
  readonly hits: readonly SearchHit[];
  /** With the matches that there was no room for. */
  readonly total: number;
  readonly isPartial: boolean;
}

export type ViewQuery =
  | FocusQuery
  | { readonly kind: "overview" }
  | { readonly kind: "node"; readonly id: string }
  | { readonly kind: "column"; readonly column: ViewColumnRef; readonly limit: number }
  | { readonly kind: "search"; readonly text: string };

export interface ViewAnswers {
  readonly focus: Focus;
  readonly overview: Overview;
  readonly node: NodeDetails | null;
  readonly column: ColumnDetails | null;
  readonly search: SearchResult;
}

export type AnswerTo<Query extends ViewQuery> = ViewAnswers[Query["kind"]];

export interface CursorFocus {
  /** The URI of the project's folder. */
  readonly project: string;
  readonly action?: string;
  readonly column?: ViewColumnRef;
}

/** A column to try things on: it has sources, and another action names it. */
export interface SampleColumn {
  readonly action: string;
  readonly column: string;
  /** Where its action gives it its name. */
  readonly uri: string;
  readonly range: Record<"start" | "end", { readonly line: number; readonly character: number }>;
}

export interface CursorFocusParams {
  readonly uri: string;
  readonly position?: { readonly line: number; readonly character: number };
}

export interface ViewQueryParams {
  readonly uri: string;
  readonly query: ViewQuery;
}

export type TextFormat = "mermaid" | "dot" | "csv" | "html";
export type ExportFormat = TextFormat | "svg" | "png";

export interface ViewExportParams {
  readonly uri: string;
  readonly format: TextFormat;
  readonly ids: readonly string[];
  /** Where an HTML export opens. */
  readonly start?: Omit<CursorFocus, "project">;
  /** The changes on show, which the export marks too. */
  readonly overlay?: ChangeOverlay;
}

export type ToPage =
  /** `asked` is false when the editor merely moved, which a pinned graph ignores. */
  | { readonly type: "show"; readonly target: CursorFocus; readonly asked: boolean }
  | { readonly type: "overlay"; readonly project: string; readonly overlay: ChangeOverlay; readonly asked: boolean }
  | { readonly type: "changed"; readonly project: string }
  | { readonly type: "answer"; readonly id: number; readonly answer?: unknown; readonly error?: string };

export type FromPage =
  | { readonly type: "ready" }
  | ({ readonly type: "query"; readonly id: number } & ViewQueryParams)
  /** With `stay`, the graph does not follow the editor to the file. */
  | { readonly type: "open"; readonly project: string; readonly place: Place; readonly stay: boolean }
  | { readonly type: "emit"; readonly project: string; readonly action?: string }
  | ({ readonly type: "export"; readonly name: string } & ViewExportParams)
  | { readonly type: "saveImage"; readonly uri: string; readonly name: string; readonly base64: string }
  /** After a reload, for the changes that were on show. */
  | { readonly type: "resumeChanges"; readonly project: string; readonly base: string }
  | { readonly type: "overlayClosed" }
  /** Asks where the editor is. */
  | { readonly type: "follow" }
  | { readonly type: "copy"; readonly text: string }
  | { readonly type: "run"; readonly command: "manageTrust" | "showLog" };
