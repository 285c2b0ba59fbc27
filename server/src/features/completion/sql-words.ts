// Functions, routines, types and keywords: what SQL can have at a cursor besides the names in scope.
import type { Snapshot } from "../../analysis/snapshot";
import { definesTable, targetOfTable } from "../../project/action";
import type { Cursor } from "../../semantics/cursor";
import { quoteIdentifier } from "../../sql/keywords";
import type { Token } from "../../sql/lexer";
import { allFunctions, isOffered } from "../../types/functions";
import { openBrackets, pathEndingAt, type SqlBefore } from "../calls/call-site";
import {
  builtIn,
  callableNamed,
  formLabel,
  projectRoutinesOf,
  temporaryRoutinesOf,
  type Callable,
} from "../calls/callable";
import { parameterAt } from "../calls/signature-help";
import { escapeSnippet, type Completion } from "./model";
import { blockSnippets } from "./snippets";

const list = (words: string): string[] => words.split(/,\s*/);

const STATEMENTS = list(`SELECT, WITH, FROM, INSERT INTO, UPDATE, DELETE FROM, MERGE, CREATE OR REPLACE TABLE,
  CREATE TABLE IF NOT EXISTS, CREATE OR REPLACE VIEW, CREATE TEMP TABLE, CREATE TEMP FUNCTION, CREATE OR REPLACE FUNCTION,
  ALTER TABLE, DROP TABLE IF EXISTS, TRUNCATE TABLE, DECLARE, SET, CALL, BEGIN, IF, GRANT, EXECUTE IMMEDIATE`);
const BEFORE_VALUE = list(`SELECT, DISTINCT, CASE, WHEN, CAST, SAFE_CAST, EXTRACT, NOT, NULL, TRUE, FALSE, EXISTS,
  INTERVAL, STRUCT, ARRAY, UNNEST, ALL, WITH, PARTITION BY, ORDER BY, ROLLUP, IN, LIKE, BETWEEN, FROM, UNBOUNDED, CURRENT ROW`);
const AFTER_VALUE = list(`AS, FROM, WHERE, AND, OR, JOIN, LEFT JOIN, INNER JOIN, CROSS JOIN, FULL JOIN, RIGHT JOIN, ON,
  USING, GROUP BY, HAVING, QUALIFY, WINDOW, ORDER BY, LIMIT, UNION ALL, UNION DISTINCT, EXCEPT, INTERSECT DISTINCT, REPLACE,
  SELECT, IS NULL, IS NOT NULL, IS DISTINCT FROM, NOT, IN, LIKE, BETWEEN, WHEN, THEN, ELSE, END, OVER, PARTITION BY,
  ROWS BETWEEN, PRECEDING, FOLLOWING, ASC, DESC, NULLS FIRST, NULLS LAST, IGNORE NULLS, WITH OFFSET, PIVOT, UNPIVOT, SET,
  VALUES, WHEN MATCHED THEN, WHEN NOT MATCHED THEN`);
const AFTER_PIPE =
  list(`SELECT, EXTEND, WHERE, AGGREGATE, JOIN, LEFT JOIN, SET, DROP, RENAME, AS, ORDER BY, LIMIT, DISTINCT,
  UNION ALL, CALL, PIVOT, UNPIVOT`);
const TYPES = list(`STRING, INT64, FLOAT64, NUMERIC, BIGNUMERIC, BOOL, DATE, DATETIME, TIMESTAMP, TIME, BYTES, JSON,
  GEOGRAPHY, INTERVAL, ARRAY, STRUCT`);
const STEPS = list("DAY, WEEK, MONTH, QUARTER, YEAR, HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND");
const AFTER_KEYWORD: Partial<Record<Token["key"], readonly string[]>> = {
  "|>": AFTER_PIPE,
  GROUP: ["BY"],
  ORDER: ["BY"],
  PARTITION: ["BY"],
  UNION: ["ALL", "DISTINCT"],
  IS: ["NULL", "NOT NULL", "TRUE", "FALSE", "DISTINCT FROM"],
  ...Object.fromEntries(["LEFT", "RIGHT", "FULL", "INNER", "CROSS", "OUTER"].map((side) => [side, ["JOIN"]])),
};
const ENDS_VALUE: readonly Token["key"][] = [")", "]", "END", "NULL", "TRUE", "FALSE", "ASC", "DESC"];

/** `first` go before the names in scope, and `last` after them. */
export function sqlWordsAt(cursor: Cursor, sql: SqlBefore): { first?: Completion[]; last?: Completion[] } {
  if (sql.isInText) return {};
  const writer = new WordWriter(cursor, sql);
  const { tokens } = sql;
  const [previous, second] = [tokens.at(-1), tokens.at(-2)];
  const [bracket] = openBrackets(sql);
  const within = bracket?.path.join(".").toUpperCase();
  const blocks = blockSnippets(cursor);
  if (!previous || previous.key === ";") return { last: [...writer.keywords(STATEMENTS), ...blocks] };
  const { key } = previous;
  if (key === ".") return { last: writer.functionsUnder(pathEndingAt(sql, tokens.length - 2).join(".")) };
  // Anywhere else, AS is followed by a name that is yet to be made up.
  if (key === "AS") return { last: writer.keywords(within?.endsWith("CAST") ? TYPES : []) };
  if (AFTER_KEYWORD[key]) return { first: writer.keywords(AFTER_KEYWORD[key]) };
  if (key === "CALL") return { last: writer.functions(["procedure", "table"]) };
  if (key === "JOIN" || (key === "FROM" && within !== "EXTRACT" && second?.key !== "DISTINCT")) {
    return { last: [...writer.ref(), ...writer.keywords(["UNNEST"]), ...writer.functions(["table"])] };
  }
  if (second?.key === "INTERVAL") return { first: writer.keywords(STEPS) };
  if (endsValue(previous, second)) return { last: [...writer.keywords(AFTER_VALUE), ...blocks] };
  if (within === "EXCEPT" || within === "USING") return { last: writer.keywords(key === "(" ? ["SELECT"] : []) };

  const callable = bracket && callableNamed(cursor.snapshot, sql.action, bracket.path);
  const words = callable?.forms.flatMap(
    (form) => (bracket && form.parameters[parameterAt(form, bracket)]?.words) ?? [],
  );
  return {
    first: writer.keywords([...new Set(words)]),
    last: [...writer.functions(["scalar", "aggregate", "window"]), ...writer.keywords(BEFORE_VALUE)],
  };
}

