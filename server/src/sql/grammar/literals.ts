import type { Cursor } from "../cursor";
import { unquote } from "../strings";
import type { Literal, StringLiteral, Type } from "../tree";

/** A literal whose tokens have been taken. */
export function literal(cursor: Cursor, start: number, type: Literal["type"], text: string, element?: Type): Literal {
  return { kind: "literal", start, end: cursor.end, type, text, element };
}

export function numberLiteral(cursor: Cursor): Literal {
  const token = cursor.advance();
  const text = cursor.textOf(token).toUpperCase();
  return literal(cursor, token.start, /^\d*[.E]/.test(text) ? "FLOAT64" : "INT64", text);
}

/** Takes the string or bytes at the cursor, and any more of that kind beside it. */
export function stringLiteral(cursor: Cursor): StringLiteral {
  const { start, kind } = cursor.token;
  let value = chunk(cursor);
  while (cursor.token.kind === kind) {
    if (cursor.token.start === cursor.end) {
      cursor.report(
        "Strings side by side need a space between them. For a quote inside a string, write \\'.",
        cursor.token,
      );
    }
    value += chunk(cursor);
  }
  return { kind: "string", start, end: cursor.end, value };
}

function chunk(cursor: Cursor): string {
  let reported = false;
  return unquote(cursor.text, cursor.advance(), (escape) => {
    if (reported) return;
    reported = true;
    cursor.report("GoogleSQL has no such escape. Double the backslash, or write a raw string: r'...'.", escape);
  });
}

/** `DATE '2024-01-31'`, once the type has been taken. */
export function typedLiteral(cursor: Cursor, start: number, type: Literal["type"], element?: Type): Literal {
  const isQuoted = cursor.token.kind === "string";
  if (!isQuoted) cursor.expected("a string");
  return literal(cursor, start, type, isQuoted ? stringLiteral(cursor).value : "", element);
}
