import type { Snapshot } from "../../analysis/snapshot";
import { insert, setEntries } from "../../project/object-edits";
import { editableConfigOf } from "../../semantics/action-sites";
import { waitsFor, waitsForOwnAssertions } from "../../semantics/actions";
import { about, outline } from "../../semantics/aspects";
import { entryOf } from "../../sqlx/values";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { isCreatedByOperation, writersOfTable } from "../support/operations";
import { definitionOf } from "../support/places";
import { readsByTable } from "../support/ref-text";
import { findingAt, runsOwnSql } from "../support/sql-findings";

interface Wait {
  readonly reader: string;
  readonly maker: string;
}

export const missingDependency: Rule<Wait> = {
  code: "missing-dependency",
  severity: "warning",
  hasNoSafeFix: true,
  docs: {
    what: "An action reads a table that an operation creates, and does not wait for that operation. A `ref()` to a declaration of the table waits for nothing.",
    why: "Dataform may run the reader first. It then fails, or reads the previous run's rows.",
    example: {
      "definitions/make_rates.sqlx":
        'config { type: "operations" }\nCREATE OR REPLACE TABLE shop.rates AS SELECT 1 AS usd',
      "definitions/prices.sqlx": 'config { type: "table" }\nSELECT usd FROM shop.rates',
    },
    fix: "The quick fix adds the operation to `dependencies`. Better still, make the table the operation's output: see [missing-has-output](#missing-has-output).",
  },

  checkAction(action, ask) {
    const { id, resolution, compiled } = action;
    if (!runsOwnSql(action) || compiled.type === "test") return [];
    if (!resolution.reads.some(({ table }) => ask(isCreatedByOperation, table))) return [];
    return [...readsByTable(action)].flatMap(([table, [read]]) => {
      const makesIt = resolution.writes.some((write) => write.table === table && write.how === "create");
      const maker = makesIt || !ask(isCreatedByOperation, table) ? undefined : ask(unawaitedMaker, id, table);
      if (!read || maker === undefined) return [];
      const related = ask(definitionOf, maker);
      const message = `${related[0]?.file} creates ${table}, and ${compiled.refTarget.name} does not wait for it. Add that operation to dependencies.`;
      return { ...findingAt(action, read.at, message, { reader: id, maker }), related };
    });
  },

  fixes({ reader, maker }, snapshot): Fix[] {
    const action = snapshot.action(reader);
    const name = snapshot.action(maker)?.compiled.refTarget.name ?? "";
    const config = action && editableConfigOf(action, snapshot);
    const isPlain = config?.form === "sqlx" && !entryOf(config, "dependencyTargets") && entryOf(config, "type");
    if (!action || !isPlain || !config.object || config.object.open) return [];
    if (snapshot.actionsMatching({ name }).length !== 1 || waitsForOwnAssertions(snapshot, action, maker)) return [];
    const text = JSON.stringify(name);
    const list = entryOf(config, "dependencies")?.value;
    if (list && list.kind !== "array") return [];
    const last = list?.items.at(-1);
    const edits = last
      ? [insert(config.file, last.end, `, ${text}`)]
      : setEntries(config.file, config.object, { dependencies: `[${text}]` });
    return [{ title: `Wait for ${name}`, safe: false, edits }];
  },
};

/** A table that an action defines is left to `hardcoded-table`. */
const unawaitedMaker = about(outline, (snapshot: Snapshot, reader: string, table: string): string | undefined => {
  const writers = writersOfTable(snapshot, table);
  if ((snapshot.definerOf(table)?.compiled.type ?? "declaration") !== "declaration") return undefined;
  const makers = writers.flatMap(({ id, creates }) =>
    creates && !snapshot.action(id)?.compiled.config.disabled ? id : [],
  );
  const [maker] = makers;
  // An operation that waits for the reader is meant to run after it.
  return maker === undefined || makers.some((id) => waitsFor(snapshot, reader, id)) || waitsFor(snapshot, maker, reader)
    ? undefined
    : maker;
});
