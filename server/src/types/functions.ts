// The one table of BigQuery's functions and operators. An entry is parsed when it is first asked for.
import { AGGREGATES } from "./catalog/aggregates";
import { ARRAYS } from "./catalog/arrays";
import { DATES } from "./catalog/dates";
import { GEOGRAPHY } from "./catalog/geography";
import { GOOGLESQL } from "./catalog/googlesql";
import { JSON_FUNCTIONS } from "./catalog/json";
import { MATH } from "./catalog/math";
import { MODELS } from "./catalog/models";
import { OPERATORS } from "./catalog/operators";
import { SECURITY } from "./catalog/security";
import { STRINGS } from "./catalog/strings";
import { TABLES } from "./catalog/tables";
import { parseSignatures, type Signature } from "./signature";

export type FunctionKind = "scalar" | "aggregate" | "window" | "table" | "operator";

/** catalog/README.md says what each means. */
// prettier-ignore
export type Trait =
  | "distinct" | "nulls" | "order" | "star"
  | "sorted" | "unsorted" | "frameless" | "windowless" | "matching"
  | "masks" | "subdocument" | "jsonScalar" | "bare" | "keeps" | "unlisted";

export interface FunctionDefinition {
  /** In upper case, with its namespace: `NET.HOST`. */
  readonly name: string;
  /** An aggregate may also take a window. A `window` function must. */
  readonly kind: FunctionKind;
  readonly traits: ReadonlySet<Trait>;
  readonly help: string;
  /** As the catalog writes them, for people. */
  readonly forms: readonly string[];
  readonly signatures: readonly Signature[];
  /** The position of the argument that is a keyword, such as a date part, though it looks like a name. */
  readonly keywordAt: number | undefined;
}

const FAMILIES = [
  ...[OPERATORS, AGGREGATES, ARRAYS, DATES, GEOGRAPHY, JSON_FUNCTIONS],
  ...[MATH, MODELS, SECURITY, STRINGS, TABLES, GOOGLESQL],
];
const ENTRY = /^(\w+) (.+?)(?: \[(.*?)\])?: (.*)\n((?: .*\n)+)/gm;

let table: Map<string, RegExpExecArray | FunctionDefinition> | undefined;

function entries(): NonNullable<typeof table> {
  return (table ??= new Map(
    FAMILIES.flatMap((family) => [...family.matchAll(ENTRY)]).flatMap((entry) =>
      (entry[2] ?? "").split(", ").map((name) => [name, entry] as const),
    ),
  ));
}

/** `name` is in upper case, and without `SAFE.`. */
export function functionNamed(name: string): FunctionDefinition | undefined {
  const entry = entries().get(name);
  if (!Array.isArray(entry)) return entry;
  const definition = parseEntry(name, entry);
  entries().set(name, definition);
  return definition;
}

/** With the operators, and with what only GoogleSQL's reference lists. */
export function allFunctions(): FunctionDefinition[] {
  return [...entries().keys()].flatMap((name) => functionNamed(name) ?? []);
}

/** Whether it is a function of BigQuery's reference, and so worth offering. */
export function isOffered({ kind, traits }: FunctionDefinition): boolean {
  return kind !== "operator" && !traits.has("unlisted");
}

function parseEntry(name: string, [, kind, , traits, help = "", body = ""]: RegExpExecArray): FunctionDefinition {
  const forms = body
    .split(/^ {2}(?=\()/m)
    .map((form) => form.replace(/\s+/g, " ").trim())
    .filter(Boolean);
  const signatures = forms.flatMap(parseSignatures);
  const keywordAt = signatures
    .map(({ parameters }) => parameters.findIndex(({ accepts }) => accepts.kind === "keyword"))
    .find((at) => at >= 0);
  return {
    name,
    kind: kind as FunctionKind,
    traits: new Set(traits?.split(" ") as Trait[] | undefined),
    help,
    forms,
    signatures,
    keywordAt,
  };
}
