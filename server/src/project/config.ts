// sqlx-lineage.yaml: this tool's own settings for a project.
import { isMap, type Document } from "yaml";
import type * as z from "zod";
import { messageOf, type FileProblem } from "../text/errors";
import { memoize } from "../text/memoize";
import { START_OF_FILE, type Span } from "../text/span";
import { configSchema, type Config } from "./config-schema";
import type { ProjectFiles, SourceFile } from "./files";
import { spanOfKey, yamlOf } from "./settings";

export const CONFIG_FILE = "sqlx-lineage.yaml";

export interface ProjectConfig {
  /** The sections that are free of faults. */
  readonly values: Config;
  readonly problems: readonly FileProblem[];
}

const NO_CONFIG: ProjectConfig = { values: {}, problems: [] };
const configOf = memoize((file: SourceFile) => parseConfig(yamlOf(file)));

/** Gives the same object for as long as the file is the same. */
export function readConfig(files: ProjectFiles): ProjectConfig {
  const file = files.get(CONFIG_FILE);
  return file ? configOf(file) : NO_CONFIG;
}

function parseConfig(document: Document.Parsed): ProjectConfig {
  const [syntaxError] = document.errors;
  if (syntaxError) return unusable({ start: syntaxError.pos[0], end: syntaxError.pos[1] }, syntaxError.message);
  if (document.contents === null) return NO_CONFIG;
  if (!isMap(document.contents)) return unusable(START_OF_FILE, "Expected keys such as `rules:` or `compile:`.");
  try {
    return validate(document);
  } catch (error) {
    return unusable(START_OF_FILE, messageOf(error));
  }
}

function validate(document: Document.Parsed): ProjectConfig {
  const values: Config = {};
  const problems: FileProblem[] = [];
  for (const [key, section] of Object.entries(document.toJS() as Record<string, unknown>)) {
    // A section whose entries are all commented out is as good as none.
    if (section === null && key in configSchema.shape) continue;
    const result = configSchema.safeParse({ [key]: section });
    if (result.success) Object.assign(values, result.data);
    else problems.push(...result.error.issues.flatMap((issue) => problemsOf(issue, document)));
  }
  return { values, problems };
}

function problemsOf(issue: z.core.$ZodIssue, document: Document.Parsed): FileProblem[] {
  const problem = (path: PropertyKey[], cause: string): FileProblem => ({
    file: CONFIG_FILE,
    span: spanOfKey(document, path),
    message: `${path.join(".")}: ${cause}`,
  });
  return issue.code === "unrecognized_keys"
    ? issue.keys.map((key) => problem([...issue.path, key], "There is no such setting."))
    : [problem(issue.path, issue.message)];
}

function unusable(span: Span, message: string): ProjectConfig {
  return { values: {}, problems: [{ file: CONFIG_FILE, span, message }] };
}
