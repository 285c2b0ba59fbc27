// The commands that are run most, in a bundle of their own. It is smaller than the whole, and loads sooner.
import { addGraphCommand } from "./graph";
import { addLintCommand } from "./lint";
import { runProgram } from "./program";
import { addShowCommand } from "./show";
import { addTraceCommand } from "./trace";

runProgram([addGraphCommand, addLintCommand, addShowCommand, addTraceCommand]);
