// dist/cli.js. The compiler takes longer to start than the command takes to load, so that is set going first.
import { resolve } from "node:path";
import { runBundle } from "../host/bundles";
import { startProcessAhead } from "../host/compiler/spawn";
import { projectAtOrAbove, realPathOf } from "../host/discover";
import { isFolder } from "../host/walk-files";

/** These may open no project, or open it much later. */
const OTHER_COMMANDS = /^(lsp|mcp|help|-.*|)$/;
/** Those of quick-main.ts. */
const QUICK_COMMANDS = ["graph", "lint", "show", "trace"];

const [command = "", ...rest] = process.argv.slice(2);
try {
  // A guess, since the arguments are not read yet. A wrong one costs only time.
  const root = OTHER_COMMANDS.test(command) ? undefined : projectAtOrAbove(resolve(rest.find(isFolder) ?? "."));
  if (root !== undefined) startProcessAhead(realPathOf(root));
} catch {
  // The working folder may be gone. If that matters, the command says so.
}
runBundle(QUICK_COMMANDS.includes(command) ? "cli-quick-bundle.js" : "cli-bundle.js");
