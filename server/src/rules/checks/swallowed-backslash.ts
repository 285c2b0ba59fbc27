import type { SourceFile } from "../../project/files";
import { insert } from "../../project/object-edits";
import { filesWhere } from "../../semantics/aspects";
import { firstUsesOf, sqlTextAt, type LiteralUse } from "../../semantics/locate";
import { nodesAround } from "../../semantics/syntax";
import { treesOf } from "../../sqlx/javascript/code";
import { stringSitesOf } from "../../sqlx/javascript/string-sites";
import { textRunsOf } from "../../sqlx/javascript/text-runs";
import { groupBy } from "../../text/maps";
import { memoize } from "../../text/memoize";
import type { Span } from "../../text/span";
import type { Fix } from "../diagnostic";
import type { Finding, Rule } from "../rule";

/** The escapes of a regular expression that JavaScript turns into something else. */
const SWALLOWED = /\\[dDwWsSbBpPAz.()[\]?+*|^$]/;
const CHARACTER_CLASS = /\\[dDwWsS]/;
const IN_JAVASCRIPT = /\bLANGUAGE\s+js\b[^]*\bAS\s+r?["']/i;
const TAKES_A_PATTERN = /^REGEXP_/i;

/** A string of the compiled SQL, and the escapes that it lost. */
interface Pattern {
  readonly key: string;
  readonly action: string;
  /** How many backslashes it needs more. In the body of a JavaScript function, that rests on the code round it. */
  readonly lacks: number | undefined;
  readonly escape: Span;
}

export const swallowedBackslash: Rule<Fix> = {
  code: "swallowed-backslash",
  severity: "warning",
  hasNoSafeFix: true,
  docs: {
    what: "A regular expression stands in a JavaScript string or template, which takes its backslashes for escapes of its own.",
    why: "BigQuery gets `d+` for `\\d+`. The query runs, and matches something else.",
    example: {
      "definitions/ids.js": "publish(\"ids\").query(`SELECT REGEXP_EXTRACT('a1', r'\\d+') AS id`);",
    },
    fix: "The quick fix doubles the backslashes. `String.raw` before the template keeps them too.",
  },

  checkProject: (snapshot) =>
    filesWithEscapes(snapshot).flatMap((file) => {
      const ends = new Set(escapesIn(file).flatMap(({ start, end }) => [start, end]));
      const uses = firstUsesOf(
        snapshot,
        file.path,
        [...ends].sort((a, b) => a - b),
      );
      const patterns = escapesIn(file).flatMap((escape) => patternAt(uses, file, escape) ?? []);
      return [...groupBy(patterns, ({ key }) => key).values()].flatMap((lost) => findingOf(file, lost));
    }),

  fixes: (fix) => [fix],
};

const filesWithEscapes = filesWhere((file) => escapesIn(file).length > 0);

const escapesIn = memoize((file: SourceFile): Span[] =>
  (SWALLOWED.test(file.text) ? treesOf(file) : []).flatMap(({ region, program }) =>
    stringSitesOf(program, file.text.slice(region.start, region.end))
      .filter(({ kind }) => kind === "literal" || kind === "template")
      .flatMap(({ parts }) => parts.filter(({ kind }) => kind === "text"))
      .flatMap(({ start, end }) =>
        textRunsOf(file.text, { start: region.start + start, end: region.start + end }, true),
      )
      .flatMap(({ span, isVerbatim }) => (isVerbatim ? [] : span))
      .filter(({ start, end }) => SWALLOWED.test(file.text.slice(start, end)) && !file.text.startsWith("\\${", start))
      .sort((a, b) => a.start - b.start),
  ),
);

function patternAt(uses: ReadonlyMap<number, LiteralUse>, file: SourceFile, escape: Span): Pattern | undefined {
  for (const offset of [escape.start, escape.end]) {
    const use = uses.get(offset);
    if (!use) continue;
    const { action, piece } = use;
    const start = use.offset - Number(offset === escape.end);
    const around = nodesAround(action, { piece, start, end: start + 1 });
    const string = around.at(-1);
    const found = { key: `${action.id} ${piece} ${string?.start}`, action: action.id, escape };
    const routine = around.findLast((node) => node.kind === "create_routine");
    const isInCode =
      routine && !routine.body && IN_JAVASCRIPT.test(sqlTextAt(action, { piece, start: routine.start, end: start }));
    if (isInCode && CHARACTER_CLASS.test(file.text.slice(escape.start, escape.end)))
      return { ...found, lacks: undefined };
    if (string?.kind !== "string") return undefined;
    const isRaw = /^\(*r/i.test(sqlTextAt(action, { ...string, piece }));
    const call = around.findLast((node) => node.kind === "call");
    const isPattern = isRaw || TAKES_A_PATTERN.test(call?.name.parts.at(-1)?.name ?? "");
    // A SQL string that is not raw needs two backslashes of its own.
    return isPattern ? { ...found, lacks: isRaw ? 1 : 3 } : undefined;
  }
  return undefined;
}

function findingOf(file: SourceFile, lost: readonly Pattern[]): Finding<Fix>[] {
  const [first] = lost;
  if (!first) return [];
  const written = file.text.slice(first.escape.start, first.escape.end);
  const received = written === "\\b" ? "a backspace" : written.slice(1);
  const message = `JavaScript swallows this backslash, so BigQuery gets ${received} in place of ${written}.`;
  const finding = { file: file.path, span: first.escape, action: first.action, message };
  if (first.lacks === undefined) return [finding];
  const more = "\\".repeat(first.lacks);
  const edits = lost.map(({ escape }) => insert(file, escape.start, more));
  const subject = { title: "Escape the backslashes", safe: false, edits };
  return [{ ...finding, message: `${message} Write ${more}${written}.`, subject }];
}
