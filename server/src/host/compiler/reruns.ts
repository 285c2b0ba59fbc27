// Which files must run again after an edit. A file uses what it requires, and the includes that it names as globals.
import { posix } from "node:path";
import { codeOf } from "../../sqlx/javascript/code";
import { changesSharedState } from "../../sqlx/javascript/shared-state";
import { breadthFirstIds } from "../../text/breadth-first";
import { isInPackage, type Sources } from "./sources";
import { unitKindOf, type Unit } from "./unit";

/** Past this, a full compile is little slower, and it can be interrupted. */
const MOST_RERUNS = 500;

/** `sources` are those that the units came from. Gives nothing where only a full compile would be right. */
export function rerunsFor(
  changed: readonly string[],
  sources: Sources,
  edited: Sources,
  units: ReadonlyMap<string, Unit>,
): string[] | undefined {
  const reruns: string[] = [];
  for (const { node: path } of breadthFirstIds(changed, (each) => usersOf(each, sources))) {
    if (reruns.push(path) > MOST_RERUNS + changed.length || !canRunAlone(path, units.get(path))) return undefined;
  }
  // A keystroke in SQLX must be quick, so there the full compile that follows a pause makes up for shared state.
  if (reruns.length === changed.length && !changed.some(isScript)) return reruns.sort();

  const includes = [...units.values()].flatMap(({ path, kind }) => (kind === "include" ? path : []));
  const uses = (path: string): string[] => [
    ...sources.requiredBy(path),
    ...includes.filter((include) => [sources, edited].some(({ texts }) => names(path, texts.get(path), include))),
  ];
  for (const { node: path, depth } of breadthFirstIds(reruns, uses)) {
    // What a file exports may be an action, which its users can change.
    const hasActions = depth > 0 && Boolean(units.get(path)?.members.length);
    if (hasActions || (isScript(path) && [sources, edited].some((each) => keepsState(path, each)))) return undefined;
  }
  return reruns.sort();
}

function usersOf(path: string, sources: Sources): string[] {
  const users = sources.requirersOf(path);
  if (unitKindOf(path) === "include")
    for (const [other, text] of sources.texts) if (names(other, text, path)) users.push(other);
  return users;
}

/** Too many do no harm, so any mention in the file's JavaScript counts. */
function names(path: string, text: string | undefined, include: string): boolean {
  const words = [posix.basename(include).split(".")[0] ?? "", "global"].filter((word) => text?.includes(word));
  if (text === undefined || words.length === 0) return false;
  return codeOf({ path, text }).some(({ start, end }) => words.some((word) => text.slice(start, end).includes(word)));
}

function canRunAlone(path: string, unit: Unit | undefined): boolean {
  const kind = unit?.kind ?? unitKindOf(path) ?? "code";
  return !isInPackage(path) && (kind === "code" || kind === "include") && !unit?.hasActionsOfRequiredFile;
}

function keepsState(path: string, sources: Sources): boolean {
  return (isInPackage(path) || sources.texts.has(path)) && changesSharedState({ path, text: sources.read(path) });
}

function isScript(path: string): boolean {
  return /\.c?js$/.test(path);
}
