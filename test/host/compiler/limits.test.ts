import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, it, vi } from "vitest";
import { assetPath } from "../../../server/src/host/assets";
import { projectTexts, temporaryFolder, writeProject } from "../../support/projects";
import { actionNamed, compile, filesOf, newCompiler, table } from "./support";

const OTHERS = { "z.sqlx": table('select * from ${ref("a")}') };
const LOOP = "for (;;);";
const QUICK = { stepMilliseconds: 700 };

function expectOnlyAFails(project, message, file = "definitions/a.sqlx") {
  expect(project.problems).toMatchObject([{ kind: "limit", file, message: expect.stringContaining(message) }]);
  expect(actionNamed(project, "a").failure.reason).toBe("limit");
  expect(actionNamed(project, "z")).toMatchObject({ dependencies: ["demo.shop.a"], sql: [{ role: "query" }] });
}

describe("JavaScript that does not end", () => {
  it.each([
    ["a js block", { "a.sqlx": table(`js { ${LOOP} } select 1`) }],
    ["a config", { "a.sqlx": table("select 1", `description: (() => { ${LOOP} })()`) }],
    ["a regular expression", { "a.sqlx": table('select ${/^(a+)+$/.test("a".repeat(50) + "b")}') }],
    ["an include", { "includes/i.js": LOOP, "a.sqlx": table("select ${i.x}") }, "includes/i.js"],
  ])("costs one file, in %s", async (_name, files, file = undefined) => {
    const compiler = newCompiler(QUICK);
    const project = await compiler.compile(filesOf({ ...OTHERS, ...files }), {});
    expectOnlyAFails(project, "time limit", file);
    expect(await compiler.compile(filesOf({ ...OTHERS, ...files }), {}, { full: true })).toEqual(project);
    expect((await compiler.compile(filesOf({ ...OTHERS, "a.sqlx": table("select 1") }), {})).problems).toEqual([]);
  });

  it("gives more time to a file that keeps defining actions", async () => {
    const script = `for (let i = 0; i < 100; i++) {
      for (const end = Date.now() + 10; Date.now() < end; );
      declare({ name: "t" + i });
    }`;
    const project = await newCompiler(QUICK).compile(filesOf({ "definitions/a.js": script }), {});
    expect(project.problems).toEqual([]);
    expect(project.actions).toHaveLength(100);
  });

  it("stops the whole compile at its limit", async () => {
    const project = await newCompiler({ totalMilliseconds: 0 }).compile(filesOf({ "a.sqlx": table("select 1") }), {});
    expect(project).toMatchObject({ problems: [{ kind: "limit" }], actions: [{ failure: { reason: "limit" } }] });
  });

  it("never runs promises", async () => {
    const script = 'const again = () => Promise.resolve().then(again); again(); Promise.reject(1); import("fs");';
    expect(await compile({ "definitions/a.js": script })).toMatchObject({ problems: [] });
    expect(await compile({})).toMatchObject({ problems: [] });
  });

  it("reports endless recursion", async () => {
    const { problems } = await compile({ "a.sqlx": table("js { const f = () => f() + 1; } select ${f()}") });
    expect(problems).toMatchObject([{ message: "Maximum call stack size exceeded" }]);
  });
});

describe("JavaScript that exhausts memory", () => {
  it("costs one file", async () => {
    const hog = table("js { const all = []; for (;;) all.push(new Array(1e6).fill(1)); } select 1");
    const project = await newCompiler({ heapMegabytes: 96 }).compile(filesOf({ ...OTHERS, "a.sqlx": hog }), {});
    expectOnlyAFails(project, "memory limit of 96 MB");
  });

  it("costs one file when it writes endless SQL", async () => {
    expectOnlyAFails(await compile({ ...OTHERS, "a.sqlx": table('${"x".repeat(4e7)}') }), "size limit of 32 MB");
  });

  it("costs one file when it does so with buffers", async () => {
    const hog = table("js { const all = []; for (;;) all.push(new Uint8Array(1e8)); } select 1");
    expectOnlyAFails(await compile({ ...OTHERS, "a.sqlx": hog }), "memory limit");
  });
});

