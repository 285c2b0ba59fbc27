// Makes an operation the action of the table that it writes: `hasOutput`, a name that agrees with the table, and
// `self()` or `ref()` wherever SQL names it, all in one step.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { refMatches, targetId, targetOfTable, type ActionRef, type Target } from "../../project/action";
import { sitesOfRef } from "../../project/ref-sites";
import type { TableWrite } from "../../resolve/resolution";
import { configOf } from "../../semantics/action-sites";
import { actionsTouching, waitsFor, waitsForOwnAssertions } from "../../semantics/actions";
import { actionsBy, actionsWhere } from "../../semantics/aspects";
import { entryOf } from "../../sqlx/values";
import type { TextEdit } from "../../text/edit";
import { counted } from "../../text/plural";
import type { Fix } from "../diagnostic";
import { setOperationKeys } from "./config-edits";
import { writersOfTable } from "./operations";
import { askOf } from "./places";
import { isLiteral, refCall, replaceNames, shortestRef, unitTestAdvice } from "./ref-text";
import { followsSuffix, productionWriteOf } from "./suffixes";
import { chanceOfNamesake, isConstant } from "./variables";

/** The fix, or a sentence that says what to do by hand. */
export type FixOrAdvice =
  { readonly fix: Fix; readonly advice?: undefined } | { readonly fix?: undefined; readonly advice: string };

interface RefUse {
  readonly user: AnalyzedAction;
  readonly ref: ActionRef;
}

const PARTS = ["database", "schema", "name"] as const;

const referrers = actionsBy(({ compiled }) =>
  compiled.linked ? [] : compiled.refs.map(({ written }) => written.name),
);

function refsTo(snapshot: Snapshot, name: string): RefUse[] {
  return referrers(snapshot, name).flatMap((user) =>
    user.compiled.refs.flatMap((ref) => (ref.via !== "self" && ref.written.name === name ? { user, ref } : [])),
  );
}

/** A file with a ref that would also find a new action of this name, and so become ambiguous. */
export function fileWithRivalRef(snapshot: Snapshot, target: Target, except?: string): string | undefined {
  // Most names are no action's, which saves indexing the refs.
  if (snapshot.actionsMatching({ name: target.name }).length === 0) return undefined;
  return refsTo(snapshot, target.name).find(
    ({ ref }) => refMatches(ref.written, target) && ref.matches.some((id) => id !== except),
  )?.user.file.path;
}

const BY_HAND = "Set hasOutput: true, name the action after the table, and write to ${self()}";

export function makeOutput(snapshot: Snapshot, action: AnalyzedAction, write: TableWrite): FixOrAdvice {
  const { refTarget, config } = action.compiled;
  const target = write.table === action.id ? refTarget : targetOfTable(write.table);
  const changed = PARTS.filter((part) => target[part] !== refTarget[part]);
  const obstacle = obstacleToOwning(snapshot, action, write) ?? obstacleToNaming(snapshot, action, target);
  if (obstacle) return { advice: obstacle };

  const keys = Object.fromEntries(changed.map((part) => [part, target[part]]));
  const own = setOperationKeys(action, snapshot, { hasOutput: true, ...keys });
  if (!own) return { advice: `${BY_HAND}: its config is computed.` };
  const names = replacedNames(snapshot, action, write.table, target);
  if (!Array.isArray(names)) return names;
  const updates = updatedRefs(snapshot, action, target);
  if (!Array.isArray(updates)) return updates;

  const edits = [...own, ...names, ...updates];
  const others = new Set(edits.map(({ file }) => file)).size - 1;
  const title =
    (config.hasOutput ? `Name the action ${write.table}` : `Add hasOutput: true for ${write.table}`) +
    `, and write to self()${others > 0 ? `, updating ${counted(others, "other file")}` : ""}`;
  const safe =
    // Only an operation that creates its table gives a development run one of its own.
    writersOfTable(snapshot, write.table)[0]?.creates === true &&
    !entryOf(configOf(snapshot, action), "hasOutput") &&
    !snapshot.compiled.mayLackActions &&
    isConstant(snapshot, action, ["disabled", "schema", "dataset", "database", "project"]) &&
    (changed.length === 0 || chanceOfNamesake(snapshot, target.name, action.file.path) === "none");
  return { fix: { title, safe, edits } };
}

