// The pane that says all that is known of the selected card or column.
import { counted, withCommas } from "../../../server/src/text/plural";
import {
  ROWS,
  STAR,
  type ColumnDetails,
  type Neighbour,
  type NodeDetails,
  type Place,
  type ViewColumnRef,
  type ViewDerivation,
  type ViewStep,
} from "../../../server/src/protocol/view";
import { keyOf, splitId } from "../../../server/src/protocol/view-model/model";
import { icon } from "../draw/icons";
import { captionOf, columnName, keysText, KIND_NAMES, LINK_NAMES } from "../labels";
import type { Dispatch } from "../state";
import { heading, placeLink, remark, type DetailsContent } from "./details-parts";
import { button, fill, html, type Child } from "./dom";

const MAX_STEPS_OPEN = 3;
const MAX_UNFILTERED_NEIGHBOURS = 12;
const MAX_LISTED_NEIGHBOURS = 200;

export class DetailsWriter {
  constructor(
    private readonly inEditor: boolean,
    private readonly dispatch: Dispatch,
  ) {}

  ofNode(details: NodeDetails, changes: readonly Child[]): DetailsContent {
    const { node, description, place, problems, gaps, assertions, absent } = details;
    const center = (id: string): void => this.dispatch({ type: "center", id });
    const body = [
      html("p", { class: "muted id" }, node.id),
      description !== undefined && html("p", {}, description),
      html("p", { class: "chips" }, ...(node.tags ?? []).map((tag) => html("span", { class: "chip" }, tag))),
      html(
        "p",
        { class: "line" },
        button({ class: "link" }, () => center(node.id), "Show its lineage"),
        place && this.placeLink(place),
      ),
      ...changes,
      ...problems.map(({ severity, message, place: at }) => remark(severity, message, " ", this.placeLink(at))),
      ...gaps.filter((gap) => !problems.some(({ message }) => message === gap)).map((gap) => remark("warning", gap)),
      node.silent !== undefined && remark("silent", node.silent),
      ...this.neighbours("Sources", details.upstream, absent?.upstream),
      ...this.neighbours("Readers", details.downstream, absent?.downstream),
      assertions.length > 0 && heading("Assertions", assertions.length),
      ...assertions.map((id) =>
        button(
          { class: "item", title: id },
          () => center(id),
          icon("assertion"),
          html("span", { class: "clip" }, splitId(id).name),
        ),
      ),
    ];
    return { icon: node.kind, title: node.name, subtitle: `${KIND_NAMES[node.kind]} · ${captionOf(node)}`, body };
  }

  ofColumn(table: string, details: ColumnDetails, changes: readonly Child[], showMore: () => void): DetailsContent {
    const { column, incoming, outgoing, uses, absent } = details;
    const unlisted = uses - outgoing.length - (absent?.downstream ?? 0);
    const none = (text: string): HTMLElement => html("p", { class: "muted" }, text);
    const made = [
      heading(column.path === ROWS ? "Chosen by" : "Made by", incoming.length),
      ...incoming.map((each) => this.derivation(each, "incoming")),
      absentRemark(absent?.upstream, "source"),
      incoming.length === 0 && !absent?.upstream && none("Nothing in the project writes it."),
    ];
    const used = [
      heading("Used by", uses),
      ...outgoing.map((each) => this.derivation(each, "outgoing")),
      uses === 0 && none("Nothing in the project reads it."),
      absentRemark(absent?.downstream, "use"),
      unlisted > 0 && button({ class: "link" }, showMore, `Show more of the other ${counted(unlisted, "use")}`),
    ];
    const body = [
      column.description !== undefined && html("p", {}, column.description),
      ...changes,
      column.unknown !== undefined && remark("warning", `Its sources are not all known. ${column.unknown}`),
      column.inferred && remark("legend", "It is inferred: known only because something downstream reads it."),
      column.path === STAR &&
        remark(
          "legend",
          "The table may have more columns. A schema would name them: `sqlx-lineage import bigquery` fetches it.",
        ),
      html(
        "div",
        { class: "halves" },
        html("section", { class: "incoming" }, ...made),
        column.path !== ROWS && html("section", { class: "outgoing" }, ...used),
      ),
    ];
    const subtitle = [splitId(table).name, column.type].filter(Boolean).join(" · ");
    return {
      icon: column.path === ROWS ? "rows" : "columns",
      title: column.label ?? columnName(column.path),
      subtitle,
      body,
    };
  }

