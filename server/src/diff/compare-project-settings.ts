// The differences between two versions of workflow_settings.yaml or dataform.json.
import { isDeepStrictEqual } from "node:util";
import type { Snapshot } from "../analysis/snapshot";
import { DATAFORM_JSON, WORKFLOW_SETTINGS, spanOfKey, yamlOf } from "../project/settings";
import { faultsInSettings } from "../rules/linter";
import { describePlace } from "../semantics/display-names";
import type { FileProblem } from "../text/errors";
import { sortedUnique } from "../text/order";
import { sentence } from "../text/wording";
import type { Excerpt, SettingChange } from "./change";
import { excerptAt } from "./excerpts";

/** Variables are left out: they count where they are used, and may be secret. */
export function compareProjectSettings(before: Snapshot, after: Snapshot): SettingChange[] {
  const [old, now] = [before.settings.values, after.settings.values];
  return sortedUnique([...Object.keys(old), ...Object.keys(now)])
    .filter((setting) => setting !== "vars" && !isDeepStrictEqual(old[setting], now[setting]))
    .map((setting) => ({ setting, before: excerptOf(before, setting), after: excerptOf(after, setting) }));
}

function excerptOf(snapshot: Snapshot, key: string): Excerpt | undefined {
  const { file, values } = snapshot.settings;
  if (!file || values[key] === undefined) return undefined;
  const place = { file: file.path, span: spanOfKey(yamlOf(file), [key]) };
  return excerptAt(snapshot, place, `${key}: ${JSON.stringify(values[key])}`);
}

/** Why the names of the actions cannot be trusted, so that every action might seem renamed. */
export function whyUnreadable(snapshot: Snapshot, other: Snapshot): string | undefined {
  const { file } = snapshot.settings;
  const isDamaged = file !== undefined && yamlOf(file).errors.length > 0;
  // Other faults are passed over by the analysis, and matter only if they cost it a name.
  const movesActions = !isDeepStrictEqual(snapshot.compiled.defaults, other.compiled.defaults);
  const isNew = ({ message }: FileProblem): boolean =>
    !faultsInSettings(other).some((each) => each.message === message);
  const [fault] = [
    ...(snapshot.config === other.config ? [] : snapshot.config.problems),
    ...snapshot.fileProblems.filter((problem) => [WORKFLOW_SETTINGS, DATAFORM_JSON].includes(problem.file)),
    ...faultsInSettings(snapshot).filter((problem) => isDamaged || (movesActions && isNew(problem))),
  ];
  return fault && `${describePlace(snapshot, fault)}: ${sentence(fault.message)}`;
}
