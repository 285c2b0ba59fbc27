// dist/cli.js. The compiler takes longer to start than the command takes to load, so that is set going first.
import { resolve } from "node:path";
import { runBundle } from "../host/bundles";
import { startProcessAhead } from "../host/compiler/spawn";
import { projectAtOrAbove, realPathOf } from "../host/discover";
import { isFolder } from "../host/walk-files";

const COMPILING_COMMANDS = ["graph", "lint", "show", "trace", "diff", "document", "emit"];

const [command = "", ...rest] = process.argv.slice(2);
if (COMPILING_COMMANDS.includes(command)) {
  // A guess, since the arguments are not read yet. A wrong one costs only time.
  const root = projectAtOrAbove(resolve(rest.find(isFolder) ?? "."));
  if (root !== undefined) startProcessAhead(realPathOf(root));
}
runBundle("cli-bundle.js");
