import type { Command } from "commander";
import { diffJson } from "../formats/diff-json";
import { diffMarkdown } from "../formats/diff-markdown";
import { failsReview, reviewOf } from "../formats/diff-review";
import { diffCommands, diffText } from "../formats/diff-text";
import { resolveCommit } from "../host/git-revision";
import type { CompileOptions } from "../project/compiler";
import { compareVersions } from "../workspace/diff";
import { EXIT_FINDINGS } from "./exit-codes";
import { reportProblems, withProject } from "./open-project";
import { compileFlagsOf, DIR_HELP, formatOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

const FORMATS = { text: diffText, json: diffJson, markdown: diffMarkdown, run: diffCommands };

interface DiffOptions extends CompileOptions {
  readonly base: string;
  readonly mergeBase?: boolean;
  readonly format: keyof typeof FORMATS;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command("diff")
    .description("show what changed since a git ref, and what that breaks")
    .argument("[dir]", DIR_HELP, ".")
    .requiredOption("--base <ref>", "the branch, tag or commit to compare the working tree with")
    .option("--merge-base", "compare with the commit where this branch left that ref")
    .addOption(formatOption(Object.keys(FORMATS)));
  withCompileFlags(command).action((dir: string, options: DiffOptions) =>
    withProject(dir, options, async (project) => {
      const commit = await resolveCommit(project.root, options.base, options.mergeBase);
      const after = await project.analyze();
      reportProblems(after);
      const before = await project.atCommit(commit, after.files);
      const diff = await compareVersions(project, before, after);
      const review = reviewOf(diff, { before, after, base: options.base, flags: compileFlagsOf(options) });
      writeResult(FORMATS[options.format](review));
      if (failsReview(review)) process.exitCode = EXIT_FINDINGS;
    }),
  );
}
