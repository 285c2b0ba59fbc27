// The configuration that OpenLineage's own clients read: openlineage.yml over the OPENLINEAGE__ variables.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { ChosenBy, Environment } from "../../project/network";
import { decodeText } from "../../text/decode";
import { messageOf, UserError } from "../../text/errors";
import { isRecord, parseJsonOrUndefined } from "../../text/json";
import { LineIndex } from "../../text/line-index";
import { parseYaml } from "../../text/yaml";

const FILE_NAME = "openlineage.yml";
const PREFIX = "OPENLINEAGE__";

export interface ClientConfig {
  /** Unchecked, since flags may yet replace it. */
  readonly transport: Readonly<Record<string, unknown>>;
  readonly chosenBy: ChosenBy;
  /** Where it was written, for messages. */
  readonly source: string;
  /** Jobs whose names match have no events. */
  readonly isFiltered: (job: string) => boolean;
  readonly jobTags?: Readonly<Record<string, string>>;
  readonly runTags?: Readonly<Record<string, string>>;
}

export interface ConfigLocations {
  readonly environment: Environment;
  /** Where to look for openlineage.yml before the home folder. */
  readonly folders: readonly string[];
  readonly home: string;
}

/** YAML and the variables turn some text into numbers and booleans. */
export const textSchema = z.union([z.string(), z.number(), z.boolean()], "Expected text.").transform(String);

const filter = z.discriminatedUnion("type", [
  z.object({ type: z.literal("exact"), match: textSchema }),
  z.object({ type: z.literal("regex"), regex: textSchema.refine(isPattern, "This is not a regular expression.") }),
]);
const tags = z.record(z.string(), textSchema).optional();
const schema = z.object({
  transport: z.record(z.string(), z.unknown(), "Expected keys such as `type:` and `url:`.").optional(),
  filters: z.array(filter).optional(),
  tags: z.object({ job: tags, run: tags }).optional(),
});

export function readClientConfig(places: ConfigLocations, note: (message: string) => void): ClientConfig {
  const file = findFile(places, note);
  const written = file ? readYaml(file.path) : {};
  const variables = fromVariables(places.environment);
  const source = [file?.path, Object.keys(variables).length > 0 && `${PREFIX}*`].filter(Boolean).join(" or ");
  const { transport = {}, filters = [], tags } = parseOrThrow(schema, merge(variables, written), source);
  const tests = filters.map((entry) =>
    entry.type === "exact" ? (job: string) => job === entry.match : matcherOf(entry.regex),
  );
  return {
    transport,
    chosenBy: file && isRecord(written.transport) ? file.chosenBy : "user",
    source,
    isFiltered: (job) => tests.some((test) => test(job)),
    jobTags: tags?.job,
    runTags: tags?.run,
  };
}

/** The message names the key at fault but never its value, which may be a secret. */
export function parseOrThrow<T>(shape: z.ZodType<T>, value: unknown, source: string, path: readonly string[] = []): T {
  const { data, error } = shape.safeParse(value);
  if (!error) return data;
  const faults = error.issues.map((issue) => `${[...path, ...issue.path].join(".")}: ${issue.message}`);
  throw new UserError(`${source}: ${faults.join(" ")}`);
}

function findFile(
  { environment, folders, home }: ConfigLocations,
  note: (message: string) => void,
): { path: string; chosenBy: ChosenBy } | undefined {
  const named = environment.OPENLINEAGE_CONFIG;
  if (named && isFile(named)) return { path: named, chosenBy: "user" };
  if (named) note(`OPENLINEAGE_CONFIG is ignored: ${named} is not a file.`);
  const inWorkspace = folders.map((folder) => join(folder, FILE_NAME)).find(isFile);
  if (inWorkspace) return { path: inWorkspace, chosenBy: "workspace" };
  const inHome = join(home, ".openlineage", FILE_NAME);
  return isFile(inHome) ? { path: inHome, chosenBy: "user" } : undefined;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function readYaml(path: string): Record<string, unknown> {
  try {
    const source = decodeText(readFileSync(path));
    // YAML 1.1, as the Python client reads it: `append: yes` is true.
    const document = parseYaml(source, { version: "1.1" });
    const [fault] = document.errors;
    if (fault) throw new Error(`line ${new LineIndex(source).positionAt(fault.pos[0]).line + 1}: ${fault.message}`);
    const value: unknown = document.toJS() ?? {};
    if (!isRecord(value)) throw new Error("expected keys such as `transport:`");
    return value;
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}`);
  }
}

/** OPENLINEAGE__TRANSPORT__AUTH__TYPE sets `transport.auth.type`. A variable for a whole section beats its parts. */
function fromVariables(environment: Environment): Record<string, unknown> {
  const names = Object.keys(environment).filter((name) => name.startsWith(PREFIX) && environment[name]);
  const config = Object.create(null) as Record<string, unknown>;
  for (const name of names.sort().reverse()) {
    const keys = name.slice(PREFIX.length).toLowerCase().split("__");
    let section = config;
    for (const key of keys.slice(0, -1)) {
      const child = section[key];
      section = section[key] = isRecord(child) ? child : (Object.create(null) as Record<string, unknown>);
    }
    section[keys.at(-1) ?? ""] = valueOf(environment[name] ?? "");
  }
  return config;
}

/** A key such as `1e5` or a long run of digits must stay as it was written. */
function valueOf(written: string): unknown {
  const value = parseJsonOrUndefined(written) ?? written;
  return typeof value === "number" && String(value) !== written.trim() ? written : value;
}

/** A key without a value counts as absent. */
function merge(under: unknown, over: unknown): unknown {
  if (!isRecord(over)) return over ?? under ?? undefined;
  const base = isRecord(under) ? under : {};
  const entries = [...new Set([...Object.keys(base), ...Object.keys(over)])].map(
    (key) => [key, merge(base[key], over[key])] as const,
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Like Python's `re.match`, it matches at the start of the name only. */
function matcherOf(pattern: string): (job: string) => boolean {
  const expression = new RegExp(`^(?:${pattern})`);
  return (job) => expression.test(job);
}

function isPattern(pattern: string): boolean {
  try {
    return new RegExp(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}
