import { expect, it, vi } from "vitest";
import { reportProblems } from "../../../server/src/cli/open-project";
import { diagnosticsOf } from "../../features/rename/outcome";
import { createProject } from "../../support/projects";
import { filesOf, newCompiler, table } from "./support";

/** Stands for a build of Node that refuses to start with some flags. */
const node = vi.hoisted(() => ({ refused: /^$/ }));
vi.mock("node:child_process", async (original) => {
  const real = await original();
  const fork = (entry, parameters, options) => {
    const execArgv = options.execArgv.map((flag) => (node.refused.test(flag) ? "--no-such-flag" : flag));
    return real.fork(entry, parameters, { ...options, execArgv });
  };
  return { ...real, fork };
});

const files = filesOf({ "a.sqlx": table("select 1") });

it("says so when the compiler runs without its permission flags", async () => {
  node.refused = /permission/;
  const snapshot = await createProject().analyze(files);
  const message = expect.stringContaining("permission model");
  expect(snapshot.compiled).toMatchObject({ actions: [{ id: "demo.shop.a" }], problems: [] });
  expect(await diagnosticsOf(snapshot)).toContainEqual(expect.objectContaining({ severity: "warning", message }));
  const printed = vi.spyOn(console, "error").mockImplementation(() => undefined);
  reportProblems(snapshot);
  expect(printed).toHaveBeenCalledWith(message);
});

it("keeps the flags when they were not what kept the compiler from starting", async () => {
  node.refused = /max-old-space/;
  const compiler = newCompiler();
  expect((await compiler.compile(files, {})).problems).toMatchObject([{ kind: "limit" }]);
  node.refused = /^$/;
  expect(await compiler.compile(files, {})).toMatchObject({ problems: [], warning: undefined });
});
