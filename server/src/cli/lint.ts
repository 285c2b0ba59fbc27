import { InvalidArgumentError, Option, type Command } from "commander";
import { isAbsolute, relative, sep } from "node:path";
import { lintGithub } from "../formats/lint-github";
import { lintJson } from "../formats/lint-json";
import { reportedDiagnostics } from "../formats/lint-report";
import { lintSarif } from "../formats/lint-sarif";
import { lintText } from "../formats/lint-text";
import { printable } from "../formats/terminal";
import type { CompileOptions } from "../project/compiler";
import { isAtLeast, type Severity } from "../rules/diagnostic";
import { safeFixFor } from "../rules/linter";
import { counted } from "../text/plural";
import { fixProject } from "../workspace/fix";
import type { Analysis } from "../workspace/project";
import { Project } from "../workspace/project";
import { EXIT_FINDINGS } from "./exit-codes";
import { withProject } from "./open-project";
import { DIR_HELP, formatOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

const FORMATS = { text: lintText, json: lintJson, sarif: lintSarif, github: lintGithub };

interface LintOptions extends CompileOptions {
  readonly format: keyof typeof FORMATS;
  readonly fix?: boolean;
  readonly failOn: Severity;
  readonly pathPrefix?: string;
  readonly output?: string;
}

export function addLintCommand(program: Command): void {
  const command = program
    .command("lint")
    .description("report faults in lineage settings, references and columns")
    .argument("[dir]", DIR_HELP, ".")
    .addOption(formatOption(Object.keys(FORMATS)))
    .option("--fix", "apply the fixes that are safe, and report what remains")
    .addOption(
      new Option("--fail-on <severity>", "exit with 1 for a finding this grave")
        .choices(["error", "warning"])
        .default("error"),
    )
    .option(
      "--path-prefix <folder>",
      "the project's folder in the repository, for sarif and github (default: from GITHUB_WORKSPACE)",
      parsePathPrefix,
    )
    .option("--output <file>", "write to a file");
  withCompileFlags(command).action((dir: string, options: LintOptions) =>
    withProject(dir, options, async (project) => {
      report(await (options.fix ? fix(project) : project.lint(await project.analyze())), project.root, options);
    }),
  );
}

async function fix(project: Project): Promise<Analysis> {
  const fixed = await fixProject(project);
  const { applied, written, refusals } = fixed;
  for (const reason of refusals) console.error(printable(`Not fixed: ${reason}`));
  for (const { title, edits, newFiles } of applied)
    console.error(printable(`${(edits[0] ?? newFiles?.[0])?.file}: ${title}`));
  console.error(`Applied ${counted(applied.length, "fix", "fixes")} to ${counted(written.length, "file")}.`);
  return fixed;
}

function report({ snapshot, diagnostics }: Analysis, root: string, options: LintOptions): void {
  const all = [...diagnostics.values()].flat();
  const text = FORMATS[options.format]({
    diagnostics: reportedDiagnostics(snapshot, diagnostics),
    pathPrefix: pathPrefixOf(root, options),
    countFixable: () => (options.fix ? 0 : all.filter((found) => safeFixFor(found, snapshot)).length),
  });
  writeResult(text, options.output);
  if (all.some(({ severity }) => isAtLeast(severity, options.failOn))) process.exitCode = EXIT_FINDINGS;
}

/** GitHub places a finding by its path in the repository, and the project may be in a subfolder. */
function pathPrefixOf(root: string, { pathPrefix }: LintOptions): string {
  const folder = pathPrefix ?? relative(process.env.GITHUB_WORKSPACE ?? root, root);
  if (leadsOutside(folder)) return "";
  return stepsOf(folder)
    .map((step) => (step === "" || step === "." ? "" : `${step}/`))
    .join("");
}

function parsePathPrefix(folder: string): string {
  if (leadsOutside(folder))
    throw new InvalidArgumentError("Expected a path from the repository's root, such as data/shop.");
  return folder;
}

function leadsOutside(folder: string): boolean {
  return isAbsolute(folder) || stepsOf(folder).includes("..");
}

function stepsOf(folder: string): string[] {
  return folder.split(sep).flatMap((step) => step.split("/"));
}
