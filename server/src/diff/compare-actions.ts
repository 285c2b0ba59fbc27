// The differences between two versions of a project, action by action.
import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { schemaColumnAt } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey } from "../graph/column-path";
import { outputsOf } from "../graph/job-index";
import type { ColumnRef, Output } from "../graph/model";
import type { Detail } from "../resolve/detail";
import type { Difference, Evidence, LocalDifference } from "./change";
import { compareBuiltInAssertions } from "./compare-assertions";
import { compareColumnTags } from "./compare-column-tags";
import { compareColumns, isReordered, type ColumnDifference, type Version } from "./compare-columns";
import { compareSchemas, typeChangeOf } from "./compare-schemas";
import { compareCode, compareSettings } from "./compare-settings";
import { Excerpts, type Side } from "./excerpts";
import { Fingerprints } from "./fingerprints";
import { recasedNames } from "./letter-case";
import { Meaning, repeatsTable, type Renaming } from "./meaning";
import { Renames } from "./renames";
import { hasSameSql } from "./same-sql";
import { SqlEdits } from "./sql-edits";

type Sides = readonly [old: Side, now: Side];

const LOST_CHECK = { loses: "protection", note: "The assertion is removed, while what it checked stays." } as const;
const CASE_MAY_COUNT = "Only the letter case of a field differs, which counts if the value is JSON.";

export class Comparison {
  /** What the author changed. */
  readonly differences: Difference[] = [];
  /** By the newer id. They include what an unchanged query gets through a star. */
  readonly columnDifferences = new Map<string, ColumnDifference[]>();
  readonly renames = new Renames();
  private readonly edited = new Set<string>();
  private readonly reordered = new Set<string>();
  private readonly addedColumns = new Set<string>();
  private readonly lostColumns = new Set<string>();
  private readonly fingerprints = new Fingerprints();

  constructor(
    readonly before: Snapshot,
    readonly after: Snapshot,
  ) {
    const gone = new Set(before.actions.filter(({ id }) => !after.action(id)));
    // Sources come first, so that a reader that follows a rename is seen to mean what it did.
    for (const now of after.actionsInOrder) {
      const old = before.action(now.id) ?? this.formerSelf(now, gone);
      if (!old) {
        this.differences.push({ action: now.id, ...(doubtOfAbsence(now, before, true) ?? { kind: "added" }) });
        continue;
      }
      if (gone.delete(old)) {
        this.renames.addAction(old.id, now.id);
        this.differences.push({ action: old.id, kind: "renamed", to: now.id });
      }
      this.compare(old, now);
    }
    for (const old of gone) {
      const removed = { kind: "removed", ...(this.isLostCheck(old) && LOST_CHECK) } as const;
      this.differences.push({ action: old.id, ...(doubtOfAbsence(old, after, false) ?? removed) });
    }
  }

  /** Whether the action's SQL is as it was. */
  isUnedited(id: string): boolean {
    const now = this.after.anyAction(id);
    // The actions of a linked project are not compared.
    return now?.compiled.linked ? now.file.text === this.before.anyAction(id)?.file.text : !this.edited.has(id);
  }

  /** Whether the action was there before, and is written as it was or differs only in layout. */
  isUntouched(id: string): boolean {
    const [old, now] = [this.before.anyAction(this.renames.oldIdOf(id)), this.after.anyAction(id)];
    if (!old || !now) return false;
    const settingsOf = ({ compiled }: AnalyzedAction): unknown => [
      compiled.config,
      compiled.refs.map(({ written }) => written),
    ];
    return (
      old.file.text === now.file.text || (this.isUnedited(id) && isDeepStrictEqual(settingsOf(old), settingsOf(now)))
    );
  }

  /** Whether an assertion went while a table that it checked is still there. */
  private isLostCheck({ compiled, job }: AnalyzedAction): boolean {
    const remains = (table: string): boolean =>
      !this.before.action(table) || !!this.after.action(this.renames.newIdOf(table));
    return compiled.type === "assertion" && !compiled.config.disabled && job.reads.some(remains);
  }

  /** The one action that went and that had this one's SQL, its file and name, or its SQLX file to itself. */
  private formerSelf(now: AnalyzedAction, gone: ReadonlySet<AnalyzedAction>): AnalyzedAction | undefined {
    const { type, parent, sql, definedAt, target } = now.compiled;
    const alike = [...gone].filter(
      ({ compiled }) => compiled.type === type && this.renames.newIdOf(compiled.parent ?? "") === (parent ?? ""),
    );
    const inSameFile = alike.filter(
      ({ file, compiled }) =>
        file.path === now.file.path && (compiled.target.name === target.name || (!definedAt && !parent)),
    );
    const candidates =
      inSameFile.length > 0 ? inSameFile : alike.filter((old) => sql.length > 0 && hasSameSql(old, now, this.renames));
    return candidates.length === 1 ? candidates[0] : undefined;
  }

