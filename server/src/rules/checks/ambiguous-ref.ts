import type { Snapshot } from "../../analysis/snapshot";
import { targetId, type ActionRef, type Target } from "../../project/action";
import type { ConfigSite } from "../../project/config-sites";
import { replace } from "../../project/object-edits";
import { sitesOfRef, type RefSite } from "../../project/ref-sites";
import { configOf } from "../../semantics/action-sites";
import { waitsFor } from "../../semantics/actions";
import type { TextEdit } from "../../text/edit";
import { listed } from "../../text/wording";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { keyFor } from "../support/config-edits";
import { lacksOutput } from "../support/operations";
import { definitionOf, placesOfRef } from "../support/places";
import { refArguments, shortestRef } from "../support/ref-text";

const MAX_OFFERED = 8;

interface Ambiguity {
  readonly user: string;
  readonly ref: ActionRef;
}

export const ambiguousRef: Rule<Ambiguity> = {
  code: "ambiguous-ref",
  severity: "error",
  hasNoSafeFix: true,
  docs: {
    what: "`ref()`, `resolve()` or a dependency matches more than one action.",
    why: "Dataform refuses to compile the project.",
    example: {
      "definitions/sources.js":
        'declare({ schema: "web", name: "users" });\ndeclare({ schema: "app", name: "users" });',
      "definitions/report.sqlx": 'config { type: "view" }\nSELECT id FROM ${ref("users")}',
    },
    fix: "Add the dataset. There is a quick fix for each action that it may mean.",
  },

  checkAction: (action, ask) =>
    action.compiled.refs.flatMap((ref) => {
      // One id twice is a duplicate definition, which is a compile error.
      if (ref.matches.every((id) => id === ref.matches[0]) || action.compiled.parent !== undefined) return [];
      const message = `"${targetId(ref.written)}" could be any of ${listed(ref.matches.toSorted())}. Add the dataset or project that you mean.`;
      const related = offered(ref).flatMap((id) => ask(definitionOf, id));
      return placesOfRef(action, ref, ask).map((place) => ({
        ...place,
        message,
        related,
        subject: { user: action.id, ref },
      }));
    }),

  fixes({ user, ref }, snapshot): Fix[] {
    const action = snapshot.action(user);
    if (!action) return [];
    const config = configOf(snapshot, action);
    return offered(ref).flatMap((id) => {
      const target = snapshot.action(id)?.compiled.refTarget;
      const meant = target && canName(snapshot, user, ref, id) ? shortestRef(snapshot, target) : undefined;
      const edits = meant ? sitesOfRef(ref, config).flatMap((site) => qualify(site, config, meant, snapshot)) : [];
      return edits.length > 0 ? [{ title: `Refer to ${id}`, safe: false, edits }] : [];
    });
  },
};

function offered({ matches }: ActionRef): string[] {
  return matches.toSorted().slice(0, MAX_OFFERED);
}

function canName(snapshot: Snapshot, user: string, { via }: ActionRef, id: string): boolean {
  if (via !== "dependency" && lacksOutput(snapshot, id)) return false;
  return via === "resolve" || !waitsFor(snapshot, id, user);
}

/** Only where the names are plain strings, one after the other. */
function qualify(site: RefSite, { file, form }: ConfigSite, meant: Target, snapshot: Snapshot): TextEdit[] {
  const { name, schema = name, via, span } = site;
  if (name?.kind !== "string" || schema?.kind !== "string" || form === "yaml") return [];
  if (via !== "dependency") {
    const isObject = file.text.slice(span.start, span.end).includes("{");
    return isObject ? [] : [replace(file, { start: schema.start, end: name.end }, refArguments(meant))];
  }
  const entries = Object.entries(meant).flatMap(([key, value]) =>
    value ? `${keyFor(key, snapshot)}: ${JSON.stringify(value)}` : [],
  );
  return name.start === span.start ? [replace(file, span, `{ ${entries.join(", ")} }`)] : [];
}
