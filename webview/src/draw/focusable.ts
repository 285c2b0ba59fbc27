// A focusable is anything in the graph that the pointer can click and the arrow keys can reach.
import type { Box } from "../layout/geometry";
import type { Dispatch, Intent } from "../state";
import type { Layer } from "./icons";
import { drawBox } from "./parts";

interface Focusable {
  readonly className: string;
  /** Names it across redrawings, so that it keeps the keyboard's focus. */
  readonly key: string;
  readonly label: string;
  readonly tooltip?: string;
  readonly box: Box;
  readonly radius?: number;
  readonly click: Intent;
  readonly doubleClick?: Intent;
  /** What Space and Enter do, where that is not what a click does. */
  readonly space?: Intent;
  readonly enter?: Intent;
}

const focusables = new WeakMap<Element, Focusable>();

export function drawFocusable(parent: Layer, focusable: Focusable): Layer {
  const layer = parent
    .append("g")
    .attr("class", `focusable ${focusable.className}`)
    .attr("data-key", focusable.key)
    .attr("role", "button")
    .attr("tabindex", -1)
    .attr("aria-label", focusable.label);
  layer.append("title").text(focusable.tooltip ?? focusable.label);
  drawBox(layer, "hit", focusable.box, focusable.radius ?? 4);
  focusables.set(layer.node() as Element, focusable);
  return layer;
}

export function listenToFocusables(scene: SVGSVGElement, dispatch: Dispatch): void {
  const focusableAt = ({ target }: Event): Focusable | undefined =>
    focusables.get((target as Element).closest(".focusable") ?? scene);
  let clicked: Focusable | undefined;
  scene.addEventListener("click", (event) => {
    // The first click may have moved the picture, so the second counts for the same focusable wherever it lands.
    if (event.detail === 2 && clicked?.doubleClick) return dispatch(clicked.doubleClick);
    clicked = focusableAt(event);
    if (clicked) dispatch(clicked.click);
    else if (event.target === scene && event.detail < 2) dispatch({ type: "select" });
  });
  scene.addEventListener("keydown", (event) => {
    const focusable = focusableAt(event);
    if (!focusable || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    dispatch((event.key === " " ? focusable.space : focusable.enter) ?? focusable.click);
  });
}
