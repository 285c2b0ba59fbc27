import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { diffOverlay } from "../../server/src/formats/diff-overlay";
import { reviewOf } from "../../server/src/formats/diff-review";
import { graphHtml } from "../../server/src/formats/graph-html";
import { compareVersions } from "../../server/src/workspace/diff";
import { analyze, SETTINGS, sharedProject, temporaryFolder, view } from "../support/projects";
import { handsOn, modelOf, newPage, openPanel, PROJECT } from "./graph-page";
import { pageAssets } from "./panel.mjs";
import { id, SHOP } from "./shop";

const EDITED = {
  ...SHOP,
  "board.sqlx": view("SELECT doubled + 1 AS doubled FROM {report}"),
  "clean.sqlx": SHOP["clean.sqlx"].replace("status, ", ""),
  "shortcut.sqlx": undefined,
};

async function overlayOf(files) {
  const [before, after] = [await analyze(SHOP), await analyze(files)];
  const diff = await compareVersions(sharedProject(), before, after);
  return diffOverlay(reviewOf(diff, { before, after, base: "main" }), after);
}

async function showChanges(files, options = {}) {
  const graph = await openPanel(files, { action: "poster", ...options });
  await graph.post({ type: "overlay", project: PROJECT, overlay: await overlayOf(files), asked: true });
  return graph;
}

describe("Show Changes", () => {
  it("says of a removed column what it breaks, with a link to the line", async () => {
    const graph = await showChanges(EDITED);
    await graph.click(graph.row("clean", "status"));
    const details = await graph.page.locator(".details").innerText();
    expect(details).toMatch(/removed · breaking[^]*totals\s+totals\.sqlx:6/);
    expect(details).not.toContain("Nothing in the project");
    await graph.click(".broken .place");
    expect(graph.sent("open")).toMatchObject([{ place: { file: "definitions/marts/totals.sqlx", line: 6 } }]);
  });

  it("lists all changes from the banner, breaking ones first, and offers the command", async () => {
    const graph = await showChanges(EDITED);
    await graph.click(".banner .opener");
    expect(await graph.page.locator(".change .subjects").allInnerTexts()).toEqual([
      "clean.status",
      "board.doubled",
      "shortcut",
    ]);
    expect(await graph.page.locator(".change").nth(1).locator("pre").allInnerTexts()).toEqual([
      "doubled",
      "doubled + 1 AS doubled",
    ]);
    await graph.click(".copy");
    expect(graph.sent("copy")[0].text).toMatch(/^dataform run .*--actions demo\.shop\.board/);
    await graph.click(".change .subjects .link >> nth=1");
    expect(await graph.row("board", "doubled").getAttribute("aria-pressed")).toBe("true");
  });

  it("puts a changed card on screen, at first and after an edit", async () => {
    const first = { ...SHOP, "clean.sqlx": SHOP["clean.sqlx"].replace("price *", "price /") };
    const graph = await showChanges(first, { width: 545, height: 800 });
    expect(await graph.wholeCards()).toContain("clean");
    expect(await graph.wholeCards()).not.toContain("poster");
    const overlay = await overlayOf({ ...first, "poster.sqlx": view("SELECT -doubled AS headline FROM {board}") });
    await graph.post({ type: "overlay", project: PROJECT, overlay, asked: false });
    expect(await graph.wholeCards()).toContain("poster");
  });

  it("says that the settings cannot be read, and counts nothing", async () => {
    const graph = await showChanges({ ...SHOP, "workflow_settings.yaml": SETTINGS.replace("shop", "[shop") });
    expect(await graph.page.locator(".notice").innerText()).toContain("The settings cannot be read");
    expect(await graph.page.locator(".banner").innerText()).not.toMatch(/\d/);
  });

  it("comes back after a reload", async () => {
    const state = await (await showChanges(EDITED)).page.evaluate(() => window.saved);
    const graph = await openPanel(EDITED, { state });
    expect(graph.sent("resumeChanges")).toEqual([{ type: "resumeChanges", project: PROJECT, base: "main" }]);
    await graph.post({ type: "overlay", project: PROJECT, overlay: await overlayOf(EDITED), asked: false });
    expect(await graph.names(".card.change-removed")).toEqual(["shortcut"]);
  });

  it("exports the same cards and marks as HTML", async () => {
    const graph = await showChanges(EDITED);
    await graph.click('[data-tool="export"]');
    await graph.click('[data-format="html"]');
    const [{ ids, ...options }] = graph.sent("export");
    const file = join(temporaryFolder(), "changes.html");
    writeFileSync(file, graphHtml(await modelOf(EDITED), ids, pageAssets(), options));
    const exported = handsOn(await newPage());
    await exported.page.goto(pathToFileURL(file).href);
    await exported.row("clean", "status").waitFor();
    const marks = ({ page }) =>
      page.locator(".card").evaluateAll((cards) => cards.map((card) => card.dataset.id + card.classList));
    expect(await marks(exported)).toEqual(await marks(graph));
    expect(ids).toContain(id("shortcut"));
  });
});