  private compare(old: AnalyzedAction, now: AnalyzedAction): void {
    if (old === now) return;
    const report = (difference: LocalDifference): void => void this.differences.push({ action: now.id, ...difference });
    const sides = [
      { snapshot: this.before, action: old },
      { snapshot: this.after, action: now },
    ] as const;
    const isEdited = !hasSameSql(old, now, this.renames);
    if (isEdited) this.edited.add(now.id);
    const fault = faultOf(now) ?? faultOf(old);
    if (fault === undefined) this.compareContent(sides, isEdited).forEach(report);
    else if (isEdited || faultOf(old) !== faultOf(now)) {
      const evidence = old.compiled.failure || now.compiled.failure ? {} : this.readBoth(sides).edits.ofText();
      report({ kind: "unknown", note: incomparable(fault, faultOf(now) === undefined), ...evidence });
    }
    // An action that does not compile stands in with a config that may not be its own.
    if (old.compiled.failure?.reason === "compile" || now.compiled.failure?.reason === "compile") return;
    compareSettings(...sides, this.renames).forEach(report);
    compareColumnTags(...sides, this.renames).forEach(report);
  }

  private compareContent(sides: Sides, isEdited: boolean): LocalDifference[] {
    const [{ action: old }, { action: now }] = sides;
    if (now.compiled.sql.length === 0) return [...compareSchemas(old.schema, now.schema), ...compareCode(old, now)];
    if (!isEdited && isDeepStrictEqual(outputsOf(old.job), outputsOf(now.job))) return [];
    const inSql = this.compareSql(sides, isEdited);
    if (!isEdited) {
      // A union of stars pairs columns by position, so a new order in a source gives them other values.
      const isShifted = !now.compiled.parent && now.job.reads.some((table) => this.reordered.has(table));
      return isShifted ? inSql.filter(({ kind, column }) => kind === "modified" && column !== undefined) : [];
    }
    const hasNewRows = inSql.some(({ kind }) => kind === "rows");
    if (now.compiled.parent) return hasNewRows ? compareBuiltInAssertions(...sides) : [];
    // An assertion's columns only describe the rows that fail, and a new branch of its union touches them all.
    const isAssertion = now.compiled.type === "assertion";
    return isAssertion && hasNewRows ? inSql.filter(({ kind, column }) => kind !== "modified" || !column) : inSql;
  }

  private readBoth([old, now]: Sides): { meanings: readonly [Meaning, Meaning]; edits: SqlEdits } {
    const [oldDetail, newDetail] = [this.before.detailOf(old.action), this.after.detailOf(now.action)];
    // Both versions are described alike, or a second reading of a table would seem to change every qualified column.
    const byAlias = repeatsTable(old.action, oldDetail) && repeatsTable(now.action, newDetail);
    const recased = recasedNames(old.action, now.action);
    const isListed = ({ table, column }: ColumnRef): boolean =>
      [this.before, this.after].some((snapshot) => schemaColumnAt(snapshot.schemaOf(table), column));
    const meaningOf = ({ action }: Side, detail: Detail, renaming: Renaming): Meaning =>
      new Meaning(action, detail, this.fingerprints, renaming, byAlias, { recased, isListed });
    const meanings = [
      meaningOf(old, oldDetail, (ref) => this.renames.newRefOf(ref)),
      meaningOf(now, newDetail, (ref) => ref),
    ] as const;
    return { meanings, edits: new SqlEdits(meanings, new Excerpts(old, now, recased)) };
  }

  private compareSql(sides: Sides, isEdited: boolean): LocalDifference[] {
    const [{ action: old }, { action: now }] = sides;
    const { meanings, edits } = this.readBoth(sides);
    const [oldMeaning, newMeaning] = meanings;
    const oldOutputs = new Map(outputsOf(old.job).map((output) => [this.renames.newIdOf(output.table), output]));
    const differences = outputsOf(now.job).flatMap((output): LocalDifference[] => {
      const earlier = oldOutputs.get(output.table);
      const where = output === now.job.own ? {} : { table: output.table };
      oldOutputs.delete(output.table);
      if (!earlier) return [{ ...where, kind: "added", ...edits.ofStatements() }];
      const found = this.compareOutput(
        version(this.before, earlier, oldMeaning, this.addedColumns),
        version(this.after, output, newMeaning, this.lostColumns),
        now,
      );
      return found.map((difference) => {
        const isNewOrder = difference.kind === "modified" && difference.column === undefined;
        if (!isEdited) return { ...where, ...difference };
        const evidence = isNewOrder ? edits.ofText() : edits.ofOutput(difference, [earlier.table, output.table]);
        const isInDoubt = newMeaning.hasDoubtfulCase && differsOnlyInCase(evidence);
        return { ...where, ...difference, ...evidence, ...(isInDoubt && { kind: "unknown", note: CASE_MAY_COUNT }) };
      });
    });
    const unwritten = [...oldOutputs.keys()].map((table): LocalDifference => ({
      table,
      kind: "removed",
      note: "It is no longer written.",
      ...edits.ofStatements(),
    }));
    const findings = [...differences, ...unwritten];
    const rest = compareRest(oldMeaning, newMeaning, findings, now);
    const evidenceOf = ({ kind }: LocalDifference): Evidence =>
      kind === "modified" ? edits.ofStatements() : edits.ofText();
    const all = [...findings, ...rest.map((difference) => ({ ...difference, ...evidenceOf(difference) }))];
    // An error in a part that reaches no output still kept the action from running.
    const mended = all.length === 0 && now.resolution.problems.length < old.resolution.problems.length;
    return mended
      ? [{ kind: "modified", note: "An error in it is mended.", reach: "possible", ...edits.ofText() }]
      : all;
  }

