import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { UserError } from "../text/errors";
import { addDiffCommand } from "./diff";
import { addDocumentCommand } from "./document";
import { addEmitCommand } from "./emit";
import { EXIT_WRONG_CALL } from "./exit-codes";
import { addGraphCommand } from "./graph";
import { addImportCommand } from "./import";
import { addLintCommand } from "./lint";
import { addLspCommand } from "./lsp";
import { addMcpCommand } from "./mcp";
import { explainDataformFlags } from "./options";
import { addShowCommand } from "./show";
import { addTraceCommand } from "./trace";
import { setV8Flags } from "./v8-flags";

const EXAMPLES = `
Examples:
  sqlx-lineage graph --format html --output lineage.html
  sqlx-lineage trace fct_orders.revenue --downstream
  sqlx-lineage diff --base origin/main --merge-base
  sqlx-lineage emit --select tag:daily+ --dry-run

Exit codes: 0 done; 1 findings, a breaking change or events held back or not delivered;
2 a wrong call or an unreadable project.`;

setV8Flags();

const program = new Command("sqlx-lineage")
  .description("Table and column lineage for Dataform projects, computed offline.")
  .version(version)
  .addHelpText("after", EXAMPLES)
  .showHelpAfterError("Run with --help for the usage.")
  .exitOverride();

for (const add of [
  addGraphCommand,
  addLintCommand,
  addShowCommand,
  addTraceCommand,
  addDiffCommand,
  addDocumentCommand,
  addEmitCommand,
  addImportCommand,
  addLspCommand,
  addMcpCommand,
])
  add(program);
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
