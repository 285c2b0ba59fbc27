import { create, select, sort } from "d3";
import { boundsOf, encloses, grown, intersect, outlineOf, type Box } from "../layout/geometry";
import { EMPTY_PICTURE, type Card, type Connector, type Group, type Picture } from "../picture/picture";
import type { Dispatch } from "../state";
import { Camera } from "./camera";
import { cardClasses, drawCard } from "./card";
import { drawConnectors, emphasize } from "./connectors";
import { listenToFocusables } from "./focusable";
import { drawGroup } from "./group";
import type { Layer } from "./icons";
import { Keyboard } from "./keyboard";
import { Minimap } from "./minimap";
import { drawText } from "./parts";
import { drawFilter } from "./rows";
import { textWidth } from "./text";

/** A picture with more cards than this is drawn only near the screen. */
const MAX_CARDS_DRAWN_WHOLE = 150;
/** With more than this near the screen they are too small to read, and are drawn as blocks. */
const MAX_CARDS_IN_DETAIL = 420;
/** Further out than this, open groups get names large enough to read. */
const SIGNPOST_ZOOM = 0.4;
const SIGNPOST_HEIGHT = 16;
const MAX_SIGNPOSTS = 200;
/** As in connectors.css. */
const MOVE_MS = 320;

/** Draws pictures, touching only what differs from the last. */
export class Scene {
  private readonly svg = create("svg")
    .attr("class", "scene")
    .attr("role", "application")
    .attr("aria-label", "Lineage graph");
  readonly element = this.svg.node() as SVGSVGElement;
  readonly camera = new Camera(this.element, () => this.follow());
  readonly minimap = new Minimap(this.camera);
  picture = EMPTY_PICTURE;
  private readonly world = select(this.svg.append("g").attr("class", "world").node() as SVGGElement);
  private readonly groups = this.world.append("g");
  private readonly connectors = this.world.append("g").attr("aria-hidden", true);
  private readonly blocks = this.world.append("path").attr("class", "blocks");
  private readonly cards = this.world.append("g");
  private readonly signposts = this.world.append("g").attr("aria-hidden", true);
  private readonly keyboard: Keyboard;
  private readonly signatures = new WeakMap<Element, string>();
  private zoom = 1;
  private moving: number | undefined;
  /** The area and zoom that were last drawn for. */
  private drawn: { area: Box; zoom: number } | undefined;

  constructor(private readonly dispatch: Dispatch) {
    this.keyboard = new Keyboard(this, dispatch);
    listenToFocusables(this.element, dispatch);
    this.svg.on("pointerover focusin", ({ target }: Event) =>
      emphasize(this.connectors, (target as Element).closest(".focusable")?.getAttribute("data-key") ?? undefined),
    );
    new ResizeObserver(() => this.follow()).observe(this.element);
  }

  /** `aim` may move the camera, and does so before anything is drawn. */
  show(picture: Picture, aim?: () => void): void {
    this.picture = picture;
    this.drawn = undefined;
    this.minimap.show(picture);
    aim?.();
    this.follow();
  }

  /** For a moment, cards slide to their new places, so that the eye can follow them. */
  animate(): void {
    this.svg.classed("moving", true);
    clearTimeout(this.moving);
    this.moving = setTimeout(() => this.svg.classed("moving", false), MOVE_MS);
  }

  /** Runs `use` while every card is drawn in full. */
  whileWhole<T>(use: () => T): T {
    this.svg.classed("moving", false);
    this.draw(this.picture, Infinity, 1);
    try {
      return use();
    } finally {
      this.show(this.picture);
    }
  }

