// Turns whatever project code throws into a message and a place.
import { SHARED_CODE, VIRTUAL_ROOT, type Fault, type Frame } from "./api";

const ROOT_PREFIX = `${VIRTUAL_ROOT}/`;
const framesByError = new WeakMap<object, Frame[]>();
/** Errors from deep in core, whose messages mean little on their own. */
const slipsOfCore = new WeakSet<object>();

/** The stack cannot tell which of the files that share some code is running it. */
export const sharedCode = { runsFor: "" };

/** Made only for its frames, so its stack is not worth writing out. */
class Probe extends Error {}

/** A fault that is already described, on its way through project code. */
export class FaultError extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

export function limitError(message: string): FaultError {
  return new FaultError({ message, frames: currentFrames(), limit: true });
}

/** Records the frames of each error. Project code can undo this, and so can stopping core in mid-call. */
export function watchErrors(): void {
  Error.stackTraceLimit = 50;
  Error.prepareStackTrace = recordFrames;
}

function recordFrames(error: Error, sites: NodeJS.CallSite[]): string {
  const frames: Frame[] = [];
  for (const site of sites) {
    const name = site.getFileName();
    if (!name?.startsWith(ROOT_PREFIX)) continue;
    const [path, offset] = [name.slice(ROOT_PREFIX.length), site.getPosition()];
    frames.push(path === SHARED_CODE ? { path: sharedCode.runsFor, offset, shared: true } : { path, offset });
  }
  framesByError.set(error, frames);
  const thrower = sites.find((site) => site.getFileName())?.getFileName();
  if (error instanceof TypeError && thrower?.startsWith("dataform-core")) slipsOfCore.add(error);
  if (error instanceof Probe) return "";
  const stack = [`${error.name}: ${error.message}`, ...(sites as unknown as string[])].join("\n    at ");
  // A package may look there for the file that called it.
  return stack.replaceAll(SHARED_CODE, () => sharedCode.runsFor);
}

/** The frames of project code that lead to this call. */
export function currentFrames(): Frame[] {
  return framesOf(new Probe());
}

function framesOf(error: Error): Frame[] {
  // The engine asks for the frames when the stack is first read.
  void error.stack;
  return framesByError.get(error) ?? [];
}

/** `path` is the file that was running, which is all that is known of a thrown value that is no error. */
export function faultOf(thrown: unknown, path?: string): Fault {
  if (thrown instanceof FaultError) return thrown.fault;
  const running = path === undefined ? [] : [{ path }];
  try {
    if (thrown instanceof Error) {
      const frames = [...framesOf(thrown), ...running];
      const message = String(thrown.message) || thrown.name;
      return {
        message: slipsOfCore.has(thrown)
          ? `A value given to Dataform is missing or of the wrong type (${message}).`
          : message,
        frames,
      };
    }
    return { message: `JavaScript threw ${JSON.stringify(thrown) ?? String(thrown)}.`, frames: running };
  } catch {
    return { message: "JavaScript threw a value that cannot be shown.", frames: running };
  }
}
