import type { Snapshot } from "../../analysis/snapshot";
import { UNRESOLVED_DATASET } from "../../project/action";
import type { TableWrite } from "../../resolve/resolution";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { setOperationKeys } from "../support/config-edits";
import { makeOutput } from "../support/make-output";
import { lacksOutput, tablesWithoutAction } from "../support/operations";
import { askOf, definitionOf, placesOfRef } from "../support/places";
import { followsSuffix, productionWriteOf } from "../support/suffixes";

export const refWithoutOutput: Rule<string> = {
  code: "ref-without-output",
  severity: "error",
  docs: {
    what: "`ref()`, `resolve()` or `self()` names an operation without `hasOutput`.",
    why: "Such an operation has no table, so Dataform refuses to compile, and blames `index.js` rather than the file.",
    example: {
      "definitions/rates.sqlx": 'config { type: "operations" }\nCREATE OR REPLACE TABLE ${self()} AS SELECT 1.2 AS usd',
    },
    fix: "The quick fix and `lint --fix` set `hasOutput` on an operation that makes a table. If only the order matters, list the operation under `dependencies`.",
  },

  checkAction: (action, ask) =>
    action.compiled.refs.flatMap((ref) => {
      const [id] = ref.matches;
      if (id === undefined || ref.matches.length > 1 || ref.via === "dependency" || !ask(lacksOutput, id)) return [];
      // The stand-in for a broken file may have lost its `hasOutput`.
      if (ask(hasFailed, id)) return [];
      const isOwn = id === action.id;
      const message = isOwn
        ? `${ref.via}() needs a table, and an operation has one only with hasOutput: true. Add that to the config.`
        : `"${ref.written.name}" is an operation without hasOutput, so it has no table. Set hasOutput: true there or, if only the order matters, list it under dependencies.`;
      const related = isOwn ? [] : ask(definitionOf, id);
      return placesOfRef(action, ref, ask).map((place) => ({
        ...place,
        message,
        related,
        missingNames: [ref.written.name],
        subject: id,
      }));
    }),

  fixes(id, snapshot): Fix[] {
    const operation = snapshot.action(id);
    if (!operation) return [];
    const { name } = operation.compiled.refTarget;
    const ask = askOf(snapshot);
    const { writes } = operation.resolution;
    const isOwn = ({ table }: TableWrite): boolean => table === `${UNRESOLVED_DATASET}.${name}` || table === id;
    if (writes.some(isOwn) && writes.filter(isOwn).every((write) => followsSuffix(operation, write, ask))) {
      const edits = setOperationKeys(operation, snapshot, { hasOutput: true });
      return edits
        ? [{ title: `Add hasOutput: true to ${name}`, safe: productionWriteOf(operation, ask) === undefined, edits }]
        : [];
    }
    const [write, another] = tablesWithoutAction(operation, ask);
    const fix = write && !another ? makeOutput(snapshot, operation, write).fix : undefined;
    return fix ? [fix] : [];
  },
};

function hasFailed(snapshot: Snapshot, id: string): boolean {
  return snapshot.action(id)?.compiled.failure !== undefined;
}
