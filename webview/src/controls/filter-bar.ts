import { counted, withCommas } from "../../../server/src/text/plural";
import type { Overview } from "../../../server/src/protocol/view";
import { KIND_NAMES } from "../labels";
import type { Dispatch, ViewState } from "../state";
import { button, fill, html } from "./dom";

type Options = (readonly [value: string, label: string])[];

/** The overview's grouping and filters. */
export class FilterBar {
  private readonly groupBy = html("select", { "aria-label": "Group by" });
  private readonly tag = html("select", { "aria-label": "Filter by tag" });
  private readonly kind = html("select", { "aria-label": "Filter by type" });
  private readonly selector = html("input", {
    "aria-label": "Filter by selector",
    placeholder: "Selector, such as +orders",
    title: "name, dataset.name, tag:T or a path, with + before for upstream and after for downstream",
    spellcheck: false,
  });
  private readonly tally = html("span", { class: "muted tally" });
  readonly element: HTMLElement;

  constructor(dispatch: Dispatch) {
    const apply = (): void => {
      const filters = { tag: this.tag.value, kind: this.kind.value, selector: this.selector.value };
      dispatch({ type: "set", values: { filters, groupBy: this.groupBy.value as ViewState["groupBy"] } });
    };
    const fields = [this.groupBy, this.tag, this.kind, this.selector];
    for (const field of fields) field.addEventListener("input", apply);
    const all = (groupsOpen: boolean, text: string): HTMLElement =>
      button({ class: "link" }, () => dispatch({ type: "set", values: { groupsOpen, groups: {} } }), text);
    this.element = html(
      "div",
      { class: "bar filters" },
      ...fields,
      all(true, "Open all"),
      all(false, "Close all"),
      this.tally,
    );
  }

  update({ groupBy, filters }: ViewState, { nodes }: Overview, shown: number): void {
    const tags = [...new Set(nodes.flatMap((node) => node.tags ?? []))].sort();
    const kinds = [...new Set(nodes.map(({ kind }) => kind))].sort();
    offer(this.groupBy, groupBy, [
      ["dataset", "By dataset"],
      ["folder", "By folder"],
    ]);
    offer(this.tag, filters.tag, [["", "All tags"], ...tags.map((tag) => [tag, tag] as const)]);
    offer(this.kind, filters.kind, [["", "All types"], ...kinds.map((kind) => [kind, KIND_NAMES[kind]] as const)]);
    if (document.activeElement !== this.selector) this.selector.value = filters.selector;
    this.tally.textContent = (shown < nodes.length ? `${withCommas(shown)} of ` : "") + counted(nodes.length, "item");
  }
}

function offer(select: HTMLSelectElement, chosen: string, options: Options): void {
  if ([...select.options].map(({ value }) => value).join("\n") !== options.map(([value]) => value).join("\n")) {
    fill(
      select,
      options.map(([value, label]) => html("option", { value }, label)),
    );
  }
  select.value = chosen;
}
