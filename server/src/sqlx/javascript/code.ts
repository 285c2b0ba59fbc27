// The JavaScript of a file: where it is, its tokens, and its tree where it parses.
import { parse, type Program } from "acorn";
import { memoize } from "../../text/memoize";
import { sortList } from "../../text/order";
import { touches, type Span } from "../../text/span";
import { sqlxOf } from "../blocks";
import { scriptTokens, type ScriptToken } from "./tokens";

export interface TextFile {
  readonly path: string;
  readonly text: string;
}

export interface CodeRegion extends Span {
  readonly kind: "script" | "config" | "expression";
}

/** All of a JavaScript file; the config and js blocks and each `${...}` of a SQLX file; nothing of any other. */
export function codeOf(file: TextFile): CodeRegion[] {
  if (/\.c?js$/.test(file.path)) return [{ kind: "script", start: 0, end: file.text.length }];
  if (!file.path.endsWith(".sqlx")) return [];
  const { blocks, placeholders } = sqlxOf(file);
  const regions = placeholders.map(({ start, end }): CodeRegion => {
    return { kind: "expression", start: start + 2, end: end - Number(file.text[end - 1] === "}") };
  });
  for (const { kind, body } of blocks)
    if (kind === "js" || kind === "config")
      regions.push({ kind: kind === "js" ? "script" : kind, start: body.start, end: body.end });
  return sortList(regions, (a, b) => a.start - b.start);
}

export const tokensOf = memoize((file: TextFile): readonly ScriptToken[] =>
  codeOf(file).flatMap((region) => [...scriptTokens(file.text, region)]),
);

/** The trees of the regions that parse. A node's offsets count from the start of its region. */
export const treesOf = memoize((file: TextFile): { region: CodeRegion; program: Program }[] =>
  codeOf(file).flatMap((region) => {
    const program = parseScript(file.text.slice(region.start, region.end));
    return typeof program === "number" ? [] : { region, program };
  }),
);

/** The tree, or else the offset of the first fault. */
export function parseScript(code: string): Program | number {
  try {
    return parse(code, { ecmaVersion: "latest", allowReturnOutsideFunction: true });
  } catch (error) {
    return (error as { pos?: number }).pos ?? 0;
  }
}

/** Whether a place in the file's JavaScript is in a comment, which is all that can stand between two tokens. */
export function isInComment(file: TextFile, offset: number): boolean {
  const region = codeOf(file).find((each) => touches(each, offset));
  if (!region) return false;
  const last = tokensOf(file).findLast(({ start }) => start < offset);
  const gap = file.text.slice(Math.max(region.start, Math.min(last?.end ?? 0, offset)), offset);
  return /\/[/*]/.test(gap.replace(/\/\*[^]*?\*\/|\/\/.*[\r\n]/g, ""));
}
