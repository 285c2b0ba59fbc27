// Keeps the values of `--vars` and `compile.vars` out of events, since one may be a salt or a key.
import type { Snapshot } from "../../analysis/snapshot";
import { tokenize, type Token } from "../../sql/lexer";
import { unquote } from "../../sql/strings";
import { isRecord } from "../../text/json";
import type { Span } from "../../text/span";

/** A shorter value counts in prose only as a whole word, and not at all as a number: 1 is in most queries. */
const SHORT_VALUE = 4;
const UNKNOWN_VARIABLE = "${variable}";

interface Variable {
  readonly placeholder: string;
  readonly value: string;
  /** Matches in any letter case, since JavaScript may have changed it. */
  readonly pattern: RegExp;
  /** Events show such a value in any case, so prose that names the table is left as it is. */
  readonly isInTableName: boolean;
}

export class VariableMask {
  private constructor(
    private readonly variables: readonly Variable[],
    /** The values of the settings' own variables too, any of which a real run may have replaced. */
    private readonly allValues: readonly string[],
    private readonly tableNames: string,
  ) {}

  static readonly NONE = new VariableMask([], [], "");

  static of({ settings, config, graph }: Snapshot, flags: Readonly<Record<string, string>> = {}): VariableMask {
    const given = Object.entries({ ...config.values.compile?.vars, ...flags });
    const defaults = Object.values(isRecord(settings.values.vars) ? settings.values.vars : {}).map(String);
    const tables = new Set(graph.jobs.all.flatMap(({ id, reads, writes }) => [id, ...reads, ...writes]));
    const mask = new VariableMask([], [...defaults, ...given.map(([, value]) => value)], [...tables].join("\n"));
    return mask.with(given.map(([name, value]) => [`\${${name}}`, value]));
  }

  /**
   * A real run had variables of its own, which we may not have been given. So where the action puts a variable into
   * a literal, every literal that only the executed SQL has counts as a value.
   */
  forRun(compiledSql: string, executedSql: string): VariableMask {
    const known = new Set(literalsOf(compiledSql));
    if (![...known].some((literal) => this.allValues.some((value) => literal.includes(value)))) return this;
    const unknown = new Set(literalsOf(executedSql).filter((literal) => !known.has(literal)));
    return this.with([...unknown].map((value) => [UNKNOWN_VARIABLE, value]));
  }

  /** For descriptions, tags and messages. */
  text(text: string): string {
    const spans = this.occurrencesIn(text).filter(({ start, end, variable: { value, isInTableName } }) => {
      const isWholeWord = !/[\p{L}\p{N}]/u.test(text.charAt(start - 1) + text.charAt(end));
      return !isInTableName && (value.length >= SHORT_VALUE || isWholeWord);
    });
    let [masked, done] = ["", 0];
    for (const { start, end, variable } of spans) {
      if (start >= done) masked += text.slice(done, start) + variable.placeholder;
      done = Math.max(done, end);
    }
    return masked + text.slice(done);
  }

  /** Replaces each literal that holds a value or is part of one, and values in comments. Names stay. */
  sql(sql: string): string {
    if (this.variables.length === 0) return sql;
    const occurrences = this.occurrencesIn(sql);
    let [masked, done, next] = ["", 0, 0];
    for (const token of tokenize(sql)) {
      while ((occurrences[next]?.end ?? Infinity) <= token.start) next++;
      const occurrence = occurrences[next];
      const variable = occurrence && occurrence.start < token.end ? occurrence.variable : undefined;
      masked += this.text(sql.slice(done, token.start)) + this.token(sql, token, variable);
      done = token.end;
    }
    return masked + this.text(sql.slice(done));
  }

  private token(sql: string, token: Token, overlapping: Variable | undefined): string {
    const written = sql.slice(token.start, token.end);
    if (isLiteral(token)) {
      const variable = overlapping ?? this.occurrencesIn(unquote(sql, token))[0]?.variable;
      return variable ? `${token.kind === "bytes" ? "b" : ""}'${variable.placeholder}'` : written;
    }
    const isValue = token.kind === "number" || token.kind === "invalid";
    return isValue && overlapping && overlapping.value.length >= SHORT_VALUE ? overlapping.placeholder : written;
  }

  /** In the order of the text, and of two at one place the longer first. */
  private occurrencesIn(text: string): (Span & { readonly variable: Variable })[] {
    return this.variables
      .flatMap((variable) =>
        [...text.matchAll(variable.pattern)].map(({ index, 0: found }) => ({
          start: index,
          end: index + found.length,
          variable,
        })),
      )
      .sort((a, b) => a.start - b.start || b.end - a.end);
  }

  private with(values: readonly (readonly [placeholder: string, value: string])[]): VariableMask {
    const added = values.flatMap(([placeholder, written]) => {
      // A value may bring its own quotes, as in --vars "salt='abc'", and a message then shows it without them.
      const forms = new Set([written.trim(), ...literalsOf(written)].filter((value) => value.trim() !== ""));
      return [...forms].map((value) => ({
        placeholder,
        value,
        pattern: new RegExp(value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi"),
        isInTableName: this.tableNames.includes(value),
      }));
    });
    return new VariableMask([...this.variables, ...added], this.allValues, this.tableNames);
  }
}

function isLiteral({ kind }: Token): boolean {
  return kind === "string" || kind === "bytes";
}

function literalsOf(sql: string): string[] {
  return tokenize(sql)
    .filter(isLiteral)
    .map((token) => unquote(sql, token));
}
