// What can be held against Windows' rules on any system.
import { posix, win32 } from "node:path";
import { describe, expect, it } from "vitest";
import { URI } from "vscode-uri";
import { diskPathOf } from "../../server/src/lsp/paths";
import { distinctPaths, isSamePath, pathWithin } from "../../server/src/protocol/paths";

describe("paths on Windows", () => {
  it.each([
    ["C:\\My Shop", "c:\\my shop\\definitions\\A.sqlx", "definitions/A.sqlx"],
    ["C:/shop/", "c:\\shop\\includes/a.js", "includes/a.js"],
    ["C:\\", "c:\\definitions\\a.sqlx", "definitions/a.sqlx"],
    ["\\\\files\\Data\\shop", "\\\\FILES\\data\\shop\\..notes\\a.sqlx", "..notes/a.sqlx"],
    ["C:\\shop", "C:\\shop2\\a.sqlx", undefined],
    ["C:\\shop", "C:\\", undefined],
    ["C:\\shop", "D:\\shop\\a.sqlx", undefined],
    ["\\\\files\\data\\shop", "\\\\files\\other\\shop\\a.sqlx", undefined],
    ["\\\\files\\data\\shop", "C:\\shop\\a.sqlx", undefined],
  ])("from %s, %s is %s", (folder, path, inside) => expect(pathWithin(folder, path, win32)).toBe(inside));

  it.each(["file:///c%3A/My%20Shop/a%231.sqlx", "file:///C:/My%20Shop/a%231.sqlx", "file:///c:/my shop/a%231.sqlx"])(
    "finds %s, however an editor spells it",
    (uri) => expect(pathWithin("C:\\My Shop", diskPathOf(uri), win32)).toBe("a#1.sqlx"),
  );

  it("finds a file on a share", () => {
    const uri = URI.from({ scheme: "file", authority: "files", path: "/data/shop/a.sqlx" }).toString();
    expect(pathWithin("\\\\files\\data\\shop", diskPathOf(uri), win32)).toBe("a.sqlx");
  });

  it("gives a project one root, spelt as it was loaded", () => {
    const found = ["c:\\shop", "C:\\Shop\\", "c:\\crm", "C:\\CRM", "D:\\crm"];
    expect(distinctPaths(found, ["C:\\SHOP", "C:\\gone"], win32)).toEqual(["C:\\SHOP", "c:\\crm", "D:\\crm"]);
  });

  it("heeds letter case elsewhere", () => {
    expect([win32, posix].map((platform) => isSamePath("/shop", "/Shop/", platform))).toEqual([true, false]);
  });
});
