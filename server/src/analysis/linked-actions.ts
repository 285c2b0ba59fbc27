// Brings the actions of linked projects into this project's terms, so that one pass resolves them all together.
import { isDeepStrictEqual } from "node:util";
import { targetId, type CompiledAction, type LinkedOrigin } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { CONFIG_FILE } from "../project/config";
import type { LinkedProject, ProjectFiles } from "../project/files";
import { spanOfKey, yamlOf } from "../project/settings";
import type { FileProblem } from "../text/errors";
import { addTo, getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";
import { counted } from "../text/plural";

export interface LinkedCompile {
  readonly link: LinkedProject;
  /** Or why there is none, as a sentence. */
  readonly compiled: CompiledProject | string;
}

/** A project with those that it is linked to. */
export interface JoinedProject extends CompiledProject {
  /** `actions`, and then those of the linked projects. */
  readonly allActions: readonly CompiledAction[];
  /** What did not compile in the linked projects, at its own place. */
  readonly linkedProblems: readonly FileProblem[];
  /** One for each entry of `projects` that is missing or broken, at that entry. */
  readonly linkProblems: readonly FileProblem[];
}

interface Member {
  readonly link?: LinkedProject;
  readonly compiled: CompiledProject;
}

/** An action keeps its identity for as long as its project's place among the others does. */
export class ProjectJoiner {
  private readonly origins = new Map<string, LinkedOrigin>();

  join(files: ProjectFiles, own: CompiledProject, compiles: readonly LinkedCompile[]): JoinedProject {
    const linked = compiles.flatMap(({ link, compiled }) => (typeof compiled === "string" ? [] : { link, compiled }));
    let idsIn: ReturnType<typeof joinedIds> | undefined;
    const actions = linked.flatMap((member) => {
      const { link, compiled } = member;
      idsIn ??= joinedIds({ compiled: own }, linked);
      const origin = { name: link.name, folder: link.folder, database: compiled.defaults.database, ids: idsIn(member) };
      if (!isDeepStrictEqual(this.origins.get(link.folder), origin)) this.origins.set(link.folder, origin);
      return compiled.actions.map((action) => moved(this.origins.get(link.folder) ?? origin)(action));
    });
    return {
      ...own,
      allActions: actions.length > 0 ? [...own.actions, ...actions] : own.actions,
      linkedProblems: linked.flatMap(({ link, compiled }) =>
        faultsOf(compiled).map((problem) => ({ ...problem, file: `${link.folder}/${problem.file}` })),
      ),
      linkProblems: compiles.flatMap((each) => linkProblem(files, each) ?? []),
    };
  }
}

/**
 * This project's ids never change. Another's table goes by its name in production, without a development suffix,
 * unless this project declares it with the suffix. What two projects both build is linked to neither.
 */
function joinedIds(own: Member, linked: readonly Member[]): (member: Member) => Map<string, string> {
  const builders = new Map<string, { member: Member; action: CompiledAction }[]>();
  const namesOf = (action: CompiledAction): Set<string> =>
    new Set([action.id, action.type === "test" ? action.id : targetId(action.refTarget)]);
  for (const member of [own, ...linked]) {
    for (const action of member.compiled.actions.filter(({ type }) => type !== "declaration"))
      for (const name of namesOf(action)) addTo(builders, name, { member, action });
  }
  const declared = new Set(own.compiled.actions.flatMap(({ id, type }) => (type === "declaration" ? id : [])));
  const shared = new Map<string, string>();
  const contested = new Map<Member, [string, string][]>();
  for (const [name, all] of builders) {
    for (const { member, action } of all) {
      const names = [...namesOf(action)];
      const id = !member.link || declared.has(action.id) ? action.id : (names.at(-1) ?? action.id);
      if (names.some((each) => builders.get(each)?.some((other) => other.member !== member)))
        getOrCreate(contested, member, () => []).push([name, `${member.link?.folder}:${id}`]);
      else if (name !== id) shared.set(name, id);
    }
  }
  return (member) => new Map([...shared, ...(contested.get(member) ?? [])]);
}

const moved = memoize((linked: LinkedOrigin) =>
  memoize((action: CompiledAction): CompiledAction => {
    const idOf = (id: string): string => linked.ids.get(id) ?? id;
    const pathOf = (path: string): string => `${linked.folder}/${path}`;
    const { innerCall, parent } = action;
    return {
      ...action,
      linked,
      id: idOf(action.id),
      file: pathOf(action.file),
      innerCall: innerCall && { ...innerCall, file: pathOf(innerCall.file) },
      parent: parent && idOf(parent),
      dependencies: action.dependencies.map(idOf).sort(),
      refs: action.refs.map((ref) => ({ ...ref, matches: ref.matches.map(idOf) })),
      sql: action.sql.map(({ scriptMap, ...piece }) => ({
        ...piece,
        scriptMap: scriptMap && { ...scriptMap, files: scriptMap.files.map(pathOf) },
      })),
    };
  }),
);

function faultsOf({ problems }: CompiledProject): FileProblem[] {
  return problems.filter(({ kind }) => kind !== "ignored_key");
}

function linkProblem(files: ProjectFiles, { link, compiled }: LinkedCompile): FileProblem | undefined {
  const config = files.get(CONFIG_FILE);
  const [first, ...others] = typeof compiled === "string" ? [] : faultsOf(compiled);
  const more = others.length > 0 ? ` (and ${counted(others.length, "other fault")})` : "";
  const message =
    typeof compiled === "string"
      ? `The tables of ${link.folder} count as unknown. ${compiled}`
      : first && `Some tables of ${link.folder} count as unknown. ${first.file}${more}: ${first.message}`;
  if (!config || !message || link.entry === undefined) return undefined;
  return { file: CONFIG_FILE, span: spanOfKey(yamlOf(config), ["projects", link.entry]), message };
}
