import { Option, type Command } from "commander";
import type { Snapshot } from "../analysis/snapshot";
import type { DescriptionPlan } from "../features/descriptions";
import { printable, shortNames } from "../formats/terminal";
import { joinPath } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { CompileOptions } from "../project/compiler";
import { select } from "../semantics/selectors";
import { groupBy } from "../text/maps";
import { counted } from "../text/plural";
import { descriptionsOf, writeDescriptions } from "../workspace/document";
import { EXIT_FINDINGS } from "./exit-codes";
import { reportProblems, withProject } from "./open-project";
import { DIR_HELP, selectOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

interface DocumentOptions extends CompileOptions {
  readonly write?: boolean;
  readonly check?: boolean;
  readonly select?: string[];
}

export function addDocumentCommand(program: Command): void {
  const command = program
    .command("document")
    .description("hand the descriptions of columns down to the actions that pass them on untouched")
    .argument("[dir]", DIR_HELP, ".")
    .option("--write", "put them in the columns of each config")
    .addOption(new Option("--check", "exit with 1 if there are any to write").conflicts("write"))
    .addOption(selectOption());
  withCompileFlags(command).action((dir: string, options: DocumentOptions) =>
    withProject(dir, { ...options, sourceMaps: false }, async (project) => {
      const snapshot = await project.analyze();
      reportProblems(snapshot);
      const plan = descriptionsOf(snapshot, options.select && select(snapshot, options.select));
      if (options.write && plan.actions.length > 0) await writeDescriptions(project, snapshot, plan);
      writeResult(planText(snapshot, plan, options.write === true));
      if (options.check && plan.actions.length > 0) process.exitCode = EXIT_FINDINGS;
    }),
  );
}

function planText(snapshot: Snapshot, plan: DescriptionPlan, isWritten: boolean): string {
  const shortName = shortNames(snapshot);
  const nameOf = ({ table, column }: ColumnRef): string => joinPath(shortName(table), column);
  const section = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [heading, ...items.map((item) => `  ${item}`), ""] : [];
  const lines = [
    ...plan.actions.flatMap(({ action, columns }) =>
      section(
        action.file.path,
        columns.map(
          ({ column, description, from }) => `${column}: ${JSON.stringify(description)}   from ${nameOf(from)}`,
        ),
      ),
    ),
    ...section(
      "Left alone, since the config is computed by JavaScript, shared, or not an object of columns:",
      [...groupBy(plan.computed, ({ table }) => table)].map(
        ([table, columns]) =>
          `${shortName(table)} (${snapshot.action(table)?.file.path}): ${columns.map(({ column }) => column).join(", ")}`,
      ),
    ),
    ...section(
      "Left alone, since their origins disagree:",
      plan.disagreeing.map((column) => `${nameOf(column)}: ${column.origins.map(nameOf).join(", ")}`),
    ),
    ...section(
      "Describe these next:",
      plan.wanted.map((origin) => `${nameOf(origin)} would cover ${counted(origin.covers, "column")}`),
    ),
    summaryOf(plan, isWritten),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}

function summaryOf({ actions, counts: { columns, described } }: DescriptionPlan, isWritten: boolean): string {
  const added = actions.reduce((sum, each) => sum + each.columns.length, 0);
  const share = (count: number): string =>
    `${count} of ${counted(columns, "column")} (${Math.floor((100 * count) / (columns || 1))}%)`;
  const what = `${counted(added, "description")} to ${counted(actions.length, "action")}`;
  if (added === 0) return `Nothing to hand down. Described: ${share(described)}.`;
  return isWritten
    ? `Wrote ${what}. Described: ${share(described + added)}.`
    : `Described: ${share(described)}. --write would add ${what}, which makes ${share(described + added)}.`;
}