  private follow(): void {
    const { transform, view } = this.camera;
    // A layer of its own pans without being painted again, but would blur when it is zoomed.
    this.world
      .attr("transform", transform.toString())
      .classed("panning", this.drawn !== undefined && transform.k === this.zoom);
    this.zoom = transform.k;
    this.minimap.update();
    const { groups, cards, connectors } = this.picture;
    const isWhole = cards.length + groups.length <= MAX_CARDS_DRAWN_WHOLE;
    const isSameZoom = this.drawn && Math.abs(Math.log2(this.drawn.zoom / transform.k)) < 0.4;
    if (this.drawn && isSameZoom && (isWhole || encloses(this.drawn.area, view))) return;

    const area = grown(view, view.width / 3, view.height / 3);
    this.drawn = { area, zoom: transform.k };
    const isNear = (box: Box): boolean => isWhole || intersect(area, box);
    const near = {
      groups: groups.filter(isNear),
      cards: cards.filter(isNear),
      connectors: connectors.filter((connector) => isNear(spanOf(connector))),
    };
    this.draw(near, MAX_CARDS_IN_DETAIL, transform.k);
  }

  private draw({ groups, cards, connectors }: Picture, maxInDetail: number, zoom: number): void {
    const inDetail = cards.length <= maxInDetail;
    this.keyboard.keepingFocus(() => {
      this.drawGroups(groups);
      this.drawCards(
        inDetail ? cards : cards.filter(({ light, current }) => light === "lit" || current).slice(0, maxInDetail),
      );
    });
    this.blocks.attr("d", inDetail ? null : outlineOf(cards));
    drawConnectors(
      this.connectors,
      inDetail ? connectors : connectors.filter(({ light, weight = 1 }) => light === "lit" || weight > 1),
    );
    this.drawSignposts(zoom < SIGNPOST_ZOOM ? groups.filter(({ open }) => open) : [], zoom);
  }

  private drawGroups(groups: readonly Group[]): void {
    this.groups
      .selectChildren<SVGGElement, Group>("g")
      .data(groups, ({ id }) => id)
      .join("g")
      .attr("class", ({ open, light }) => `group ${open ? "open" : "closed"} ${light}`)
      .attr("data-id", ({ id }) => id)
      .attr("transform", ({ x, y }) => `translate(${x},${y})`)
      .each((group, index, nodes) =>
        this.redraw(nodes[index] as SVGGElement, group, (layer) => drawGroup(layer, group)),
      );
  }

  private drawCards(cards: readonly Card[]): void {
    this.cards
      .selectChildren<SVGGElement, Card>("g")
      .data(cards, ({ node }) => node.id)
      .join((enter) => enter.append("g").call((card) => card.append("g")))
      .attr("class", cardClasses)
      .attr("data-id", ({ node }) => node.id)
      .attr("transform", ({ x, y }) => `translate(${x},${y})`)
      .each((card, index, nodes) => {
        const element = nodes[index] as SVGGElement;
        this.redraw(element.firstElementChild as SVGGElement, card, (layer) => drawCard(layer, card));
        drawFilter(select(element), card, this.dispatch);
      });
  }

  private drawSignposts(groups: readonly Group[], zoom: number): void {
    this.signposts.selectChildren().remove();
    const taken: Box[] = [];
    // A name is drawn whole or not at all, the largest groups first. Each has its own when the user zooms in.
    for (const { name, x, y } of sort(groups, ({ size }) => -size).slice(0, MAX_SIGNPOSTS)) {
      const box = {
        x,
        y: y - SIGNPOST_HEIGHT / zoom,
        width: (textWidth(name, "name") + 6) / zoom,
        height: SIGNPOST_HEIGHT / zoom,
      };
      if (taken.some((other) => intersect(other, box))) continue;
      taken.push(box);
      const post = this.signposts.append("g").attr("transform", `translate(${x},${y}) scale(${1 / zoom})`);
      drawText(post, "name signpost", name, 0, -4);
    }
  }

  /** Place and light are set from outside, so a change in them alone draws nothing. */
  private redraw(element: SVGGElement, shape: Card | Group, draw: (layer: Layer) => void): void {
    const signature = JSON.stringify({ ...shape, x: 0, y: 0, light: 0, selected: 0 });
    if (this.signatures.get(element) === signature) return;
    this.signatures.set(element, signature);
    element.replaceChildren();
    draw(select(element));
  }
}

function spanOf({ start, end }: Connector): Box {
  return boundsOf([start, end].map((point) => ({ ...point, width: 0, height: 0 })));
}
