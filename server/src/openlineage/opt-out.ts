// Whether events may be sent at all. The messages have the form of Dataform's own.
import type { ProjectFiles } from "../project/files";
import type { Environment } from "../project/network";
import { DATAFORM_JSON, readSettings, WORKFLOW_SETTINGS, yamlOf } from "../project/settings";
import { UserError } from "../text/errors";
import { parseJsonOrUndefined } from "../text/json";

export const DRY_RUN = skipped("dry_run", "nothing was sent");

/**
 * The message for a skip, or undefined to go ahead. `override` is --emit-lineage or --no-emit-lineage.
 * Where the project says nothing, asking to emit is consent.
 */
export function optOutMessage(files: ProjectFiles, environment: Environment, override?: boolean): string | undefined {
  if (override === false) return skipped("invocation_override", "--no-emit-lineage");
  if (environment.OPENLINEAGE_DISABLED?.trim().toLowerCase() === "true") {
    return skipped("invocation_override", "OPENLINEAGE_DISABLED=true");
  }
  const damaged = unreadableSettings(files);
  if (damaged) throw new UserError(`Nothing was sent: ${damaged} cannot be read. \`sqlx-lineage lint\` says why.`);
  if (override) return undefined;
  const settings = readSettings(files);
  const file = settings.file?.path ?? "workflow_settings.yaml";
  if (settings.lineage === "invalid") {
    throw new UserError(
      `Nothing was sent: the lineage setting in ${file} is invalid, and may be meant as an opt-out. ` +
        'Under `lineage:`, write `enabled: true` or `enabled: false`, without quotes. Dataform takes "false", no ' +
        "and off to mean true.",
    );
  }
  return settings.lineage === "disabled" ? skipped("workflow_opt_out", `${file} lineage.enabled=false`) : undefined;
}

/** What is lost may be an opt-out, or the defaults that every table's name depends on. */
function unreadableSettings(files: ProjectFiles): string | undefined {
  if (files.unreadable.has(WORKFLOW_SETTINGS)) return WORKFLOW_SETTINGS;
  const yaml = files.get(WORKFLOW_SETTINGS);
  if (yaml) return yamlOf(yaml).errors.length > 0 ? WORKFLOW_SETTINGS : undefined;
  return parseJsonOrUndefined(files.get(DATAFORM_JSON)?.text ?? "") === undefined ? DATAFORM_JSON : undefined;
}

function skipped(reason: string, cause: string): string {
  return `Skipped lineage emission: skip_reason=${reason} (${cause})`;
}
