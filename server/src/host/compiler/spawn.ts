// Starts a compiler's process. It runs nothing of the project until it is sent `PREPARE`.
import { fork, spawn, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { dirname, join, resolve } from "node:path";
import { assetPath } from "../assets";
import { DEFAULT_LIMITS } from "./messages";

/** What Node may need in order to start, and the time zone. Project code sees not even these. */
const KEPT_VARIABLES = ["SystemRoot", "LD_LIBRARY_PATH", "TZ"];
const PERMISSION_FLAG = ["--permission", "--experimental-permission"].find((flag) =>
  process.allowedNodeEnvironmentFlags.has(flag),
);
export const CAN_CONFINE = PERMISSION_FLAG !== undefined;

interface ProcessSettings {
  readonly root: string;
  readonly heapMegabytes: number;
  /** Node itself denies the process all but reading its own code and the project's packages. */
  readonly confined: boolean;
}

/** By their settings. The command's launcher and its bundle each have a copy of this module, and share the map. */
const waiting = ((globalThis as { waitingCompilers?: Map<string, ChildProcess> }).waitingCompilers ??= new Map<
  string,
  ChildProcess
>());

/** For a project that will probably be opened. If it is not, the process ends with this one. */
export function startProcessAhead(root: string): void {
  const settings = { root, heapMegabytes: DEFAULT_LIMITS.heapMegabytes, confined: CAN_CONFINE };
  const forget = (): void => void waiting.delete(keyOf(settings));
  waiting.set(keyOf(settings), startProcess(settings).on("error", forget).on("exit", forget));
}

export function takeProcess(settings: ProcessSettings): ChildProcess {
  const child = waiting.get(keyOf(settings));
  waiting.delete(keyOf(settings));
  return child ?? startProcess(settings);
}

function keyOf({ root, heapMegabytes, confined }: ProcessSettings): string {
  return `${heapMegabytes} ${confined} ${root}`;
}

function startProcess({ root, heapMegabytes, confined }: ProcessSettings): ChildProcess {
  const entry = assetPath("compiler.js");
  const readable = [
    join(dirname(entry), "*"),
    join(dirname(entry), "..", "package.json"),
    resolve(root, "node_modules", "*"),
  ];
  const permissions =
    confined && PERMISSION_FLAG ? [PERMISSION_FLAG, ...readable.map((path) => `--allow-fs-read=${path}`)] : [];
  const child = fork(entry, [resolve(root)], {
    execArgv: [
      `--max-old-space-size=${heapMegabytes}`,
      // Growing to these sizes costs a dozen collections. Larger ones cost memory, and gain no time.
      "--min-semi-space-size=8",
      "--max-semi-space-size=8",
      "--initial-old-space-size=64",
      "--disallow-code-generation-from-strings",
      // Nobody would read the one about permissions, and writing it takes time.
      "--no-warnings",
      ...permissions,
    ],
    env: {
      ELECTRON_RUN_AS_NODE: "1",
      ...Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]])),
    },
    cwd: dirname(entry),
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    serialization: "advanced",
  });
  // An idle compiler does not keep its parent running. During a request, the timer in `Connection.ask` does.
  for (const handle of [child, child.channel, child.stdout as Socket | null, child.stderr as Socket | null])
    handle?.unref();
  endWithParent(child);
  return child;
}

/**
 * A process in an endless loop cannot notice that its parent was killed. Windows ends it then. Elsewhere a shell
 * waits on a pipe from the parent, which closes however the parent ends. Failing that, the time limit ends the loop.
 */
function endWithParent(child: ChildProcess): void {
  if (process.platform === "win32" || child.pid === undefined) return;
  const guard = spawn("/bin/sh", ["-c", 'read line; kill -9 "$0"', String(child.pid)], {
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
  });
  guard.on("error", () => undefined).unref();
  (guard.stdin as Socket | null)?.unref();
  child.on("exit", () => guard.kill("SIGKILL"));
}
