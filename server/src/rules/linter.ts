import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Basis } from "../analysis/basis";
import type { Pacer } from "../analysis/pacer";
import type { Snapshot } from "../analysis/snapshot";
import type { ProjectConfig } from "../project/config";
import type { SourceFile } from "../project/files";
import type { FileProblem } from "../text/errors";
import { addTo, groupBy } from "../text/maps";
import { compareText, sortedUnique } from "../text/order";
import { settingsInvalid } from "./checks/settings-invalid";
import { isAtLeast, type Diagnostic, type DiagnosticsByFile, type Fix, type Severity } from "./diagnostic";
import { isIgnored } from "./ignore-comments";
import { LastingResults, type Asked, type CheckedAction } from "./lasting-results";
import { RULES } from "./registry";
import type { Ask, Finding, Question, Rule } from "./rule";

const RULES_BY_CODE = new Map(RULES.map((rule) => [rule.code, rule]));

interface ActiveRule {
  readonly rule: Rule<unknown>;
  readonly severity: Severity;
}

interface FileResult {
  readonly file: SourceFile | undefined;
  readonly found: readonly Diagnostic[];
  readonly shown: readonly Diagnostic[];
}

interface LinterOptions {
  /** Pass over the project's own `rules`. */
  readonly defaultSeverities?: boolean;
  /** Also check what this project can break in the linked ones. */
  readonly linked?: boolean;
}

/** Runs the rules over one project's snapshots, redoing only what changed. */
export class Linter {
  private config: ProjectConfig | undefined;
  private rules: readonly ActiveRule[] = [];
  private checked = new WeakMap<AnalyzedAction, CheckedAction>();
  private lasting = new WeakMap<Basis, LastingResults>();
  private results = new Map<string, FileResult>();

  constructor(private readonly options: LinterOptions = {}) {}

  /** A file whose diagnostics are as before gets the same array as before. */
  async lint(snapshot: Snapshot, pacer: Pacer): Promise<DiagnosticsByFile> {
    this.configure(snapshot.config);
    const actions = this.options.linked ? snapshot.allActions : snapshot.actions;
    const { rules, checked } = this;
    const lasting = new LastingResults(snapshot, this.lasting.get(snapshot.basis));
    this.lasting.set(snapshot.basis, lasting);
    const found = new Map<string, Diagnostic[]>();
    for (let position = 0; position < actions.length; position++) {
      const slot = snapshot.slots[position] as number;
      let result = lasting.get(slot);
      if (!result) {
        const action = actions[position] as AnalyzedAction;
        result = checked.get(action);
        if (!result || !stillHolds(result, snapshot))
          checked.set(action, (result = checkAction(action, rules, snapshot)));
        lasting.keep(slot, result, snapshot);
        if (pacer.due) await pacer.pause();
      }
      for (const diagnostic of result.diagnostics) addTo(found, diagnostic.file, diagnostic);
    }
    for (const active of rules) {
      if (pacer.due) await pacer.pause();
      for (const finding of active.rule.checkProject?.(snapshot) ?? []) {
        addTo(found, finding.file, diagnosticOf(finding, active));
      }
    }
    return this.settle(found, snapshot);
  }

  private configure(config: ProjectConfig): void {
    if (config === this.config) return;
    this.config = config;
    this.checked = new WeakMap();
    this.lasting = new WeakMap();
    const configured = this.options.defaultSeverities ? undefined : config.values.rules;
    this.rules = RULES.flatMap((rule) => {
      const severity = configured?.[rule.code] ?? rule.severity;
      return severity === "off" ? [] : { rule, severity };
    });
  }

  private settle(byFile: Map<string, Diagnostic[]>, { files }: Snapshot): DiagnosticsByFile {
    const results = new Map<string, FileResult>();
    const shown = new Map<string, readonly Diagnostic[]>();
    for (const [path, found] of byFile) {
      const result = resultFor(files.get(path), found, this.results.get(path));
      results.set(path, result);
      if (result.shown.length > 0) shown.set(path, result.shown);
    }
    this.results = results;
    return shown;
  }
}

