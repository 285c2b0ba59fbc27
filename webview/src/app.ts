import { messageOf } from "../../server/src/text/errors";
import type { CursorFocus, ExportFormat, Focus, Overview, SearchHit } from "../../server/src/protocol/view";
import { splitId } from "../../server/src/protocol/view-model/model";
import { failureNotice, LOADING } from "./controls/notice";
import { Screen } from "./controls/screen";
import { Search } from "./controls/search";
import { imageOf } from "./draw/image";
import type { Host, HostEvent } from "./host";
import { DENSITIES, ROOMY } from "./picture/density";
import { Overlay } from "./picture/overlay";
import { groupIdOf } from "./picture/overview";
import { Presenter, type Cause } from "./presenter";
import { causeOf, focusQueryOf, strongerOf } from "./queries";
import {
  choose,
  INITIAL_STATE,
  NO_FILTERS,
  selectedColumn,
  type Choice,
  type Intent,
  type Selected,
  type ViewState,
} from "./state";

/** The overview asks for the whole project, so it waits for a pause in the typing. */
const OVERVIEW_PAUSE_MS = 500;

/** Holds the state, and keeps the screen in step with it and with the project. */
export class App {
  private state: ViewState;
  private overlay: Overlay | undefined;
  private readonly screen: Screen;
  private readonly presenter: Presenter;
  /** The last answer, until the project changes. */
  private known: { question: string; answer: Promise<Focus | Overview> } | undefined;
  private due: Cause | undefined;
  private density = ROOMY;
  /** Where the editor was last said to be, also while that was not followed. */
  private editorFocus: CursorFocus | undefined;
  private drawing = false;
  private pause: number | undefined;

  constructor(private readonly host: Host) {
    const saved = { ...INITIAL_STATE, ...host.loadState() };
    this.state = saved.mode === "changes" && saved.base === undefined ? { ...saved, mode: "focus" } : saved;
    const search = new Search(
      (text) => host.ask(this.project, { kind: "search", text }),
      (hit) => this.showHit(hit),
    );
    this.screen = new Screen(host, search, (intent) => this.dispatch(intent));
    this.presenter = new Presenter(this.screen);
  }

  start(): void {
    this.screen.showNotice(LOADING);
    this.screen.showControls(this.state, undefined);
    const { project, base } = this.state;
    this.host.listen((event) => this.receive(event));
    if (project !== undefined && base !== undefined) this.host.send({ type: "resumeChanges", project, base });
    // Until the user moves the camera, the subject stays framed as the panel changes size.
    window.addEventListener("resize", () => this.presenter.isFramed && this.redraw({ kind: "subject" }));
    this.redraw({ kind: "subject" });
  }

  private get project(): string {
    return this.state.project ?? "";
  }

  private receive(event: HostEvent): void {
    if (event.type === "show") return this.show(event.target, event.asked);
    if (event.type === "overlay") {
      const isFirst = !this.overlay?.shown.length;
      this.overlay = new Overlay(event.overlay);
      const fresh = {
        project: event.project,
        base: event.overlay.base,
        mode: "changes",
        selected: undefined,
        expansions: [],
        cards: {},
      } as const;
      if (event.asked) this.apply({ type: "set", values: fresh });
      return this.redraw({ kind: event.asked || (isFirst && this.state.mode === "changes") ? "subject" : "steady" });
    }
    if (event.project !== this.state.project) return;
    this.known = undefined;
    clearTimeout(this.pause);
    if (this.state.mode !== "overview") this.redraw({ kind: "steady" });
    else this.pause = setTimeout(() => this.redraw({ kind: "steady" }), OVERVIEW_PAUSE_MS);
  }

  private show(target: CursorFocus, asked: boolean): void {
    const { project, action, column } = (this.editorFocus = target);
    const { mode, pinned, center } = this.state;
    const isOther = project !== this.state.project;
    if (!asked && (pinned || mode === "changes" || (action === undefined && !isOther))) return;
    if (isOther) {
      this.screen.showNotice(LOADING);
      if (this.overlay) this.closeOverlay();
      this.apply({ type: "set", values: { project, center: undefined, selected: undefined, filters: NO_FILTERS } });
    }
    if (action === undefined) this.apply({ type: "set", values: { mode: "overview" } });
    else if (asked || isOther || mode === "focus") this.apply({ type: "center", id: action, column });
    else if (action !== center) this.apply({ type: "set", values: { center: action, expansions: [], cards: {} } });
  }

  private showHit({ node, column }: SearchHit): void {
    const { state } = this;
    if (state.mode === "overview" && column === undefined && node.foldedInto === undefined) {
      const filters = this.presenter.ids.includes(node.id) ? state.filters : NO_FILTERS;
      this.state = { ...state, filters, groups: { ...state.groups, [groupIdOf(node, state)]: true } };
      const selected = { table: node.id };
      this.apply({ type: "select", selected }, { kind: "reshape", anchor: selected, seek: "anchor" });
    } else {
      this.apply({
        type: "center",
        id: node.id,
        column: column === undefined ? undefined : { table: node.id, column },
      });
    }
  }

