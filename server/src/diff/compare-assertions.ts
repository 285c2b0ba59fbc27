// The assertions that Dataform makes from a table's config, compared by what that config says.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { sqlTextAt } from "../semantics/locate";
import { statementsIn } from "../semantics/syntax";
import { findAll } from "../sql/visit";
import { canonicalTokens } from "./canonical-form";
import type { LocalDifference } from "./change";
import { settingEvidence } from "./compare-settings";
import type { Side } from "./excerpts";
import { unmatched } from "./unmatched";

/** One difference for all that a built-in assertion checks. Nothing where only the order of its conditions is new. */
export function compareBuiltInAssertions(old: Side, now: Side): LocalDifference[] {
  const [before, after] = [checksOf(old.action), checksOf(now.action)];
  const [gone, fresh] = unmatched([before, after], (check) => canonicalTokens(check).join(" "));
  if (gone.length + fresh.length === 0) return [];
  const isKey = isOfUniqueKey(now.action);
  const path = ["assertions", isKey ? "uniqueKey" : "rowConditions"];
  const [was, is] = (isKey ? [before, after] : [gone, fresh]).map((checks) => (checks.length > 0 ? checks : undefined));
  // More columns in a key let more rows through.
  const isWeaker = isKey ? gone.length === 0 : gone.length > fresh.length;
  return [
    {
      kind: "rows",
      setting: path.join("."),
      ...(isWeaker && { loses: "protection", note: "It checks less than it did." }),
      ...settingEvidence(old, now, path, was, is),
    },
  ];
}

function isOfUniqueKey({ compiled }: AnalyzedAction): boolean {
  return /_assertions_uniqueKey_\d+$/.test(compiled.refTarget.name);
}

/** The columns of the key, or the conditions. `nonNull` is compiled to conditions too. */
function checksOf(action: AnalyzedAction): string[] {
  const selects = findAll(statementsIn(action), "select");
  const spans = isOfUniqueKey(action)
    ? (selects.find(({ groupBy }) => groupBy)?.groupBy?.items ?? [])
    : selects.flatMap(({ items: [first], where }) =>
        first?.kind === "item" && first.alias?.name === "failing_row_condition" ? (where?.expression ?? []) : [],
      );
  return spans.map(({ start, end }) => sqlTextAt(action, { piece: 0, start, end }).replace(/^NOT \(([^]*)\)$/, "$1"));
}
