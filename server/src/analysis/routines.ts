import type { CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { UNKNOWN_SCHEMA, type Routine } from "../resolve/catalog";
import { resolveAction } from "../resolve/resolve-action";
import { getOrCreate } from "../text/maps";
import { sqlOf } from "./action-sql";
import type { JoinedProject } from "./linked-actions";
import type { TableNames } from "./table-names";

/** The lasting SQL routines of a project. A definition is only text, so these are found before any lineage. */
export class Routines {
  private readonly byId = new Map<string, Routine | "conflicting">();

  constructor(project: JoinedProject, names: TableNames) {
    const own = new Set<string>();
    for (const action of project.allActions) {
      for (const routine of routinesOf(action, project, names)) {
        if (!action.linked) own.add(routine.id);
        else if (own.has(routine.id)) continue;
        const earlier = this.byId.get(routine.id);
        const agrees =
          earlier === undefined || (earlier !== "conflicting" && earlier.definition === routine.definition);
        this.byId.set(routine.id, agrees ? routine : "conflicting");
      }
    }
  }

  get(id: string): Routine | undefined {
    const routine = this.byId.get(id);
    return routine === "conflicting" ? undefined : routine;
  }
}

const found = new WeakMap<CompiledAction, Map<string | undefined, readonly Routine[]>>();
const MAY_DEFINE_ROUTINE = /\b(function|procedure)\b/i;

export function routinesOf(action: CompiledAction, project: CompiledProject, names: TableNames): readonly Routine[] {
  if (!action.sql.some(({ role }) => role === "script")) return [];
  // The default project is part of a routine's id.
  const byDefaultProject = getOrCreate(found, action, () => new Map<string | undefined, readonly Routine[]>());
  return getOrCreate(byDefaultProject, project.defaults.database, () => {
    if (!action.sql.some(({ role, text }) => role === "script" && MAY_DEFINE_ROUTINE.test(text))) return [];
    return resolveAction(sqlOf(action, project), {
      table: (path) => ({ id: names.idOf(path, action.linked), schema: UNKNOWN_SCHEMA }),
      routine: () => undefined,
    }).routines;
  });
}
