import { InvalidArgumentError, type Command } from "commander";
import { traceReport } from "../formats/trace-report";
import { traceText } from "../formats/trace-text";
import type { CompileOptions } from "../project/compiler";
import type { Direction } from "../semantics/flow";
import { impactOf, nodeNamed, type Impact } from "../semantics/impact";
import { openProject } from "./open-project";
import { DIR_HELP, formatOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

interface TraceOptions extends CompileOptions {
  readonly format: "text" | "json";
  readonly upstream?: boolean;
  readonly downstream?: boolean;
  readonly depth?: number;
}

export function addTraceCommand(program: Command): void {
  const command = program
    .command("trace")
    .description("show where an action or a column comes from, and what it affects")
    .argument("<target>", "an action, or action.column")
    .argument("[dir]", DIR_HELP, ".")
    .option("--upstream", "only where it comes from")
    .option("--downstream", "only what it affects")
    .option("--depth <hops>", "stop after this many hops", parseDepth)
    .addOption(formatOption(["text", "json"]));
  withCompileFlags(command).action(async (written: string, dir: string, options: TraceOptions) => {
    const { snapshot } = await openProject(dir, options);
    const target = nodeNamed(snapshot, written);
    const both = options.upstream === options.downstream;
    const impact = (direction: Direction): Impact | undefined =>
      both || options[direction] ? impactOf(snapshot, target, direction, options.depth) : undefined;
    const report = traceReport(snapshot, target, { upstream: impact("upstream"), downstream: impact("downstream") });
    writeResult(
      options.format === "json" ? `${JSON.stringify(report, null, 2)}\n` : traceText(snapshot, report, options.depth),
    );
  });
}

function parseDepth(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}
