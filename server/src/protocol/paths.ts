// Compares paths on disk. On Windows letter case does not count, and an editor's `c:` is a shell's `C:`.
import nodePath, { type PlatformPath } from "node:path";

/** The path from a folder to what is in it, with forward slashes. */
export function pathWithin(folder: string, path: string, platform: PlatformPath = nodePath): string | undefined {
  const relative = platform.relative(folder, path);
  const parts = relative.split(platform.sep);
  return parts[0] === ".." || platform.isAbsolute(relative) ? undefined : parts.join("/");
}

export function isSamePath(a: string, b: string, platform: PlatformPath = nodePath): boolean {
  return pathWithin(a, b, platform) === "";
}

/** Each folder once, spelt as in `known` if it is there, and otherwise as it first comes. */
export function distinctPaths(
  paths: readonly string[],
  known: readonly string[],
  platform: PlatformPath = nodePath,
): string[] {
  const spellings = [...known, ...new Set(paths)];
  return [
    ...new Set([...new Set(paths)].map((path) => spellings.find((each) => isSamePath(each, path, platform)) ?? path)),
  ];
}
