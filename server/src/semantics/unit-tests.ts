// The rows that a unit test gives as inputs and expects as output.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { ConfigSite } from "../project/config-sites";
import type { RefSite } from "../project/ref-sites";
import { sqlxOf } from "../sqlx/blocks";
import type { Call } from "../sqlx/javascript/script";
import { encloses, type Span } from "../text/span";
import { configOf } from "./action-sites";
import { actionsWhere } from "./aspects";
import { actionsSpeltBy, testSitesOf } from "./ref-matches";

export interface TestRows {
  readonly role: "input" | "expected";
  /** Where the test names the action whose rows these stand for. */
  readonly site: RefSite;
  /** The actions that go by that name. */
  readonly actions: readonly AnalyzedAction[];
  /** The text that holds the rows. */
  readonly spans: readonly Span[];
  /** Absent where JavaScript computes it. */
  readonly sql?: string | undefined;
}

export interface UnitTest {
  readonly action: AnalyzedAction;
  readonly config: ConfigSite;
  readonly rows: readonly TestRows[];
}

const tests = actionsWhere(({ compiled }) => compiled.type === "test" && !compiled.linked);

export function unitTestsOf(snapshot: Snapshot): UnitTest[] {
  return tests(snapshot).map((action) => {
    const config = configOf(snapshot, action);
    const rowsAt = config.form === "sqlx" ? rowsInSqlx : rowsInScript;
    const rows = testSitesOf({ action, config }).map((site) => ({
      site,
      actions: actionsSpeltBy(snapshot, site),
      ...rowsAt(config, site),
    }));
    return { action, config, rows };
  });
}

type WrittenRows = Pick<TestRows, "role" | "spans" | "sql">;

function rowsInSqlx({ file }: ConfigSite, site: RefSite): WrittenRows {
  const { blocks, placeholders } = sqlxOf(file);
  const input = blocks.find(({ kind, span }) => kind === "input" && encloses(span, site.span));
  const starts = [0, ...blocks.map(({ span }) => span.end)];
  const spans = input
    ? [input.body]
    : starts.map((start, index) => ({ start, end: blocks[index]?.span.start ?? file.text.length }));
  const isComputed = placeholders.some((placeholder) => spans.some((span) => encloses(span, placeholder)));
  const sql = isComputed ? undefined : spans.map(({ start, end }) => file.text.slice(start, end)).join("");
  return { role: input ? "input" : "expected", spans, sql };
}

function rowsInScript({ call, extent }: ConfigSite, site: RefSite): WrittenRows {
  const chain: Call[] = [];
  for (let link = call; link; link = link.next) chain.push(link);
  const input = chain.find(({ name, args: [first] }) => name.value === "input" && first && encloses(first, site.span));
  const rows = input ? input.args[1] : chain.findLast(({ name }) => name.value === "expect")?.args[0];
  return {
    role: input ? "input" : "expected",
    spans: [rows ?? extent],
    sql: rows?.kind === "string" ? rows.value : undefined,
  };
}