function obstacleToOwning(snapshot: Snapshot, action: AnalyzedAction, write: TableWrite): string | undefined {
  if (action.id !== targetId(action.compiled.refTarget))
    return `${BY_HAND}: a suffix or prefix applies to the action but not to this name.`;
  // Of several operations that fill a table, it belongs to the only one that creates it.
  const [first, second] = writersOfTable(snapshot, write.table);
  const rival = first?.id !== action.id ? first : second?.creates === first.creates ? second : undefined;
  if (rival)
    return `${rival.file} writes it too. Make it the output of the one that creates it, and use ref() in the others.`;
  if (!action.file.path.endsWith(".sqlx")) return `${BY_HAND}.`;
  return isLiteral(action, write) ? undefined : `${BY_HAND}: the table's name is computed.`;
}

function obstacleToNaming(snapshot: Snapshot, action: AnalyzedAction, target: Target): string | undefined {
  if (target === action.compiled.refTarget) return undefined;
  const namesake = snapshot.actionsMatching(target).find(({ id }) => id !== action.id);
  if (namesake)
    return `${namesake.file.path} has an action of that name. Rename it first, then set hasOutput: true here.`;
  if (chanceOfNamesake(snapshot, target.name, action.file.path) === "likely")
    return `${BY_HAND}, unless the project defines that name under other variables.`;
  const rival = fileWithRivalRef(snapshot, target, action.id);
  return (
    rival &&
    `That name would make "${target.name}" ambiguous in ${rival}. Add the dataset to the reference there first.`
  );
}

/** The table moves with a suffix from now on, so every name of it has to. */
function replacedNames(
  snapshot: Snapshot,
  owner: AnalyzedAction,
  table: string,
  target: Target,
): TextEdit[] | FixOrAdvice {
  const ask = askOf(snapshot);
  const ref = shortestRef(snapshot, target, { renamed: owner.id }) ?? target;
  const hidden = actionsWithGaps(snapshot).find(({ compiled }) =>
    compiled.sql.some(({ text }) => text.includes(`.${target.name}`)),
  );
  if (hidden) return { advice: `${BY_HAND}. SQL that cannot be followed may name the table, in ${hidden.file.path}.` };

  const edits: TextEdit[][] = [];
  for (const user of actionsTouching(snapshot, table)) {
    const { reads, writes } = user.resolution;
    const mentions = [...reads, ...writes].filter((each) => each.table === table && !followsSuffix(user, each, ask));
    if (mentions.length === 0) continue;
    const isOwner = user === owner;
    const readsDevelopment = reads.some((read) => read.table === table || followsSuffix(user, read, ask));
    const written = readsDevelopment || !isOwner ? productionWriteOf(user, ask, table) : undefined;
    if (written) {
      const risk = `a development run of ${user.file.path} would then write its data to ${written}`;
      return { advice: `${BY_HAND}, once every write there goes to self() or ref(): ${risk}.` };
    }
    const canRefer =
      isOwner ||
      !(
        waitsFor(snapshot, owner.id, user.id) ||
        waitsForOwnAssertions(snapshot, user, owner.id) ||
        unitTestAdvice(snapshot, user.id)
      );
    const areLiteral = user.compiled.type !== "test" && mentions.every((mention) => isLiteral(user, mention));
    const replaced = canRefer && areLiteral ? replaceNames(user, mentions, isOwner ? "self()" : refCall(ref)) : [];
    if (replaced.length === 0) return { advice: `${BY_HAND}, along with its other uses in ${user.file.path}.` };
    edits.push(replaced);
  }
  return edits.flat();
}

const actionsWithGaps = actionsWhere(({ compiled, resolution }) => resolution.gaps.length > 0 && !compiled.linked);

/** Keeps the dependencies on the operation pointing at it. */
function updatedRefs(snapshot: Snapshot, action: AnalyzedAction, target: Target): TextEdit[] | FixOrAdvice {
  const edits = new Map<string, TextEdit>();
  for (const { user, ref } of refsTo(snapshot, action.compiled.refTarget.name)) {
    if (!ref.matches.includes(action.id) || refMatches(ref.written, target)) continue;
    const stale = PARTS.filter((part) => ref.written[part] && ref.written[part] !== target[part]);
    const renamed = { ...ref.written, ...Object.fromEntries(stale.map((part) => [part, target[part]])) };
    const sites = sitesOfRef(ref, configOf(snapshot, user));
    const advice = `Set hasOutput: true, name the action after the table, and update the reference to it in ${user.file.path}.`;
    const isUnique = ref.matches.length === 1 && snapshot.actionsMatching(renamed).every(({ id }) => id === action.id);
    if (sites.length === 0 || !isUnique) return { advice };
    for (const site of sites) {
      for (const part of stale) {
        const value = site[part];
        if (value?.kind !== "string") return { advice };
        edits.set(`${value.start} ${site.file}`, { file: site.file, span: value.content, text: target[part] ?? "" });
      }
    }
  }
  return [...edits.values()];
}
