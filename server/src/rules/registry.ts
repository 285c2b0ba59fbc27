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
import { lineageNeedsNewerCore } from "./checks/lineage-needs-newer-core";
import { lineageNotEnabled } from "./checks/lineage-not-enabled";
import { lineageOptedOut } from "./checks/lineage-opted-out";
import { lineageQuota } from "./checks/lineage-quota";
import { lineageSettingInvalid } from "./checks/lineage-setting-invalid";
import { missingHasOutput } from "./checks/missing-has-output";
import { operationWithoutLineage } from "./checks/operation-without-lineage";
import { policyTagLost } from "./checks/policy-tag-lost";
import { refWithoutOutput } from "./checks/ref-without-output";
import { settingsInvalid } from "./checks/settings-invalid";
import { sqlSyntax } from "./checks/sql-syntax";
import { typeMismatch } from "./checks/type-mismatch";
import { undeclaredSource } from "./checks/undeclared-source";
import { ungroupedColumn } from "./checks/ungrouped-column";
import { unionWidth } from "./checks/union-width";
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
  policyTagLost,
  unusedColumn,
];

/** In the order of the manual. */
export const RULES: readonly Rule<unknown>[] = [...PROJECT_RULES, configInvalid(PROJECT_RULES.map(({ code }) => code))];
