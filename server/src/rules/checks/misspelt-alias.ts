import { resolverWarningRule } from "../support/sql-findings";

export const misspeltAlias = resolverWarningRule("misspelt-alias", "warning", {
  what: "In `p.name`, no table is called `p`, while one in scope has that column. It is no error, as a table of unknown schema could have a struct `p`.",
  why: "BigQuery most likely refuses the query. The column's lineage is marked unknown.",
  example: {
    "definitions/report.sqlx":
      "config { type: \"view\" }\nSELECT p.name FROM (SELECT 'a' AS name) AS part, raw.odds AS o",
  },
  fix: "The quick fix writes the alias. If it is a struct, write `o.p.name`.",
});