function endsValue({ kind, key }: Token, before: Token | undefined): boolean {
  // A star multiplies only where a value stands before it.
  if (key === "*") return !before || !endsValue(before, undefined);
  return kind === "symbol" || kind === "reserved" ? ENDS_VALUE.includes(key) : true;
}

class WordWriter {
  private readonly snapshot: Snapshot;
  private readonly isSqlx: boolean;
  /** Keywords and functions are written as the query's own first keyword is. */
  private readonly isLowerCase: boolean;

  constructor(
    { snapshot, file }: Cursor,
    private readonly sql: SqlBefore,
  ) {
    const first = sql.tokens.find(({ kind }) => kind === "reserved");
    this.snapshot = snapshot;
    this.isSqlx = file.path.endsWith(".sqlx");
    this.isLowerCase = first !== undefined && /^[a-z]+$/.test(sql.text.slice(first.start, first.end));
  }

  keywords(words: readonly string[]): Completion[] {
    return words.map((label) => ({ label, kind: "keyword", insert: this.cased(label) }));
  }

  ref(): Completion[] {
    const snippet = '\\${ref("$1")}';
    return this.isSqlx
      ? [{ label: "ref", kind: "snippet", detail: "a table of the project", snippet, continues: true }]
      : [];
  }

  functions(kinds: readonly Callable["kind"][]): Completion[] {
    const own = [...temporaryRoutinesOf(this.sql.action), ...projectRoutinesOf(this.snapshot)];
    const fits = ({ kind }: Callable): boolean => kinds.includes(kind);
    return [
      ...own.filter(fits).map((routine) => this.routine(routine)),
      ...this.builtIns()
        .filter(fits)
        .map((each) => this.call(each, each.name, this.cased(each.name))),
    ];
  }

  /** After `NET.`, `SAFE.` or the name of a dataset. */
  functionsUnder(qualifier: string): Completion[] {
    const isSafe = qualifier.toUpperCase() === "SAFE";
    const builtIns = this.builtIns().flatMap((each) => {
      const fits = isSafe ? each.kind === "scalar" : each.name.startsWith(`${qualifier.toUpperCase()}.`);
      const rest = isSafe ? each.name : each.name.slice(qualifier.length + 1);
      return fits ? this.call(each, rest, this.cased(rest)) : [];
    });
    const routines = projectRoutinesOf(this.snapshot).flatMap((routine) => {
      const { name } = targetOfTable(routine.name);
      const ids = [qualifier, `${this.snapshot.compiled.defaults.database}.${qualifier}`].map((at) => `${at}.${name}`);
      return ids.includes(routine.name) ? this.call(routine, name, name) : [];
    });
    return [...routines, ...builtIns];
  }

  private builtIns(): Callable[] {
    return this.snapshot.compiled.warehouse === "bigquery" ? allFunctions().filter(isOffered).map(builtIn) : [];
  }

  /** Through `ref()` where that finds it, so that the routine is created first and follows a schema suffix. */
  private routine(routine: Callable): Completion {
    const { database, schema, name } = targetOfTable(routine.name);
    const { compiled } = routine.creator ?? {};
    if (this.isSqlx && compiled?.id === routine.name && definesTable(compiled) && compiled.id !== this.sql.action.id) {
      const { refTarget } = compiled;
      const isUnique = this.snapshot.actionsMatching({ name: refTarget.name }).length === 1;
      const names = [...(isUnique ? [] : [refTarget.schema]), refTarget.name].map((part) => JSON.stringify(part));
      return this.call(routine, refTarget.name, `\${ref(${names.join(", ")})}`);
    }
    const parts = [database !== this.snapshot.compiled.defaults.database && database, schema, name];
    return this.call(routine, name, parts.flatMap((part) => (part ? quoteIdentifier(part) : [])).join("."));
  }

  private call(callable: Callable, label: string, written: string): Completion {
    const [form] = callable.forms;
    const takesArguments = callable.forms.some(({ parameters }) => parameters.length > 0);
    const isCalled = this.sql.after.startsWith("(");
    return {
      label,
      kind: "function",
      insert: written,
      ...(!isCalled && {
        snippet: `${escapeSnippet(written)}(${takesArguments ? "$1" : ""})`,
        opensCall: takesArguments,
      }),
      detail: form && formLabel({ ...callable, name: "" }, form),
      description: callable.help,
    };
  }

  private cased(word: string): string {
    return this.isLowerCase ? word.toLowerCase() : word;
  }
}
