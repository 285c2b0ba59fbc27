import { expect, it } from "vitest";
import { actionNamed, filesOf, newCompiler, table } from "./support";

const SETTINGS = "workflow_settings.yaml";
const sqlOf = (project, name) => actionNamed(project, name).sql[0].text.trim();
/** Each action takes a moment, and has enough text to be sent before the end. */
const slowActions = (count) =>
  `for (let i = 0; i < ${count}; i++) publish("slow" + i).query(() => {
    for (const end = Date.now() + 25; Date.now() < end; );
    return "select " + Date.now() + " ".repeat(60000);
  });`;

async function interrupted(compiler, files, call = {}) {
  const abort = new AbortController();
  const compile = compiler.compile(files, {}, { ...call, signal: abort.signal });
  abort.abort();
  await expect(compile).rejects.toBe(abort.signal.reason);
}

it("hands on actions before the end, and goes on where it was interrupted", async () => {
  const compiler = newCompiler();
  const early = table("select ${Math.random()} -- " + "x".repeat(120_000));
  const files = filesOf({ "a.sqlx": early, "b.sqlx": table("select 1"), "definitions/slow.js": slowActions(80) });
  const abort = new AbortController();
  let first;
  const onProgress = (soFar) => ((first ??= soFar()), abort.abort());
  await expect(compiler.compile(files, {}, { signal: abort.signal, onProgress })).rejects.toThrow("aborted");
  expect(first).toMatchObject({ actions: [{ id: "demo.shop.a" }], defaults: { database: "demo" } });

  const project = await compiler.compile(files.with([["definitions/b.sqlx", table("select 2")]]), {});
  expect(project.actions).toHaveLength(82);
  expect(actionNamed(project, "a")).toBe(first.actions[0]);
  expect(sqlOf(project, "b")).toBe("select 2");
});

it("drops a full compile that nothing needs, and answers the edit from the last one", async () => {
  const compiler = newCompiler();
  const files = filesOf({ "a.sqlx": table("select 1"), "definitions/slow.js": slowActions(4) });
  const before = await compiler.compile(files, {});
  await interrupted(compiler, files, { full: true });
  const after = await compiler.compile(files.with([["definitions/a.sqlx", table("select 2")]]), {});
  expect(sqlOf(after, "a")).toBe("select 2");
  expect(actionNamed(after, "slow0")).toBe(actionNamed(before, "slow0"));
});

it("compiles one file ahead of a change to the settings, and then both", async () => {
  const compiler = newCompiler();
  const files = filesOf({ "a.sqlx": table("select 1"), "definitions/slow.js": slowActions(4) });
  await compiler.compile(files, {});
  const moved = files.with([[SETTINGS, files.get(SETTINGS).text.replace("demo", "other")]]);
  await interrupted(compiler, moved);

  const edited = moved.with([["definitions/a.sqlx", table("select 2")]]);
  expect(await compiler.compileOnly(SETTINGS, edited, {})).toBeUndefined();
  const ahead = await compiler.compileOnly("definitions/a.sqlx", edited, {});
  const both = await compiler.compile(edited, {});
  expect([ahead, both].map((project) => [actionNamed(project, "a").id, sqlOf(project, "a")])).toEqual([
    ["demo.shop.a", "select 2"],
    ["other.shop.a", "select 2"],
  ]);
  expect(both.actions).toHaveLength(5);
});
