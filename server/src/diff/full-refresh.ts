// Which incremental tables a change leaves out of step with their query.
import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { CompiledSql } from "../project/action";
import { statementsIn } from "../semantics/syntax";
import { memoize } from "../text/memoize";
import { encloses } from "../text/span";
import { canonicalWords } from "./canonical-form";
import { isGone, type Change, type FullRefresh } from "./change";
import type { Comparison } from "./compare-actions";
import { retypedColumns } from "./compare-schemas";
import { recasedNames } from "./letter-case";

type Verdict = Pick<FullRefresh, "need" | "reason">;

const ROW_STATEMENTS = ["delete", "insert", "update", "merge"];

export function fullRefreshes(comparison: Comparison, changes: readonly Change[]): FullRefresh[] {
  const rebuildsAlike = memoize((now: AnalyzedAction) =>
    isRebuiltAlike(comparison.before.action(now.id), now, comparison),
  );
  const altersRebuild = ({ action, setting }: Change): boolean => {
    const now = comparison.after.action(action);
    if (setting !== undefined) return setting === "uniqueKey";
    return !now || !rebuildsAlike(now);
  };
  const reachedBy = (...kinds: Change["kind"][]): Set<string> =>
    new Set(
      changes
        .filter(({ kind }) => kinds.includes(kind))
        .filter(altersRebuild)
        .flatMap(({ action, kind, column, affects }) => [
          ...(kind !== "modified" || column !== undefined ? [action] : []),
          ...affects.map((affected) => affected.action),
        ]),
    );
  const [recomputed, inDoubt] = [reachedBy("modified", "rows"), reachedBy("unknown")];
  const valueVerdicts = (id: string): Verdict[] => {
    if (!recomputed.has(id) && !inDoubt.has(id)) return [];
    const are = recomputed.has(id) ? "are now" : "may now be";
    return [advised(`Its values or rows ${are} computed differently, and old rows keep the old ones.`)];
  };
  return comparison.after.actions.flatMap((now) => {
    // A table under a new name is built from nothing anyway.
    const old = comparison.before.action(now.id);
    if (now.compiled.type !== "incremental" || !old || old.compiled.type === "view") return [];
    const verdicts = [
      ...schemaVerdicts(now, comparison),
      ...typeVerdicts(old, now),
      ...layoutVerdicts(old, now),
      ...valueVerdicts(now.id),
    ];
    if (verdicts.length === 0) return [];
    const need = verdicts.some((verdict) => verdict.need === "required") ? "required" : "advised";
    const reason = verdicts.map((verdict) => verdict.reason).join(" ");
    return { action: now.id, need, reason, protected: now.compiled.config.protected === true };
  });
}

/** Whether an edit to an incremental table leaves a full refresh giving what it gave, so that there is no use in one. */
function isRebuiltAlike(old: AnalyzedAction | undefined, now: AnalyzedAction, comparison: Comparison): boolean {
  if (old?.compiled.type !== "incremental" || now.compiled.type !== "incremental") return false;
  if (comparison.isUnedited(now.id) || now.compiled.failure || recasedNames(old, now).size > 0) return false;
  const [oldRun, newRun] = [statementsOf(old, "incremental"), statementsOf(now, "incremental")];
  const goesOn = (words: string): boolean => [oldRun, newRun].every((run) => run.some((each) => each.words === words));
  // What is done to the table before the query replaces it is lost. What every incremental run does, it gets anyway.
  const rebuild = (action: AnalyzedAction): string[] =>
    statementsOf(action, "full")
      .filter(({ words, altersOwnRows, isBeforeQuery }) => !(altersOwnRows && (isBeforeQuery || goesOn(words))))
      .map(({ words }) => words);
  return isDeepStrictEqual(rebuild(old), rebuild(now));
}

function statementsOf(
  action: AnalyzedAction,
  run: CompiledSql["run"],
): { words: string; altersOwnRows: boolean; isBeforeQuery: boolean }[] {
  const { sql } = action.compiled;
  const query = sql.findIndex((piece) => piece.run === run && piece.role === "query");
  return statementsIn(action).flatMap((statements, piece) =>
    (sql[piece]?.run === run ? statements : []).map((statement) => {
      const writes = action.resolution.writes.filter(({ at }) => at.piece === piece && encloses(statement, at));
      return {
        words: JSON.stringify(canonicalWords(statement)),
        altersOwnRows: ROW_STATEMENTS.includes(statement.kind) && writes.every(({ table }) => table === action.id),
        isBeforeQuery: piece < query,
      };
    }),
  );
}

function schemaVerdicts({ id, compiled }: AnalyzedAction, comparison: Comparison): Verdict[] {
  const differences = comparison.columnDifferences.get(id) ?? [];
  const added = differences.flatMap(({ kind, column, to }) => to ?? (kind === "added" ? (column ?? []) : []));
  const lost = differences.filter(isGone).flatMap(({ column }) => column ?? []);
  const policy = compiled.config.onSchemaChange ?? "IGNORE";
  const under = `With onSchemaChange ${policy}`;
  // `onSchemaChange` adds and drops whole columns. A changed field changes its column's type.
  const fields = [...added, ...lost].filter((path) => path.includes("."));
  const [gains, losses] = [added, lost].map((paths) => paths.filter((path) => !path.includes(".")).join(", "));
  const isRename = differences.some(({ kind }) => kind === "renamed");

  const ofGains = {
    IGNORE: required(`${under}, incremental runs never add ${gains}.`),
    FAIL: required(`${under}, incremental runs fail on the new ${gains}.`),
    EXTEND: advised(`${under}, old rows get NULL in ${gains}.`),
    SYNCHRONIZE: (isRename ? required : advised)(`${under}, old rows get NULL in ${gains}.`),
  };
  return [
    ...(gains ? [ofGains[policy]] : []),
    ...(losses && policy !== "SYNCHRONIZE" ? [required(`${under}, incremental runs fail without ${losses}.`)] : []),
    ...(fields.length > 0
      ? [required(`A struct's fields changed (${fields.join(", ")}), and with them its type.`)]
      : []),
  ];
}

function typeVerdicts(old: AnalyzedAction, now: AnalyzedAction): Verdict[] {
  const names = retypedColumns(old.schema, now.schema);
  return names.length > 0 ? [required(`Incremental runs do not change the type of ${names.join(", ")}.`)] : [];
}

function layoutVerdicts(old: AnalyzedAction, now: AnalyzedAction): Verdict[] {
  const keys = (["partitionBy", "clusterBy"] as const).filter(
    (key) => !isDeepStrictEqual(old.compiled.config[key], now.compiled.config[key]),
  );
  return keys.length > 0 ? [required(`Incremental runs do not apply a new ${keys.join(" or ")}.`)] : [];
}

const required = (reason: string): Verdict => ({ need: "required", reason });
const advised = (reason: string): Verdict => ({ need: "advised", reason });
