// The thing under a cursor. Hover, definition, references and rename all start here.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { ColumnRef } from "../graph/model";
import type { SourceFile } from "../project/files";
import { nameLocation, refCallsIn, refSitesOf, spellsRef, type RefSite } from "../project/ref-sites";
import type { LocalRelation, NameUse } from "../resolve/detail";
import type { SqlSpan } from "../resolve/resolution";
import { sortedUnique } from "../text/order";
import { touches, type Span } from "../text/span";
import { actionSitesAt, ownNameOf, type ActionSite } from "./action-sites";
import { columnSitesOf, type ColumnSite } from "./config-columns";
import { literalMentionAt, sqlMentionAt } from "./cursor-in-sql";
import { includeAt } from "./includes";
import { locateAction } from "./locate";
import { actionsSpeltBy, testSitesOf } from "./ref-matches";

export interface Cursor {
  readonly snapshot: Snapshot;
  readonly file: SourceFile;
  readonly offset: number;
}

/** Each has the `span` of its name in the cursor's file. */
export type Mention = NameMention | ConfigColumnMention | TableMention | RelationMention | StarMention | IncludeMention;

/** A column or a field in SQL. */
export interface NameMention {
  readonly kind: "name";
  readonly span: Span;
  readonly action: AnalyzedAction;
  /** One for each run of an incremental table, and for each use of a JavaScript literal. */
  readonly uses: readonly [NameUse, ...NameUse[]];
}

/** A column of the action's own table, named in its config. */
export interface ConfigColumnMention {
  readonly kind: "config_column";
  readonly span: Span;
  readonly action: AnalyzedAction;
  readonly column: ColumnRef;
  readonly site: ColumnSite;
}

/** An action or an outside table. */
export interface TableMention {
  readonly kind: "table";
  readonly span: Span;
  /** A ref or a dependency, the action's own config or name, or a path in SQL. */
  readonly via: "ref" | "definition" | "sql";
  /** Never empty. Several for an ambiguous name, or for JavaScript that runs many times. */
  readonly ids: readonly string[];
}

/** A CTE, a temporary table or a routine of the action's SQL. */
export interface RelationMention {
  readonly kind: "relation";
  readonly span: Span;
  readonly action: AnalyzedAction;
  readonly relation: LocalRelation;
}

export interface StarMention {
  readonly kind: "star";
  readonly span: Span;
  readonly action: AnalyzedAction;
  readonly at: SqlSpan;
}

/** A JavaScript module of the project, or something that it exports. */
export interface IncludeMention {
  readonly kind: "include";
  readonly span: Span;
  readonly module: SourceFile;
  /** The path from its exports. Empty for the module itself. */
  readonly members: readonly string[];
}

export function mentionAt(cursor: Cursor): Mention | undefined {
  const sites = actionSitesAt(cursor.snapshot, cursor.file, cursor.offset);
  const [only] = sites.length === 1 ? sites : [];
  const configs = sites.filter(({ config }) => config.file === cursor.file);
  return (
    (only?.action.file === cursor.file ? sqlMentionAt(cursor, only.action) : undefined) ??
    includeAt(cursor) ??
    refAt(cursor, configs) ??
    definitionAt(cursor, configs) ??
    (only && configColumnAt(cursor, only)) ??
    literalMentionAt(cursor)
  );
}

/** The innermost ref, dependency or input of a test that the cursor is in. */
function refSiteAt({ file, offset }: Cursor, sites: readonly ActionSite[]): RefSite | undefined {
  const listed = sites.slice(0, 1).flatMap((site) => [...refSitesOf(site.config), ...testSitesOf(site)]);
  return [...refCallsIn(file), ...listed].findLast(({ span }) => touches(span, offset));
}

function refAt(cursor: Cursor, sites: readonly ActionSite[]): TableMention | undefined {
  const site = refSiteAt(cursor, sites);
  if (!site) return undefined;
  const ids = sortedUnique(idsOfRef(cursor.snapshot, site, sites));
  const { span: name } = nameLocation(site);
  const span = touches(name, cursor.offset) ? name : site.span;
  return ids.length > 0 ? { kind: "table", via: "ref", span, ids } : undefined;
}

function idsOfRef(snapshot: Snapshot, site: RefSite, sites: readonly ActionSite[]): string[] {
  if (site.via === "self") return sites.map(({ action }) => action.id);
  if (site.name?.kind !== "string") return sites.flatMap((each) => idsOfComputedRef(site, each));
  const refs = sites.flatMap(({ action }) => action.compiled.refs.filter((ref) => spellsRef(site, ref)));
  return refs.length > 0 ? refs.flatMap(({ matches }) => matches) : actionsSpeltBy(snapshot, site).map(({ id }) => id);
}

/** The refs that no site spells must come from the only site that computes its name. */
function idsOfComputedRef({ via }: RefSite, { action, config }: ActionSite): string[] {
  const rivals = refSitesOf(config).filter((site) => site.via === via);
  if (rivals.filter(({ name }) => name?.kind !== "string").length !== 1) return [];
  return action.compiled.refs
    .filter((ref) => ref.via === via && !rivals.some((site) => spellsRef(site, ref)))
    .flatMap(({ matches }) => matches);
}

function definitionAt({ offset }: Cursor, sites: readonly ActionSite[]): TableMention | undefined {
  const [first] = sites;
  if (!first) return undefined;
  const { action, config } = first;
  const keyword = config.form === "sqlx" ? config.object && locateAction(action).span : config.call?.name.content;
  const span = [ownNameOf(config)?.content, keyword].find((place) => place && touches(place, offset));
  return span && { kind: "table", via: "definition", span, ids: sites.map((site) => site.action.id) };
}

function configColumnAt({ file, offset }: Cursor, { action, config }: ActionSite): ConfigColumnMention | undefined {
  const site = config.file === file ? columnSitesOf(config).find(({ span }) => touches(span, offset)) : undefined;
  if (!site) return undefined;
  const column = { table: action.id, column: site.path.join(".") };
  return { kind: "config_column", span: site.span, action, column, site };
}
