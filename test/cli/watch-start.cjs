// Preloaded into the command and its compilers. Each logs the bundles that it runs, in the folder WATCH_LOGS.
const childProcess = require("node:child_process");
const { appendFileSync } = require("node:fs");
const { join } = require("node:path");
const vm = require("node:vm");

const { WATCH_LOGS } = process.env;

vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    const state = this.cachedDataRejected === false ? "cached" : "compiled";
    if (!options?.filename) return;
    for (const method of ["runInContext", "runInThisContext"])
      this[method] = (...parameters) => {
        appendFileSync(join(WATCH_LOGS, `${process.pid}.log`), `${options.filename} ${state} `);
        return super[method](...parameters);
      };
  }
};

const { fork } = childProcess;
childProcess.fork = (entry, args, { execArgv, env, ...options }) =>
  fork(entry, args, {
    ...options,
    env: { ...env, WATCH_LOGS },
    execArgv: [...execArgv, `--allow-fs-read=${__filename}`, `--allow-fs-write=${WATCH_LOGS}`, "--require", __filename],
  });
