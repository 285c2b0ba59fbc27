import { chmodSync, readFileSync, readlinkSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findProject, findProjects } from "../../server/src/host/discover";
import { isProjectFile, readProjectFile, readProjectFiles, writeProjectFiles } from "../../server/src/host/disk";
import { contentsOf, temporaryFolder, writeProject } from "../support/projects";

const pathsOf = (files) => [...files.all()].map(({ path }) => path).sort();
const linkFolder = (target, path) => symlinkSync(target, path, "junction");

describe("reading", () => {
  it("takes the files that matter, and no others", () => {
    const taken = [
      ".sqlx-lineage/imports/a.json",
      ".sqlx-lineage/schemas/p.d.t.json",
      "definitions/é b.sqlx",
      "lib/a.js",
    ];
    const left = [".git/a.json", ".sqlx-lineage/a.json", "definitions/.#a.sqlx", "node_modules/a/a.js", "a.csv"];
    const root = writeProject(Object.fromEntries([...taken, ...left].map((path) => [path, ""])));
    expect(pathsOf(readProjectFiles(root))).toEqual([...taken, "workflow_settings.yaml"]);
    expect([...taken, ...left].filter(isProjectFile)).toEqual(taken);
  });

  it("strips a byte order mark and keeps line ends", () => {
    const root = writeProject({ "a.sqlx": "\uFEFFa\r\n" });
    expect(readProjectFile(root, "definitions/a.sqlx")).toBe("a\r\n");
    expect(readProjectFile(root, "definitions/b.sqlx")).toBeUndefined();
  });

  it("reads a stray byte as Dataform does, and a schema as PowerShell saves it", () => {
    const schema = ".sqlx-lineage/schemas/p.d.t.json";
    const root = writeProject({
      "a.sqlx": Buffer.from("café!", "latin1"),
      [schema]: Buffer.from("\uFEFF[]", "utf16le"),
    });
    expect([readProjectFile(root, "definitions/a.sqlx"), readProjectFile(root, schema)]).toEqual(["caf\uFFFD!", "[]"]);
  });

  it("gives the cause for each file that it cannot read", () => {
    const root = writeProject({
      "wide.sqlx": Buffer.from("\uFEFFselect", "utf16le"),
      "data.json": "",
    });
    truncateSync(join(root, "data.json"), 5_000_000);
    expect(Object.fromEntries(readProjectFiles(root).unreadable)).toEqual({
      "definitions/wide.sqlx": expect.stringContaining("UTF-16"),
      "data.json": "it is over the size limit of 4 MB",
    });
  });

  it("follows links, and finds each file once", () => {
    const folder = writeProject({ "project/definitions/z/a.sqlx": "", "shared/b.js": "" });
    const root = join(folder, "project");
    linkFolder(join(folder, "shared"), join(root, "includes"));
    linkFolder(join(root, "definitions"), join(root, "definitions/loop"));
    linkFolder(join(root, "definitions/z"), join(root, "definitions/again"));
    linkFolder(folder, join(root, "definitions/above"));
    expect(pathsOf(readProjectFiles(root))).toEqual(["definitions/z/a.sqlx", "includes/b.js"]);
  });

  it("follows a link from definitions to another folder of the project", () => {
    const root = writeProject({ "models/a.sqlx": "", "b.sqlx": "" });
    linkFolder(join(root, "models"), join(root, "definitions/models"));
    expect(pathsOf(readProjectFiles(root))).toContain("definitions/models/a.sqlx");
  });
});

describe("writing", () => {
  it("makes folders and keeps a byte order mark", () => {
    const root = writeProject({ "a.sqlx": "\uFEFFold" });
    writeProjectFiles(root, Object.entries({ "definitions/a.sqlx": "new", "x/y/z.json": "{}" }));
    expect(["definitions/a.sqlx", "x/y/z.json"].map((path) => readFileSync(join(root, path), "utf8"))).toEqual([
      "\uFEFFnew",
      "{}",
    ]);
  });

  it.skipIf(process.platform === "win32")("keeps a file's mode, and a link a link", () => {
    const root = writeProject({ "shared.sql": "old" });
    chmodSync(join(root, "shared.sql"), 0o640);
    symlinkSync("shared.sql", join(root, "link.sql"));
    writeProjectFiles(root, [["link.sql", "new"]]);
    expect([readlinkSync(join(root, "link.sql")), readProjectFile(root, "shared.sql")]).toEqual(["shared.sql", "new"]);
    expect(statSync(join(root, "shared.sql")).mode & 0o777).toBe(0o640);
  });

  it.each([
    ["before any is replaced", { "workflow_settings.yaml/a": "" }, "workflow_settings.yaml/a"],
    ["after some are replaced", { "n/file": "", "n/file/below": "" }, "n/file"],
  ])("names the file that it cannot write, and undoes the rest, %s", (_, faulty, name) => {
    const root = writeProject({ "a.sqlx": "old" });
    const before = contentsOf(root);
    const texts = Object.entries({ "definitions/a.sqlx": "new", "x/y/z.json": "{}", ...faulty });
    expect(() => writeProjectFiles(root, texts)).toThrow(`${name} cannot be written`);
    expect(contentsOf(root)).toEqual(before);
  });
});

describe("finding projects", () => {
  const folder = writeProject({
    "workflow_settings.yaml": undefined,
    "one/deep/workflow_settings.yaml": "",
    "one/deep/definitions/a.sqlx": "",
    "two/dataform.json": "",
    "node_modules/three/dataform.json": "",
  });
  linkFolder(folder, join(folder, "two/loop"));

  it("lists those at or below a folder", () => {
    expect(findProjects(folder)).toEqual([join(folder, "one/deep"), join(folder, "two")]);
  });

  it.each(["one", "one/deep", "one/deep/definitions/a.sqlx"])("finds the one for %s", (path) => {
    expect(findProject(join(folder, path))).toBe(join(folder, "one/deep"));
  });

  it("says what is wrong when there is not exactly one", () => {
    expect(() => findProject(folder)).toThrow(/several[^]*deep\n.*two$/);
    expect(() => findProject(temporaryFolder())).toThrow("workflow_settings.yaml or dataform.json");
    expect(() => findProject(join(folder, "absent"))).toThrow("does not exist");
  });
});
