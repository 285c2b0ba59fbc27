// Small Dataform projects for tests, analysed in memory or written to a temporary folder.
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { ProjectFiles } from "../../server/src/project/files";
import { Project } from "../../server/src/workspace/project";

export const SETTINGS =
  "defaultProject: demo\ndefaultDataset: shop\ndefaultLocation: EU\ndataformCoreVersion: 3.0.62\n";

const cleanUps = [];
afterAll(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

/** A bare `x.sqlx` goes in definitions/. Settings are added unless given; `undefined` leaves a file out. */
export function projectTexts(files) {
  const settings = "dataform.json" in files ? {} : { "workflow_settings.yaml": SETTINGS };
  return Object.entries({ ...settings, ...files })
    .filter(([, text]) => text !== undefined)
    .map(([path, text]) => [pathInProject(path), text]);
}

export function pathInProject(path) {
  return path.endsWith(".sqlx") && !path.includes("/") ? `definitions/${path}` : path;
}

export function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "sqlx lineage ")));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeProject(files, root = temporaryFolder()) {
  for (const [path, text] of projectTexts(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** Every file and folder below the root, with each file's bytes. */
export function contentsOf(root) {
  const paths = readdirSync(root, { recursive: true }).sort();
  return Object.fromEntries(
    paths.map((path) => [path, statSync(join(root, path)).isFile() ? readFileSync(join(root, path), "latin1") : null]),
  );
}

/** A project with a compiler process of its own, which ends with the test file. */
export function createProject(flags = {}) {
  const project = new Project(temporaryFolder(), { flags });
  cleanUps.unshift(() => project.dispose());
  return project;
}

let shared;

export const sharedProject = () => (shared ??= createProject());

/** The snapshot of a project, from Dataform's real compiler. */
export function analyze(files) {
  return sharedProject().analyze(files instanceof ProjectFiles ? files : ProjectFiles.of(projectTexts(files)), {
    full: true,
  });
}

/** A SQLX file of the given type, in whose SQL `{name}` stands for `${ref("name")}`. */
export function sqlx(type, sql, config = "") {
  const body = sql.replace(/(?<!\$)\{(\w+)\}/g, '${ref("$1")}');
  return `config { type: "${type}"${config && `, ${config}`} }\n${body}`;
}

export const view = (sql, config) => sqlx("view", sql, config);
export const declaration = (config) => sqlx("declaration", "", config);
