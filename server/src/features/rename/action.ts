// Renames an action, with its refs, its dependencies and the SQL that spells its table's name.
import { posix } from "node:path";
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { matchesWildcard } from "../../graph/wildcards";
import { targetId } from "../../project/action";
import type { ConfigSite } from "../../project/config-sites";
import { insert, replace, setEntries } from "../../project/object-edits";
import { referencesToAction, wildcardReads } from "../../semantics/action-references";
import { editableConfigOf, ownNameOf } from "../../semantics/action-sites";
import { locate, locateAction } from "../../semantics/locate";
import { entryOf } from "../../sqlx/values";
import { lineEndingOf, type TextEdit } from "../../text/edit";
import { UserError } from "../../text/errors";
import { encloses } from "../../text/span";
import { placeEdits } from "./placement";
import { isEditable, isWithin, notice, type Notice, type RenamePlan, type Renaming } from "./plan";
import { statedTableEdits } from "./stated-lineage";
import { tablePathEdits } from "./table-paths";
import { outsideReaders, productionReaders, unreadMentions } from "./unanalyzed-readers";
import { unrunActionNames } from "./unrun-code";

const ACTION_NAME = /^(?!.*--)[\p{L}\p{N}\p{M}_-]{1,1024}$/u;

export interface NamedAction {
  readonly action: AnalyzedAction;
  readonly config: ConfigSite;
}

/** The action with this id, if its name is written anywhere that can be edited. */
export function renamableAction(snapshot: Snapshot, [id = "", other]: readonly string[]): NamedAction {
  if (other) throw new UserError(`This stands for several actions, among them ${id} and ${other}.`);
  const action = snapshot.anyAction(id);
  if (!action || (action.compiled.type === "declaration" && action.compiled.linked))
    throw new UserError(`${id} is not an action of this project.`);
  if (!isEditable(snapshot, action.file.path))
    throw new UserError(`${action.file.path} builds ${id}. Add that project to the workspace to rename it.`);
  return namedAction(snapshot, action);
}

function namedAction(snapshot: Snapshot, action: AnalyzedAction): NamedAction {
  const { id } = action;
  const { parent, failure, refTarget } = action.compiled;
  if (parent !== undefined) throw new UserError(`Dataform names this assertion after ${parent}.`);
  if (refTarget.name.endsWith("*")) throw new UserError(`${id} stands for many tables outside this project.`);
  if (failure) throw new UserError(`${action.file.path} does not compile. Mend it before renaming its action.`);
  const config = editableConfigOf(action, snapshot);
  const isNamedByFile = config?.form !== "call" && !entryOf(config, "name") && baseName(action) === refTarget.name;
  if (config && (isNamedByFile || ownNameOf(config)?.value === refTarget.name)) return { action, config };
  throw new UserError(`${refTarget.name} gets its name from JavaScript, which a rename does not edit.`);
}

export function renameAction(snapshot: Snapshot, named: NamedAction, newName: string, mayMove: boolean): RenamePlan {
  const { action } = named;
  const renaming = { snapshot, oldName: action.compiled.refTarget.name, newName };
  if (newName === renaming.oldName) return { edits: [], notices: [] };
  refuseName(renaming, action);

  const own = nameAction(renaming, named, mayMove);
  const { edits: inSql, left } = placeEdits(snapshot, tablePathEdits(renaming, action), true);
  const refs = [renameRefs(renaming, action.id, inSql), ...renameAssertionRefs(renaming, action)];
  const declarations = snapshot
    .actionsWithId(action.id)
    .flatMap((other) => (other === action ? [] : renameDeclaration(renaming, other)));
  const edits = [
    ...own.edits,
    ...declarations.flatMap((plan) => plan.edits),
    ...inSql,
    ...refs.flatMap((plan) => plan.edits),
    ...statedTableEdits(renaming, action.id),
  ];
  const aliasesLeft = left.filter(({ text }) => text.includes(" AS ")).map((edit) => locate(edit.action, edit.at));
  const unrun = unrunActionNames(renaming).filter((name) => !isWithin(name, edits));
  const notices = [
    ...[...refs, ...declarations].flatMap((plan) => plan.notices),
    ...unrun.map((name) => notice("uncertain", name, `This may name ${renaming.oldName}.`)),
    ...productionReaders(renaming, action.id),
    ...aliasesLeft.map((place) => notice("generated", place, `This table needs the alias ${renaming.oldName}.`)),
    ...unreadMentions(renaming, new Set([action.id]), edits),
    ...wildcardNotices(renaming, action),
    ...consequences(renaming, action),
  ];
  return { edits, move: own.move, notices };
}

