// PostgreSQL and Marquez in a temporary folder, listening on loopback only.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

const HOST = "127.0.0.1";
const START_LIMIT_MS = 300_000;

export async function withMarquez(jar, work) {
  const folder = mkdtempSync(join(tmpdir(), "sqlx-lineage-marquez-"));
  const running = [];
  const start = (name, command, args, options) => {
    const log = join(folder, `${name}.log`);
    const output = openSync(log, "a");
    const child = spawn(command, args, { cwd: folder, stdio: ["ignore", output, output], ...options });
    running.unshift({ child, ended: once(child, "exit") });
    return { child, log };
  };
  try {
    const [databasePort, port, adminPort] = await freePorts(3);
    await startPostgres(start, folder, databasePort);
    writeFileSync(join(folder, "marquez.yml"), JSON.stringify(marquezConfig(databasePort, port, adminPort)));
    const url = `http://${HOST}:${port}`;
    const isUp = () =>
      fetch(`${url}/api/v1/namespaces`).then(
        ({ ok }) => ok,
        () => false,
      );
    await untilReady(start("marquez", "java", ["-jar", jar, "server", "marquez.yml"]), isUp);
    await work(url);
  } finally {
    for (const { child, ended } of running) await (child.kill("SIGINT"), ended);
    rmSync(folder, { recursive: true, force: true });
  }
}

async function startPostgres(start, folder, port) {
  const versions = existsSync("/usr/lib/postgresql") ? readdirSync("/usr/lib/postgresql") : [];
  const program = (name) => (versions.length > 0 ? `/usr/lib/postgresql/${Math.max(...versions)}/bin/${name}` : name);
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);

  const data = join(folder, "data");
  execFileSync(program("initdb"), ["-D", data, "-U", "marquez", "-A", "trust", "-E", "UTF8", "--no-sync"], {
    cwd: folder,
    ...user,
  });
  const server = start("postgres", program("postgres"), ["-D", data, "-h", HOST, "-p", port, "-k", folder, "-F"], user);
  await untilReady(server, () => spawnSync(program("pg_isready"), ["-h", HOST, "-p", port]).status === 0);
}

function marquezConfig(databasePort, port, adminPort) {
  const connectors = (port) => [{ type: "http", bindHost: HOST, port }];
  const url = `jdbc:postgresql://${HOST}:${databasePort}/postgres`;
  return {
    server: { applicationConnectors: connectors(port), adminConnectors: connectors(adminPort) },
    db: { driverClass: "org.postgresql.Driver", url, user: "marquez", password: "marquez" },
    migrateOnStartup: true,
    search: { enabled: false },
    graphql: { enabled: false },
  };
}

async function untilReady({ child, log }, isReady) {
  for (const deadline = Date.now() + START_LIMIT_MS; !(await isReady()); await delay(500)) {
    if (child.exitCode !== null || Date.now() > deadline) {
      throw new Error(`${child.spawnfile} did not start:\n${readFileSync(log, "utf8").slice(-5000)}`);
    }
  }
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
