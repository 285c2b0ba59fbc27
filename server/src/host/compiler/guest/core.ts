// The internals of @dataform/core that the guest relies on. They hold from 2.0 to 3.0, and tests run both majors.
import type { Target } from "../../../project/action";

export interface Core {
  readonly session: Session;
  compiler(text: string, path: string): string;
  main(request: string): unknown;
}

export type Definer = (...parameters: unknown[]) => CoreAction | undefined;
export const DEFINERS = ["sqlxAction", "publish", "operate", "assert", "declare", "notebook", "test"] as const;

export interface Session extends Partial<Record<(typeof DEFINERS)[number], Definer>> {
  actions: CoreAction[];
  tests: CoreAction[] | Record<string, CoreAction>;
  indexedActions?: { find(target: CoreTarget | string): CoreAction[] };
  /** Core 2 has both, and only this one is complete. */
  readonly config?: ProjectConfig;
  readonly projectConfig: ProjectConfig;
  init(root: string, config: ProjectConfig, ...rest: unknown[]): void;
  compile(): unknown;
  compileError(error: unknown): void;
  resolve(...parameters: unknown[]): string;
  /** Applies suffixes and prefixes. */
  alterActionName(actions: { target: CoreTarget }[], declarations: CoreTarget[]): void;
  checkTableConfigValidity?(tables: Proto[]): void;
  adapter?(): { normalizeIdentifier(name: string): string };
}

export interface ProjectConfig {
  warehouse?: string;
  defaultDatabase?: string;
  defaultSchema?: string;
  defaultLocation?: string;
  includeTestsInCompiledGraph?: boolean;
  vars?: Record<string, string>;
}

export interface CoreAction {
  readonly proto: Proto;
  readonly contextablePreOps?: unknown[];
  readonly contextablePostOps?: unknown[];
  compile(): unknown;
}

export interface CoreTarget extends Target {
  readonly includeDependentAssertions?: boolean;
}

/** The fields of every kind of action. A message has, by its prototype, those of its kind and no others. */
export interface Proto {
  readonly name?: string;
  readonly type?: string;
  readonly enumType?: number;
  readonly fileName?: string;
  readonly target?: CoreTarget | null;
  readonly parentAction?: CoreTarget | null;
  dependencyTargets?: (CoreTarget | undefined)[];
  readonly query?: unknown;
  readonly queries?: unknown;
  readonly incrementalQuery?: unknown;
  readonly where?: unknown;
  readonly preOps?: unknown;
  readonly postOps?: unknown;
  readonly incrementalPreOps?: unknown;
  readonly incrementalPostOps?: unknown;
  readonly jitCode?: string;
  readonly dataPreparationYaml?: string;
  readonly materialized?: boolean;
  readonly hasOutput?: boolean;
  readonly disabled?: boolean;
  readonly protected?: boolean;
  readonly onSchemaChange?: number;
  readonly tags?: unknown;
  readonly uniqueKey?: unknown;
  readonly bigquery?: { partitionBy?: unknown; clusterBy?: unknown; updatePartitionFilter?: unknown } | null;
  readonly actionDescriptor?: { description?: unknown; columns?: ProtoColumn[]; bigqueryLabels?: unknown } | null;
  readonly hermeticity?: number;
}

export interface ProtoColumn {
  readonly path?: unknown;
  readonly description?: unknown;
  readonly tags?: unknown;
  readonly bigqueryPolicyTags?: unknown;
}

export function configOf(session: Session): ProjectConfig {
  return session.config ?? session.projectConfig;
}

/** Core 2 pastes the query of such a table wherever it is named. */
export function isInline({ type, enumType }: Proto): boolean {
  return type === "inline" || enumType === 4;
}

/** Plain data, without the empty strings that a message has for absent parts. */
export function plainTarget(target: CoreTarget | string | null | undefined): Target {
  if (typeof target === "string") return { name: target };
  const { database, schema, name } = target ?? {};
  return {
    database: database ? String(database) : undefined,
    schema: schema ? String(schema) : undefined,
    name: String(name ?? ""),
  };
}
