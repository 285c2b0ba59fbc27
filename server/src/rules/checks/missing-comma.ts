import { resolverWarningRule } from "../support/sql-findings";

export const missingComma = resolverWarningRule("missing-comma", "warning", {
  what: "A name on a line of its own is a column of the input, but with no comma before it, it is an alias for the line above.",
  why: "The query runs, one column short, and another has the wrong values.",
  example: {
    "definitions/report.sqlx":
      "config { type: \"view\" }\nSELECT\n  source\n  medium\nFROM (SELECT 'mail' AS source, 'cpc' AS medium)",
  },
  fix: "The quick fix adds the comma. If it is an alias, write `AS`.",
});
