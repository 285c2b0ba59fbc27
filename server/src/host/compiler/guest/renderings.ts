// Notes how the SQL templates of a SQLX file were filled in, which is what maps compiled SQL back to the file.
import type { SqlxRendering } from "../../../project/action";
import type { Constants, StringOrigin } from "./api";
import { sharedCode } from "./faults";
import type { StringRecorder } from "./strings";

export interface Rendered extends SqlxRendering {
  readonly text: string;
  /** Of the values that were put in. */
  readonly origins: readonly StringOrigin[];
}

type Tag = (strings: readonly string[], ...values: unknown[]) => string;

const rendered: Rendered[] = [];

/** Gives what the untagged template would. Instrumented code finds the recorder under `strings`. */
export const sqlTag = Object.assign(
  (block: SqlxRendering["block"], statement: number): Tag => {
    const recorder = sqlTag.strings;
    const from = recorder?.now ?? 0;
    return (strings, ...values) => {
      let text = strings[0] ?? "";
      const origins: StringOrigin[] = [];
      const valueLengths = values.map((value, index) => {
        const filled = `${value as string}`;
        if (recorder) for (const origin of recorder.originsOf(filled, from, text.length)) origins.push(origin);
        text += filled + (strings[index + 1] ?? "");
        return filled.length;
      });
      rendered.push({ block, statement, valueLengths, text, origins });
      return text;
    };
  },
  { strings: undefined as StringRecorder | undefined },
);

/** The same for shared code that is about to run for this file. Its template lacks the SQL. */
export function sharedTag(path: string, { fileName, sql, names, firstSite }: Constants): object {
  sharedCode.runsFor = path;
  const tagOf = (block: SqlxRendering["block"], statement: number): Tag => {
    sharedCode.runsFor = path;
    const tag = sqlTag(block, statement);
    return (_, ...values) => tag(sql, ...values);
  };
  return Object.assign(tagOf, { strings: sqlTag.strings, fileName, names, firstSite });
}

/** Those since the last call. */
export function takeRenderings(): Rendered[] {
  return rendered.splice(0);
}