  private compareOutput(old: Version, now: Version, writer: AnalyzedAction): LocalDifference[] {
    const { table } = now.output;
    const isOwn = now.output === writer.job.own;
    const compared = compareColumns(old, now);
    const columns = isOwn || shapes(writer, table) ? compared : compared.flatMap(asFilling);
    const findings = columns.map((difference): LocalDifference => {
      const [was, is] = [old, now].map(({ schema }) => schemaColumnAt(schema, difference.column ?? ""));
      return difference.kind === "modified" ? { ...difference, ...typeChangeOf(was, is) } : difference;
    });
    this.record(table, columns);
    if (old.meaning.ofRows(old.output.table) !== now.meaning.ofRows(table)) findings.push({ kind: "rows" });
    if (isOwn) this.columnDifferences.set(table, columns);
    if (isReordered(old.output, now.output)) {
      this.reordered.add(table);
      // An INSERT without a column list fills its table by position.
      findings.push({ kind: "modified", note: "Its columns are in a new order.", reach: isOwn ? "none" : "possible" });
    }
    return findings;
  }

  private record(table: string, columns: readonly ColumnDifference[]): void {
    for (const { kind, column, to } of columns) {
      if (column === undefined) continue;
      const key = columnKey({ table, column });
      if (to !== undefined) this.renames.addColumn({ table, column }, to);
      if (kind === "added" || kind === "renamed") this.addedColumns.add(columnKey({ table, column: to ?? column }));
      if (kind === "removed" || kind === "renamed") this.lostColumns.add(key);
    }
  }
}

function differsOnlyInCase({ edits }: Evidence): boolean {
  return (
    edits.length > 0 && edits.every(({ before, after }) => before?.text.toLowerCase() === after?.text.toLowerCase())
  );
}

/** Why the action's SQL could not be read. */
function faultOf({ compiled, resolution }: AnalyzedAction): string | undefined {
  return (compiled.failure ?? resolution.gaps.find(({ reason }) => reason === "syntax" || reason === "limit"))?.message;
}

/** A reviewer must not take an error that the branch mends for one that it has. */
function incomparable(fault: string, isOfBase: boolean): string {
  return `It cannot be compared${isOfBase ? " with the base, which has an error" : ""}: ${fault}`;
}

/** An action is not known to be absent from a version in which its file does not compile. */
function doubtOfAbsence(
  { file, compiled: { nested } }: AnalyzedAction,
  { compiled }: Snapshot,
  isBase: boolean,
): LocalDifference | undefined {
  const problem = compiled.problems.find((each) => each.file === file.path && each.kind !== "ignored_key");
  return (compiled.mayLackActions || nested) && problem
    ? { kind: "unknown", note: incomparable(problem.message, isBase) }
    : undefined;
}

/** Whether the script decides which columns the table has, as opposed to only filling them. */
function shapes({ resolution }: AnalyzedAction, table: string): boolean {
  return resolution.writes.some((write) => write.table === table && (write.how === "create" || write.how === "alter"));
}

/** A column that an INSERT or an UPDATE starts or stops naming is in the table all along. */
function asFilling(difference: ColumnDifference): ColumnDifference[] {
  const { kind, column, to } = difference;
  if (kind === "modified" || kind === "unknown") return [difference];
  return [column, to].flatMap((name) => (name === undefined ? [] : { kind: "modified" as const, column: name }));
}

/** What the columns and rows of the written tables do not show. */
function compareRest(
  old: Meaning,
  now: Meaning,
  findings: readonly LocalDifference[],
  { job }: AnalyzedAction,
): LocalDifference[] {
  const reported = namesOfColumns(findings);
  if (old.ofRest(reported) !== now.ofRest(reported))
    return [{ kind: "modified", note: "Its statements changed.", reach: "possible" }];
  if (findings.length > 0) return [];
  if (job.gaps[0]) return [{ kind: "unknown", note: job.gaps[0].message }];
  const note = "Other columns of a table of unknown schema may now take part in a DISTINCT or a union.";
  return old.ofExcepted() === now.ofExcepted() ? [] : [{ kind: "unknown", note }];
}

function namesOfColumns(findings: readonly LocalDifference[]): Set<string> {
  const names = findings.flatMap(({ column = "", to = "" }) => [column, to]);
  return new Set(names.map((name) => name.toLowerCase()));
}

function version(snapshot: Snapshot, output: Output, meaning: Meaning, lacking: ReadonlySet<string>): Version {
  const unlisted = output.stars.length > 0 ? snapshot.graph.columnsOf(output.table).map(({ name }) => name) : [];
  return {
    output,
    meaning,
    schema: snapshot.schemaOf(output.table),
    unlisted,
    lacks: (ref) => lacking.has(columnKey(ref)),
  };
}
