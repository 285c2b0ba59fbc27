import { InvalidArgumentError, Option, type Command } from "commander";
import type { Snapshot } from "../analysis/snapshot";
import { traceCsv } from "../formats/trace-csv";
import { joinedReport, traceReport, traceReports, type TraceRequest } from "../formats/trace-report";
import { traceText } from "../formats/trace-text";
import { columnKey } from "../graph/column-path";
import type { Node } from "../graph/links";
import type { ColumnRef } from "../graph/model";
import type { CompileOptions } from "../project/compiler";
import { columnsMatching, taggedColumns } from "../semantics/column-search";
import { nodeNamed } from "../semantics/impact";
import { messageOf, UserError } from "../text/errors";
import { openProject } from "./open-project";
import { DIR_HELP, formatOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

interface TraceOptions extends CompileOptions {
  readonly format: "text" | "json" | "csv";
  readonly upstream?: boolean;
  readonly downstream?: boolean;
  readonly depth?: number;
  readonly valuesOnly?: boolean;
  readonly match?: RegExp;
  readonly policyTags?: boolean;
}

export function addTraceCommand(program: Command): void {
  const command = program
    .command("trace")
    .description("show where an action or a column comes from, and what it affects")
    .argument("[target]", "an action, or action.column; none with --match or --policy-tags")
    .argument("[dir]", DIR_HELP)
    .option("--upstream", "only where it comes from")
    .option("--downstream", "only what it affects")
    .option("--depth <hops>", "stop after this many hops", parseDepth)
    .option("--values-only", "only what takes the value, and not what it filters, joins or orders")
    .addOption(new Option("--match <regex>", "start from every column whose name matches").argParser(parsePattern))
    .option("--policy-tags", "start from every column that has a policy tag")
    .addOption(formatOption(["text", "json", "csv"]));
  withCompileFlags(command).action(
    async (first: string | undefined, second: string | undefined, options: TraceOptions) => {
      const isSearch = options.match !== undefined || options.policyTags === true;
      if (isSearch ? second !== undefined : first === undefined)
        throw new UserError("Give one of these to start from: an action or a column, --match, or --policy-tags.");
      const { snapshot } = await openProject((isSearch ? first : second) ?? ".", options);
      const target = isSearch || first === undefined ? undefined : nodeNamed(snapshot, first);
      const request = requestOf(options, isSearch);
      const columns = startingColumns(snapshot, target, options);
      const reports = columns
        ? traceReports(snapshot, columns, request)
        : target
          ? [traceReport(snapshot, target, request)]
          : [];
      if (options.format === "csv") return writeResult(traceCsv(snapshot, reports));
      if (options.format === "json")
        return writeResult(
          `${JSON.stringify(columns ? { target, ...joinedReport(columns, reports) } : reports[0], null, 2)}\n`,
        );
      writeResult(
        reports.map((report) => traceText(snapshot, report, options.depth)).join("\n") || "No column to start from.\n",
      );
    },
  );
}

/** A search asks where the data ends up, so it goes downstream unless told otherwise. */
function requestOf({ upstream, downstream, depth, valuesOnly }: TraceOptions, isSearch: boolean): TraceRequest {
  const goesUp = upstream ?? (!downstream && !isSearch);
  const directions = [
    ...(goesUp ? ["upstream" as const] : []),
    ...((downstream ?? !upstream) ? ["downstream" as const] : []),
  ];
  return { directions, maxDepth: depth, valuesOnly };
}

/** Nothing where the trace starts from the target itself. The values of a table are those of its columns. */
function startingColumns(snapshot: Snapshot, target: Node | undefined, options: TraceOptions): ColumnRef[] | undefined {
  if (target) {
    const { table, column } = target;
    if (column !== undefined || !options.valuesOnly) return undefined;
    return snapshot.graph.columnsOf(table).map(({ name }) => ({ table, column: name }));
  }
  const { match, policyTags } = options;
  const all = [...(policyTags ? taggedColumns(snapshot) : []), ...(match ? columnsMatching(snapshot, match) : [])];
  return [...new Map(all.map((column) => [columnKey(column), column])).values()];
}

function parseDepth(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

/** BigQuery ignores letter case in the names of columns. */
function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text, "i");
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}
