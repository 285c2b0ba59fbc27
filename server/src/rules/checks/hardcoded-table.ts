import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { Waiting } from "../../graph/waiting";
import { replace } from "../../project/object-edits";
import { sitesOfRef } from "../../project/ref-sites";
import { configOf } from "../../semantics/action-sites";
import { actionDefining, typeOfAction, waitsForOwnAssertions } from "../../semantics/actions";
import { outline, per } from "../../semantics/aspects";
import type { Fix } from "../diagnostic";
import type { Ask, Rule } from "../rule";
import { definitionOf, placeOfSql } from "../support/places";
import { literalReads, ownReads, refCall, replaceNames, shortestRef, unitTestAdvice } from "../support/ref-text";
import { productionWriteOf, writesSelfByName } from "../support/suffixes";
import { isConstant } from "../support/variables";

interface Read {
  readonly reader: string;
  readonly table: string;
  readonly source: string;
}

export const hardcodedTable: Rule<Read> = {
  code: "hardcoded-table",
  severity: "warning",
  docs: {
    what: "The SQL reads an action of the project by its name or through `resolve()`, with no dependency on it.",
    why: "Dataform may run the two in the wrong order, the catalog gets no link, and `--schema-suffix` leaves the name alone.",
    example: {
      "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id',
      "definitions/report.sqlx": 'config { type: "view" }\nSELECT id FROM `demo.shop.orders`',
    },
    fix:
      "The quick fix writes `ref()`, unless that would make a cycle, or let a development run write to production or read a table that it did not make. " +
      "`lint --fix` applies it where the name is written out and `ref()` gives the same table, whatever the variables; it leaves `resolve()` alone.",
  },

  checkAction(action, ask) {
    const { id, compiled } = action;
    if (compiled.parent !== undefined || compiled.type === "test") return [];
    const dependencies = new Set(compiled.dependencies);
    return ownReads(action).flatMap(({ table, at }) => {
      const source = table === id || dependencies.has(table) ? undefined : ask(actionDefining, table);
      if (source === undefined || source === id || dependencies.has(source)) return [];
      const problem = `${table} is read with no dependency on it, so the order of the run and the catalog both miss the link.`;
      const related = ask(definitionOf, source);
      if (ask(wouldMakeCycle, id, source)) {
        const message = `${problem} A dependency would make a cycle; if that is why there is none, add an ignore comment.`;
        return [{ ...placeOfSql(action, at), message, related }];
      }
      const obstacle = obstacleInDevelopment(action, source, ask);
      if (obstacle) return [{ ...placeOfSql(action, at), message: `${problem} ${obstacle}`, related }];
      const remedy = action.file.path.endsWith(".sql")
        ? "List it under dependencyTargets."
        : `Use ${ask(refCallFor, source)}.`;
      const caveat = ask(unitTestAdvice, id);
      const message = [problem, remedy, caveat].filter(Boolean).join(" ");
      return [
        { ...placeOfSql(action, at), message, related, subject: caveat ? undefined : { reader: id, table, source } },
      ];
    });
  },

  fixes({ reader, table, source }, snapshot): Fix[] {
    const action = snapshot.action(reader);
    const definer = snapshot.action(source);
    if (!action || !definer || waitsForOwnAssertions(snapshot, action, source)) return [];
    const ref = shortestRef(snapshot, definer.compiled.refTarget);
    const edits = ref ? replaceNames(action, literalReads(action, table), refCall(ref)) : [];
    if (!ref || edits.length === 0) return fixesOfResolve(snapshot, action, source);
    const effect = table === source ? "" : `, which reads ${source}`;
    const keys = [
      "disabled",
      ...(ref.schema ? ["schema", "dataset"] : []),
      ...(ref.database ? ["database", "project"] : []),
    ];
    const safe = table === source && !definer.compiled.config.disabled && isConstant(snapshot, definer, keys);
    return [{ title: `Replace with \${${refCall(ref)}}${effect}`, safe, edits }];
  },
};

/** What to do first, where a ref would spoil a run with a suffix. */
function obstacleInDevelopment(reader: AnalyzedAction, source: string, ask: Ask): string | undefined {
  if (ask(typeOfAction, source) === "declaration") return undefined;
  if (ask(writesSelfByName, source)) return "Make that operation write to ${self()} first, then use ref() here.";
  const written = productionWriteOf(reader, ask);
  return (
    written &&
    `With ref(), a development run would write its data to ${written}: write only to self() or ref() first, or list it under dependencies.`
  );
}

/** As if every hard-coded name were a ref, so that no set of these fixes can close a cycle either. */
const waitingWithReads = per(
  outline,
  (snapshot) =>
    new Waiting((id) => {
      const { dependencies = [], reads = [] } = snapshot.action(id)?.job ?? {};
      return [...dependencies, ...reads.flatMap((table) => actionDefining(snapshot, table) ?? [])];
    }),
);

/** The reader is known to read the source. */
function wouldMakeCycle(snapshot: Snapshot, reader: string, source: string): boolean {
  return waitingWithReads(snapshot).waitsFor(source, reader);
}

function refCallFor(snapshot: Snapshot, id: string): string {
  const target = snapshot.action(id)?.compiled.refTarget;
  const ref = target && shortestRef(snapshot, target);
  return ref ? refCall(ref) : "ref()";
}

function fixesOfResolve(snapshot: Snapshot, action: AnalyzedAction, source: string): Fix[] {
  if (!action.file.path.endsWith(".sqlx")) return [];
  const edits = action.compiled.refs
    .filter(({ via, matches }) => via === "resolve" && matches.includes(source))
    .flatMap((ref) => sitesOfRef(ref, configOf(snapshot, action)))
    .map(({ span }) => span.start + action.file.text.slice(span.start, span.end).search(/\bresolve\s*\(/))
    .map((start) => replace(action.file, { start, end: start + "resolve".length }, "ref"));
  // Someone chose resolve(), perhaps to leave the dependency out.
  return edits.length > 0 ? [{ title: "Change resolve() to ref()", safe: false, edits }] : [];
}
