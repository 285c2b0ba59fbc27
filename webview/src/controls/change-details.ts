// What changed, in words: for the selected card or column, and as the list of all changes.
import type {
  ViewBreak,
  ViewChange,
  ViewEdit,
  ViewEntry,
  ViewReview,
  ViewSubject,
} from "../../../server/src/protocol/changes";
import { withCommas } from "../../../server/src/text/plural";
import type { Place } from "../../../server/src/protocol/view";
import { markText } from "../../../server/src/protocol/view-model/marks";
import { splitId } from "../../../server/src/protocol/view-model/model";
import { columnName } from "../labels";
import type { Dispatch } from "../state";
import { heading, placeLink, remark, type DetailsContent } from "./details-parts";
import { button, html, type Child } from "./dom";

const MAX_OPEN = { entries: 50, parts: 6 };

export class ChangesWriter {
  constructor(
    private readonly inEditor: boolean,
    private readonly dispatch: Dispatch,
  ) {}

  ofMarks(changes: readonly ViewChange[]): Child[] {
    return changes.flatMap((change) => {
      const { column, breaking, note, edits = [], breaks = [] } = change;
      const what = html("strong", {}, column !== undefined && `${columnName(column)} · `, markText(change));
      return [
        remark(breaking ? "error" : "legend", what, note !== undefined && ` ${note}`),
        ...this.consequences(edits, breaks),
      ];
    });
  }

  ofReview(title: string, { entries, findings, refreshes, run }: ViewReview): DetailsContent {
    const copy = (): void => this.dispatch({ type: "copy", text: run?.commands.join(" &&\n") ?? "" });
    const body = [
      entries.length === 0 && html("p", { class: "muted" }, "No action has changed."),
      ...folded(entries, MAX_OPEN.entries, (entry) => this.entry(entry)),
      findings.length > 0 && heading("New findings", findings.length),
      ...folded(findings, MAX_OPEN.entries, ({ severity, message, place }) =>
        remark(severity, message, " ", this.link(place)),
      ),
      refreshes.length > 0 && heading("Full refresh", 0),
      ...refreshes.map(({ tables, need }) =>
        html("div", { class: "operation" }, this.subjects(tables.map((table) => ({ table }))), `It is ${need}`),
      ),
      ...(run
        ? [
            heading("Run only what changed", 0),
            html("p", { class: "line" }, run.summary, this.inEditor && button({ class: "primary copy" }, copy, "Copy")),
            html("div", { class: "step" }, html("pre", { class: "commands" }, run.commands.join("\n"))),
          ]
        : []),
    ];
    return { icon: "columns", title, subtitle: "", body };
  }

  private entry({ summary, loses, subjects, edits, breaks }: ViewEntry): HTMLElement {
    const flags = [breaks.length > 0 && "Breaking. ", loses && `Loses ${loses}. `];
    return html(
      "div",
      { class: "operation change" },
      subjects.length > 0 && this.subjects(subjects),
      html("div", {}, html("strong", { class: "danger" }, ...flags), summary),
      ...this.consequences(edits, breaks),
    );
  }

  private consequences(edits: readonly ViewEdit[], breaks: readonly ViewBreak[]): Child[] {
    const broken = ({ node, place, message }: ViewBreak): HTMLElement =>
      html(
        "div",
        { class: "broken" },
        html("div", { class: "line" }, this.subject({ table: node }), place && this.link(place)),
        message !== undefined && html("div", { class: "muted" }, message),
      );
    return [
      ...folded(edits, MAX_OPEN.parts, (edit) => this.edit(edit)),
      breaks.length > 0 && heading("Breaks", breaks.length),
      ...folded(breaks, MAX_OPEN.parts, broken),
    ];
  }

  private edit({ before, after, place, run }: ViewEdit): HTMLElement {
    return html(
      "div",
      { class: "step edit" },
      before !== undefined && html("pre", { class: "before", "aria-label": `Before: ${before}` }, before),
      after !== undefined && html("pre", { class: "after", "aria-label": `After: ${after}` }, after),
      run !== undefined && html("span", { class: "chip" }, `${run} run only`),
      place && this.link(place),
    );
  }

  private subjects(subjects: readonly ViewSubject[]): HTMLElement {
    return html("div", { class: "subjects" }, ...folded(subjects, MAX_OPEN.parts, (subject) => this.subject(subject)));
  }

  private subject(selected: ViewSubject): HTMLElement {
    const name = [splitId(selected.table).name, selected.column].filter(Boolean).join(".");
    return button(
      { class: "link ref", title: selected.table },
      () => this.dispatch({ type: "select", selected }),
      name,
    );
  }

  private link(place: Place): HTMLElement {
    return placeLink(place, this.inEditor, this.dispatch);
  }
}

/** The first items, and the rest behind a line that opens them. Those are made only then. */
function folded<Item>(items: readonly Item[], limit: number, write: (item: Item) => HTMLElement): HTMLElement[] {
  if (items.length <= limit + 1) return items.map(write);
  const rest = html("details", {}, html("summary", {}, `${withCommas(items.length - limit)} more`));
  rest.addEventListener("toggle", () => rest.append(...items.slice(limit).map(write)), { once: true });
  return [...items.slice(0, limit).map(write), rest];
}
