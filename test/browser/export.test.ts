import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { runCli } from "../support/cli";
import { view, writeProject } from "../support/projects";
import { handsOn, newPage } from "./graph-page";
import { id, SHOP } from "./shop";

const MARKUP = `</script><!--<img src=x onerror="document.title='run'">`;

async function openExport(files, hash = "", ...flags) {
  const root = writeProject(files);
  const file = join(root, "lineage.html");
  expect((await runCli(["graph", root, "--format", "html", "--output", file, ...flags])).code).toBe(0);
  const page = await newPage();
  const requests = [];
  page.on("request", (request) => /^(file|data):/.test(request.url()) || requests.push(request.url()));
  await page.goto(`${pathToFileURL(file)}#${hash}`);
  const graph = handsOn(page);
  await graph.settled();
  return { ...graph, requests };
}

async function download(graph, format) {
  await graph.click('[data-tool="export"]');
  const [saved] = await Promise.all([graph.page.waitForEvent("download"), graph.click(`[data-format="${format}"]`)]);
  return readFileSync(await saved.path());
}

describe("the HTML export", () => {
  it("is the same view with no network, and its address names the selection", async () => {
    const graph = await openExport(SHOP);
    await graph.card("totals").locator(".header").dblclick();
    await graph.click(graph.row("totals", "total"));
    expect(await graph.connectors(".column.lit")).toContain("orders.price > clean.amount");
    expect(await graph.page.locator(".incoming .step").textContent()).toBe("SUM(amount) AS totaltotals.sqlx:4");
    await graph.expectTidy();
    await graph.page.reload();
    expect(await graph.row("totals", "total").getAttribute("aria-pressed")).toBe("true");
    expect(graph.requests).toEqual([]);
  });

  it("of part of a project says so, keeps true counts, and never says that nothing reads a column", async () => {
    const graph = await openExport(SHOP, `action=${id("clean")}`, "--select", "clean");
    const details = () => graph.page.locator(".details .body").innerText();
    expect(await graph.page.locator(".partial").innerText()).toBe(
      "This page is partial: it lacks 9 of the project's 10 cards.",
    );
    await graph.click(graph.row("clean", "amount"));
    expect(await details()).toMatch(/2 sources are not on this page[^]*1 use is not on this page/);
    expect(await details()).not.toContain("Nothing");
    expect(await graph.page.locator(".aside-note").innerText()).toBe("The path goes on beyond this page.");
    await graph.click(graph.row("clean", "id"));
    expect(await details()).toContain("Nothing in the project reads it.");
    await graph.click(graph.card("clean").locator(".handle.absent.downstream"));
    expect(await details()).toContain("1 reader is not on this page.");
  });

  it("keeps names, descriptions and SQL as text, in the page and in its SVG", async () => {
    const config = `description: ${JSON.stringify(MARKUP)}, tags: ["<b>"], columns: { x: ${JSON.stringify(MARKUP)} }`;
    const graph = await openExport(
      { "odd.sqlx": view("SELECT '</script>' AS x, 1 AS `<i>&\"`", config) },
      `action=${id("odd")}`,
    );
    await graph.click(graph.card("odd").locator(".header"));
    expect(await graph.page.locator(".details").innerText()).toContain(MARKUP);
    await graph.click(graph.row("odd", "x"));
    expect(await graph.page.locator(".details pre").innerText()).toBe("'</script>' AS x");
    expect(await graph.page.locator("img, b, .scene i").count()).toBe(0);

    const parsed = await graph.page.evaluate(
      (text) => {
        const svg = new DOMParser().parseFromString(text, "image/svg+xml");
        return {
          stray: svg.querySelectorAll("parsererror, img, script, foreignObject").length,
          text: svg.documentElement.textContent,
        };
      },
      (await download(graph, "svg")).toString(),
    );
    expect(parsed).toEqual({ stray: 0, text: expect.stringContaining('<i>&"') });
  });

  it("saves an SVG that needs no style sheet, and a PNG of twice its size", async () => {
    const graph = await openExport(SHOP, `action=${id("totals")}`);
    const svg = (await download(graph, "svg")).toString();
    expect(svg).toMatch(/<rect class="frame"[^>]* fill="rgb\(255, 255, 255\)"/);
    expect(svg).not.toMatch(/var\(|color\(srgb/);
    const png = await download(graph, "png");
    expect(png.subarray(1, 4).toString()).toBe("PNG");
    expect(png.readUInt32BE(16)).toBe(2 * Number(/<svg[^>]* width="(\d+)"/.exec(svg)[1]));
  });
});
