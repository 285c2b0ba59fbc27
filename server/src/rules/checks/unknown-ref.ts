import type { Snapshot } from "../../analysis/snapshot";
import { targetId, type ActionRef, type Target } from "../../project/action";
import { sitesOfRef, type RefSite } from "../../project/ref-sites";
import { configOf } from "../../semantics/action-sites";
import { nearestActionName, waitsFor } from "../../semantics/actions";
import { actionsWhere, perSnapshot } from "../../semantics/aspects";
import type { TextEdit } from "../../text/edit";
import { didYouMean, MAX_SUGGESTIONS } from "../../text/spelling";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { mayBeLost } from "../support/lost-actions";
import { lacksOutput } from "../support/operations";
import { placesOfRef } from "../support/places";

interface Misspelling {
  readonly user: string;
  readonly ref: ActionRef;
  readonly meant: Target;
}

export const unknownRef: Rule<Misspelling> = {
  code: "unknown-ref",
  severity: "error",
  hasNoSafeFix: true,
  docs: {
    what: "`ref()`, `resolve()` or a dependency names no action. The rule is silent about a name that a file which fails to load may define.",
    why: "Dataform refuses to compile the project.",
    example: {
      "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id',
      "definitions/report.sqlx": 'config { type: "view" }\nSELECT id FROM ${ref("oders")}',
    },
    fix: "The quick fix offers the nearest name. A table from outside the project needs a declaration.",
  },

  checkAction: (action, ask) =>
    action.compiled.refs.flatMap((ref) => {
      if (ref.matches.length > 0 || ask(mayBeLost, ref.written.name)) return [];
      const { name, schema = "", database = "" } = ref.written;
      const meant = ask(likelyTarget, name, schema, database);
      const advice = didYouMean(meant && targetId(meant)) || " If it is a table from outside the project, declare it.";
      const message = `No action is named "${targetId(ref.written)}".${advice}`;
      const subject = meant && { user: action.id, ref, meant };
      return placesOfRef(action, ref, ask).map((place) => ({ ...place, message, missingNames: [name], subject }));
    }),

  fixes({ user, ref, meant }, snapshot): Fix[] {
    const action = snapshot.action(user);
    const [found, another] = snapshot.actionsMatching(meant);
    if (!action || !found || another || (ref.via !== "dependency" && lacksOutput(snapshot, found.id))) return [];
    if (ref.via !== "resolve" && waitsFor(snapshot, found.id, user)) return [];
    const edits = sitesOfRef(ref, configOf(snapshot, action)).flatMap((site) => respell(site, ref.written, meant));
    return edits.length > 0 ? [{ title: `Change to "${targetId(meant)}"`, safe: false, edits }] : [];
  },
};

const withMissingRefs = actionsWhere(
  ({ compiled }) => !compiled.linked && compiled.refs.some(({ matches }) => matches.length === 0),
);

const missingNameCount = perSnapshot((snapshot) => {
  const names = new Set<string>();
  for (const { compiled } of withMissingRefs(snapshot))
    for (const { matches, written } of compiled.refs) if (matches.length === 0) names.add(written.name);
  return names.size;
});

/** With the same parts as were written. */
function likelyTarget(snapshot: Snapshot, name: string, schema: string, database: string): Target | undefined {
  const nearest = (): string | undefined =>
    missingNameCount(snapshot) > MAX_SUGGESTIONS ? undefined : nearestActionName(snapshot, name);
  const match = snapshot.actionsMatching({ name }).length > 0 ? name : nearest();
  if (match === undefined) return undefined;
  const respelt = { name: match, schema: schema || undefined, database: database || undefined };
  if (snapshot.actionsMatching(respelt).length > 0) return respelt;
  const [only, another] = snapshot.actionsMatching({ name: match });
  const target = another ? undefined : only?.compiled.refTarget;
  return (
    target && {
      name: match,
      schema: schema ? target.schema : undefined,
      database: database ? target.database : undefined,
    }
  );
}

function respell(site: RefSite, written: Target, meant: Target): TextEdit[] {
  const wrong = (["database", "schema", "name"] as const).filter(
    (part) => (written[part] || undefined) !== meant[part],
  );
  const edits = wrong.flatMap((part) => {
    const [value, text] = [site[part], meant[part]];
    return value?.kind === "string" && text ? [{ file: site.file, span: value.content, text }] : [];
  });
  return edits.length === wrong.length ? edits : [];
}
