// Until V8 has optimised it, the resolver runs at less than half its speed. While the compiler loads a project this
// process has nothing to do, so it resolves a rough reading of the SQLX files, and throws the results away.
import { posix } from "node:path";
import type { ProjectFiles, SourceFile } from "../project/files";
import { UNKNOWN_SCHEMA, type Catalog, type TableSchema } from "../resolve/catalog";
import { resolveAction } from "../resolve/resolve-action";
import { sqlxOf } from "../sqlx/blocks";

/** A longer file would keep the real work waiting. */
const MOST_CHARACTERS = 20_000;
/** More would gain less than it takes from the compiler. */
const MOST_FILES = 500;
const NAME_IN_REF = /^\$\{\s*ref\(.*["'](\w+)["']/;

/** Yields after each file. */
export function* warmUp(files: ProjectFiles): Generator<void> {
  const schemas = new Map<string, TableSchema>();
  const catalog: Catalog = {
    table: (path) => ({ id: path.join("."), schema: schemas.get(path.at(-1) ?? "") ?? UNKNOWN_SCHEMA }),
    routine: () => undefined,
  };
  for (const file of files.all().slice(0, MOST_FILES)) {
    const { name, ext } = posix.parse(file.path);
    if (ext !== ".sqlx" || file.text.length > MOST_CHARACTERS) continue;
    const pieces = [{ role: "query", run: "full", text: roughSqlOf(file) }] as const;
    schemas.set(name, resolveAction({ self: name, pieces }, catalog).schema);
    yield;
  }
}

/** A `ref()` becomes the path of a table, and any other `${...}` a value. */
function roughSqlOf(file: SourceFile): string {
  const parts = sqlxOf(file).statements.at(-1)?.parts ?? [];
  const texts = parts.map(({ kind, start, end }) => {
    const text = file.text.slice(start, end);
    if (kind !== "code") return text;
    const name = NAME_IN_REF.exec(text)?.[1];
    return name === undefined ? "NULL" : `\`project.dataset.${name}\``;
  });
  return texts.join("");
}
