import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, it } from "vitest";
import { SourceError, sqlxToChunks } from "../../../server/src/host/compiler/sqlx-code";

const TOKENS = [
  ..."{}'\"`\\\n\r #/*$a",
  ...["config {", "js {", "pre_operations {", "post_operations {", "incremental_where {", 'input "a", "b" {'],
  ...["}", "}", "}", "${", "${a}", "--", "---", " --- \n", "//", "/*", "*/", "'''", '"""', "\\n", "\r\n", "\u2028"],
];

function outcome(run) {
  try {
    return run();
  } catch (error) {
    return error instanceof SourceError ? error : error.message;
  }
}

it.each(["@dataform/core", "dataform-core-2"])("writes the JavaScript that %s does, tags aside", (name) => {
  const { compiler } = createRequire(__filename)(name);
  const translate = (text) => compiler(text, "definitions/a.sqlx");
  const texts = fc.array(fc.constantFrom(...TOKENS), { maxLength: 24, size: "max" }).map((tokens) => tokens.join(""));
  const agrees = (text) => {
    const ours = outcome(() => sqlxToChunks({ text }, translate).reduce((code, chunk) => code + chunk.text, ""));
    fc.pre(!(ours instanceof SourceError));
    expect(ours.replace(/__sqlx\("\w+",\d+\)/g, "")).toBe(outcome(() => translate(text)));
  };
  fc.assert(fc.property(texts, agrees), { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) });
});