describe("what project code can reach", () => {
  it("prints to nowhere", async () => {
    const project = await compile({ "a.sqlx": table('js { console.log("{"); console.error("}"); } select 1') });
    expect(project).toMatchObject({ problems: [], actions: [{ sql: [{ role: "query" }] }] });
  });

  it("holds only objects of its own realm", async () => {
    const script = `const caught = (run) => { try { run(); } catch (error) { return error; } };
      const held = [this, globalThis, require, module, require("path").parse("a"), publish, dataform.resolve, console.log,
        caught(() => require("absent")), caught(() => require("path").join(1)), caught(() => require("bad.js"))];
      publish("a").query(held.map((value) => value instanceof Object).join());`;
    const { actions } = await compile({ "definitions/a.js": script, "bad.js": "(" });
    expect(actions[0].sql[0].text).toBe(Array(11).fill(true).join());
  });

  it("loads no file from outside the project and its packages", async () => {
    const folder = writeProject({ "outside.json": "{}", "project/on-disk-only.json": "{}" });
    const names = ["../../outside.json", "x/../../../outside.json", join(folder, "outside.json"), "on-disk-only.json"];
    const files = names.map((name, index) => [`definitions/${index}.js`, `require(${JSON.stringify(name)});`]);
    const compiler = newCompiler({}, join(folder, "project"));
    expect((await compiler.compile(filesOf(Object.fromEntries(files)), {})).problems).toHaveLength(names.length);
  });
});

describe.skipIf(process.platform === "win32")("the process", () => {
  const processesFor = (root) =>
    execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.endsWith(`compiler.js ${root}`))
      .map((line) => parseInt(line));
  const expectNone = (root) => vi.waitFor(() => expect(processesFor(root)).toEqual([]), { timeout: 20_000 });
  const files = filesOf({ "a.sqlx": table("select 1") });

  it.each(["SIGKILL", "SIGSTOP"])("is replaced after %s, and gone after dispose", async (signal) => {
    const root = temporaryFolder();
    const compiler = newCompiler({ stepMilliseconds: 1000 }, root);
    const before = await compiler.compile(files, {});
    process.kill(processesFor(root)[0], signal);
    const after = await compiler.compile(files, {});
    expect(after).toEqual(before);
    expect(after.actions[0]).toBe(before.actions[0]);
    compiler.dispose();
    await expectNone(root);
  });

  it("asks for a full compile after it blamed a step for a kill", async () => {
    const root = temporaryFolder();
    const looping = filesOf({ "a.sqlx": table(`js { ${LOOP} } select 1`) });
    const pending = newCompiler({ stepMilliseconds: 600_000 }, root).compile(looping, {});
    const cpuSeconds = (pid) =>
      Number(
        String(execFileSync("ps", ["-o", "time=", "-p", `${pid}`]))
          .split(":")
          .at(-1),
      );
    const killed = [];
    // Only the second process tells which step it is in.
    while (killed.length < 2) {
      const isLooping = (pid) => !killed.includes(pid) && cpuSeconds(pid) >= 2;
      killed.push(await vi.waitUntil(() => processesFor(root).find(isLooping), { timeout: 50_000, interval: 250 }));
      process.kill(killed.at(-1), "SIGKILL");
    }
    expect(await pending).toMatchObject({ partial: true, problems: [{ file: "definitions/a.sqlx" }] });
  });

  it("answers at once when it is disposed in mid-compile", async () => {
    const compiler = newCompiler({ stepMilliseconds: 600_000 });
    const pending = compiler.compile(filesOf({ "definitions/a.js": LOOP }), {});
    compiler.dispose();
    expect((await pending).actions).toEqual([]);
  });

  it("ends with a parent that is killed during an endless loop", async () => {
    const root = temporaryFolder();
    const contents = `import { createCompiler } from "./host/compiler/process"; import { ProjectFiles } from "./project/files";
      const compiler = createCompiler(${JSON.stringify(root)}, { stepMilliseconds: 60000 });
      const files = ProjectFiles.of(${JSON.stringify(projectTexts({}))});
      compiler.compile(files, {}).then(() => {
        compiler.compile(files.with([["definitions/a.js", "${LOOP}"]]), {});
        setTimeout(() => console.log("looping"), 500);
      });`;
    const { outputFiles } = buildSync({
      stdin: { contents, resolveDir: join(__dirname, "../../../server/src") },
      define: { __dirname: JSON.stringify(assetPath(".")) },
      bundle: true,
      platform: "node",
      write: false,
    });
    writeFileSync(join(root, "parent.js"), outputFiles[0].text);
    const parent = spawn(process.execPath, [join(root, "parent.js")]);
    await once(parent.stdout, "data");
    expect(processesFor(root)).toHaveLength(1);
    parent.kill("SIGKILL");
    await expectNone(root);
  });
});
