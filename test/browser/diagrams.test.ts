// Mermaid and DOT, as Mermaid itself and Graphviz draw them.
import { instance } from "@viz-js/viz";
import { createRequire } from "node:module";
import { describe, expect, it } from "vitest";
import { diffMarkdown } from "../../server/src/formats/diff-markdown";
import { graphDot } from "../../server/src/formats/graph-dot";
import { graphMermaid } from "../../server/src/formats/graph-mermaid";
import { mermaidChart, whyTooLarge } from "../../server/src/formats/mermaid";
import { BASE, overlay, review } from "../diff/support";
import { view } from "../support/projects";
import { modelOf, newPage } from "./graph-page";

const NAMES = ['</script>"&lt;\\', "end", "a]-->b|c", "__x__ *y*", "%%{init}%%", "naïve #1; (ö)"];
const ODD = Object.fromEntries(
  NAMES.map((name, at) => [`odd${at}.sqlx`, view("SELECT a FROM {t}", `name: ${JSON.stringify(name)}`)]),
);

async function mermaid() {
  const page = await newPage();
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("mermaid/dist/mermaid.min.js") });
  return {
    parse: (chart) => page.evaluate((text) => window.mermaid.parse(text).then(() => "", String), chart),
    /** The lines of each node's label. */
    draw: (chart) =>
      page.evaluate(async (text) => {
        document.body.innerHTML = (await window.mermaid.render("chart", text)).svg;
        return [...document.querySelectorAll(".node .nodeLabel")].map((label) => label.innerText.trim().split("\n"));
      }, chart),
  };
}

async function graphviz(dot) {
  const page = await newPage();
  await page.setContent((await instance()).renderString(dot, { format: "svg_inline" }));
  return page
    .locator(".node")
    .evaluateAll((nodes) => nodes.map((node) => [...node.querySelectorAll("text")].map((line) => line.textContent)));
}

describe.each([
  ["Mermaid", graphMermaid, async (chart) => (await mermaid()).draw(chart)],
  ["DOT", graphDot, graphviz],
])("%s", (_, write, draw) => {
  it("shows every name as it is", async () => {
    const model = await modelOf({ ...BASE, ...ODD });
    expect((await draw(write(model, model.ids()))).map(([name]) => name).sort()).toEqual([...NAMES, "raw", "t"].sort());
  });

  it("shows changes, and what was removed", async () => {
    const files = { "q.sqlx": view("SELECT b FROM {t}"), "old.sqlx": view("SELECT 1 AS n") };
    const edits = { "t.sqlx": view("SELECT 1 AS a, 3 AS c"), "old.sqlx": undefined };
    const changes = await overlay(files, edits);
    const ids = [...new Set(changes.changes.map(({ node }) => node))].sort();
    expect(await draw(write(await modelOf({ ...BASE, ...files, ...edits }), ids, { overlay: changes }))).toEqual([
      ["old", "shop", "removed"],
      ["q", "shop · view", "affected · breaking"],
      ["t", "shop · view", "modified · breaking", "b removed"],
    ]);
  });
});

describe("Mermaid's limit", () => {
  it.each([500, 501])("is known at %i edges", async (count) => {
    const nodes = Array.from({ length: count + 1 }, (_, at) => ({ id: `${at}`, lines: ["x"] }));
    const chart = mermaidChart(
      nodes,
      nodes.slice(1).map(({ id }) => ({ from: "0", to: id })),
    );
    expect(whyTooLarge(chart) !== undefined).toBe(count > 500);
    expect(/Edge limit/.test(await (await mermaid()).parse(chart))).toBe(count > 500);
  });

  it("holds for a pull request's diagram, where each table reads all before it", async () => {
    const sum = (count) => Array.from({ length: count }, (_, at) => ` + (SELECT MAX(a) FROM {v${at}})`).join("");
    const files = Object.fromEntries(
      Array.from({ length: 36 }, (_, at) => [`v${at}.sqlx`, view(`SELECT a${sum(at)} AS a FROM {t}`)]),
    );
    const comment = diffMarkdown(await review(files, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") }));
    expect(await (await mermaid()).draw(/```mermaid\n([^`]*)```/.exec(comment)[1])).toHaveLength(25);
  });
});
