import { ambiguousColumn } from "./checks/ambiguous-column";
import { ambiguousRef } from "./checks/ambiguous-ref";
import { compileError } from "./checks/compile-error";
import { configInvalid } from "./checks/config-invalid";
import { configType } from "./checks/config-type";
import { configUnknownColumn } from "./checks/config-unknown-column";
import { dependencyCycle } from "./checks/dependency-cycle";
import { dependencyNotRead } from "./checks/dependency-not-read";
import { duplicateColumn } from "./checks/duplicate-column";
import { hardcodedTable } from "./checks/hardcoded-table";
import { hasOutputNotWritten } from "./checks/has-output-not-written";
import { invalidCall } from "./checks/invalid-call";
import { invalidQuery } from "./checks/invalid-query";
import { leftJoinFiltered } from "./checks/left-join-filtered";
import { leftoverPlaceholder } from "./checks/leftover-placeholder";
import { lineageNeedsNewerCore } from "./checks/lineage-needs-newer-core";
import { lineageNotEnabled } from "./checks/lineage-not-enabled";
import { lineageOptedOut } from "./checks/lineage-opted-out";
import { lineageQuota } from "./checks/lineage-quota";
import { lineageSettingInvalid } from "./checks/lineage-setting-invalid";
import { linkedProject } from "./checks/linked-project";
import { missingComma } from "./checks/missing-comma";
import { missingDependency } from "./checks/missing-dependency";
import { missingHasOutput } from "./checks/missing-has-output";
import { missingPartitionFilter } from "./checks/missing-partition-filter";
import { misspeltAlias } from "./checks/misspelt-alias";
import { nullComparison } from "./checks/null-comparison";
import { operationWithoutLineage } from "./checks/operation-without-lineage";
import { orderedPartitionedTable } from "./checks/ordered-partitioned-table";
import { paddedName } from "./checks/padded-name";
import { partitionFilterIgnored } from "./checks/partition-filter-ignored";
import { policyTagLost } from "./checks/policy-tag-lost";
import { refWithoutOutput } from "./checks/ref-without-output";
import { selfBeforeFirstRun } from "./checks/self-before-first-run";
import { settingsInvalid } from "./checks/settings-invalid";
import { sqlSyntax } from "./checks/sql-syntax";
import { swallowedBackslash } from "./checks/swallowed-backslash";
import { typeMismatch } from "./checks/type-mismatch";
import { undeclaredSource } from "./checks/undeclared-source";
import { ungroupedColumn } from "./checks/ungrouped-column";
import { unionOrder } from "./checks/union-order";
import { unionWidth } from "./checks/union-width";
import { unitTestColumns } from "./checks/unit-test-columns";
import { unknownColumn } from "./checks/unknown-column";
import { unknownFunction } from "./checks/unknown-function";
import { unknownRef } from "./checks/unknown-ref";
import { unusedColumn } from "./checks/unused-column";
import type { Rule } from "./rule";

const PROJECT_RULES: readonly Rule<unknown>[] = [
  lineageOptedOut,
  lineageNotEnabled,
  lineageNeedsNewerCore,
  lineageSettingInvalid,
  lineageQuota,
  settingsInvalid,
  missingHasOutput,
  operationWithoutLineage,
  hasOutputNotWritten,
  refWithoutOutput,
  hardcodedTable,
  undeclaredSource,
  dependencyNotRead,
  unknownRef,
  ambiguousRef,
  dependencyCycle,
  compileError,
  sqlSyntax,
  unknownColumn,
  ambiguousColumn,
  duplicateColumn,
  unionWidth,
  typeMismatch,
  unknownFunction,
  invalidCall,
  ungroupedColumn,
  invalidQuery,
  configUnknownColumn,
  configType,
  missingComma,
  misspeltAlias,
  unionOrder,
  nullComparison,
  leftJoinFiltered,
  selfBeforeFirstRun,
  partitionFilterIgnored,
  orderedPartitionedTable,
  missingPartitionFilter,
  missingDependency,
  swallowedBackslash,
  leftoverPlaceholder,
  paddedName,
  unitTestColumns,
  policyTagLost,
  unusedColumn,
  linkedProject,
];

/** In the order of the manual. */
export const RULES: readonly Rule<unknown>[] = [...PROJECT_RULES, configInvalid(PROJECT_RULES.map(({ code }) => code))];
