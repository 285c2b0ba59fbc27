// What a file's actions could be named, from its text alone: for one that failed to load, or that reads variables.
import { posix } from "node:path";

const WORD = /[\p{L}\p{N}\p{M}_$*-]+/gu;
const STRING = /"[^"\n]*"|'[^'\n]*'|`[^`$\n]*`/g;
const WHOLE_STRING = String.raw`\s*(?:${STRING.source})(?=\s*(?:[,})]|\w+\s*:|\/[/*]|$))`;
const NAME_KEY = String.raw`\bname["']?\s*:`;
const LITERAL_NAME = new RegExp(NAME_KEY + WHOLE_STRING, "g");
/** An object under the key describes a column that is called `name`. */
const COMPUTED_IN_CONFIG = new RegExp(String.raw`\.\.\.|${NAME_KEY}(?!${WHOLE_STRING}|\s*\{)`);
const DEFINING_CALL = /\b(?:publish|operate|assert|declare)\(/;
const COMPUTED_IN_CODE = new RegExp(
  [
    COMPUTED_IN_CONFIG.source,
    String.raw`\bname\s*[,}]`,
    String.raw`\b(?:publish|operate|assert)\b(?!\s*\(${WHOLE_STRING})`,
    String.raw`\bdeclare\b(?!\s*\(\s*\{)`,
    String.raw`\b(?:require|eval|Function|global|globalThis|notebook)\b`,
  ].join("|"),
);

/** Too many names do no harm. Nothing, where code may compute one: `includes` are the globals that could. */
export function possibleNamesOf(path: string, text: string, includes: readonly string[]): string[] | undefined {
  if (path.endsWith(".yaml")) return wordsOf(text);
  if (path.endsWith(".sqlx")) {
    const written = (text.match(LITERAL_NAME) ?? []).flatMap(wordsOf);
    return COMPUTED_IN_CONFIG.test(text) || DEFINING_CALL.test(text) ? undefined : [posix.parse(path).name, ...written];
  }
  const identifiers = new Set(text.match(/[\w$]+/g));
  const mayCompute = COMPUTED_IN_CODE.test(text) || includes.some((name) => identifiers.has(name));
  return mayCompute ? undefined : wordsOf(text);
}

function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}
