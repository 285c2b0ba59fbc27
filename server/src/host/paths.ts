import nodePath, { type PlatformPath } from "node:path";

/** The path from a folder to what is in it, with forward slashes. On Windows, letter case does not count. */
export function pathWithin(folder: string, path: string, platform: PlatformPath = nodePath): string | undefined {
  const relative = platform.relative(folder, path);
  const parts = relative.split(platform.sep);
  return parts[0] === ".." || platform.isAbsolute(relative) ? undefined : parts.join("/");
}