  private derivation({ job, result, edges, steps }: ViewDerivation, side: "incoming" | "outgoing"): HTMLElement {
    const ends = new Map<string, { ref: ViewColumnRef; hows: Set<string> }>();
    for (const edge of edges) {
      const ref = side === "incoming" ? edge.from : result;
      const manner = edge.kind === "possible" ? "possibly" : edge.how.toLowerCase().replace("_", " ");
      const how = edge.keys ? `${manner} of ${keysText(edge.keys)}` : manner;
      ends.set(keyOf(ref), { ref, hows: (ends.get(keyOf(ref))?.hows ?? new Set<string>()).add(how) });
    }
    const lines = [...ends.values()].map(({ ref, hows }) =>
      html(
        "div",
        { class: "line" },
        this.columnLink(ref, hows.has("use")),
        html("span", { class: "chip" }, [...hows].join(", ")),
      ),
    );
    const snippets = steps.map((step) => this.step(step));
    const rest = snippets.splice(MAX_STEPS_OPEN);
    const sql = [
      ...snippets,
      rest.length > 0 && html("details", {}, html("summary", {}, counted(rest.length, "more step")), ...rest),
    ];
    const by = job !== result.table && html("div", { class: "muted" }, `In ${splitId(job).name}`);
    return html("div", { class: "operation" }, by, ...(side === "incoming" ? [...sql, ...lines] : [...lines, ...sql]));
  }

  private step({ sql, place }: ViewStep): HTMLElement {
    return html("div", { class: "step" }, html("pre", {}, sql), this.placeLink(place));
  }

  private columnLink(ref: ViewColumnRef, isUse: boolean): HTMLElement {
    const select = (): void => this.dispatch({ type: "select", selected: ref });
    const name = ref.column === ROWS ? (isUse ? "" : " rows") : `.${ref.column}`;
    return button(
      { class: "link ref", title: ref.table + name },
      select,
      html("span", { class: name && "muted" }, splitId(ref.table).name),
      name,
    );
  }

  private placeLink(place: Place): HTMLElement {
    return placeLink(place, this.inEditor, this.dispatch);
  }

  /** A table with hundreds of readers is easier to read as a list than as cards. */
  private neighbours(title: string, neighbours: readonly Neighbour[], absent = 0): Child[] {
    if (neighbours.length + absent === 0) return [];
    const list = html("div", { class: "neighbours" });
    const show = (text: string): void => {
      const matching = neighbours.filter(({ node }) => node.id.toLowerCase().includes(text.toLowerCase()));
      const items = matching
        .slice(0, MAX_LISTED_NEIGHBOURS)
        .map(({ node, link }) =>
          button(
            { class: "item", title: node.id },
            () => this.dispatch({ type: "center", id: node.id }),
            icon(node.kind),
            html("span", { class: "clip" }, node.name),
            html("span", { class: "clip muted" }, link === "reported" ? node.dataset : LINK_NAMES[link].toLowerCase()),
          ),
        );
      const rest = matching.length - items.length;
      fill(list, [
        ...items,
        rest > 0 && html("p", { class: "muted" }, `Filter to find the other ${withCommas(rest)}.`),
      ]);
    };
    show("");
    const filter = html("input", { placeholder: "Filter", "aria-label": `Filter the ${title.toLowerCase()}` });
    filter.addEventListener("input", () => show(filter.value));
    return [
      heading(title, neighbours.length + absent),
      neighbours.length > MAX_UNFILTERED_NEIGHBOURS && filter,
      list,
      absentRemark(absent, title.toLowerCase().slice(0, -1)),
    ];
  }
}

/** For what a partial export lacks. */
function absentRemark(absent: number | undefined, noun: string): Child {
  if (!absent) return false;
  return html(
    "p",
    { class: "muted absent" },
    `${counted(absent, noun)} ${absent === 1 ? "is" : "are"} not on this page.`,
  );
}
