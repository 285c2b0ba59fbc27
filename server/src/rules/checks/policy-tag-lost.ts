import { columnSitesOf } from "../../semantics/config-columns";
import type { Snapshot } from "../../analysis/snapshot";
import { columnKey, pathsOverlap } from "../../graph/column-path";
import { LineageGraph } from "../../graph/lineage-graph";
import type { ColumnEdge, ColumnRef } from "../../graph/model";
import { SCHEMAS_FOLDER, tableOfSchemaFile } from "../../sources/schema-file";
import { getOrCreate } from "../../text/maps";
import { sortedUnique } from "../../text/order";
import type { Location } from "../../text/span";
import type { Fix, Related } from "../diagnostic";
import type { Finding, Rule } from "../rule";
import { addPolicyTag, placeOfColumn } from "../support/column-config";
import { askOf, configOf, placeOfAction } from "../support/places";
import { perOutline, perSnapshot } from "../../semantics/memo";
import { actionsTouching, targetOfTable } from "../../semantics/actions";
import { listed } from "../../text/wording";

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
    what: "A column with `bigqueryPolicyTags` flows unmasked, directly or through views, into a table's column that has none.",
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

const graphsOfUsers = perSnapshot(() => new Map<string, LineageGraph>());
const tagsByTable = perSnapshot(() => new Map<string, Tagged[]>());
const placesOfTags = perSnapshot(() => new Map<string, Map<string, Location>>());

const tablesThatMayHaveTags = perOutline(({ actions, files }) => {
  const tagged = actions.filter(({ compiled }) =>
    compiled.config.columns.some(({ policyTags }) => policyTags.length > 0),
  );
  const described = files.under(SCHEMAS_FOLDER).flatMap(({ path }) => tableOfSchemaFile(path) ?? []);
  return sortedUnique([...tagged.map(({ id }) => id), ...described]);
});

function tagsOf(snapshot: Snapshot, table: string): Tagged[] {
  return getOrCreate(tagsByTable(snapshot), table, () =>
    snapshot
      .columnNotesOf(table)
      .flatMap(({ path, policyTags: tags }) => (tags.length > 0 ? { table, column: path.join("."), tags } : [])),
  );
}

/** A view stores nothing and stays guarded by the tag, so the value is followed through it to the first table. */
function lossesOf(snapshot: Snapshot, origin: Tagged): Flow[] {
  const losses: Flow[] = [];
  const reached = new Map([[columnKey(origin), { ...origin, unchanged: true }]]);
  for (const source of reached.values()) {
    for (const { from, to, job, possible } of edgesFrom(snapshot, source)) {
      const { table, column } = to;
      const holder = snapshot.definerOf(table)?.compiled;
      if (column === undefined || from.type !== "DIRECT" || from.masking || possible || !holder) continue;
      if (holder.config.disabled || holder.type === "assertion" || holder.type === "declaration") continue;
      if (tagsOf(snapshot, table).some((tagged) => pathsOverlap(tagged.column, column))) continue;
      const flow = { table, column, origin, job, unchanged: source.unchanged && from.subtype === "IDENTITY" };
      if (!isView(snapshot, table)) losses.push(flow);
      else if (!reached.has(columnKey(flow))) reached.set(columnKey(flow), { ...flow, tags: origin.tags });
    }
  }
  return losses;
}

/** Asks only the table's own users, which spares each edit the graph of the whole project. */
function edgesFrom(snapshot: Snapshot, source: ColumnRef): ColumnEdge[] {
  const graph = getOrCreate(graphsOfUsers(snapshot), source.table, () => {
    const jobs = actionsTouching(snapshot, source.table).map(({ job }) => job);
    return new LineageGraph(jobs, () => ({ names: [], open: true }));
  });
  return graph.edgesFrom(source);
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
    tags.every((tag) => snapshot.action(table)?.file.text.includes(tag) ?? true);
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
  const action = snapshot.action(table);
  if (!action) return undefined;
  const places = getOrCreate(placesOfTags(snapshot), table, () => {
    const sites = columnSitesOf(configOf(action, askOf(snapshot))).filter(({ key }) => key === "columns");
    return new Map(sites.map(({ path, file, span }) => [path.join("."), { file, span }]));
  });
  return places.get(column) ?? placeOfAction(action);
}
