import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { isUnresolved } from "../../analysis/job";
import type { Snapshot } from "../../analysis/snapshot";
import type { Target } from "../../project/action";
import { refMatches, targetOfTable } from "../../project/action";
import { actionDefining } from "../../semantics/actions";
import { sqlTextAt } from "../../semantics/locate";
import { about, basis, outline, perSnapshot } from "../../semantics/aspects";
import { reportingOf } from "../../semantics/reporting";
import { lineEndingOf } from "../../text/edit";
import { groupBy } from "../../text/maps";
import type { Fix } from "../diagnostic";
import type { Ask, Rule } from "../rule";
import { mayBeLost } from "../support/lost-actions";
import { fileWithRivalRef } from "../support/make-output";
import { operationsWrites, writersOfTable } from "../support/operations";
import { placeOfSql } from "../support/places";
import { literalReads, readsByTable, refCall, replaceNames, shortestRef, unitTestAdvice } from "../support/ref-text";
import { chanceOfNamesake, scriptThatMayDefine } from "../support/variables";

interface Read {
  readonly reader: string;
  readonly table: string;
}

const REMEDY = "Declare it, and read it with ref().";

export const undeclaredSource: Rule<Read> = {
  code: "undeclared-source",
  severity: "info",
  docs: {
    what: "The SQL reads a table from outside the project that has no declaration.",
    why: "Dataform reports only its dependencies, so the catalog gets no link from that table.",
    example: { "definitions/orders.sqlx": 'config { type: "view" }\nSELECT id FROM `demo.raw.sales`' },
    fix:
      "The quick fix and `lint --fix` write a declaration under `definitions/sources/` and use `ref()`, unless that would make another ref ambiguous. " +
      "Where JavaScript may define the table under other variables, `lint --fix` leaves it alone.",
  },

  checkAction(action, ask) {
    const { id, compiled, resolution, job, inputs } = action;
    if (compiled.parent !== undefined || reportingOf(compiled) === "nothing" || inputs.warehouse !== "bigquery")
      return [];
    const known = new Set([id, ...compiled.dependencies, ...job.writes]);
    const isOutside = (table: string): boolean =>
      !known.has(table) && table.includes(".") && !isUnresolved(table) && ask(actionDefining, table) === undefined;
    if (resolution.reads.every(({ table }) => known.has(table))) return [];
    return [...readsByTable(action)].flatMap(([table, [first]]) => {
      if (first?.object !== "table" || !isOutside(table)) return [];
      if (ask(mayBeLost, targetOfTable(table).name)) return [];
      const caveat = ask(unitTestAdvice, id);
      const advice = obstacleTo(table, ask) ?? (caveat && `${REMEDY} ${caveat}`);
      const message = `${table} has no declaration, so Dataform reports no link from it. ${advice ?? REMEDY}`;
      return [{ ...placeOfSql(action, first.at), message, subject: advice ? undefined : { reader: id, table } }];
    });
  },

  fixes({ reader, table }, snapshot): Fix[] {
    const action = snapshot.action(reader);
    const reads = action ? literalReads(action, table) : [];
    const [read] = reads;
    if (!action || !read) return [];
    const target = targetOfTable(table);
    // Other outside tables of this name may be declared next.
    const ref = shortestRef(snapshot, target, { planned: outsideTargets(snapshot).get(target.name) });
    const file = freePathFor(snapshot, target);
    const namesake = chanceOfNamesake(snapshot, target.name);
    if (!ref || !file || namesake === "likely") return [];
    const spellsProject = sqlTextAt(action, read.at).split(/[.:]/).length > 2;
    const text = declaration(spellsProject ? target : { ...target, database: undefined }, action);
    const edits = replaceNames(action, reads, refCall(ref));
    if (edits.length === 0) return [];
    return [
      {
        title: `Declare ${table} in ${file}, and use ref()`,
        safe: namesake === "none",
        edits,
        newFiles: [{ file, text }],
      },
    ];
  },
};

const outsideTargets = perSnapshot(({ graph }) =>
  groupBy(graph.jobs.externalTables().map(targetOfTable), ({ name }) => name),
);

const lowerCasePaths = perSnapshot(({ files }) => new Set(files.all().map(({ path }) => path.toLowerCase())));

/** What to do instead, where a declaration would be wrong. */
function obstacleTo(table: string, ask: Ask): string | undefined {
  return (
    ask(otherMakerOf, table) ?? (ask(hasActionNamed, targetOfTable(table).name) ? ask(rivalRefTo, table) : undefined)
  );
}

const otherMakerOf = about(operationsWrites, (snapshot: Snapshot, table: string): string | undefined => {
  const writer = writersOfTable(snapshot, table)[0]?.file;
  if (writer)
    return `${writer} writes it: make it the output of an operation with hasOutput: true, and read it with ref().`;
  const target = targetOfTable(table);
  const namesake = snapshot
    .actionsMatching({ name: target.name })
    .find(({ id, compiled }) => id === table || refMatches(compiled.refTarget, target));
  if (namesake) return `If it is the table of ${namesake.file.path}, read it with ref().`;
  const script = scriptThatMayDefine(snapshot, target.name);
  return (
    script && `${script} may define it under other variables. Declare it under all of them, and read it with ref().`
  );
});

/** Most names are no action's, and then no edit to a ref can matter. */
const hasActionNamed = about(
  basis,
  (snapshot: Snapshot, name: string) => snapshot.actionsMatching({ name }).length > 0,
);

const rivalRefTo = about(outline, (snapshot: Snapshot, table: string): string | undefined => {
  const target = targetOfTable(table);
  const rival = fileWithRivalRef(snapshot, target);
  return rival && `Declare it, once the reference to "${target.name}" in ${rival} says which dataset it means.`;
});

/** Some file systems ignore letter case. */
function freePathFor(snapshot: Snapshot, { database, schema, name }: Target): string | undefined {
  return [
    [schema, name],
    [database, schema, name],
  ]
    .map((parts) => parts.flatMap((part) => part?.replace(/[^\p{L}\p{N}_-]/gu, "_") ?? []))
    .map((parts) => `definitions/sources/${parts.join("/")}.sqlx`)
    .find((path) => !lowerCasePaths(snapshot).has(path.toLowerCase()) && !snapshot.files.unreadable.has(path));
}

function declaration({ database, schema, name }: Target, { file }: AnalyzedAction): string {
  const entries = Object.entries({ type: "declaration", database, schema, name }).flatMap(([key, value]) =>
    value ? `  ${key}: ${JSON.stringify(value)}` : [],
  );
  return `config {\n${entries.join(",\n")}\n}\n`.replaceAll("\n", lineEndingOf(file.text));
}
