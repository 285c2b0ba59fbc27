// Routes the page's queries.
import type { Overview, ViewAnswers, ViewQuery } from "../view";
import { columnDetails, nodeDetails } from "./details";
import { focusOn } from "./focus";
import { unfoldedLinks, type ViewModel } from "./model";
import { search } from "./search";

export function answer(model: ViewModel, query: ViewQuery): ViewAnswers[keyof ViewAnswers] {
  switch (query.kind) {
    case "focus":
      return focusOn(model, query);
    case "overview":
      return overviewOf(model);
    case "node":
      return nodeDetails(model, query.id);
    case "column":
      return columnDetails(model, query.column, query.limit);
    case "search":
      return search(model, query.text);
  }
}

function overviewOf(model: ViewModel): Overview {
  const nodes = model
    .ids()
    .flatMap((id) => model.node(id) ?? [])
    .filter(({ foldedInto }) => foldedInto === undefined);
  return { project: model.project, nodes, links: nodes.flatMap(({ id }) => unfoldedLinks(model, id, "upstream")) };
}
