// Whether events may be sent at all. The messages have the form of Dataform's own.
import type { ProjectFiles } from "../project/files";
import type { Environment } from "../project/network";
import { DATAFORM_JSON, readSettings, WORKFLOW_SETTINGS, yamlOf } from "../project/settings";
import { UserError } from "../text/errors";
import { parseJsonOrUndefined } from "../text/json";

export const DRY_RUN = skipped("dry_run", "nothing was sent");

/** Why no events may be sent. */
export type Refusal =
  { readonly kind: "environment" } | { readonly kind: "opt-out" | "invalid" | "unreadable"; readonly file: string };

/** `isForced` is --emit-lineage. Where the project says nothing, asking to emit is consent. */
export function refusalOf(files: ProjectFiles, environment: Environment, isForced = false): Refusal | undefined {
  if (environment.OPENLINEAGE_DISABLED?.trim().toLowerCase() === "true") return { kind: "environment" };
  const damaged = unreadableSettings(files);
  if (damaged) return { kind: "unreadable", file: damaged };
  if (isForced) return undefined;
  const settings = readSettings(files);
  const file = settings.file?.path ?? WORKFLOW_SETTINGS;
  if (settings.lineage === "invalid") return { kind: "invalid", file };
  return settings.lineage === "disabled" ? { kind: "opt-out", file } : undefined;
}

/** The message for a skip, or undefined to go ahead. `override` is --emit-lineage or --no-emit-lineage. */
export function optOutMessage(files: ProjectFiles, environment: Environment, override?: boolean): string | undefined {
  if (override === false) return skipped("invocation_override", "--no-emit-lineage");
  const refusal = refusalOf(files, environment, override);
  switch (refusal?.kind) {
    case undefined:
      return undefined;
    case "environment":
      return skipped("invocation_override", "OPENLINEAGE_DISABLED=true");
    case "opt-out":
      return skipped("workflow_opt_out", `${refusal.file} lineage.enabled=false`);
    case "unreadable":
      throw new UserError(`Nothing was sent: ${refusal.file} cannot be read. \`sqlx-lineage lint\` says why.`);
    case "invalid":
      throw new UserError(
        `Nothing was sent: the lineage setting in ${refusal.file} is invalid, and may be meant as an opt-out. ` +
          'Under `lineage:`, write `enabled: true` or `enabled: false`, without quotes. Dataform takes "false", no ' +
          "and off to mean true.",
      );
  }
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
