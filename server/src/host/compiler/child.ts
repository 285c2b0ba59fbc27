// The entry of the compiler's process. Its one argument is the project's folder.
import { setFlagsFromString } from "node:v8";
import { messageOf } from "../../text/errors";
import { limitHeapGrowth } from "../heap-growth";
import { likelyCore } from "./core-choice";
import { INTERRUPT, type Reply, type Request } from "./messages";
import { guestScript } from "./scripts";
import { CompileService } from "./service";
import { Sources } from "./sources";

function send(reply: Reply): void {
  process.send?.(reply);
}

const root = process.argv[2] ?? ".";

/** While the parent loads. None of this runs anything of the project, which may be the wrong one. */
function readScripts(): void {
  try {
    guestScript();
    likelyCore(new Sources(root)).script();
  } catch {
    // The service deals with a damaged core.
  }
}

function prepare(): void {
  // Before the flags, under which V8 would refuse the code caches of the first sandbox.
  const service = new CompileService(root, send);

  // Each full compile runs core in a new context, where optimising costs more than it gains for all but the hottest code.
  setFlagsFromString("--no-turbo-inlining --interrupt-budget=700000");
  // The contexts of earlier compiles should be collected soon.
  setFlagsFromString("--no-compilation-cache --retain-maps-for-n-gc=0");
  // The parent is at work too, and a collection would wait for helper threads that have no core.
  setFlagsFromString("--no-parallel-scavenge");
  limitHeapGrowth(25);

  process.on("message", (request: Request | typeof INTERRUPT) => {
    if (request === INTERRUPT) return service.interrupt();
    service.answer(request).catch((error: unknown) => send({ kind: "failed", message: messageOf(error) }));
  });
  send({ kind: "ready" });
}

readScripts();
process.once("message", prepare);
process.on("disconnect", () => process.exit());
// Dataform has finished before a promise of the project's could matter.
process.on("unhandledRejection", () => undefined);
