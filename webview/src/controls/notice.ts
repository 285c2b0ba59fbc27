// What stands in the graph's place when there is nothing to draw. Each notice says what to do next.
import type { ChangeOverlay } from "../../../server/src/protocol/changes";
import type { ProjectFacts } from "../../../server/src/protocol/view";
import { NO_FILTERS, type Dispatch, type Intent, type ViewState } from "../state";
import { button, html, type Child } from "./dom";

export interface Notice {
  readonly title: string;
  readonly text: string;
  readonly busy?: boolean;
  readonly actions?: Readonly<Record<string, Intent>>;
}

export const LOADING: Notice = {
  title: "Compiling the project",
  text: "The graph appears as soon as Dataform's compiler has finished.",
  busy: true,
};

export function failureNotice(message: string): Notice {
  const actions = { "Try again": { type: "retry" }, "Show the log": { type: "run", command: "showLog" } } as const;
  return { title: "The graph could not be loaded", text: message, actions };
}

/** Why a picture is empty. */
export function emptyNotice(
  { trusted, actions, failure, partial }: ProjectFacts,
  { mode, center }: ViewState,
  overlay?: ChangeOverlay,
): Notice {
  if (!trusted) {
    return {
      title: "This folder is not trusted",
      text: "Lineage needs the project's JavaScript to run, which Restricted Mode forbids. Trust the folder to see the graph.",
      actions: { "Manage Workspace Trust": { type: "run", command: "manageTrust" } },
    };
  }
  if (overlay?.fault !== undefined) return { title: "The changes cannot be shown", text: overlay.fault };
  if (actions === 0 && failure) {
    const { file, line } = failure.place;
    return {
      title: "The project does not compile",
      text: failure.message,
      actions: { [`Open ${file}:${line}`]: { type: "open", place: failure.place } },
    };
  }
  if (actions === 0)
    return {
      title: "The project has no actions yet",
      text: "Add a .sqlx file under definitions/ and it appears here.",
    };
  if (overlay?.review && overlay.review.entries.length + overlay.review.findings.length > 0) {
    const list: Intent = { type: "set", values: { listsChanges: true } };
    return { title: "No action has changed", text: "But settings or findings have.", actions: { "List them": list } };
  }
  if (mode === "changes")
    return { title: "Nothing has changed", text: "Edit a query, and what the edit touches appears here." };
  if (mode === "overview") {
    const clear: Intent = { type: "set", values: { filters: NO_FILTERS } };
    return {
      title: "Nothing matches the filters",
      text: "A selector is a name, dataset.name, tag:T or a path.",
      actions: { "Clear the filters": clear },
    };
  }
  return {
    title:
      center === undefined ? "No action is chosen" : `${center} is not ${partial ? "on this page" : "in the project"}`,
    text: "Open the file of an action, find one by name above, or pick one in the overview.",
    actions: { "Show the overview": { type: "set", values: { mode: "overview" } } },
  };
}

export function noticeContent(
  { title, text, busy, actions = {} }: Notice,
  inEditor: boolean,
  dispatch: Dispatch,
): Child[] {
  const offered = Object.entries(actions).filter(([, { type }]) => inEditor || (type !== "open" && type !== "run"));
  return [
    busy === true && html("div", { class: "spinner" }),
    html("h2", {}, title),
    html("p", { class: "muted" }, text),
    html(
      "div",
      { class: "actions" },
      ...offered.map(([label, intent]) => button({ class: "primary" }, () => dispatch(intent), label)),
    ),
  ];
}