  private dispatch(intent: Intent): void {
    const { host, project, state } = this;
    switch (intent.type) {
      case "activate":
        this.apply({ type: "select", selected: intent.selected });
        return this.attempt(this.openSource(intent.selected));
      case "open":
        return host.send({ type: "open", project, place: intent.place, stay: true });
      case "export":
        return this.attempt(this.export(intent.format));
      case "emit":
        return host.send({
          type: "emit",
          project,
          action: state.mode === "focus" ? state.center : state.selected?.table,
        });
      case "run":
      case "copy":
        return host.send(intent);
      case "retry":
        this.known = undefined;
        return this.redraw({ kind: "subject" });
      case "closeOverlay":
        this.closeOverlay();
        return this.catchUp();
      default:
        this.apply(intent);
        if (state.pinned && !this.state.pinned) this.catchUp();
    }
  }

  private closeOverlay(): void {
    this.overlay = undefined;
    this.host.send({ type: "overlayClosed" });
    const values = { base: undefined, listsChanges: false, selected: undefined, expansions: [], cards: {} };
    this.apply({ type: "set", values: { ...values, mode: "focus" } });
  }

  private catchUp(): void {
    if (this.editorFocus) this.show(this.editorFocus, false);
    this.host.send({ type: "follow" });
  }

  private apply(choice: Choice, cause?: Cause): void {
    const before = this.state;
    this.state = choose(before, choice);
    this.host.saveState(this.state);
    this.redraw(cause ?? causeOf(choice, before, this.state));
  }

  private redraw(cause: Cause): void {
    this.due = strongerOf(this.due, cause);
    this.screen.showControls(this.state, this.overlay);
    if (!this.drawing && this.state.project !== undefined) this.attempt(this.drawWhileDue());
  }

  /** One question at a time. An answer is dropped if the user has chosen something else meanwhile. */
  private async drawWhileDue(): Promise<void> {
    this.drawing = true;
    document.body.ariaBusy = "true";
    try {
      for (let cause = this.due; cause; cause = this.due) {
        const { state } = this;
        const overlay = state.mode === "changes" ? this.overlay : undefined;
        this.due = undefined;
        // After a reload the changes come later than the page.
        if (state.mode === "changes" && !overlay) continue;
        const details = this.screen.details.update(state, overlay);
        const answer = await (cause.kind === "subject"
          ? this.fittingAnswer(state, overlay)
          : this.answerFor(state, overlay));
        if (state !== this.state) {
          this.due = strongerOf(cause, this.due ?? cause);
          continue;
        }
        if ("edges" in answer) this.presenter.showFocus(answer, state, overlay, this.density, cause);
        else this.presenter.showOverview(answer, state, cause);
        await details;
      }
    } finally {
      this.drawing = false;
      document.body.ariaBusy = "false";
    }
  }

  /** Chooses the density for a new subject. */
  private async fittingAnswer(state: ViewState, overlay: Overlay | undefined): Promise<Focus | Overview> {
    for (this.density of DENSITIES) {
      const answer = await this.answerFor(state, overlay);
      if (!("edges" in answer) || this.presenter.fits(answer, state, overlay, this.density)) break;
    }
    return this.answerFor(state, overlay);
  }

  private answerFor(state: ViewState, overlay: Overlay | undefined): Promise<Focus | Overview> {
    const query =
      state.mode === "overview" ? ({ kind: "overview" } as const) : focusQueryOf(state, overlay, this.density);
    const question = JSON.stringify([state.project, query]);
    if (this.known?.question !== question) this.known = { question, answer: this.host.ask(this.project, query) };
    return this.known.answer;
  }

  private attempt(work: Promise<void>): void {
    work.catch((error: unknown) => this.screen.showNotice(failureNotice(messageOf(error))));
  }

  private async openSource({ table, column }: Selected): Promise<void> {
    const { host, project } = this;
    const made =
      column === undefined ? null : await host.ask(project, { kind: "column", column: { table, column }, limit: 0 });
    const place = made?.incoming[0]?.steps[0]?.place ?? (await host.ask(project, { kind: "node", id: table }))?.place;
    if (place) host.send({ type: "open", project, place, stay: true });
  }

  private async export(format: ExportFormat): Promise<void> {
    const { mode, center } = this.state;
    const action = mode === "focus" ? center : undefined;
    const subject = action === undefined ? mode : splitId(action).name.replace(/[^\p{L}\p{N}_-]+/gu, "_");
    const file = { uri: this.project, name: `lineage-${subject}.${format === "mermaid" ? "mmd" : format}` };
    if (format === "svg" || format === "png") {
      return this.host.send({ type: "saveImage", ...file, base64: await imageOf(this.screen.scene, format) });
    }
    this.host.send({
      type: "export",
      ...file,
      format,
      ids: this.presenter.ids,
      start: { action, column: selectedColumn(this.state) },
      overlay: mode === "changes" ? this.overlay?.source : undefined,
    });
  }
}
