import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { matchesWildcard } from "../../graph/wildcards";
import { targetId } from "../../project/action";
import { removeItem } from "../../project/object-edits";
import { sitesOfRef } from "../../project/ref-sites";
import { editableConfigOf } from "../../semantics/action-sites";
import { typeOfAction } from "../../semantics/actions";
import { reportingOf } from "../../semantics/reporting";
import { entryOf, itemsOf } from "../../sqlx/values";
import { encloses } from "../../text/span";
import type { Fix } from "../diagnostic";
import type { Ask, Rule } from "../rule";
import { placesOfRef } from "../support/places";

interface Dependency {
  readonly dependent: string;
  readonly id: string;
}

export const dependencyNotRead: Rule<Dependency> = {
  code: "dependency-not-read",
  severity: "hint",
  docs: {
    what: "An action depends on another, not an assertion, whose tables its SQL never reads.",
    why: "The catalog shows every dependency as an input.",
    example: {
      "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id',
      "definitions/days.sqlx": 'config { type: "table", dependencies: ["orders"] }\nSELECT CURRENT_DATE() AS day',
    },
    fix: "The quick fix removes the dependency. `lint --fix` does not, since it may be there for the order of the run.",
  },

  checkAction(action, ask) {
    const { compiled, job, resolution } = action;
    if (compiled.parent !== undefined || reportingOf(compiled) !== "links" || job.gaps.length > 0) return [];
    // The body of a procedure is read only when it is called.
    if (compiled.sql.length === 0 || resolution.routines.length > 0) return [];
    const touched = new Set([action.id, ...job.reads, ...job.writes, ...resolution.calls]);
    return compiled.refs.flatMap((ref) => {
      const [id] = ref.matches;
      if (id === undefined || (ref.via !== "ref" && ref.via !== "dependency") || touched.has(id)) return [];
      if (!compiled.dependencies.includes(id) || ask(typeOfAction, id) === "assertion") return [];
      if (isUsed(action, id, touched, ask)) return [];
      const message = `The SQL of ${compiled.refTarget.name} never reads ${id}, yet the catalog shows it as an input. Remove the dependency, unless it is there for the order of the run.`;
      const subject = ref.via === "dependency" ? { dependent: action.id, id } : undefined;
      return placesOfRef(action, ref, ask).map((place) => ({ ...place, message, subject }));
    });
  },

  fixes({ dependent, id }, snapshot): Fix[] {
    const action = snapshot.action(dependent);
    const config = action && editableConfigOf(action, snapshot);
    const [ref, another] =
      action?.compiled.refs.filter(({ via, matches }) => via !== "resolve" && matches.includes(id)) ?? [];
    if (!config || !ref || another) return [];
    const [site, twin] = sitesOfRef(ref, config);
    const entry = entryOf(config.object, "dependencies", "dependencyTargets");
    if (!site || twin || !entry || !encloses(entry, site.span)) return [];
    const isListItem = config.form === "yaml" && config.file.text[entry.value.start] === "-";
    const item = isListItem
      ? { ...site.span, start: config.file.text.lastIndexOf("-", site.span.start - 1) }
      : site.span;
    const edits = [removeItem(config.file, itemsOf(entry.value).length === 1 ? entry : item)];
    return [{ title: `Remove the dependency on ${ref.written.name}`, safe: false, edits }];
  },
};

/** It counts as read through a wildcard, through a table or routine that it makes, and where a call hides the reads. */
function isUsed({ job, compiled }: AnalyzedAction, id: string, touched: ReadonlySet<string>, ask: Ask): boolean {
  const isTouched = (name: string): boolean =>
    touched.has(name) || job.reads.some((read) => matchesWildcard(read, name));
  return ask(namesMadeBy, id).some(isTouched) || compiled.sql.some(({ text }) => /\bCALL\s/i.test(text));
}

function namesMadeBy(snapshot: Snapshot, id: string): string[] {
  const action = snapshot.action(id);
  return action ? [id, targetId(action.compiled.refTarget), ...action.resolution.writes.map(({ table }) => table)] : [];
}
