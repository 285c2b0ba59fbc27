import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { SqlSpan } from "../../resolve/resolution";
import { locate } from "../../semantics/locate";
import { nodesAround } from "../../semantics/syntax";
import { isTripled, tokenize, type Token } from "../../sql/lexer";
import type { Finding, Rule } from "../rule";
import { findingAt, runsOwnSql } from "../support/sql-findings";

const OBJECT_AS_TEXT = "[object Object]";
const MAY_HAVE_ONE = /[{`]|%\(|\[object /;
/** No project, dataset or table has these in its name. */
const IN_A_NAME = /\[object Object\]|\{\{[^{}]*\}\}|\$?\{[^{}]*\}|<[\w -]+>|%\(\w+\)s/;
/** Without spaces, as in `{{campaign.name}}`, it may be data: advertising platforms leave those in URLs. */
const IN_A_STRING =
  /\[object Object\]|\{\{ [^{}]+ \}\}|\{\{(?:ds|ts|ds_nodash|(?:params|macros|var)[.(][^{}]*)\}\}|\{%[^{}]+%\}|\$\{[\w.]+\}|%\(\w+\)s/;
const SEARCHES_TEXT = /^(REPLACE|REGEXP_\w+|STRPOS|INSTR|CONTAINS_SUBSTR|STARTS_WITH|ENDS_WITH|SPLIT)$/i;

export const leftoverPlaceholder: Rule = {
  code: "leftover-placeholder",
  severity: "warning",
  docs: {
    what: "A string or a quoted name in the compiled SQL still holds a placeholder, such as `{{ ds }}`, `{project}` or `${name}`, or JavaScript put an object there as `[object Object]`.",
    why: "Nothing fills it in. That happens to SQL from Airflow, dbt or Python, and to `${...}` in a JavaScript string that is no template.",
    example: { "definitions/days.sqlx": "config { type: \"view\" }\nSELECT '{{ ds }}' AS day" },
    fix: "Write a value, or a `${...}` of Dataform's. In JavaScript, put the text between backticks. Of an object, write a property.",
  },

  checkAction(action) {
    if (!runsOwnSql(action)) return [];
    return action.compiled.sql.flatMap(({ text }, piece) => {
      const hasOne = MAY_HAVE_ONE.test(text) && (IN_A_NAME.test(text) || IN_A_STRING.test(text));
      return (hasOne ? tokenize(text) : []).flatMap((token) => {
        const match = patternFor(text, token)?.exec(text.slice(token.start, token.end));
        if (!match) return [];
        const at = { piece, start: token.start + match.index, end: token.start + match.index + match[0].length };
        if (match[0] === OBJECT_AS_TEXT) return objectAsText(action, at);
        const message = `${match[0]} reaches BigQuery as it stands. It looks like a placeholder that nothing fills in.`;
        return isMeant(action, at) ? [] : findingAt<never>(action, at, message);
      });
    });
  },
};

/** Written out, the words are meant: they find such values in the data. */
function objectAsText(action: AnalyzedAction, at: SqlSpan): Finding[] {
  const { generated, literal } = locate(action, at);
  const message = `An object is put into the SQL here, and reaches BigQuery as ${OBJECT_AS_TEXT}. Write one of its properties.`;
  return generated && !literal && !isMeant(action, at) ? [findingAt<never>(action, at, message)] : [];
}

/** Long strings hold JavaScript functions, prompts and dynamic SQL, with placeholders of their own. */
function patternFor(text: string, { kind, start }: Token): RegExp | undefined {
  if (kind === "quoted") return IN_A_NAME;
  return kind === "string" && !/r/i.test(text.charAt(start)) && !isTripled(text, start) ? IN_A_STRING : undefined;
}

function isMeant(action: AnalyzedAction, at: SqlSpan): boolean {
  const around = nodesAround(action, at);
  const [parent, node] = around.slice(-2);
  if (node?.kind !== "string")
    return around.some(({ kind }) => kind === "item") && !around.some(({ kind }) => kind === "from_item");
  if (parent?.kind === "create_routine" || (parent?.kind === "comparison" && parent.operator.endsWith("LIKE")))
    return true;
  return around.some((each) => each.kind === "call" && SEARCHES_TEXT.test(each.name.parts.at(-1)?.name ?? ""));
}
