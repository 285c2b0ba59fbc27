// One way to call a function, and the notation in which the catalog writes it: see catalog/README.md.
import type { Ability } from "./coercion";
import { KEYWORD_SETS } from "./keywords";
import { parseType, splitAtCommas } from "./spelling";
import { BIGNUMERIC, NUMERIC, type Type } from "./type";

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** It takes further arguments, by position or by name, of which nothing is known. */
  readonly open: boolean;
  /** Given the type that `T` stands for. That of a table function is a struct of the columns that it adds. */
  readonly result: (template: Type) => Type;
  /** It applies only if an argument has this very type: `SQRT(2)` is FLOAT64, though 2 would fit a NUMERIC. */
  readonly requires: Type | undefined;
}

export interface Parameter {
  readonly name: string;
  readonly accepts: Accepted;
  readonly optional: boolean;
  /** The last parameters may repeat, together. */
  readonly repeats: boolean;
  /** It may be given by name. */
  readonly named: boolean;
  /** Its argument is a lambda, and `accepts` speaks of the lambda's result. */
  readonly lambda: boolean;
  /** Not even a literal is converted to its type. */
  readonly uncoerced: boolean;
  /** It cannot differ from row to row. */
  readonly constant: boolean;
  readonly role: Role;
}

/**
 * What an argument means for lineage. The result is computed from an `operand`. One that `passes` is the result, or
 * its elements are, with the fields of a struct kept apart. The others only decide which values come out.
 */
export type Role = "operand" | "passes" | "chooses" | "filters";

export type Accepted =
  | { readonly kind: "types"; readonly types: readonly Type[] }
  | { readonly kind: "template"; readonly inArray: boolean; readonly ability: Ability | undefined }
  | { readonly kind: "keyword" | "step"; readonly words: readonly string[] };

/** A signature that names a family stands for one signature for each member. */
const FAMILIES: Readonly<Record<string, readonly string[]>> = {
  Text: ["STRING", "BYTES"],
  Json: ["STRING", "JSON"],
  Number: ["INT64", "FLOAT64", "NUMERIC", "BIGNUMERIC"],
  Real: ["FLOAT64", "NUMERIC", "BIGNUMERIC"],
  Exact: ["INT64", "NUMERIC", "BIGNUMERIC"],
  Moment: ["DATE", "DATETIME", "TIMESTAMP"],
};
const FAMILY = new RegExp(String.raw`\b(${Object.keys(FAMILIES).join("|")})\b`, "g");

const PRINTABLE = "STRING|BOOL|INT64|NUMERIC|BIGNUMERIC|FLOAT64|DATE|DATETIME|TIME|TIMESTAMP|INTERVAL|RANGE";
const PARAMETER =
  /^(?<name>\w+)(?<count>[?*+]?) (?<named>=> )?(?<lambda>-> )?(?<type>.+?)(?<uncoerced> uncoerced)?(?<constant> constant)?(?: (?<role>passes|chooses|filters))?$/;
const TEMPLATE = /^(?<array>ARRAY<)?T>?(?::(?<ability>\w+))?$/;

export function parseSignatures(text: string): Signature[] {
  const [family = ""] = text.match(FAMILY) ?? [];
  const members = FAMILIES[family];
  if (!members) return [parseSignature(text, undefined)];
  return members.map((member) => {
    const type = parseType(member);
    return parseSignature(text.replace(FAMILY, member), type === NUMERIC || type === BIGNUMERIC ? type : undefined);
  });
}

function parseSignature(text: string, requires: Type | undefined): Signature {
  const close = text.indexOf(")");
  const parts = splitAtCommas(text.slice(1, close));
  const result = text.slice(close + 1).trim();
  const fixed = /\bT\b/.test(result) ? undefined : parseType(result);
  return {
    parameters: parts.filter((part) => part !== "...").map(parseParameter),
    open: parts.includes("..."),
    result: (template) => fixed ?? (result === "T" ? template : parseType(result, template)),
    requires,
  };
}

function parseParameter(text: string): Parameter {
  const {
    name,
    count,
    named,
    lambda,
    type,
    uncoerced,
    constant,
    role = "operand",
  } = PARAMETER.exec(text)?.groups ?? {};
  if (name === undefined || type === undefined) throw new Error(`"${text}" is no parameter.`);
  return {
    name,
    accepts: parseAccepted(type),
    optional: count === "?" || count === "*",
    repeats: count === "+" || count === "*",
    named: named !== undefined,
    lambda: lambda !== undefined,
    uncoerced: uncoerced !== undefined,
    constant: constant !== undefined,
    role: role as Role,
  };
}

function parseAccepted(text: string): Accepted {
  const words = KEYWORD_SETS[text];
  if (words) return { kind: text.endsWith("Step") ? "step" : "keyword", words };
  const template = TEMPLATE.exec(text)?.groups;
  if (template) return { kind: "template", inArray: Boolean(template.array), ability: template.ability as Ability };
  return { kind: "types", types: (text === "Printable" ? PRINTABLE : text).split("|").map((each) => parseType(each)) };
}
