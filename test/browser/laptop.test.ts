// The graph beside an editor and the Explorer, in a window of 1440 by 900.
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { readProjectFiles } from "../../server/src/host/disk";
import { view } from "../support/projects";
import { openPanel, PROJECT } from "./graph-page";

const PANEL = { width: 545, height: 808 };
const EXAMPLE = readProjectFiles(fileURLToPath(new URL("../../examples", import.meta.url)));
const scale = async (graph) => Number(/scale\((.*)\)/.exec(await graph.zoom())[1]);
const labels = ({ page }) =>
  page
    .locator(".card .header")
    .evaluateAll((all) =>
      all.map((header) => [...header.querySelectorAll(".name")].map((line) => line.textContent).join("")),
    );

describe("the first picture", () => {
  it.each([undefined, "revenue"])(
    "has the action and all its direct neighbours whole, with the column %s",
    async (column) => {
      const graph = await openPanel(EXAMPLE, PANEL);
      const action = "acme-shop.marts.fct_orders";
      await graph.post({
        type: "show",
        asked: true,
        target: { project: PROJECT, action, column: column && { table: action, column } },
      });
      const near = [
        "daily_revenue",
        "dim_customers",
        "exchange_rates",
        "fct_orders",
        "refunds",
        "stg_order_lines",
        "stg_orders",
      ];
      expect(await graph.wholeCards()).toEqual(expect.arrayContaining(near));
      expect(await labels(graph)).toEqual(expect.arrayContaining(near));
      expect(await scale(graph)).toBeGreaterThanOrEqual(0.79);
      await graph.expectTidy();
    },
  );

  it("closes columns to fit, and cuts long names so that they differ", async () => {
    const columns = Array.from({ length: 12 }, (_, at) => `${at} AS c${at}`).join(", ");
    const readers = ["deletes", "inserts", "updates", "upserts"].map(
      (word) => `academic_cycles_reconciliation_${word}_of_the_register_by_airbyte`,
    );
    const graph = await openPanel(
      {
        "source.sqlx": view(`SELECT ${columns}`),
        "hub.sqlx": view("SELECT * FROM {source}"),
        ...Object.fromEntries(readers.map((name) => [`${name}.sqlx`, view("SELECT * FROM {hub}")])),
      },
      { action: "hub", width: 545, height: 600 },
    );
    expect(await graph.wholeCards()).toHaveLength(6);
    expect(await graph.names(".card:has(.row)")).toEqual(["hub"]);
    expect(new Set(await labels(graph)).size).toBe(6);
    await graph.expectTidy();
  });

  it("of the overview has whole names, and a minimap that covers no card", async () => {
    const graph = await openPanel(EXAMPLE, PANEL);
    const names = () => graph.page.locator(".group .name, .signpost").allTextContents();
    expect(await names()).toContain("analytics_271828182");
    expect(await scale(graph)).toBeGreaterThanOrEqual(0.65);
    const [minimap, scene] = await Promise.all(
      [".minimap", ".scene"].map((part) => graph.page.locator(part).boundingBox()),
    );
    expect(minimap.y).toBeGreaterThanOrEqual(scene.y + scene.height);
    await graph.click("text=Open all");
    expect((await names()).filter((name) => name.includes("…"))).toEqual([]);
  });
});
