// The names that JavaScript in a SQLX file can use: Dataform's functions, the file's own, includes and variables.
import type { Snapshot } from "../../analysis/snapshot";
import type { Cursor } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { bindingsOf, declarationOfName } from "../../sqlx/javascript/bindings";
import { codeOf, isInComment, tokensOf } from "../../sqlx/javascript/code";
import { isRecord } from "../../text/json";
import { sortedUnique } from "../../text/order";
import { touches } from "../../text/span";
import { isInString, writtenTypeOf } from "../config/slot";
import type { Completion, Completions } from "./model";

const CONTEXT_FUNCTIONS = [
  ["ref", '("$1")', "The full name of a table, on which this action then depends."],
  ["self", "()", "The full name of this action's own table."],
  [
    "when",
    "(${1:incremental()}, `$2`)",
    "The second argument if the condition holds, and otherwise the third or nothing.",
  ],
  ["incremental", "()", "True when the run adds to the table, and false when it builds it anew."],
  ["resolve", '("$1")', "The full name of a table, without depending on it."],
  ["name", "()", "The name of this action."],
  ["schema", "()", "The dataset of this action."],
  ["database", "()", "The Google Cloud project of this action."],
] as const;
const PROJECT_CONFIG =
  "vars defaultDatabase defaultSchema defaultLocation assertionSchema databaseSuffix schemaSuffix tablePrefix warehouse";
const VARS = "dataform.projectConfig.vars";
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** Longer than any path that is completed here. */
const LOOK_BACK = 60;

export function completeScript(cursor: Cursor): Completions | undefined {
  const { snapshot, file, offset } = cursor;
  const region = codeOf(file).find((each) => touches(each, offset));
  if (!region || isInText(cursor)) return undefined;
  const span = wordAt(file.text, offset);
  if (isInComment(file, offset)) return { span, items: [] };
  const before = file.text.slice(Math.max(region.start, span.start - LOOK_BACK), span.start);
  if (/(?<!\.\.)\.$/.test(before)) return { span, items: membersOf(snapshot, /[\w$.]*$/.exec(before)?.[0] ?? "") };
  // A JavaScript file has the editor's own completion.
  if (!file.path.endsWith(".sqlx")) return undefined;
  const locals = [...bindingsOf(file).keys()].filter((name) => {
    const declared = declarationOfName(file, name, span);
    return declared && !touches(declared, offset);
  });
  // A config is evaluated before the js block, and outside any query.
  const own = region.kind === "config" ? [] : [...contextFunctions(cursor, span.end), ...locals.map(localItem)];
  const hidden = new Set(own.map(({ label }) => label));
  return { span, items: [...own, ...globalsOf(snapshot).filter(({ label }) => !hidden.has(label))] };
}

/** In a string, or in the text of a template. */
function isInText({ file, offset }: Cursor): boolean {
  return tokensOf(file).some((token) =>
    token.kind === "template" ? touches(token, offset) : isInString(token, offset),
  );
}

function contextFunctions(cursor: Cursor, end: number): Completion[] {
  const type = writtenTypeOf(cursor);
  const hasRuns = type === undefined || ["incremental", "table", "view"].includes(type);
  const isCalled = cursor.file.text[end] === "(";
  return CONTEXT_FUNCTIONS.filter(([name]) => hasRuns || name !== "incremental").map(([label, call, description]) => ({
    label,
    kind: "function",
    description,
    ...(!isCalled && { snippet: label + (hasRuns ? call : call.replace(":incremental()", ":condition")) }),
    continues: !isCalled && call.includes('"'),
  }));
}

function localItem(label: string): Completion {
  return { label, kind: "variable", detail: "this file" };
}

function globalsOf(snapshot: Snapshot): Completion[] {
  const includes = snapshot.files.under("includes/").flatMap(({ path }): Completion[] => {
    const label = /^includes\/([^/]+)\.js$/.exec(path)?.[1] ?? "";
    return IDENTIFIER.test(label) ? [{ label, kind: "module", detail: path }] : [];
  });
  const variables = variablesOf(snapshot).map((name): Completion => {
    const label = IDENTIFIER.test(name) ? `${VARS}.${name}` : `${VARS}[${JSON.stringify(name)}]`;
    return { label, kind: "variable", detail: "project variable" };
  });
  return [...includes, ...variables, { label: "dataform", kind: "module", detail: "the project's settings" }];
}

/** `owner` ends with its dot. */
function membersOf(snapshot: Snapshot, owner: string): Completion[] {
  const members = new Map([
    ["dataform.", ["projectConfig"]],
    ["dataform.projectConfig.", PROJECT_CONFIG.split(" ")],
    [`${VARS}.`, variablesOf(snapshot).filter((name) => IDENTIFIER.test(name))],
  ]);
  return (members.get(owner) ?? []).map((label) => ({ label, kind: "variable" }));
}

/** Only the names, since a value may be secret. */
function variablesOf({ settings, config }: Snapshot): string[] {
  const { vars } = settings.values;
  return sortedUnique(Object.keys({ ...(isRecord(vars) && vars), ...config.values.compile?.vars }));
}
