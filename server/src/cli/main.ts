import { addDiffCommand } from "./diff";
import { addDocumentCommand } from "./document";
import { addEmitCommand } from "./emit";
import { addGraphCommand } from "./graph";
import { addImportCommand } from "./import";
import { addLintCommand } from "./lint";
import { addLspCommand } from "./lsp";
import { addMcpCommand } from "./mcp";
import { runProgram } from "./program";
import { addShowCommand } from "./show";
import { addTraceCommand } from "./trace";

runProgram([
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
]);
