// Preloaded into one run of the command, and by that into its compiler. Each process then saves the functions of its
// bundles that it has compiled, where server/src/host/bundles.ts looks for them.
const childProcess = require("node:child_process");
const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const vm = require("node:vm");

const bundles = new Map();

vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    if (options?.filename) bundles.set(options.filename, this);
  }
};

function save() {
  const folder = join(dirname(process.argv[1]), "code-cache");
  mkdirSync(folder, { recursive: true });
  for (const [name, script] of bundles) {
    const file = `${process.versions.v8}-${process.platform}-${process.arch}-${name}.bin`;
    writeFileSync(join(folder, file), script.createCachedData());
  }
}

// V8 takes a cache only under the flags that it was saved with, and the bundles load before any is set.
require("node:v8").setFlagsFromString = () => undefined;

// Node's permission model would forbid the writing.
const { fork } = childProcess;
childProcess.fork = (entry, args, options) => {
  const execArgv = options.execArgv.filter((flag) => !/permission|allow-fs/.test(flag));
  return fork(entry, args, { ...options, execArgv: [...execArgv, "--require", __filename] });
};

// The compiler is killed as soon as it has answered.
const send = process.send?.bind(process);
if (send) process.send = (reply) => (reply.kind === "done" && save(), send(reply));
else process.on("exit", save);
