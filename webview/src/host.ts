// What the page asks of whatever shows it: the editor, or an exported file.
import type { AnswerTo, FromPage, ToPage, ViewQuery } from "../../server/src/protocol/view";
import type { ViewState } from "./state";

export type HostEvent = Exclude<ToPage, { type: "answer" }>;

export interface Host {
  readonly inEditor: boolean;
  ask<Query extends ViewQuery>(project: string, query: Query): Promise<AnswerTo<Query>>;
  send(message: FromPage): void;
  listen(listener: (event: HostEvent) => void): void;
  loadState(): Partial<ViewState> | undefined;
  saveState(state: ViewState): void;
}
