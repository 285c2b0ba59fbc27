import { tokenizer, tokTypes, type Token } from "acorn";
import type { Span } from "../../text/span";

export interface ScriptToken extends Span {
  /** `name` (keywords too), `string`, `template` for the text of one, or the punctuation itself. */
  readonly kind: string;
  readonly value: string;
  /** A string that its line ends before its quote does. */
  readonly unclosed?: true;
}

const REST_OF_LINE = /.*/y;

/** The tokens of a stretch of JavaScript. What cannot be read costs the rest of its line. */
export function* scriptTokens(text: string, { start, end }: Span): Generator<ScriptToken> {
  const code = text.slice(start, end);
  const reader = tokenizer(code, { ecmaVersion: "latest" }) as ReturnType<typeof tokenizer> & { pos: number };
  for (let readTo = 0; readTo < code.length;) {
    try {
      const { type, value, ...span } = reader.getToken() as Token & { value: unknown };
      if (type === tokTypes.eof) return;
      readTo = span.end;
      const kind = type.keyword ? "name" : type === tokTypes.invalidTemplate ? "template" : type.label;
      yield { kind, value: typeof value === "string" ? value : "", start: start + span.start, end: start + span.end };
    } catch (error) {
      const from = Math.max(readTo, (error as { pos?: number }).pos ?? 0);
      REST_OF_LINE.lastIndex = from;
      const rest = REST_OF_LINE.exec(code)?.[0] ?? "";
      if (/^["']/.test(rest)) {
        yield {
          kind: "string",
          value: rest.slice(1),
          start: start + from,
          end: start + from + rest.length,
          unclosed: true,
        };
      } else if (/^Unterminated (template|comment)/.test((error as Error).message)) return;
      reader.pos = readTo = from + Math.max(rest.length, 1);
    }
  }
}
