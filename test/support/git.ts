import { execFileSync } from "node:child_process";

// Git for Windows knows this name, and not that of its own null device.
const ISOLATED = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export function git(folder, ...args) {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...author, ...args], { cwd: folder, env: ISOLATED, encoding: "utf8", stdio: "pipe" });
}

/** Makes the folder a repository if it is none yet. */
export function commitAll(folder) {
  git(folder, "init", "--initial-branch=main");
  git(folder, "add", "--all");
  git(folder, "commit", "--message=Change");
  return folder;
}
