import { describe, expect, it } from "vitest";
import { view } from "../support/projects";
import { openPanel, PROJECT } from "./graph-page";
import { id, SHOP } from "./shop";

const places = (graph) =>
  graph.page
    .locator(".card")
    .evaluateAll((cards) => Object.fromEntries(cards.map((card) => [card.dataset.id, card.getAttribute("transform")])));

describe("the focused view", () => {
  it("shows two hops each way, sources to the left and readers to the right", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    expect(await graph.names()).toEqual(["board", "clean", "orders", "report", "shortcut", "totals"]);
    expect(await graph.names(".card.current")).toEqual(["totals"]);
    const lefts = [];
    for (const name of ["orders", "clean", "totals", "report", "board"])
      lefts.push((await graph.card(name).boundingBox()).x);
    expect(lefts).toEqual(lefts.toSorted((a, b) => a - b));
    await graph.expectTidy();
  });

  it("says on a card what it is, with its problems, its assertions and whether it reports links", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    const label = (name) => graph.card(name).locator(".header").getAttribute("aria-label");
    expect(await label("totals")).toBe("totals, marts, current action, table, 2 assertions");
    expect(await label("shortcut")).toMatch(/view, 1 warning, .*reports no lineage links/);
    await graph.click(graph.card("totals").locator(".header"));
    expect(await graph.page.locator(".details").innerText()).toMatch(
      /Paid orders by city[^]*totals_assertions_uniqueKey_0/,
    );
  });

  it("draws reported, SQL-only and unread links with different dashes, and names them", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    await graph.click(graph.card("report").locator(".expand.upstream"));
    expect(await graph.connectors(".table.sqlOnly")).toEqual(["totals > shortcut"]);
    expect(await graph.connectors(".table.unread")).toEqual(["copy > report"]);
    expect(await graph.connectors(".table.reported")).toContain("clean > totals");
    const dashes = await graph.page
      .locator(".scene .connector.table .line")
      .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).strokeDasharray));
    expect(new Set(dashes).size).toBe(3);
    expect(await graph.page.locator(".legend").innerText()).toMatch(
      /Reported to the catalog\s+Only in the SQL\s+Declared, never read/,
    );
    await graph.click('[data-tool="legend"]');
    expect(await graph.page.locator(".legend").innerText()).toContain("Reports no lineage links");
  });

  it("expands and collapses at a counted handle, round the card that was clicked", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    const handle = graph.card("board").locator(".expand.downstream");
    expect(await handle.locator("text").textContent()).toBe("+1");
    const before = await places(graph);
    await graph.click(handle);
    expect(await graph.names()).toContain("poster");
    expect((await places(graph))[id("board")]).toBe(before[id("board")]);
    await graph.expectTidy();
    await graph.click(graph.card("board").locator(".collapse"));
    expect(await graph.names()).not.toContain("poster");
  });

  it("opens the source on a click, and puts a card in the middle on a double click", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    await graph.click(graph.card("clean").locator(".header"));
    await expect
      .poll(() => graph.sent("open"))
      .toEqual([
        { type: "open", project: PROJECT, place: { file: "definitions/clean.sqlx", line: 1, column: 1 }, stay: true },
      ]);
    await graph.card("report").locator(".header").dblclick();
    await expect.poll(() => graph.names(".card.current")).toEqual(["report"]);
  });

  it("follows the editor until it is pinned", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    await graph.moveTo("clean", "amount");
    expect(await graph.names(".card.current")).toEqual(["clean"]);
    expect(await graph.row("clean", "amount").getAttribute("aria-pressed")).toBe("true");
    await graph.click('[data-tool="pin"]');
    await graph.moveTo("board");
    expect(await graph.names(".card.current")).toEqual(["clean"]);
  });

  it("takes in an edit without moving the camera, the selection or the other cards", async () => {
    const graph = await openPanel(SHOP, { action: "totals", column: "total" });
    await graph.click('[data-tool="minus"]');
    const [zoom, before] = [await graph.zoom(), await places(graph)];
    await graph.edit({ ...SHOP, "extra.sqlx": view("SELECT total FROM {totals}") });
    expect(await graph.connectors(".column.lit")).toContain("totals.total > extra.total");
    expect(await places(graph)).toMatchObject(before);
    expect(await graph.zoom()).toBe(zoom);
    await graph.expectTidy();

    await graph.edit({ ...SHOP, "definitions/marts/totals.sqlx": 'config { type: "table", schema: "marts" }\nSELEC' });
    await graph.expectTidy();
    await graph.edit(SHOP);
    expect(await graph.row("totals", "total").getAttribute("aria-pressed")).toBe("true");
    expect(await places(graph)).toEqual(before);
  });

  it("catches up with the editor when it is unpinned", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    await graph.click('[data-tool="pin"]');
    await graph.moveTo("board");
    await graph.click('[data-tool="pin"]');
    expect(await graph.names(".card.current")).toEqual(["board"]);
  });

  it("makes room when an edit lengthens a card", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    const longer = (from) => view(`SELECT total, 1 a, 2 b, 3 c, 4 d, 5 e, 6 f FROM ${from}`);
    await graph.edit({ ...SHOP, "report.sqlx": longer("{totals}"), "shortcut.sqlx": longer("demo.marts.totals") });
    expect(await graph.rows("report")).toHaveLength(7);
    await graph.expectTidy();
  });

  it("comes back after a reload as it was", async () => {
    const first = await openPanel(SHOP, { action: "totals", column: "city" });
    await first.click('[data-tool="pin"]');
    const graph = await openPanel(SHOP, { state: await first.page.evaluate(() => window.saved) });
    expect(await graph.names()).toEqual(await first.names());
    expect(await graph.row("totals", "city").getAttribute("aria-pressed")).toBe("true");
    expect(await graph.page.locator('[data-tool="pin"]').getAttribute("aria-pressed")).toBe("true");
  });

  it("asks the extension to emit and to export what is on show", async () => {
    const graph = await openPanel(SHOP, { action: "poster" });
    await graph.click('[data-tool="emit"]');
    await graph.click('[data-tool="export"]');
    await graph.click('[data-format="mermaid"]');
    await expect
      .poll(() => graph.sent("export"))
      .toMatchObject([{ format: "mermaid", name: "lineage-poster.mmd", ids: ["board", "poster", "report"].map(id) }]);
    expect(graph.sent("emit")).toEqual([{ type: "emit", project: PROJECT, action: id("poster") }]);
  });

  it("draws a cycle", async () => {
    const files = {
      "a.sqlx": view("SELECT x FROM {c}"),
      "b.sqlx": view("SELECT x FROM {a}"),
      "c.sqlx": view("SELECT x FROM {b}"),
    };
    const graph = await openPanel(files, { action: "a", column: "x" });
    expect(await graph.connectors(".table")).toEqual(["a > b", "b > c", "c > a"]);
    await graph.expectTidy();
  });

  it("keeps a table with 500 readers usable", async () => {
    const readers =
      'for (let i = 0; i < 500; i++) publish(`reader_${i}`).query((ctx) => `SELECT x FROM ${ctx.ref("hub")}`);';
    const graph = await openPanel(
      { "hub.sqlx": view("SELECT 1 AS x"), "definitions/readers.js": readers },
      { action: "hub" },
    );
    const handle = graph.card("hub").locator(".expand");
    expect(await handle.locator("text").textContent()).toBe("+490");
    await graph.click(handle);
    expect(await graph.names()).toHaveLength(23);
    await graph.expectTidy();
    await graph.click(graph.row("hub", "x"));
    expect(await graph.page.locator(".aside-note").innerText()).toMatch(/^Not drawn: at least 4\d\d more tables/);
    const [note, scene] = await Promise.all(
      [".aside-note", ".scene"].map((part) => graph.page.locator(part).boundingBox()),
    );
    expect(note.y).toBeGreaterThanOrEqual(scene.y + scene.height);
    await graph.expectTidy();
    await graph.click(graph.card("hub").locator(".header"));
    await graph.fill(graph.page.getByLabel("Filter the readers"), "_499");
    await graph.click(".neighbours .item");
    expect(await graph.names(".card.current")).toEqual(["reader_499"]);
  });

  it("works in a narrow panel", async () => {
    const graph = await openPanel(SHOP, { action: "totals", column: "total", width: 320, height: 640 });
    for (const part of [
      graph.row("totals", "total"),
      ...(await graph.page.locator(".toolbar :is(button, input):visible, footer button, .details").all()),
    ]) {
      const { x, y, width, height } = await part.boundingBox();
      expect(x >= 0 && y >= 0 && x + width <= 320 && y + height <= 640.5).toBe(true);
    }
    await graph.click(graph.row("totals", "city"));
    expect(await graph.page.locator(".details h2").innerText()).toBe("city");
  });
});
