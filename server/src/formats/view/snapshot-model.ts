import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { outputsByTable, outputsThatMayFill } from "../../graph/column-index";
import { findColumn } from "../../graph/column-path";
import type { Output } from "../../graph/model";
import { ROWS } from "../../protocol/view";
import type {
  Direction,
  NodeFacts,
  ProjectFacts,
  ViewColumn,
  ViewColumnRef,
  ViewEdge,
  ViewLink,
  ViewNode,
  ViewProblem,
  ViewStep,
} from "../../protocol/view";
import type { ViewModel } from "../../protocol/view-model/model";
import type { DiagnosticsByFile } from "../../rules/diagnostic";
import { locateAction } from "../../semantics/locate";
import { isShown } from "../../semantics/shown-nodes";
import { getOrCreate } from "../../text/maps";
import { sortedUnique } from "../../text/order";
import { START_OF_FILE } from "../../text/span";
import { listColumns, listEdges } from "./columns";
import { describeNode, foldedInto, linkKind } from "./nodes";
import { problemsByAction } from "./problems";
import { describedSteps, placeOf, stepsOf } from "./steps";

/** A snapshot as the graph view sees it. Nothing is worked out until it is asked for. */
export class SnapshotModel implements ViewModel {
  readonly project: ProjectFacts;
  private readonly nodes = new Map<string, ViewNode | undefined>();
  private readonly columnLists = new Map<string, ViewColumn[]>();
  private readonly problems = new Map<string, Map<string, ViewProblem[]>>();

  constructor(
    private readonly snapshot: Snapshot,
    name: string,
    private readonly diagnostics: DiagnosticsByFile = new Map(),
  ) {
    const failure = snapshot.compiled.problems.find(({ kind }) => kind !== "ignored_key");
    this.project = {
      name,
      trusted: snapshot.trusted,
      actions: snapshot.actions.length,
      optedOut: snapshot.settings.lineage === "disabled",
      failure: failure && { severity: "error", message: failure.message, place: placeOf(snapshot, failure) },
    };
  }

  ids(): string[] {
    const { jobs } = this.snapshot.graph;
    return sortedUnique([...jobs.all.map(({ id }) => id), ...jobs.externalTables()]).filter((id) =>
      isShown(this.snapshot, id),
    );
  }

  node(id: string): ViewNode | undefined {
    return getOrCreate(this.nodes, id, () => {
      const node = describeNode(this.snapshot, id);
      if (!node) return undefined;
      const assertions = this.assertionsOn(id);
      const problems = this.problemsOf(id, assertions);
      const errors = problems.filter(({ severity }) => severity === "error").length;
      const counts = Object.entries({ errors, warnings: problems.length - errors, assertions: assertions.length });
      return { ...node, ...Object.fromEntries(counts.filter(([, count]) => count > 0)) };
    });
  }

  facts(id: string): NodeFacts {
    const { snapshot } = this;
    const [job, action] = [snapshot.graph.jobs.get(id), snapshot.anyAction(id)];
    const assertions = this.assertionsOn(id);
    return {
      description: snapshot.descriptionOf(id),
      place: job && placeOf(snapshot, action ? locateAction(action) : { file: job.file, span: START_OF_FILE }),
      problems: this.problemsOf(id, assertions),
      gaps: job?.gaps.map(({ message }) => message) ?? [],
      assertions: assertions.map((assertion) => assertion.id),
    };
  }

  links(id: string, direction: Direction): ViewLink[] {
    const { jobs } = this.snapshot.graph;
    const link = (from: string, to: string): ViewLink => ({ from, to, kind: linkKind(this.snapshot, from, to) });
    return direction === "upstream"
      ? jobs.upstreamOf(id).map((from) => link(from, id))
      : jobs.downstreamOf(id).map((to) => link(id, to));
  }

  columns(id: string): ViewColumn[] {
    return getOrCreate(this.columnLists, id, () => listColumns(this.snapshot, id));
  }

  edges(column: ViewColumnRef, direction: Direction): ViewEdge[] {
    return listEdges(this.snapshot, column, direction);
  }

  writers(result: ViewColumnRef): string[] {
    const { graph } = this.snapshot;
    const isOfAll = result.column === ROWS;
    return (isOfAll ? graph.outputsInto(result.table) : outputsThatMayFill(graph.jobs, result)).map(
      ({ job }) => job.id,
    );
  }

  steps(id: string, result: ViewColumnRef): ViewStep[] {
    const { snapshot } = this;
    const [job, action] = [snapshot.graph.jobs.get(id), snapshot.anyAction(id)];
    // Reading the SQL closely is dear, and each of a table's many writers may fill only a few of its columns.
    const fills = ({ columns, stars }: Output): boolean =>
      result.column === ROWS || stars.length > 0 || findColumn(columns, result.column) !== undefined;
    if (!job || !outputsByTable(job).get(result.table)?.some(fills)) return [];
    return action ? stepsOf(snapshot, action, result) : describedSteps(snapshot, job, result);
  }

  private assertionsOn(id: string): AnalyzedAction[] {
    const { snapshot } = this;
    return snapshot.graph.jobs
      .downstreamOf(id)
      .flatMap((reader) => snapshot.anyAction(reader) ?? [])
      .filter((reader) => foldedInto(snapshot, reader) === id);
  }

  /** A folded assertion has no card, so its table shows its problems. */
  private problemsOf(id: string, assertions: readonly AnalyzedAction[]): ViewProblem[] {
    return [this.snapshot.anyAction(id) ?? [], assertions].flat().flatMap((action) => {
      const { path } = action.file;
      const diagnostics = this.diagnostics.get(path);
      if (!diagnostics) return [];
      return (
        getOrCreate(this.problems, path, () => problemsByAction(this.snapshot, path, diagnostics)).get(action.id) ?? []
      );
    });
  }
}
