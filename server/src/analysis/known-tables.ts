import type { ProjectFiles, SourceFile } from "../project/files";
import { UNKNOWN_SCHEMA, type TableSchema } from "../resolve/catalog";
import { ga4SchemaOf } from "../sources/ga4";
import { metadataSchemaOf } from "../sources/information-schema";
import type { KnownTable } from "../sources/known-table";
import { parseSchemaFile, SCHEMAS_FOLDER, tableOfSchemaFile } from "../sources/schema-file";
import { messageOf, type FileProblem } from "../text/errors";
import { memoizeWithin } from "../text/memoize";
import { START_OF_FILE } from "../text/span";
import type { ImportedLineage } from "./imported-lineage";

const parsed = memoizeWithin(parseOrExplain);

/** What is known of tables from outside the project's SQL. A schema keeps its identity while its file does. */
export class KnownTables {
  readonly problems: FileProblem[] = [];
  private readonly byId = new Map<string, KnownTable>();

  constructor(
    files: ProjectFiles,
    private readonly imported?: ImportedLineage,
  ) {
    for (const file of files.under(SCHEMAS_FOLDER)) {
      const table = tableOfSchemaFile(file.path);
      if (table === undefined) continue;
      const result = parsed(file, table);
      if (typeof result === "string") this.problems.push({ file: file.path, span: START_OF_FILE, message: result });
      else this.byId.set(table, result);
    }
  }

  get(table: string): KnownTable | undefined {
    return this.byId.get(table) ?? this.imported?.knownTable(table);
  }

  schemaOf(table: string): TableSchema {
    return (
      this.byId.get(table)?.schema ??
      ga4SchemaOf(table) ??
      metadataSchemaOf(table) ??
      this.get(table)?.schema ??
      UNKNOWN_SCHEMA
    );
  }
}

function parseOrExplain(file: SourceFile, table: string): KnownTable | string {
  if (!table.includes(".")) return "A schema file must be named PROJECT.DATASET.TABLE.json.";
  try {
    return parseSchemaFile(file.text);
  } catch (error) {
    return messageOf(error);
  }
}
