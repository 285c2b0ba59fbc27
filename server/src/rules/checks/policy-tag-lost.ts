import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { columnKey } from "../../graph/column-path";
import type { ColumnLink } from "../../graph/links";
import type { ColumnRef } from "../../graph/model";
import { targetOfTable } from "../../project/action";
import { configOf } from "../../semantics/action-sites";
import { policyTagsOn } from "../../semantics/column-notes";
import { columnSitesOf } from "../../semantics/config-columns";
import { walk } from "../../semantics/flow";
import { aspect, per } from "../../semantics/aspects";
import { SCHEMAS_FOLDER, tableOfSchemaFile } from "../../sources/schema-file";
import { getOrCreate } from "../../text/maps";
import { memoizeWithin } from "../../text/memoize";
import { sortedUnique } from "../../text/order";
import type { Location } from "../../text/span";
import { listed } from "../../text/wording";
import type { Fix, Related } from "../diagnostic";
import type { Finding, Rule } from "../rule";
import { addPolicyTag, placeOfColumn } from "../support/column-config";
import { placeOfAction } from "../support/places";

interface Tagged extends ColumnRef {
  readonly tags: readonly string[];
}

/** A tagged value that has arrived at a column, by way of the action `job`. */
interface Flow extends ColumnRef {
  readonly origin: Tagged;
  readonly job: string;
  readonly unchanged: boolean;
}

interface Loss extends ColumnRef {
  readonly tags: readonly string[];
  /** The value is a plain copy, and its tag is the same text in every environment. */
  readonly certain: boolean;
}

export const policyTagLost: Rule<Loss> = {
  code: "policy-tag-lost",
  severity: "warning",
  docs: {
    what: "A column with `bigqueryPolicyTags` flows unmasked, directly or through views and lineage outside the project, into a table's column that has none.",
    why: "BigQuery does not carry policy tags into the result of a query, so anyone who can read the new table can read the value.",
    example: {
      "definitions/users.sqlx":
        'config {\n  type: "table",\n  columns: { email: { bigqueryPolicyTags: ["projects/demo/locations/eu/taxonomies/1/policyTags/2"] } }\n}\nSELECT "a@example.com" AS email',
      "definitions/mailing.sqlx": 'config { type: "table" }\nSELECT email FROM ${ref("users")}',
    },
    fix: "Hash the value, or tag the column. The quick fix carries the tag on; `lint --fix` does so for a plain copy of one tagged column.",
  },

  checkProject(snapshot) {
    const losses = new Map<string, Flow[]>();
    for (const origin of tablesThatMayHaveTags(snapshot).flatMap((table) => tagsOf(snapshot, table))) {
      for (const flow of lossesOf(snapshot, origin))
        getOrCreate(losses, `${flow.job} ${columnKey(flow)}`, () => []).push(flow);
    }
    return [...losses.values()].flatMap((flows) => findingFor(snapshot, flows));
  },

  fixes({ table, column, tags, certain }, snapshot): Fix[] {
    const action = snapshot.action(table);
    // BigQuery takes one policy tag for a column.
    return tags.flatMap((tag) => {
      const edits = action && addPolicyTag(snapshot, action, column, tag);
      return edits
        ? [{ title: `Give ${column} the policy tag ${tag}`, safe: certain && tags.length === 1, edits }]
        : [];
    });
  },
};

const hasTags = ({ compiled }: AnalyzedAction): boolean =>
  compiled.config.columns.some(({ policyTags }) => policyTags.length > 0);

const tablesThatMayHaveTags = per(aspect(hasTags), ({ allActions, files }) => {
  const tagged = allActions.filter(hasTags);
  const described = [files, ...files.linked.map((link) => link.files)]
    .flatMap((each) => (typeof each === "string" ? [] : each.under(SCHEMAS_FOLDER)))
    .flatMap(({ path }) => tableOfSchemaFile(path) ?? []);
  return sortedUnique([...tagged.map(({ id }) => id), ...described]);
});

const tagsOf = memoizeWithin((snapshot: Snapshot, table: string): Tagged[] =>
  snapshot
    .columnNotesOf(table)
    .flatMap(({ path, policyTags: tags }) => (tags.length > 0 ? { table, column: path.join("."), tags } : [])),
);

/** The value is followed to the first table of the project: through views, which the tag guards, and outside tables. */
function lossesOf(snapshot: Snapshot, origin: Tagged): Flow[] {
  const exposes = ({ edge: { from }, to, doubt }: ColumnLink): boolean => {
    const holder = snapshot.anyDefinerOf(to.table)?.compiled;
    if (from.type !== "DIRECT" || from.masking || doubt || holder?.config.disabled || holder?.type === "assertion")
      return false;
    return policyTagsOn(snapshot, to).length === 0;
  };
  // A table of a linked project is passed through: the value is still unguarded when it comes back to this one.
  const isStored = ({ table }: ColumnRef): boolean =>
    (snapshot.definerOf(table)?.compiled.type ?? "declaration") !== "declaration" && !isView(snapshot, table);
  const losses: Flow[] = [];
  for (const visit of walk(snapshot, [origin], { direction: "downstream", along: "values", follows: exposes })) {
    if (visit.depth > 0 && isStored(visit.node)) visit.prune();
    for (const link of visit.links.filter(({ to }) => isStored(to))) {
      const way = [...visit.path.flatMap((each) => each.link ?? []), link];
      const unchanged = way.every(({ edge }) => edge.from.subtype === "IDENTITY");
      losses.push({ ...link.to, origin, job: snapshot.action(link.job) ? link.job : link.to.table, unchanged });
    }
  }
  return losses;
}

function isView(snapshot: Snapshot, table: string): boolean {
  const action = snapshot.action(table);
  const createsView = action?.resolution.writes.some((write) => write.table === table && write.object === "view");
  return createsView === true || action?.compiled.type === "view" || action?.compiled.type === "materialized_view";
}

function findingFor(snapshot: Snapshot, flows: readonly Flow[]): Finding<Loss>[] {
  const [first] = flows;
  const action = first && snapshot.action(first.job);
  if (!action) return [];
  const { table, column } = first;
  const origins = [...new Map(flows.map(({ origin }) => [`${origin.table}.${origin.column}`, origin]))];
  const tags = [...new Set(origins.flatMap(([, origin]) => origin.tags))];
  const isSpeltOut = ({ table, tags }: Tagged): boolean =>
    tags.every((tag) => snapshot.anyAction(table)?.file.text.includes(tag) ?? true);
  const certain = flows.every(({ unchanged, origin }) => unchanged && isSpeltOut(origin));
  return [
    {
      ...placeOfColumn(snapshot, action, table, column),
      message: `"${column}" of ${targetOfTable(table).name} has no policy tag, but takes its value from the tagged ${listed(origins.map(([name]) => name))}. Tag it, or mask the value.`,
      related: origins.flatMap(([name, origin]): Related[] => {
        const place = placeOfTag(snapshot, origin);
        return place ? [{ ...place, message: `${name} is tagged here.` }] : [];
      }),
      action: action.id,
      subject: { table, column, tags, certain },
    },
  ];
}

function placeOfTag(snapshot: Snapshot, { table, column }: Tagged): Location | undefined {
  const action = snapshot.anyAction(table);
  return action && (documentedColumns(snapshot, action).get(column) ?? placeOfAction(action));
}

const documentedColumns = memoizeWithin((snapshot: Snapshot, action: AnalyzedAction) => {
  const sites = columnSitesOf(configOf(snapshot, action)).filter(({ key }) => key === "columns");
  return new Map(sites.map(({ path, file, span }) => [path.join("."), { file, span }]));
});
