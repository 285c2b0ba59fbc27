// The tools: what each takes, and how its answer is made of the reports that the command line prints too.
import { resolve } from "node:path";
import * as z from "zod";
import type { Snapshot } from "../analysis/snapshot";
import { searchNames } from "../features/symbols";
import { actionReport } from "../formats/action-report";
import { compiledScript } from "../formats/compiled-sql";
import { headlineOf, reviewOf } from "../formats/diff-review";
import { reportedDiagnostics } from "../formats/lint-report";
import { hopReports } from "../formats/trace-report";
import { joinPath } from "../graph/column-path";
import { isProjectFile } from "../host/disk";
import { resolveCommit } from "../host/git-revision";
import type { CompileOptions } from "../project/compiler";
import { pathWithin } from "../protocol/paths";
import { DIRECTIONS } from "../protocol/view";
import { isAtLeast } from "../rules/diagnostic";
import { actionNamed, impactOf, nearestNames, nodeNamed } from "../semantics/impact";
import { UserError } from "../text/errors";
import { sortedUnique } from "../text/order";
import { didYouMean, nearest } from "../text/spelling";
import { compareVersions } from "../workspace/diff";
import { narrowed } from "../workspace/lint-scope";
import type { Analysis, Project } from "../workspace/project";

interface Context extends Analysis {
  readonly project: Project;
  readonly flags: CompileOptions;
}

interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  answer(input: z.infer<z.ZodObject<Input>>, context: Context): object | Promise<object>;
}

const tool = <Input extends z.ZodRawShape>(definition: Tool<Input>): Tool => definition;

const search = tool({
  name: "search",
  description: "Find actions and columns by part of their name. `orders.tot` looks in the tables that match.",
  input: { query: z.string().min(1) },
  answer({ query }, { snapshot }) {
    const { actions, columns } = searchNames(snapshot, query);
    const nearest = actions.length + columns.length === 0 ? nearestNames(snapshot, query) : undefined;
    return {
      actions: actions.map(({ id, compiled: { type, file, linked } }) => ({ id, type, file, project: linked?.name })),
      columns: columns.map(({ table, column }) => joinPath(table, column)),
      nearest,
    };
  },
});

const show = tool({
  name: "show",
  description: "One action: its file, config, columns with types and descriptions, neighbours and findings.",
  input: {
    action: z.string().describe("Its name, with its dataset if need be."),
    sql: z.enum(["full", "incremental"]).optional().describe("Also give the compiled SQL of this kind of run."),
  },
  answer({ action: name, sql }, { snapshot, diagnostics }) {
    const action = actionNamed(snapshot, name);
    return {
      ...actionReport(snapshot, diagnostics, action),
      version: undefined,
      sql: sql && compiledScript(action, sql).text,
    };
  },
});

const trace = tool({
  name: "trace",
  description:
    "Where a column or an action comes from, and what it affects. `possible` and `notRuledOut` lie behind SQL that is not all known.",
  input: {
    target: z.string().describe("An action, action.column, or action.column.key for a field or a JSON key."),
    direction: z.enum(["upstream", "downstream", "both"]).optional(),
    depth: z.number().int().min(0).optional().describe("Stop after this many hops."),
    valuesOnly: z
      .boolean()
      .optional()
      .describe("For a column: only what takes its value, not what it filters, joins or orders."),
  },
  answer({ target: name, direction: wanted = "both", depth: maxDepth, valuesOnly }, { snapshot }) {
    const target = nodeNamed(snapshot, name);
    const directions = DIRECTIONS.filter((each) => wanted === each || wanted === "both");
    const options = { maxDepth, valuesOnly: valuesOnly && target.column !== undefined };
    const impacts = directions.map((direction) => ({ direction, ...impactOf(snapshot, target, direction, options) }));
    return {
      target,
      ...Object.fromEntries(
        impacts.map(({ direction, sure }) => [direction, hopReports(snapshot, target, direction, sure)]),
      ),
      possible: impacts.flatMap(({ direction, possible }) => possible.map((hop) => ({ direction, ...hop }))),
      brokenIfRemoved: impacts.flatMap(({ namedBy }) => namedBy),
      notRuledOut: sortedUnique(impacts.flatMap(({ unseen }) => unseen.map(({ action }) => action))),
    };
  },
});