/** Another project's declaration of the table. */
function renameDeclaration(renaming: Renaming, declaration: AnalyzedAction): RenamePlan {
  try {
    return { ...nameAction(renaming, namedAction(renaming.snapshot, declaration), false), notices: [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { edits: [], notices: [notice("generated", locateAction(declaration), error.message)] };
  }
}

function baseName({ file }: AnalyzedAction): string {
  return posix.parse(file.path).name;
}

function newIdOf({ oldName, newName }: Renaming, { compiled: { target } }: AnalyzedAction): string {
  return targetId({ ...target, name: target.name.slice(0, -oldName.length) + newName });
}

function refuseName(renaming: Renaming, action: AnalyzedAction): void {
  const { snapshot, newName } = renaming;
  if (!ACTION_NAME.test(newName)) {
    throw new UserError(`"${newName}" cannot be an action's name. Use letters, digits, underscores and dashes.`);
  }
  const projects = snapshot.actionsWithId(action.id).map(({ compiled }) => compiled.linked);
  const rival = snapshot.allActions.find(
    ({ compiled: { type, refTarget, linked } }) =>
      type !== "test" && refTarget.name === newName && projects.includes(linked),
  );
  if (rival) throw new UserError(`${rival.file.path} already defines an action named ${newName}.`);
  const id = newIdOf(renaming, action);
  const [user] = snapshot.graph.jobs.touching(id);
  if (user) throw new UserError(`${id} is already a table that ${user.id} uses.`);
}

/** A SQLX file that names its action is moved, so that the two go on agreeing. */
function nameAction(
  { snapshot, newName }: Renaming,
  { action, config }: NamedAction,
  mayMove: boolean,
): Omit<RenamePlan, "notices"> {
  const { file, object } = config;
  const written = ownNameOf(config);
  if (written) return { edits: [replace(file, written.content, newName)] };
  const to = posix.join(posix.dirname(file.path), `${newName}.sqlx`);
  // Some file systems ignore letter case.
  const isTaken = snapshot.files
    .under("", action.compiled.linked?.folder)
    .some(({ path }) => path.toLowerCase() === to.toLowerCase());
  if (mayMove && file.path.endsWith(".sqlx") && !object?.open && !isTaken) {
    return { edits: [], move: { from: file.path, to } };
  }
  const name = JSON.stringify(newName);
  if (object) return { edits: setEntries(file, object, { name }) };
  if (!file.path.endsWith(".sqlx")) throw new UserError(`${action.file.path} has no config to hold a name.`);
  return { edits: [insert(file, 0, `config { type: "operations", name: ${name} }${lineEndingOf(file.text)}`)] };
}

function renameRefs({ snapshot, oldName, newName }: Renaming, id: string, inSql: readonly TextEdit[]): RenamePlan {
  const edits: TextEdit[] = [];
  const notices: Notice[] = [];
  for (const reference of referencesToAction(snapshot, id)) {
    const { file, span, form, ambiguous } = reference;
    if (form === "wildcard" || (span.start === span.end && form === "sql")) continue;
    if (ambiguous) notices.push(notice("uncertain", reference, `Several actions are named ${oldName}.`));
    else if (form === "spelt") edits.push({ file, span, text: newName });
    else if (
      !inSql.some((edit) => edit.file === file && edit.span.start < edit.span.end && encloses(span, edit.span))
    ) {
      notices.push(notice("generated", reference, `The name ${oldName} is computed here.`));
    }
  }
  return { edits, notices };
}

/** Built-in assertions are named after their table, and other actions can depend on them. */
function renameAssertionRefs({ snapshot, oldName, newName }: Renaming, { id }: AnalyzedAction): RenamePlan[] {
  return snapshot.allActions
    .filter(({ compiled }) => compiled.parent === id)
    .map((assertion) => {
      const { name } = assertion.compiled.refTarget;
      const renamed = name.replace(`${oldName}_assertions_`, `${newName}_assertions_`);
      return renameRefs({ snapshot, oldName: name, newName: renamed }, assertion.id, []);
    });
}

/** The table may leave a wildcard, join one, or stay in it under another suffix. */
function wildcardNotices(renaming: Renaming, action: AnalyzedAction): Notice[] {
  const { snapshot, oldName, newName } = renaming;
  const newId = newIdOf(renaming, action);
  const matched = wildcardReads(snapshot, action.id).map((read) =>
    matchesWildcard(read.wildcard, newId)
      ? notice("warning", read, `This wildcard will read ${newName} with another _TABLE_SUFFIX than ${oldName}.`)
      : notice("uncertain", read, `This wildcard matches ${oldName}, and will not match ${newName}.`),
  );
  const joined = snapshot.allActions.flatMap((reader) =>
    reader.resolution.reads
      .filter(({ table }) => matchesWildcard(table, newId) && !matchesWildcard(table, action.id))
      .map(({ at }) => notice("warning", locate(reader, at), `This wildcard will match ${newName} too.`)),
  );
  return [...matched, ...joined];
}

function consequences({ snapshot, newName }: Renaming, action: AnalyzedAction): Notice[] {
  const { id, compiled } = action;
  const messages = [
    compiled.type === "incremental" &&
      `${id} is incremental. ${newName} will be a new table, built by a full refresh without the rows kept so far.`,
    compiled.type === "declaration" && `Dataform does not rename ${id}. A table named ${newName} must exist beside it.`,
  ];
  return [
    ...messages.flatMap((message) => (message ? notice("warning", locateAction(action), message) : [])),
    ...outsideReaders(snapshot, id, snapshot.graph.jobs.touching(id)),
  ];
}