/** `snapshot` is the one that the diagnostic was found in. */
export function fixesFor({ rule, subject }: Diagnostic, snapshot: Snapshot): Fix[] {
  return subject === undefined ? [] : (RULES_BY_CODE.get(rule)?.fixes?.(subject, snapshot) ?? []);
}

export function safeFixFor(diagnostic: Diagnostic, snapshot: Snapshot): Fix | undefined {
  return RULES_BY_CODE.get(diagnostic.rule)?.hasNoSafeFix
    ? undefined
    : fixesFor(diagnostic, snapshot).find(({ safe }) => safe);
}

function checkAction(action: AnalyzedAction, rules: readonly ActiveRule[], snapshot: Snapshot): CheckedAction {
  const asked: Asked[] = [];
  const ask: Ask = (question, ...keys) => {
    const answer = question(snapshot, ...keys);
    asked.push({ question: question as unknown as Question<string[], unknown>, keys: [...keys], answer });
    return answer;
  };
  const applicable = action.compiled.linked ? rules.filter(({ rule }) => rule.crossesProjects) : rules;
  const diagnostics: Diagnostic[] = [];
  for (const active of applicable) {
    const findings = active.rule.checkAction?.(action, ask);
    if (!findings?.length) continue;
    for (const finding of findings) diagnostics.push(diagnosticOf({ ...finding, action: action.id }, active));
  }
  return { action, diagnostics, asked };
}

function stillHolds({ asked }: CheckedAction, snapshot: Snapshot): boolean {
  return asked.every(({ question, keys, answer }) => isSame(question(snapshot, ...keys), answer));
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || isDeepStrictEqual(a, b);
}

function diagnosticOf(finding: Finding<unknown>, { rule, severity }: ActiveRule): Diagnostic {
  const { file, span, message, related, action, missingNames, subject, atMost = severity } = finding;
  return {
    rule: rule.code,
    severity: isAtLeast(severity, atMost) ? atMost : severity,
    file,
    span: { start: span.start, end: span.end },
    message,
    ...(related?.length && { related }),
    ...(action !== undefined && { action }),
    ...(missingNames && { missingNames }),
    ...(subject !== undefined && { subject }),
  };
}

function resultFor(file: SourceFile | undefined, found: Diagnostic[], before: FileResult | undefined): FileResult {
  const isAsBefore = before && before.file === file && before.found.length === found.length;
  if (isAsBefore && found.every((diagnostic, index) => diagnostic === before.found[index])) return before;
  // Both runs of an incremental table, and all the actions of one loop, find a fault at the same place.
  const alike = groupBy(
    found.toSorted(compareDiagnostics),
    ({ span, rule, message }) => `${span.start} ${rule} ${message}`,
  );
  const shown = [...alike.values()].flatMap(merged).filter((diagnostic) => !file || !isIgnored(diagnostic, file));
  return { file, found, shown: before && isSame(before.shown, shown) ? before.shown : shown };
}

function merged([first, ...rest]: readonly Diagnostic[]): Diagnostic[] {
  const otherActions = sortedUnique(rest.flatMap(({ action }) => (action && action !== first?.action ? action : [])));
  return first ? [otherActions.length > 0 ? { ...first, otherActions } : first] : [];
}

function compareDiagnostics(a: Diagnostic, b: Diagnostic): number {
  return a.span.start - b.span.start || compareText(a.rule, b.rule) || compareText(a.message, b.message);
}

/** The faults for which Dataform refuses its settings. The analysis goes on without them, so names may be wrong. */
export function faultsInSettings(snapshot: Snapshot): FileProblem[] {
  return (settingsInvalid.checkProject?.(snapshot) ?? []).filter(({ atMost }) => atMost === undefined);
}
