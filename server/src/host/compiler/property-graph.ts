// Reads graph.yaml, which the bundled core does not know, as the statement that Dataform makes of it.
import { targetId, UNRESOLVED_DATASET, type CompiledAction, type CompiledSql, type Target } from "../../project/action";
import { isRecord } from "../../text/json";
import { START_OF_FILE } from "../../text/span";
import { wordAt } from "./places";
import { SourceError } from "./sqlx-code";
import { targetKey } from "./target-index";
import { fieldsOf, listOf, readMapping, tablesOf, textOf, type Fields } from "./yaml-actions";

export interface PropertyGraph {
  /** The config of an action with its name, its settings and its dependencies. */
  readonly config: Fields;
  /** Given that action, once it is compiled. */
  sqlOf(action: CompiledAction): CompiledSql[];
}

/** Throws a `SourceError`. */
export function readPropertyGraph(text: string, defaults: Omit<Target, "name">): PropertyGraph {
  const graph = camelCased(readMapping(text).fields);
  const [entities, relationships] = [
    listOf(graph.entities).map(camelCased),
    listOf(graph.relationships).map(camelCased),
  ];
  if (!textOf(graph.name) || entities.length === 0) {
    throw new SourceError("A property graph needs a name and at least one entity.", START_OF_FILE);
  }
  const elements = [...entities, ...relationships];
  const tables = new Map(elements.map((each) => [each, refOf(each) ?? dataSourceOf(each, text, defaults)]));
  const { projectId, datasetId } = camelCased(graph.targetDataset);
  const config = {
    type: "table",
    name: graph.name,
    schema: textOf(datasetId),
    database: textOf(projectId),
    description: textOf(graph.description),
    disabled: graph.disabled,
    tags: graph.tags,
    dependOnDependencyAssertions: graph.dependOnDependencyAssertions,
    dependencies: elements
      .flatMap((each) => refOf(each) ?? [])
      .map(({ database, schema, ...rest }) => ({ project: database, dataset: schema, ...rest })),
  };
  const sqlOf = ({ id, refs }: CompiledAction): CompiledSql[] => {
    const matches = new Map(refs.map((ref) => [targetKey(ref.written), ref.matches]));
    const tableOf = (element: Fields): string => {
      const target = tables.get(element) as Target;
      const [match, other] = refOf(element) ? (matches.get(targetKey(target)) ?? []) : [targetId(target)];
      return match === undefined || other ? `${UNRESOLVED_DATASET}.${target.name}` : match;
    };
    const list = (kind: string, some: Fields[]): string[] =>
      some.length > 0
        ? [`${kind} TABLES (\n${some.map((each) => elementSql(each, tableOf(each))).join(",\n")}\n)`]
        : [];
    const clauses = [
      `CREATE OR REPLACE PROPERTY GRAPH ${quoted(id)}`,
      ...list("NODE", entities),
      ...list("EDGE", relationships),
    ];
    return [{ role: "script", run: "full", text: clauses.join("\n") }];
  };
  return { config, sqlOf };
}

function refOf({ ref, dataSourceRef }: Fields): (Target & { includeDependentAssertions: unknown }) | undefined {
  const written = ref ?? dataSourceRef;
  const { name, schema, database, includeDependentAssertions } = isRecord(written)
    ? camelCased(written)
    : camelCased({ name: written });
  const target = { name: textOf(name) ?? "", schema: textOf(schema), database: textOf(database) };
  return target.name ? { ...target, includeDependentAssertions } : undefined;
}

function dataSourceOf(element: Fields, text: string, defaults: Omit<Target, "name">): Target {
  const [database, schema, name, extra] = textOf(element.dataSourceString)?.split(".") ?? [];
  if (name && extra === undefined) return { database, schema, name };
  const [table] = tablesOf([element.dataSourceDataset]);
  if (table)
    return { ...table, database: table.database ?? defaults.database, schema: table.schema ?? defaults.schema };
  const label = textOf(element.name) ?? "";
  const message = `"${label}" needs a data source, such as ref: NAME or dataSourceString: project.dataset.table.`;
  throw new SourceError(message, wordAt(text, Math.max(0, text.indexOf(label))));
}

function elementSql(element: Fields, table: string): string {
  const { name, keys, source, destination } = element;
  const labels = listOf(element.labels).map(camelCased);
  const clauses = [
    quoted(table),
    textOf(name) && `AS ${quoted(String(name))}`,
    listSql("KEY", [keys].flat()),
    endpointSql("SOURCE", source),
    endpointSql("DESTINATION", destination),
    ...(labels.length > 0 ? labels : [{ ...element, name: undefined }]).map(labelSql),
  ];
  return `  ${clauses.filter(Boolean).join(" ")}`;
}

function endpointSql(role: string, endpoint: unknown): string {
  const { entity, joinKeys } = camelCased(endpoint);
  const { relationshipColumns = joinKeys, entityColumns } = camelCased(joinKeys);
  const key = listSql(`${role} KEY`, relationshipColumns);
  const node = textOf(entity);
  return key && node ? `${key} REFERENCES ${quoted(node)}${listSql("", entityColumns)}` : "";
}

/** A label that lists no properties has all the columns. */
function labelSql({ name, fields, fieldWildcard = fields }: Fields): string {
  const label = textOf(name) ?? "DEFAULT";
  const head = label.toUpperCase() === "DEFAULT" ? "DEFAULT LABEL" : `LABEL ${quoted(label)}`;
  const { importAll, except } = camelCased(fieldWildcard);
  const properties = importAll
    ? `PROPERTIES ALL COLUMNS${listSql(" EXCEPT", except)}`
    : listSql("PROPERTIES", listOf(fields).map(propertySql));
  return `${head} ${properties}`.trimEnd();
}

function propertySql(field: unknown): string | undefined {
  const [name, expression] = [textOf(fieldsOf(field).name), textOf(fieldsOf(field).expression)];
  return name && expression && expression !== name ? `${expression} AS ${name}` : (name ?? textOf(field));
}

function quoted(name: string): string {
  return `\`${name.replace(/[`\\]/g, "\\$&")}\``;
}

function listSql(head: string, items: unknown): string {
  const texts = listOf(items).flatMap((item) => textOf(item) ?? []);
  return texts.length > 0 ? `${head} (${texts.join(", ")})` : "";
}

function camelCased(value: unknown): Fields {
  const camel = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fieldsOf(value)).map(([key, item]) => [camel(key), item]));
}
