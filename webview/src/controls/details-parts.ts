// Pieces that the details of a selection and the list of changes share.
import { withCommas } from "../../../server/src/text/plural";
import type { Place } from "../../../server/src/protocol/view";
import { icon, type IconName } from "../draw/icons";
import type { Dispatch } from "../state";
import { button, html, type Child } from "./dom";

export interface DetailsContent {
  readonly icon: IconName;
  readonly title: string;
  readonly subtitle: string;
  readonly body: Child[];
}

export function heading(title: string, size: number): HTMLElement {
  return html("h3", {}, title, size > 1 && html("span", { class: "chip" }, withCommas(size)));
}

export function remark(name: IconName, ...content: Child[]): HTMLElement {
  return html("p", { class: "remark" }, icon(name), html("span", {}, ...content));
}

/** Only the editor can open it. */
export function placeLink(place: Place, inEditor: boolean, dispatch: Dispatch): HTMLElement {
  const text = `${place.file.slice(place.file.lastIndexOf("/") + 1)}:${place.line}`;
  if (!inEditor) return html("span", { class: "muted place", title: place.file }, text);
  return button({ class: "link place", title: `Open ${place.file}` }, () => dispatch({ type: "open", place }), text);
}
