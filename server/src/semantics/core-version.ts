// Which Dataform core the project runs on, as far as its pins and its installed copy tell.
import lessThan from "semver/functions/lt";
import validVersion from "semver/functions/valid";
import intersects from "semver/ranges/intersects";
import type { Snapshot } from "../analysis/snapshot";
import { DATAFORM_JSON, type CorePin } from "../project/settings";

/** Whether the project's core is older than a version. Undefined when its pin allows either. */
export function isCoreOlderThan({ settings, compiled }: Snapshot, version: string): boolean | undefined {
  const { core, packageCore, file } = settings;
  const verdicts = [core, packageCore].flatMap((pin) => (pin ? [isPinOlderThan(pin, version)] : []));
  if (verdicts.includes(true)) return true;
  if (verdicts.length > 0 && !verdicts.includes(undefined)) return false;
  const installed = compiled.core?.bundled === false ? validVersion(compiled.core.version) : null;
  if (installed) return lessThan(installed, version);
  // Core 3 reads dataform.json too, but only when package.json asks for it.
  return !core && file?.path === DATAFORM_JSON ? true : verdicts[0];
}

export function isPinOlderThan({ lowest, written }: CorePin, version: string): boolean | undefined {
  if (lowest === undefined) return undefined;
  if (!lessThan(lowest, version)) return false;
  return intersects(written, `>=${version}`) ? undefined : true;
}
