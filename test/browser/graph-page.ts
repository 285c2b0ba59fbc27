// The built page in Chromium. It talks to real analyses as it would in the editor, or is opened as an exported file.
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { Pacer } from "../../server/src/analysis/pacer";
import { SnapshotModel } from "../../server/src/formats/view/snapshot-model";
import { answer } from "../../server/src/protocol/view-model/answer";
import { Linter } from "../../server/src/rules/linter";
import { launchChromium } from "../support/chromium.mjs";
import { analyze } from "../support/projects";
import { loadPanel } from "./panel.mjs";
import { id } from "./shop";

export const PROJECT = "file:///shop";
let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

export async function modelOf(files) {
  const snapshot = await analyze(files);
  return new SnapshotModel(snapshot, "shop", await new Linter().lint(snapshot, new Pacer()));
}

/** Any error or refusal in the page fails the test. */
export async function newPage({ width = 1600, height = 900 } = {}) {
  const page = await browser.newPage({ viewport: { width, height }, reducedMotion: "reduce" });
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export function handsOn(page) {
  const settled = () => page.waitForSelector("body[aria-busy=false]");
  const card = (name) => page.locator(`.card[data-id="${id(name)}"]`);
  const thenSettle =
    (act) =>
    async (...args) =>
      void (await act(...args), await settled());
  return {
    page,
    settled,
    card,
    row: (name, column) => card(name).locator(`.row[data-column="${column}"]`),
    rows: (name) =>
      card(name)
        .locator(".row")
        .evaluateAll((rows) => rows.map((row) => row.dataset.column)),
    names: (selector = ".card") =>
      page.locator(selector).evaluateAll((all) => all.map(({ dataset }) => dataset.id.split(/[.:]/).at(-1)).sort()),
    /** As `table.column > table.column`. */
    connectors: (selector) =>
      page.locator(`.scene .connector${selector}`).evaluateAll((connectors) => {
        const short = (key) => key.replace(/^[^\n]*[.:]/, "").replace("\n", ".");
        return connectors.map(({ dataset }) => `${short(dataset.from)} > ${short(dataset.to)}`).sort();
      }),
    click: thenSettle((target) => (typeof target === "string" ? page.locator(target) : target).click()),
    fill: thenSettle((target, text) => target.fill(text)),
    press: thenSettle((key) => page.keyboard.press(key)),
    /** The names of those that lie wholly on screen. */
    wholeCards: () =>
      page.locator(".card").evaluateAll((cards) => {
        const scene = document.querySelector(".scene").getBoundingClientRect();
        return cards.flatMap((card) => {
          const { left, right, top, bottom } = card.querySelector(".frame").getBoundingClientRect();
          const isWhole = left >= scene.left && right <= scene.right && top >= scene.top && bottom <= scene.bottom;
          return isWhole ? card.dataset.id.split(".").at(-1) : [];
        });
      }),
    zoom: () => page.locator(".world").getAttribute("transform"),
    expectTidy: async () => expect(await page.evaluate(untidiness)).toEqual([]),
  };
}

/** `source` is a project's files, or a function that gives a model. */
export async function openPanel(source, { action, column, state, ...viewport } = {}) {
  let model = typeof source === "function" ? undefined : await modelOf(source);
  const page = await newPage(viewport);
  const sent = await loadPanel(page, async ({ query }) => answer(model ?? (await source()), query), state);

  const hands = handsOn(page);
  const deliver = (message) => page.evaluate((data) => window.deliver(data), message);
  const post = async (message) => void (await deliver(message), await hands.settled());
  const showing = (name, columnName, asked) => ({
    type: "show",
    asked,
    target: {
      project: PROJECT,
      action: name && id(name),
      column: columnName && { table: id(name), column: columnName },
    },
  });
  if (!state) await deliver(showing(action, column, true));
  if (model) await hands.settled();
  return {
    ...hands,
    post,
    sent: (type) => sent.filter((message) => message.type === type),
    moveTo: (name, columnName) => post(showing(name, columnName, false)),
    async edit(files) {
      model = await modelOf(files);
      await post({ type: "changed", project: PROJECT });
    },
  };
}

/** Runs in the page, on what is really drawn: overlapping cards, text that spills, and connectors that miss their ends. */
function untidiness() {
  const faults = [];
  const boxOf = (element) => element.getBoundingClientRect();
  for (const selector of [".card .frame", ".group > :is(.tray, .frame:not(.behind))"]) {
    const frames = [...document.querySelectorAll(selector)].map((frame) => [
      frame.closest("[data-id]").dataset.id,
      boxOf(frame),
    ]);
    frames.forEach(([name, a], index) => {
      for (const [other, b] of frames.slice(index + 1)) {
        if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
          faults.push(`${name} overlaps ${other}`);
      }
    });
  }
  for (const text of document.querySelectorAll(".card :is(.header, .row) text")) {
    if (boxOf(text).right > boxOf(text.closest(".card").querySelector(".frame")).right)
      faults.push(`${text.textContent} spills`);
  }
  const stops = new Map(
    [...document.querySelectorAll("g.focusable")].map((stop) => [stop.dataset.key, stop.querySelector(".hit")]),
  );
  const isWhole = document.querySelectorAll(".card").length < 100;
  for (const connector of document.querySelectorAll(".scene .connector[data-from]")) {
    const line = connector.querySelector(".line");
    const ends = [
      [connector.dataset.from, 0, "right"],
      [connector.dataset.to, line.getTotalLength(), "left"],
    ];
    for (const [key, length, side] of ends) {
      if (!stops.has(key) && !isWhole) continue;
      const { x, y } = line.getPointAtLength(length).matrixTransform(line.getScreenCTM());
      const box = stops.has(key) && boxOf(stops.get(key));
      if (!box || Math.abs(x - box[side]) > 3 || y <= box.top || y >= box.bottom)
        faults.push(`a connector misses ${key}`);
    }
  }
  return faults;
}
