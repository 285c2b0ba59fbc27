import { FIRST_LINEAGE_CORE } from "../../project/settings";
import type { Rule } from "../rule";
import { placeOfLineage, raisedPin, settingsFileOf, stepBeforeLineage, turnLineageOn } from "../support/settings-file";

export const lineageNotEnabled: Rule<"setting"> = {
  code: "lineage-not-enabled",
  severity: "info",
  docs: {
    what: "`lineage.enabled` is not set.",
    why: "Reporting is opt-in, so Dataform tells the catalog nothing.",
    example: { "workflow_settings.yaml": "defaultProject: demo\ndataformCoreVersion: 3.0.62" },
    fix:
      `The quick fix turns lineage on, and raises a \`dataformCoreVersion\` below ${FIRST_LINEAGE_CORE}. \`lint --fix\` never does, ` +
      "since Google bills for lineage. With `dataform.json`, or an older core in `package.json`, the message says what to do first.",
  },

  checkProject(snapshot) {
    const settings = settingsFileOf(snapshot);
    const { warehouse = "bigquery" } = snapshot.settings.values;
    if (!settings || snapshot.settings.lineage !== "unset" || warehouse !== "bigquery") return [];
    const step = stepBeforeLineage(snapshot) ?? raisedPin(snapshot, settings).words;
    const remedy = step ? `${step}, then set` : "set";
    const message = `Dataform reports lineage only when asked to. To turn it on, ${remedy} lineage.enabled to true.`;
    return [{ ...placeOfLineage(settings), message, subject: "setting" }];
  },

  hasNoSafeFix: true,
  fixes: (_, snapshot) => turnLineageOn(snapshot),
};
