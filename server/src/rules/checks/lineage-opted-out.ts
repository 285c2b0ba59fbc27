import type { Rule } from "../rule";
import { placeOfLineage, settingsFileOf, stepBeforeLineage, turnLineageOn } from "../support/settings-file";

export const lineageOptedOut: Rule<"setting"> = {
  code: "lineage-opted-out",
  severity: "warning",
  docs: {
    what: "`lineage.enabled` is false.",
    why: "Dataform then reports no lineage for any action, and neither does `emit`.",
    example: { "workflow_settings.yaml": "dataformCoreVersion: 3.0.64\nlineage:\n  enabled: false" },
    fix: "The quick fix turns lineage on. `lint --fix` leaves an opt-out alone; if it is meant, add an ignore comment.",
  },

  checkProject(snapshot) {
    const settings = settingsFileOf(snapshot);
    if (!settings || snapshot.settings.lineage !== "disabled") return [];
    const step = stepBeforeLineage(snapshot);
    const remedy = step ? `${step}, then set` : "set";
    const message = `Lineage is turned off, so no action reports to the catalog. To turn it on, ${remedy} lineage.enabled to true.`;
    return [{ ...placeOfLineage(settings), message, subject: "setting" }];
  },

  fixes: (_, snapshot) => turnLineageOn(snapshot),
};
