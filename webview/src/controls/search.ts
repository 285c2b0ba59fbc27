import { withCommas } from "../../../server/src/text/plural";
import type { SearchHit, SearchResult } from "../../../server/src/protocol/view";
import { icon } from "../draw/icons";
import { captionOf } from "../labels";
import { fill, html, stepIn } from "./dom";

/** A combobox over the project's actions and columns. */
export class Search {
  private readonly input = html("input", {
    role: "combobox",
    placeholder: "Find a table or column",
    "aria-label": "Find a table or column",
    "aria-controls": "hits",
    "aria-autocomplete": "list",
    spellcheck: false,
  });
  private readonly list = html("ul", { id: "hits", class: "popup hits", role: "listbox", "aria-label": "Matches" });
  readonly element = html("div", { class: "holder search" }, icon("search"), this.input, this.list);
  private hits: readonly SearchHit[] = [];
  private active = 0;
  private lookUp: Promise<void> = Promise.resolve();

  constructor(
    private readonly find: (text: string) => Promise<SearchResult>,
    private readonly choose: (hit: SearchHit) => void,
  ) {
    this.showList(false);
    this.input.addEventListener("input", () => {
      const text = this.input.value;
      // One at a time, skipping whatever was typed over in the meantime.
      this.lookUp = this.lookUp.then(() => (text === this.input.value ? this.show(text) : undefined));
    });
    this.input.addEventListener("keydown", (event) => this.press(event));
    this.input.addEventListener("blur", () => this.showList(false));
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  focus(): void {
    this.input.focus();
  }

  private async show(text: string): Promise<void> {
    const result = await this.find(text).catch(() => undefined);
    this.hits = result?.hits ?? [];
    const options = this.hits.map((hit, index) => {
      const { node, column } = hit;
      const option = html(
        "li",
        { id: `hit-${index}`, role: "option" },
        icon(column === undefined ? node.kind : "columns"),
        html("span", { class: "clip" }, column ?? node.name),
        html("span", { class: "clip muted" }, column === undefined ? captionOf(node) : node.name),
      );
      option.addEventListener("click", () => this.pick(hit));
      return option;
    });
    const remark = remarkOn(result);
    fill(this.list, [
      ...options,
      remark !== undefined && html("li", { class: "muted remainder", role: "status" }, remark),
    ]);
    this.showList(this.input.value.trim() !== "" && document.activeElement === this.input);
    this.activate(0);
  }

  private press(event: KeyboardEvent): void {
    const next = stepIn(this.hits.length, this.active, event.key);
    if (next !== undefined) this.activate(next);
    else if (event.key === "Enter") void this.lookUp.then(() => this.pick(this.hits[this.active]));
    else if (event.key === "Escape" && this.input.value !== "") this.pick(undefined);
    else return;
    event.preventDefault();
  }

  private pick(hit: SearchHit | undefined): void {
    this.input.value = "";
    this.hits = [];
    this.showList(false);
    if (hit) this.choose(hit);
  }

  private activate(index: number): void {
    this.active = index;
    this.list.querySelectorAll("[role=option]").forEach((option, at) => (option.ariaSelected = String(at === index)));
    this.input.setAttribute("aria-activedescendant", this.hits.length > 0 ? `hit-${index}` : "");
    this.list.children[index]?.scrollIntoView({ block: "nearest" });
  }

  private showList(open: boolean): void {
    this.list.hidden = !open;
    this.input.ariaExpanded = String(open);
  }
}

function remarkOn(result: SearchResult | undefined): string | undefined {
  if (!result) return "The search failed.";
  const { hits, total, isPartial } = result;
  if (total === 0) return `No action or column ${isPartial ? "on this partial page " : ""}has that name.`;
  return total > hits.length
    ? `${hits.length} of ${withCommas(total)} matches. Type more, such as table.column.`
    : undefined;
}
