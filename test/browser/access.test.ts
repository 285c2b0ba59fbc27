import { describe, expect, it } from "vitest";
import { Engine } from "../../server/src/analysis/engine";
import { SnapshotModel } from "../../server/src/formats/view/snapshot-model";
import { ProjectFiles } from "../../server/src/project/files";
import { projectTexts } from "../support/projects";
import { modelOf, openPanel } from "./graph-page";
import { SHOP } from "./shop";

describe("the keyboard", () => {
  const focused = ({ page }) => page.evaluate(() => document.activeElement.ariaLabel);
  async function enterGraph(graph) {
    await graph.page.locator('[data-tool="emit"]').focus();
    await graph.press("Tab");
  }

  it("walks rows and cards, selects, opens and leaves in one Tab", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    await enterGraph(graph);
    expect(await focused(graph)).toMatch(/^totals, marts/);
    await graph.press("ArrowDown");
    await graph.press("ArrowDown");
    await graph.press("Space");
    expect(await focused(graph)).toMatch(/^total of totals.*on the selected path/);
    expect(await graph.page.locator("[aria-live]").textContent()).toBe("total is selected. Its path crosses 7 tables.");
    await graph.press("Enter");
    await expect.poll(() => graph.sent("open")[0]?.place.line).toBe(4);
    await graph.press("ArrowLeft");
    expect(await focused(graph)).toContain("clean");
    await graph.press("f");
    expect(await graph.names(".card.current")).toEqual(["clean"]);
    await graph.press("Tab");
    expect(await focused(graph)).toBe("Legend and keys");
  });

  it("reaches every button of the graph with the arrow keys", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    await enterGraph(graph);
    const unreached = await graph.page.evaluate(() => {
      const reached = new Set([document.activeElement]);
      for (const stop of reached) {
        for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]) {
          stop.focus();
          stop.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
          reached.add(document.activeElement);
        }
      }
      return [...document.querySelectorAll(".focusable")]
        .filter((stop) => !reached.has(stop))
        .map((stop) => stop.ariaLabel);
    });
    expect(unreached).toEqual([]);
  });

  it("has a name for every control", async () => {
    const { page } = await openPanel(SHOP, { action: "totals", column: "total" });
    const outline = await page.locator("body").ariaSnapshot();
    expect(outline).toContain('button "Hide the columns of totals" [expanded]');
    expect(outline).not.toMatch(/- (button|combobox|textbox)(?! ")/);
  });
});

describe("with nothing to draw", () => {
  const notice = ({ page }) => page.locator(".notice").innerText();

  it("says that it is compiling, then why it failed, and tries again", async () => {
    let settle;
    const graph = await openPanel(() => new Promise((resolve, reject) => (settle = { resolve, reject })), {
      action: "totals",
    });
    expect(await notice(graph)).toContain("Compiling the project");
    await expect.poll(() => settle).toBeDefined();
    const first = settle;
    first.reject(new Error("The compiler stopped."));
    await expect.poll(() => notice(graph)).toContain("The compiler stopped.");
    await graph.page.getByText("Try again").click();
    await expect.poll(() => settle).not.toBe(first);
    settle.resolve(await modelOf(SHOP));
    await expect.poll(() => graph.names(".card.current")).toEqual(["totals"]);
  });

  it("offers to trust an untrusted folder", async () => {
    const snapshot = await new Engine(undefined).analyze(
      ProjectFiles.of(
        projectTexts({ ...SHOP, "sqlx-lineage.yaml": "lineage: { consumers: { Board: { columns: [p.d.t.x] } } }" }),
      ),
    );
    const graph = await openPanel(() => new SnapshotModel(snapshot, "shop"));
    await graph.click("text=Manage Workspace Trust");
    await expect.poll(() => graph.sent("run")).toEqual([{ type: "run", command: "manageTrust" }]);
  });

  it("says what to do about an empty project, a broken one, and an action that is gone", async () => {
    const graph = await openPanel({}, { action: "totals" });
    expect(await notice(graph)).toContain("Add a .sqlx file");
    await graph.edit({ "definitions/all.js": "throw new Error('no luck');" });
    expect(await notice(graph)).toMatch(/no luck[^]*Open definitions\/all.js:1/);
    await graph.edit({ "orders.sqlx": SHOP["orders.sqlx"] });
    await graph.click("text=Show the overview");
    expect(await graph.names()).toEqual(["orders"]);
  });
});
