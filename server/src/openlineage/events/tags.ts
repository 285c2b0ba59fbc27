import { sortedUnique } from "../../text/order";
import type { VariableMask } from "./variable-mask";

interface Tag {
  readonly key: string;
  readonly value: string;
  readonly source: string;
}

/** Dataform's tags are labels without values. */
export function tagsOf(labels: readonly string[], mask: VariableMask): Tag[] {
  return sortedUnique(labels.map((label) => mask.text(label))).map((key) => ({
    key,
    value: "true",
    source: "DATAFORM",
  }));
}

/** The tags of an OpenLineage configuration. */
export function userTags(tags: Readonly<Record<string, string>> = {}): Tag[] {
  return Object.entries(tags).map(([key, value]) => ({ key, value, source: "USER" }));
}
