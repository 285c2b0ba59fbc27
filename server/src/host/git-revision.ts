// A project's files at a git revision, read from the object store so that checkout and index stay untouched.
import { ProjectFiles } from "../project/files";
import { decodeText } from "../text/decode";
import { messageOf, UserError } from "../text/errors";
import { isProjectFile } from "./disk";
import { runGit } from "./git";

const REGULAR_FILE = /^100/;

/** The commit that a ref names or, with `mergeBase`, the one where the checked-out branch left it. */
export async function resolveCommit(root: string, ref: string, mergeBase = false): Promise<string> {
  const ask = async (...args: string[]): Promise<string> => (await runGit(root, args)).toString().trim();
  const isShallow = await ask("rev-parse", "--is-shallow-repository").catch((error: unknown) => {
    throw /not a git repository/.test(messageOf(error)) ? new UserError(`${root} is not in a git repository.`) : error;
  });
  const fail = (cause: string): never => {
    const remedy =
      " This is a shallow clone: fetch the rest with `git fetch --unshallow`, or check out with `fetch-depth: 0`.";
    throw new UserError(cause + (isShallow === "true" ? remedy : ""));
  };
  const commit = await ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`).catch(() =>
    fail(`Git knows no branch, tag or commit "${ref}" here.`),
  );
  if (!mergeBase) return commit;
  return ask("merge-base", commit, "HEAD").catch(() => fail(`"${ref}" and HEAD have no commit in common.`));
}

/** What git does not hold as a plain file is taken from `working`: ignored files, links and submodules. */
export async function readRevision(root: string, commit: string, working: ProjectFiles): Promise<ProjectFiles> {
  const entries = (await listed(root, ["ls-tree", "-r", "-z", commit])).map((entry) => {
    const tab = entry.indexOf("\t");
    const [mode = "", , object = ""] = entry.slice(0, tab).split(" ");
    return { path: entry.slice(tab + 1), object, isRegular: REGULAR_FILE.test(mode) };
  });
  const tracked = entries.filter(({ path, isRegular }) => isRegular && isProjectFile(path));
  const texts = await readBlobs(
    root,
    tracked.map(({ object }) => object),
  );

  const ignored = await listed(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const elsewhere = new Set([
    ...ignored.map((path) => path.replace(/\/$/, "")),
    ...entries.flatMap(({ path, isRegular }) => (isRegular ? [] : path)),
  ]);
  const isElsewhere = (path: string): boolean =>
    [...path.matchAll(/\/|$/g)].some(({ index }) => elsewhere.has(path.slice(0, index)));
  return ProjectFiles.of([
    ...[...working.all()].filter(({ path }) => isElsewhere(path)).map(({ path, text }) => [path, text] as const),
    ...tracked.map(({ path }, index) => [path, texts[index] ?? ""] as const),
  ]);
}

export async function isSameRepository(...folders: string[]): Promise<boolean> {
  const tops = await Promise.all(
    folders.map((folder) => runGit(folder, ["rev-parse", "--show-toplevel"]).then(String, () => folder)),
  );
  return new Set(tops).size === 1;
}

/** Local and remote branches, the likeliest base of a comparison first. */
export async function branchesOf(root: string): Promise<string[]> {
  const format = "--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)";
  const output = await runGit(root, ["for-each-ref", "--sort=-committerdate", format, "refs/heads", "refs/remotes"]);
  const isTrunk = (name: string): number => Number(/(^|\/)(main|master)$/.test(name));
  return output
    .toString()
    .split("\n")
    .filter(Boolean)
    .sort((a, b) => isTrunk(b) - isTrunk(a));
}

async function listed(root: string, args: string[]): Promise<string[]> {
  return (await runGit(root, args)).toString().split("\0").filter(Boolean);
}

/** `cat-file --batch` gives each as a line that ends in its size, then its bytes, then a line break. */
async function readBlobs(root: string, objects: readonly string[]): Promise<string[]> {
  const output = await runGit(root, ["cat-file", "--batch"], objects.map((object) => `${object}\n`).join(""));
  let offset = 0;
  return objects.map((object) => {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new UserError(`Git lacks the object ${object}. Fetch the base without a filter.`);
    offset = start + size + 1;
    return decodeText(output.subarray(start, start + size));
  });
}
