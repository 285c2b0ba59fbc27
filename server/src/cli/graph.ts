import type { Command } from "commander";
import { basename, extname } from "node:path";
import { Pacer } from "../analysis/pacer";
import { coverageText } from "../formats/coverage-text";
import { graphJson } from "../formats/graph-json";
import { graphText } from "../formats/graph-text";
import { whyTooLarge } from "../formats/mermaid";
import { SnapshotModel } from "../formats/view/snapshot-model";
import type { CompileOptions } from "../project/compiler";
import type { TextFormat } from "../protocol/view";
import { Linter } from "../rules/linter";
import { select, type Selection } from "../semantics/selectors";
import { VIEW_WRITERS } from "../workspace/graph-export";
import { openProject, type OpenProject } from "./open-project";
import { DIR_HELP, formatOption, selectOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

const FORMATS = ["text", "json", ...Object.keys(VIEW_WRITERS)];

interface GraphOptions extends CompileOptions {
  readonly format: "text" | "json" | TextFormat;
  readonly select?: string[];
  readonly output?: string;
}

export function addGraphCommand(program: Command): void {
  const command = program
    .command("graph")
    .description("print the lineage graph")
    .argument("[dir]", DIR_HELP, ".")
    .addOption(formatOption(FORMATS))
    .addOption(selectOption())
    .option("--output <file>", "write to a file");
  withCompileFlags(command).action(async (dir: string, options: GraphOptions) => {
    const project = await openProject(dir, { ...options, sourceMaps: options.format === "html" });
    const { snapshot } = project;
    const selected = options.select && select(snapshot, options.select);
    const result = await write(project, options.format, selected);
    writeResult(result, options.output);
    const excess = options.format === "mermaid" && typeof result === "string" && whyTooLarge(result);
    if (excess) console.error(`${excess} Choose a part with --select, or use --format dot or html.`);
    const ending = extname(options.output ?? "")
      .slice(1)
      .toLowerCase();
    if (command.getOptionValueSource("format") === "default" && ending !== options.format && FORMATS.includes(ending)) {
      console.error(`${options.output} holds plain text. For ${ending}, add --format ${ending}.`);
    }
    // In the text format it is part of the result.
    if (options.format !== "text") process.stderr.write(coverageText(snapshot, selected));
  });
}

async function write(
  { root, snapshot }: OpenProject,
  format: GraphOptions["format"],
  selected?: Selection,
): Promise<string | Iterable<string>> {
  if (format === "text") return graphText(snapshot, selected);
  if (format === "json") return graphJson(snapshot, selected);
  // Only the page shows problems.
  const diagnostics = format === "html" ? await new Linter().lint(snapshot, new Pacer()) : undefined;
  const model = new SnapshotModel(snapshot, basename(root), diagnostics);
  const ids = model.ids().filter((id) => selected?.has(id) ?? true);
  return VIEW_WRITERS[format](model, ids);
}
