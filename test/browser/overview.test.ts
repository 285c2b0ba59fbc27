import { describe, expect, it } from "vitest";
import { openPanel } from "./graph-page";
import { SHOP } from "./shop";

const LARGE = {
  "definitions/all.js": `for (let layer = 0; layer < 5; layer++) for (let i = 0; i < 200; i++)
    publish(\`t\${layer}_\${i}\`, { schema: \`layer\${layer}\` }).query((ctx) =>
      layer === 0 ? "SELECT 1 AS x" : \`SELECT x FROM \${ctx.ref(\`t\${layer - 1}_\${i}\`)}\`);`,
};

describe("the overview", () => {
  it("groups by dataset or by folder, in groups that close and open", async () => {
    const graph = await openPanel(SHOP);
    expect(await graph.names(".group")).toEqual(["marts", "place", "raw", "shop"]);
    expect(await graph.names()).toHaveLength(10);
    await graph.expectTidy();
    await graph.click('.group[data-id="dataset:place"] .header');
    expect(await graph.connectors(".sqlOnly")).toEqual(["place > shortcut", "totals > shortcut"]);
    await graph.expectTidy();
    await graph.page.getByLabel("Group by").selectOption("folder");
    await expect.poll(() => graph.names(".group")).toEqual(["definitions", "marts", "outside the project"]);
    await graph.click("text=Close all");
    expect(await graph.names()).toEqual([]);
    await graph.expectTidy();
  });

  it("filters by tag, type and selector", async () => {
    const graph = await openPanel(SHOP);
    const { page } = graph;
    await page.getByLabel("Filter by tag").selectOption("daily");
    await expect.poll(graph.names).toEqual(["clean", "totals"]);
    await page.getByLabel("Filter by type").selectOption("declaration");
    await graph.click("text=Clear the filters");
    const cases = {
      "report+": ["board", "poster", "report"],
      "+marts.totals": ["clean", "orders", "totals"],
      "definitions/marts, poster": ["poster", "totals"],
      "tag:daily": ["clean", "totals"],
    };
    for (const [selector, names] of Object.entries(cases)) {
      await graph.fill(page.getByLabel("Filter by selector"), selector);
      expect(await graph.names()).toEqual(names);
    }
  });

  it("lights a card's neighbours, and leads to its focused view", async () => {
    const graph = await openPanel(SHOP);
    await graph.click(graph.card("board").locator(".header"));
    expect(await graph.names(".card.lit")).toEqual(["board", "poster", "report"]);
    await graph.click("text=Show its lineage");
    expect(await graph.rows("board")).toEqual(["doubled"]);
    await graph.click('[data-mode="overview"]');
    expect(await graph.names(".card.current")).toEqual(["board"]);
  });

  it("starts a large project closed, and a search opens the group and goes to the card", async () => {
    const graph = await openPanel(LARGE);
    expect(await graph.names(".group.closed")).toHaveLength(5);
    await graph.page.getByRole("combobox", { name: "Find" }).fill("t3_150");
    await graph.click(".hits [role=option]");
    await graph.click('.card.selected[data-id="demo.layer3.t3_150"] .header');
    await graph.expectTidy();
    await graph.click("text=Open all");
    expect((await graph.page.locator(".blocks").getAttribute("d")).match(/M/g)).toHaveLength(1000);
  });

  it("zooms, pans, moves by the minimap, and fits", async () => {
    const graph = await openPanel(SHOP, { width: 900, height: 600 });
    const { page } = graph;
    const minimap = page.locator(".minimap");
    const seen = [await graph.zoom()];
    expect(await minimap.isVisible()).toBe(false);
    const moves = [
      () => graph.click('[data-tool="plus"]'),
      () => page.mouse.move(450, 110).then(() => page.mouse.wheel(0, -240)),
      () => page.mouse.wheel(30, 10),
      () => page.dragAndDrop(".scene", ".scene", { sourcePosition: { x: 5, y: 5 }, targetPosition: { x: 90, y: 60 } }),
      () => minimap.click({ position: { x: 8, y: 8 } }),
    ];
    for (const move of moves) {
      await move();
      await expect.poll(async () => seen.includes(await graph.zoom())).toBe(false);
      seen.push(await graph.zoom());
    }
    await graph.click('[data-tool="fit"]');
    expect(await graph.zoom()).toBe(seen[0]);
  });
});
