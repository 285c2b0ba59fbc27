import { setEntries } from "../../project/object-edits";
import { FIRST_LINEAGE_CORE } from "../../project/settings";
import { isCoreOlderThan, isPinOlderThan } from "../../semantics/core-version";
import { entryOf, spanOf } from "../../sqlx/values";
import type { Rule } from "../rule";
import { enabledEntry, placeOfLineage, raisedPin, settingsFileOf, stepBeforeLineage } from "../support/settings-file";

export const lineageNeedsNewerCore: Rule<"pin"> = {
  code: "lineage-needs-newer-core",
  severity: "error",
  docs: {
    what: `\`lineage.enabled\` is set, and the project's Dataform core is older than ${FIRST_LINEAGE_CORE}.`,
    why: "An older core refuses a key that it does not know, so the project does not compile.",
    example: { "workflow_settings.yaml": "dataformCoreVersion: 3.0.62\nlineage:\n  enabled: true" },
    fix: "The quick fix and `lint --fix` raise `dataformCoreVersion`. A core from `package.json` has to be raised there.",
  },

  checkProject(snapshot) {
    const settings = settingsFileOf(snapshot);
    if (!settings || !enabledEntry(settings) || !isCoreOlderThan(snapshot, FIRST_LINEAGE_CORE)) return [];
    const effect = isCoreOlderThan(snapshot, "3.0.0") ? "ignores it" : "refuses it, so the project does not compile";
    const { core, packageCore } = snapshot.settings;
    const oldPin = [core, packageCore].find((pin) => pin && isPinOlderThan(pin, FIRST_LINEAGE_CORE));
    const version = (oldPin ?? core)?.written ?? snapshot.compiled.core?.version ?? "2";
    const step = stepBeforeLineage(snapshot) ?? raisedPin(snapshot, settings).words;
    const message = `The lineage setting needs Dataform core ${FIRST_LINEAGE_CORE}; core ${version} ${effect}. Remove it, or ${step}.`;
    const pin = entryOf(settings.root, "dataformCoreVersion");
    const related = pin && [{ file: settings.file.path, span: spanOf(pin), message: "The core is pinned here." }];
    return [{ ...placeOfLineage(settings), message, related, subject: "pin" }];
  },

  fixes(_, snapshot) {
    const settings = settingsFileOf(snapshot);
    if (!settings || stepBeforeLineage(snapshot) !== undefined) return [];
    const { values, words } = raisedPin(snapshot, settings);
    const edits = setEntries(settings.file, settings.root, values);
    return [{ title: words.replace(/^./, (first) => first.toUpperCase()), safe: true, edits }];
  },
};
