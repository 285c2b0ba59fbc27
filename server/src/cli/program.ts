import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { UserError } from "../text/errors";
import { EXIT_WRONG_CALL } from "./exit-codes";
import { explainDataformFlags } from "./options";
import { setV8Flags } from "./v8-flags";

const EXAMPLES = `
Examples:
  sqlx-lineage graph --format html --output lineage.html
  sqlx-lineage trace fct_orders.revenue --downstream
  sqlx-lineage diff --base origin/main --merge-base
  sqlx-lineage emit --select tag:daily+ --dry-run

Exit codes: 0 done; 1 findings, a breaking change or events held back or not delivered;
2 a wrong call or an unreadable project.`;

export function runProgram(commands: readonly ((program: Command) => void)[]): void {
  setV8Flags();

  const program = new Command("sqlx-lineage")
    .description("Table and column lineage for Dataform projects, computed offline.")
    .version(version)
    .addHelpText("after", EXAMPLES)
    .showHelpAfterError("Run with --help for the usage.")
    .exitOverride();

  for (const add of commands) add(program);
  program.commands.forEach(explainDataformFlags);

  // A reader such as `head` may leave early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });

  program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    process.exitCode = EXIT_WRONG_CALL;
    if (error instanceof UserError) console.error(`sqlx-lineage: ${error.message}`);
    else if (!(error instanceof CommanderError)) console.error("sqlx-lineage: internal error.", error);
  });
}
