// The `dataform run` command for some actions, for a POSIX shell.
import type { CompileOptions } from "../project/compiler";

/** The options that give actions their ids. Variables are left out, as their values may be secret. */
const FLAGS = {
  defaultDatabase: "--default-database",
  defaultSchema: "--default-schema",
  defaultLocation: "--default-location",
  databaseSuffix: "--database-suffix",
  schemaSuffix: "--schema-suffix",
  tablePrefix: "--table-prefix",
} as const;

export function runCommand(actions: readonly string[], options: CompileOptions = {}, fullRefresh = false): string {
  const flags = Object.entries(FLAGS).flatMap(([key, flag]) => {
    const value = options[key as keyof typeof FLAGS];
    return value ? `${flag} ${quoted(value)}` : [];
  });
  const named = actions.map((id) => `--actions ${quoted(id)}`);
  return ["dataform run", ...(fullRefresh ? ["--full-refresh"] : []), ...flags, ...named].join(" ");
}

function quoted(word: string): string {
  return /^[\w.][\w.-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
