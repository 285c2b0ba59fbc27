// What hosted Dataform reports to the catalog.
import type { CompiledAction } from "../project/action";

/**
 * What hosted Dataform tells the catalog about an action: `links` from its dependencies to its table, only a `run`,
 * that it is an `input` of others, or `nothing`.
 */
export type Reporting = "links" | "run" | "input" | "nothing";

export function reportingOf({ type, config }: CompiledAction): Reporting {
  if (type === "declaration") return "input";
  if (config.disabled || type === "notebook" || type === "test") return "nothing";
  return type === "operations" && !config.hasOutput ? "run" : "links";
}
