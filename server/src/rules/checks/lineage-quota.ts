import { reportingOf } from "../../semantics/reporting";
import { counted } from "../../text/plural";
import type { Rule } from "../rule";
import { placeOfLineage, settingsFileOf } from "../support/settings-file";

const CALLS_A_MINUTE = 1000;

export const lineageQuota: Rule = {
  code: "lineage-quota",
  severity: "info",
  docs: {
    what: "Lineage is on, and over 1,000 actions report.",
    why: "The Data Lineage API takes 1,000 calls a minute for a project in a multi-region, and 2,000 in a region. A fast run can lose events.",
    example: {
      "workflow_settings.yaml": "defaultDataset: shop\ndataformCoreVersion: 3.0.64\nlineage:\n  enabled: true",
      "definitions/shards.js": "for (let n = 0; n <= 1000; n++) publish(`shard_${n}`).query(`SELECT ${n} AS n`);",
    },
    fix: "Run the project in parts, by tag, or ask Google for a higher quota.",
  },

  checkProject(snapshot) {
    const settings = snapshot.settings.lineage === "enabled" ? settingsFileOf(snapshot) : undefined;
    if (!settings) return [];
    const count = snapshot.actions.filter(({ compiled }) => ["links", "run"].includes(reportingOf(compiled))).length;
    if (count <= CALLS_A_MINUTE) return [];
    const message =
      `${counted(count, "action")} report lineage, and the API may take only ${counted(CALLS_A_MINUTE, "call")} a minute, ` +
      "so a fast run can lose events. Run the project in parts, or ask for a higher quota.";
    return [{ ...placeOfLineage(settings), message }];
  },
};
