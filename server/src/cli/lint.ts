import { statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import { lintGithub } from "../formats/lint-github";
import { lintJson } from "../formats/lint-json";
import { reportedDiagnostics } from "../formats/lint-report";
import { lintSarif } from "../formats/lint-sarif";
import { lintText } from "../formats/lint-text";
import { printable } from "../formats/terminal";
import { findProject } from "../host/discover";
import { resolveCommit } from "../host/git-revision";
import type { CompileOptions } from "../project/compiler";
import { isSamePath } from "../protocol/paths";
import { isAtLeast, type Severity } from "../rules/diagnostic";
import { safeFixFor } from "../rules/linter";
import { UserError } from "../text/errors";
import { counted } from "../text/plural";
import { fixProject } from "../workspace/fix";
import { findingsOf, narrowed, type LintScope } from "../workspace/lint-scope";
import type { Analysis, Project } from "../workspace/project";
import { EXIT_FINDINGS } from "./exit-codes";
import { withProject } from "./open-project";
import { DIR_HELP, formatOption, selectOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

const FORMATS = { text: lintText, json: lintJson, sarif: lintSarif, github: lintGithub };

interface LintOptions extends CompileOptions {
  readonly format: keyof typeof FORMATS;
  readonly fix?: boolean;
  readonly base?: string;
  readonly mergeBase?: boolean;
  readonly select?: string[];
  readonly failOn: Severity;
  readonly pathPrefix?: string;
  readonly output?: string;
}

export function addLintCommand(program: Command): void {
  const command = program
    .command("lint")
    .description("report what BigQuery or Dataform would refuse, likely mistakes, and lost lineage")
    .argument("[paths...]", `${DIR_HELP}; or the files to report on (default: ".")`)
    .option("--base <ref>", "only the findings that this branch, tag or commit lacks")
    .option("--merge-base", "compare with the commit where this branch left that ref")
    .addOption(selectOption())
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
  withCompileFlags(command).action((given: string[], options: LintOptions) => {
    const { base, mergeBase, select: selectors } = options;
    if (mergeBase && base === undefined) throw new UserError("--merge-base needs --base.");
    const { root, paths } = placesOf(given);
    return withProject(root, options, async (project) => {
      const commit = base === undefined ? undefined : await resolveCommit(root, base, mergeBase);
      const scope = { paths, selectors, commit };
      const analysis = options.fix
        ? fix(project, scope)
        : narrowed(project, await project.lint(await (commit ? project.analyze() : project.analyzeLast())), scope);
      report(await analysis, root, options);
    });
  });
}

/** One folder alone stands for its whole project. */
function placesOf(given: readonly string[]): { root: string; paths?: string[] } {
  const [first = "."] = given;
  const root = findProject(first);
  if (given.length <= 1 && statSync(first).isDirectory()) return { root };
  const stranger = given.find((path) => !isSamePath(findProject(path), root));
  if (stranger) throw new UserError(`${first} and ${stranger} are in different projects. Lint one project at a time.`);
  return { root, paths: given.map((path) => stepsOf(relative(root, resolve(path))).join("/")) };
}

async function fix(project: Project, scope: LintScope): Promise<Analysis> {
  const fixed = await fixProject(project, scope);
  const { applied, written, refusals } = fixed;
  for (const reason of refusals) console.error(printable(`Not fixed: ${reason}`));
  for (const { title, edits, newFiles } of applied)
    console.error(printable(`${(edits[0] ?? newFiles?.[0])?.file}: ${title}`));
  console.error(`Applied ${counted(applied.length, "fix", "fixes")} to ${counted(written.length, "file")}.`);
  return fixed;
}

function report(analysis: Analysis, root: string, options: LintOptions): void {
  const { snapshot, diagnostics } = analysis;
  const all = findingsOf(analysis);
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