const lint = tool({
  name: "lint",
  description: "The project's findings, errors first. An error is something that BigQuery or Dataform will refuse.",
  input: {
    files: z.array(z.string()).optional().describe("Only in these files or folders."),
    select: z.array(z.string()).optional().describe("Only in these actions: name, tag:T, +name or name+."),
    base: z.string().optional().describe("Only those that this git ref lacks."),
    severity: z.enum(["error", "warning", "info", "hint"]).optional().describe("The lowest to list."),
  },
  async answer({ files, select, base, severity = "hint" }, context) {
    const { project, snapshot } = context;
    const paths = files?.map((path) => pathInProject(project, path));
    const unknown = paths?.find(
      (path) => !snapshot.files.get(path) && snapshot.files.under(path && `${path}/`).length === 0,
    );
    if (unknown !== undefined) {
      const known = snapshot.files.all().map(({ path }) => path);
      throw new UserError(`The project has no ${unknown}.${didYouMean(nearest(unknown, known))}`);
    }
    const commit = base === undefined ? undefined : await resolveCommit(project.root, base);
    const { diagnostics } = await narrowed(project, context, { paths, selectors: select, commit });
    const all = reportedDiagnostics(snapshot, diagnostics).filter((each) => isAtLeast(each.severity, severity));
    const errors = all.filter((each) => each.severity === "error");
    const others = all.filter((each) => each.severity !== "error");
    return { errors: errors.length, total: all.length, findings: [...errors, ...others] };
  },
});

const diff = tool({
  name: "diff",
  description: "What differs between a git ref and the working tree, what that breaks, and what to run.",
  input: {
    base: z.string().optional().describe("A branch, tag or commit. By default HEAD."),
    mergeBase: z.boolean().optional().describe("Compare with the commit where this branch left it."),
  },
  async answer({ base = "HEAD", mergeBase }, context) {
    const { project, snapshot } = context;
    const before = await project.atCommit(await resolveCommit(project.root, base, mergeBase), snapshot.files);
    return review(context, before, snapshot, base);
  },
});

const tryEdit = tool({
  name: "try_edit",
  description: "The findings and breaks that new texts of files would cause, downstream too. Nothing is written.",
  input: {
    files: z
      .record(z.string(), z.string().nullable())
      .describe("The whole new text of each file, by its path in the project. null deletes the file."),
  },
  async answer({ files }, context) {
    const { project, snapshot } = context;
    const texts = Object.entries(files).map(([written, text]) => {
      const path = pathInProject(project, written);
      if (!isProjectFile(path)) throw new UserError(`${written} is no file that Dataform or this tool reads.`);
      return [path, text?.replace(/^\uFEFF/, "")] as const;
    });
    return review(context, snapshot, await project.analyze(snapshot.files.with(texts)), "the files on disk");
  },
});

export const TOOLS: readonly Tool[] = [search, show, trace, lint, diff, tryEdit];

function pathInProject({ root }: Project, written: string): string {
  const path = pathWithin(root, resolve(root, written));
  if (path === undefined) throw new UserError(`${written} is outside the project at ${root}.`);
  return path;
}

async function review({ project, flags }: Context, before: Snapshot, after: Snapshot, base: string): Promise<object> {
  const report = reviewOf(await compareVersions(project, before, after), { before, after, base, flags });
  const { changes, settings, fullRefresh } = report.diff;
  const inOrder = changes.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));
  return {
    summary: headlineOf(report),
    findings: report.findings,
    breaks: sortedUnique(changes.flatMap(({ breaks }) => breaks.map(({ action }) => action))),
    changes: inOrder.map(({ action, column, setting, kind, to, type, note, loses, breaking, breaks, affects }) => ({
      ...{ action, column, setting, kind, to, type, note, loses, breaking },
      breaks: breaking ? breaks.map((each) => each.action) : undefined,
      affects: new Set(affects.map((each) => each.action)).size,
    })),
    settings,
    fullRefresh,
    run: report.run,
  };
}
