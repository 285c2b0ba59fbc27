import type { SearchHit } from "../../../server/src/protocol/view";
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
    private readonly find: (text: string) => Promise<readonly SearchHit[]>,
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
    this.hits = await this.find(text).catch(() => []);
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
    fill(
      this.list,
      options.length > 0 ? options : [html("li", { class: "muted" }, "No table or column has that name.")],
    );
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
