import { describe, expect, it } from "vitest";
import { sqlx, view } from "../support/projects";
import { openPanel, PROJECT } from "./graph-page";
import { id, SHOP } from "./shop";

describe("columns", () => {
  it("opens and closes one card, or all of them", async () => {
    const graph = await openPanel(SHOP, { action: "totals" });
    expect(await graph.rows("clean")).toEqual(["id", "amount", "status", "address", "address.city", "address.zip"]);
    expect(await graph.rows("board")).toEqual([]);
    await graph.click(graph.card("board").locator(".toggle"));
    expect(await graph.connectors(".column")).toContain("report.doubled > board.doubled");
    await graph.expectTidy();
    await graph.click('[data-tool="columns"]');
    expect(await graph.page.locator(".row").count()).toBe(0);
    await graph.click('[data-tool="columns"]');
    expect(await graph.rows("orders")).toContain("price");
    await graph.expectTidy();
  });

  it("lights a column's whole path, past the two hops, and dims the rest", async () => {
    const graph = await openPanel(SHOP, { action: "report" });
    await graph.click(graph.row("report", "doubled"));
    expect(await graph.connectors(".column.lit")).toEqual([
      "board.doubled > poster.headline",
      "clean.amount > totals.total",
      "orders.price > clean.amount",
      "orders.quantity > clean.amount",
      "report.doubled > board.doubled",
      "totals.total > report.doubled",
    ]);
    expect(await graph.names(".card.dim")).toEqual(["copy"]);
    expect(await graph.row("report", "city").getAttribute("class")).toContain("dim");
    await graph.expectTidy();
    await graph.press("Escape");
    expect(await graph.page.locator(".scene :is(.lit, .dim)").count()).toBe(0);
  });

  it("follows one field of a struct without its siblings", async () => {
    const graph = await openPanel(SHOP, { action: "report", column: "city" });
    expect(await graph.connectors(".column.lit.direct")).toEqual([
      "clean.address.city > totals.city",
      "orders.city > clean.address.city",
      "totals.city > report.city",
    ]);
    expect(await graph.rows("clean")).toEqual(["address", "address.city"]);
  });

  it("draws indirect edges apart, and hides them on request", async () => {
    const graph = await openPanel(SHOP, { action: "clean", column: "status" });
    expect(await graph.connectors(".column.indirect")).toEqual(["clean.status > totals."]);
    await graph.expectTidy();
    await graph.click('[data-tool="indirect"]');
    expect(await graph.connectors(".column")).toEqual(["orders.status > clean.status"]);
  });

  it("marks unknown and inferred columns and open stars in words", async () => {
    const graph = await openPanel(SHOP, { action: "copy" });
    expect(await graph.row("orders", "price").getAttribute("aria-label")).toBe("price of orders, inferred");
    expect(await graph.connectors(".column")).toContain("orders.* > copy.*");
    await graph.moveTo("shortcut", "mystery");
    expect(await graph.row("shortcut", "mystery").locator(".note").textContent()).toBe("? unknown");
    expect(await graph.connectors(".column.possible")).toEqual([
      "a.mystery > shortcut.mystery",
      "b.mystery > shortcut.mystery",
    ]);
    await graph.expectTidy();
  });

  it("lists what makes and what uses a column, with SQL and a link to the line", async () => {
    const graph = await openPanel(SHOP, { action: "totals", column: "total" });
    const { page } = graph;
    expect(await page.locator(".incoming pre").allInnerTexts()).toEqual(["SUM(amount) AS total"]);
    expect(await page.locator(".outgoing pre").allInnerTexts()).toEqual(["total * 2 AS doubled", "total"]);
    await graph.click(".incoming .place");
    await expect
      .poll(() => graph.sent("open")[0]?.place)
      .toEqual({ file: "definitions/marts/totals.sqlx", line: 4, column: 3 });
    await graph.click(".incoming .ref");
    expect(await graph.row("clean", "amount").getAttribute("aria-pressed")).toBe("true");
    await graph.click('.details [data-tool="down"]');
    expect(await page.locator(".details .body").isVisible()).toBe(false);
  });

  it("cuts 1,000 columns to those that matter, with a filter and more on request", async () => {
    const columns = Array.from({ length: 1000 }, (_, index) => `${index} AS c${index}`).join(", ");
    const files = { "wide.sqlx": view(`SELECT ${columns}`), "narrow.sqlx": view("SELECT c777 FROM {wide}") };
    const graph = await openPanel(files, { action: "wide" });
    expect(await graph.rows("wide")).toHaveLength(14);
    expect(await graph.rows("wide")).toContain("c777");
    await graph.card("wide").locator("input").pressSequentially("c99");
    await expect.poll(() => graph.rows("wide")).toHaveLength(11);
    await graph.fill(graph.card("wide").locator("input"), "");
    await graph.click(graph.card("wide").locator(".more"));
    expect(await graph.rows("wide")).toHaveLength(54);
    await graph.expectTidy();
  });

  it("finds a column by name", async () => {
    const graph = await openPanel(SHOP, { action: "orders" });
    await graph.press("/");
    await graph.page.keyboard.type("doubl");
    await expect
      .poll(() => graph.page.getByRole("option").allTextContents())
      .toEqual(["doubledboard", "doubledreport"]);
    await graph.press("ArrowDown");
    await graph.press("Enter");
    await graph.row("report", "doubled").and(graph.page.locator(".selected")).waitFor();
  });

  it("finds an assertion that is folded into its table, and counts the matches that it leaves out", async () => {
    const wide = view(`SELECT ${Array.from({ length: 206 }, (_, at) => `1 AS metric_${at}`).join(", ")}`);
    const graph = await openPanel({
      ...SHOP,
      "wide.sqlx": wide,
      "sane.sqlx": sqlx("assertion", "SELECT 1 AS n FROM {board}"),
    });
    const input = graph.page.locator(".search input");
    await input.fill("metric");
    await expect
      .poll(() => graph.page.locator(".hits .remainder").allInnerTexts())
      .toEqual([expect.stringContaining("50 of 206 matches")]);
    await input.fill("sane");
    await graph.press("Enter");
    await graph.card("sane").and(graph.page.locator(".current")).waitFor();
  });

  it("draws changes over the graph, with ghosts of what is gone", async () => {
    const graph = await openPanel(SHOP, { action: "poster" });
    const changes = [
      { node: id("clean"), column: "discount", kind: "removed", breaking: true },
      { node: id("totals"), column: "total", kind: "affected" },
      { node: id("legacy"), kind: "removed" },
    ];
    const links = [{ from: { table: id("clean"), column: "discount" }, to: { table: id("totals"), column: "total" } }];
    const overlay = { title: "Changes since main", base: "main", changes, links };
    await graph.post({ type: "overlay", project: PROJECT, overlay, asked: true });
    expect(await graph.names()).toEqual(["clean", "legacy", "totals"]);
    expect(await graph.names(".card.change-removed")).toEqual(["legacy"]);
    expect(await graph.row("clean", "discount").getAttribute("aria-label")).toContain("removed");
    expect(await graph.connectors(".column")).toEqual(["clean.discount > totals.total"]);
    expect(await graph.page.locator(".banner").innerText()).toMatch(/Changes since main\s+2 changes\s+1 breaking/);
    await graph.expectTidy();

    await graph.post({ type: "overlay", project: PROJECT, overlay: { ...overlay, changes: [] }, asked: false });
    expect(await graph.page.locator(".notice h2").innerText()).toBe("Nothing has changed");
    await graph.click(".banner .tool");
    expect(await graph.names(".card.current")).toEqual(["poster"]);
    expect(graph.sent("overlayClosed")).toHaveLength(1);
  });
});
