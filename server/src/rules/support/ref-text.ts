// How to write a ref, and how to put one in place of a table's name.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { Target } from "../../project/action";
import { refMatches, targetOfTable } from "../../project/action";
import { replace } from "../../project/object-edits";
import type { TableRead, TableWrite } from "../../resolve/resolution";
import { configOf } from "../../semantics/action-sites";
import { locate, sqlTextAt } from "../../semantics/locate";
import { about, aspect, per } from "../../semantics/aspects";
import { bigQueryId } from "../../sources/ids";
import { quoteIdentifier } from "../../sql/keywords";
import { tokenize, type Token } from "../../sql/lexer";
import { entryOf } from "../../sqlx/values";
import type { TextEdit } from "../../text/edit";
import { groupBy } from "../../text/maps";
import { memoize, memoizeWithin } from "../../text/memoize";
import { lastIndexAtOrBefore } from "../../text/order";
import { mayBeLost } from "./lost-actions";
import { chanceOfNamesake } from "./variables";

const BEFORE_FROM_ITEM = ["FROM", "JOIN", ",", "(", "USING", "UPDATE", "DELETE"];
const NOT_AN_ALIAS = ["QUALIFY", "WINDOW", "PIVOT", "UNPIVOT"];

/** The fewest parts that find the target and no other action: with `planned` ones added, and one `renamed` to it. */
export function shortestRef(
  snapshot: Snapshot,
  target: Target,
  { planned = [], renamed }: { planned?: readonly Target[]; renamed?: string } = {},
): Target | undefined {
  const { name, schema } = target;
  const namesakes = snapshot.actionsMatching({ name }).filter(({ id }) => id !== renamed);
  const others = [...namesakes.map(({ compiled }) => compiled.refTarget), ...planned].filter(
    (other) => other.schema !== schema || other.database !== target.database,
  );
  const definer = snapshot.actionsMatching(target)[0]?.file.path;
  const mayHaveNamesake = mayBeLost(snapshot, name) || chanceOfNamesake(snapshot, name, definer) === "likely";
  const forms = [...(mayHaveNamesake ? [] : [{ name }]), { schema, name }, target];
  return forms.find((form) => !others.some((other) => refMatches(form, other)));
}

export function refArguments({ database, schema, name }: Target): string {
  return [database, schema, name].flatMap((part) => (part ? JSON.stringify(part) : [])).join(", ");
}

export function refCall(target: Target): string {
  return `ref(${refArguments(target)})`;
}

/** Whether the table's name is written out there, in a SQLX file. */
export function isLiteral(action: AnalyzedAction, { table, at, indirect }: TableRead | TableWrite): boolean {
  const isSpelt = action.file.path.endsWith(".sqlx") && !indirect && spells(sqlTextAt(action, at), table);
  return isSpelt && !locate(action, at).generated;
}

/** The first ref hides the table's other names from the rules, so a fix replaces all of these at once. */
export function literalReads(action: AnalyzedAction, table: string): TableRead[] {
  return (readsByTable(action).get(table) ?? []).filter((read) => isLiteral(action, read));
}

/** Puts `${call}` in place of each of these literal names. Nothing where that would change the query's meaning. */
export function replaceNames(
  action: AnalyzedAction,
  mentions: readonly (TableRead | TableWrite)[],
  call: string,
): TextEdit[] {
  const edits = new Map<number, TextEdit>();
  for (const mention of mentions) {
    const { at } = mention;
    // The whole name in backticks can qualify columns too, and a ref may spell it differently.
    if (tokensAt(action, at.piece).names.has(sqlTextAt(action, at).replaceAll("`", "").toLowerCase())) return [];
    const { span } = locate(action, at);
    const alias = impliedAlias(action, mention);
    if (!edits.has(span.start) || alias) edits.set(span.start, replace(action.file, span, `\${${call}}${alias}`));
  }
  return [...edits.values()];
}

const unitTests = aspect(({ compiled, file }) => (compiled.type === "test" ? file.text : undefined));

const testedNames = per(unitTests, (snapshot) => {
  const tests = snapshot.actions.filter(({ compiled }) => compiled.type === "test");
  const datasets = tests.map((test) => entryOf(configOf(snapshot, test), "dataset")?.value);
  const names = datasets.map((dataset) => entryOf(dataset, "name")?.value ?? dataset);
  return new Set(names.flatMap((name) => (name?.kind === "string" ? name.value : [])));
});

/** What to do first where a new ref would stop a unit test from compiling. */
export const unitTestAdvice = about(unitTests, (snapshot: Snapshot, id: string): string | undefined => {
  const isTested = testedNames(snapshot).has(snapshot.action(id)?.compiled.refTarget.name ?? "");
  return isTested ? "Its unit test then needs an input for that table." : undefined;
});

/** A table that another action's routine reads is named there, and no ref here could stand for it. */
export function ownReads(action: AnalyzedAction): readonly TableRead[] {
  const { reads, calls, routines } = action.resolution;
  if (calls.length === 0) return reads;
  const borrowed = calls.filter((id) => !routines.some((routine) => routine.id === id));
  const isCall = ({ at }: TableRead): boolean => borrowed.some((id) => spells(sqlTextAt(action, at), id));
  return reads.filter((read) => !read.indirect || !isCall(read));
}

function spells(path: string, id: string): boolean {
  return `.${id}`.endsWith(`.${bigQueryId(path.replace(/\s/g, ""))}`);
}

export const readsByTable = memoize((action: AnalyzedAction): ReadonlyMap<string, TableRead[]> =>
  groupBy(ownReads(action), ({ table }) => table),
);

interface Tokens {
  readonly all: readonly Token[];
  /** In lower case: the names that stand alone or begin a path, other than the paths of tables. */
  readonly names: ReadonlySet<string>;
}

/** A table prefix changes the name that a ref gives, so an alias that the SQL relies on has to be written out. */
function impliedAlias(action: AnalyzedAction, mention: TableRead | TableWrite): string {
  const { table, at } = mention;
  const { all, names } = tokensAt(action, at.piece);
  const before = all[lastIndexAtOrBefore(all, at.start - 1, ({ start }) => start)];
  const after = all[lastIndexAtOrBefore(all, at.end - 1, ({ start }) => start) + 1];
  const hasAlias = after && (after.key === "AS" || (isName(after) && !NOT_AN_ALIAS.includes(after.key)));
  const { name } = targetOfTable(table);
  const takesAlias = BEFORE_FROM_ITEM.includes(before?.key ?? "") || ("how" in mention && mention.how === "merge");
  const isNeeded = !hasAlias && takesAlias && names.has(name.toLowerCase());
  return isNeeded ? ` AS ${quoteIdentifier(name)}` : "";
}

const tokensAt = memoizeWithin((action: AnalyzedAction, piece: number): Tokens => tokensOf(action, piece));

function tokensOf({ compiled, resolution }: AnalyzedAction, piece: number): Tokens {
  const text = compiled.sql[piece]?.text ?? "";
  const all = tokenize(text);
  const tables = new Set(
    [...resolution.reads, ...resolution.writes].flatMap(({ at }) => (at.piece === piece ? at.start : [])),
  );
  const names = all
    .filter(
      (token, index) => isName(token) && !tables.has(token.start) && ![".", "AS"].includes(all[index - 1]?.key ?? ""),
    )
    .map(({ start, end }) => text.slice(start, end).replaceAll("`", "").toLowerCase());
  return { all, names: new Set(names) };
}

function isName({ kind }: Token): boolean {
  return kind === "word" || kind === "quoted";
}
