import type { Rule } from "../rule";
import { placeOfConfigKey } from "../support/places";

/** This strategy, by its number in the core, uses the filter too. */
const INSERT_OVERWRITE = 2;

export const partitionFilterIgnored: Rule = {
  code: "partition-filter-ignored",
  severity: "warning",
  docs: {
    what: "An incremental table has `updatePartitionFilter` but no `uniqueKey`.",
    why: "The filter is part of the `MERGE` that a `uniqueKey` brings. Without one, Dataform appends every row, so rows that are read again are duplicated.",
    example: {
      "definitions/events.sqlx":
        'config { type: "incremental", bigquery: { partitionBy: "day", updatePartitionFilter: "day >= CURRENT_DATE() - 3" } }\nSELECT CURRENT_DATE() AS day',
    },
    fix: "Add a `uniqueKey` if rows should be updated. Otherwise remove the filter.",
  },

  checkAction(action, ask) {
    const { type, config } = action.compiled;
    const isIgnored =
      config.updatePartitionFilter && !config.uniqueKey && config.other?.incrementalStrategy !== INSERT_OVERWRITE;
    if (type !== "incremental" || !isIgnored) return [];
    const message =
      "updatePartitionFilter does nothing without uniqueKey: rows are appended, not merged. Add a uniqueKey, or remove the filter.";
    return [{ ...placeOfConfigKey(action, "updatePartitionFilter", ask), message }];
  },
};
