// The commands that are run most, in a bundle of their own. Half as large as the whole, it loads sooner.
import { addGraphCommand } from "./graph";
import { addLintCommand } from "./lint";
import { runProgram } from "./program";
import { addShowCommand } from "./show";
import { addTraceCommand } from "./trace";

runProgram([addGraphCommand, addLintCommand, addShowCommand, addTraceCommand]);
