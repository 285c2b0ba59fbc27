import * as lsp from "vscode-languageserver/node";
import { assetPath } from "../host/assets";
import type { SourceFile } from "../project/files";
import { byCause } from "../rules/causes";
import type { Diagnostic } from "../rules/diagnostic";
import type { Analysis } from "../workspace/project";
import type { Registration } from "./context";
import { toLocation, type AnalyzedProject } from "./convert";
import type { OpenDocument } from "./edited-files";
import type { LiveProject } from "./live-project";
import { uriOfPath } from "./paths";

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
  hint: lsp.DiagnosticSeverity.Hint,
};
const RULES_PAGE = uriOfPath(assetPath("../docs/rules.md"));
const NONE: readonly Diagnostic[] = [];

/** Publishes the diagnostics of every file of every project, open or not, but for those that the client pulls. */
export const registerDiagnostics: Registration = ({ connection, workspace, client, extended }) => {
  const publishers = new WeakMap<LiveProject, Publisher>();
  workspace.on("added", (project) => {
    const publisher = new Publisher(project, (params) => void connection.sendDiagnostics(params));
    publishers.set(project, publisher);
    project.on("analyzed", (analysis) => {
      publisher.publish(analysis);
      if (publisher.pulled.size > 0 && client.workspace?.diagnostics?.refreshSupport)
        connection.languages.diagnostics.refresh().catch(() => undefined);
    });
  });
  // Opening a file, or an edit that leaves its text as it was, starts no analysis but still gets an answer.
  workspace.on("edited", ({ project }) => {
    if (project.latest?.snapshot.files === project.files.current) publishers.get(project)?.publish(project.latest);
  });
  workspace.on("removed", (project) => publishers.get(project)?.withdraw());

  connection.languages.diagnostics.on(async ({ textDocument }) => {
    const { project, path = "" } = workspace.locate(textDocument.uri) ?? {};
    if (!project) return { kind: "full", items: [] };
    const analysis = await project.fresh();
    publishers.get(project)?.leaveToPull(path, analysis);
    return { kind: "full", items: toDiagnostics({ project, ...analysis }, analysis.diagnostics.get(path) ?? NONE) };
  });
  // Our extension would pull if it could, and pushing answers sooner.
  const mayPull = client.textDocument?.diagnostic !== undefined && !extended;
  return mayPull ? { diagnosticProvider: { interFileDependencies: true, workspaceDiagnostics: false } } : {};
};

function toDiagnostics(analyzed: AnalyzedProject, diagnostics: readonly Diagnostic[]): lsp.Diagnostic[] {
  return byCause(diagnostics).map((cause) => toDiagnostic(analyzed, cause));
}

export function toDiagnostic(analyzed: AnalyzedProject, diagnostic: Diagnostic): lsp.Diagnostic {
  return {
    range: analyzed.snapshot.files.rangeOf(diagnostic),
    severity: SEVERITIES[diagnostic.severity],
    source: "sqlx-lineage",
    code: diagnostic.rule,
    codeDescription: { href: `${RULES_PAGE}#${diagnostic.rule}` },
    message: diagnostic.message,
    relatedInformation: diagnostic.related?.map((related) => ({
      location: toLocation(analyzed, related),
      message: related.message,
    })),
  };
}

interface Published {
  readonly diagnostics: readonly Diagnostic[];
  readonly file: SourceFile | undefined;
  readonly document: OpenDocument | undefined;
}

/** Sends only the files whose diagnostics or text changed since they were last sent. */
class Publisher {
  /** The open files that the client asks about. It would show what is also pushed twice. */
  readonly pulled = new Set<string>();
  private readonly published = new Map<string, Published>();

  constructor(
    private readonly project: LiveProject,
    private readonly send: (params: lsp.PublishDiagnosticsParams) => void,
  ) {}

  publish({ snapshot, diagnostics: byFile }: Analysis): void {
    const { project } = this;
    const { documents } = project.files;
    for (const path of this.pulled) if (!documents.has(path)) this.pulled.delete(path);
    for (const path of new Set([...documents.keys(), ...byFile.keys(), ...this.published.keys()])) {
      if (this.pulled.has(path) && !this.published.get(path)?.diagnostics.length) continue;
      const diagnostics = (this.pulled.has(path) ? undefined : byFile.get(path)) ?? NONE;
      const file = snapshot.files.get(path);
      const document = documents.get(path);
      const before = this.published.get(path);
      if (before?.diagnostics === diagnostics && before.file === file && before.document === document) continue;

      this.send({
        uri: project.uriOf(path),
        version: document?.version,
        diagnostics: toDiagnostics({ project, snapshot }, diagnostics),
      });
      if (diagnostics === NONE && !document) this.published.delete(path);
      else this.published.set(path, { diagnostics, file, document });
    }
  }

  leaveToPull(path: string, analysis: Analysis): void {
    this.pulled.add(path);
    this.publish(analysis);
  }

  withdraw(): void {
    for (const path of this.published.keys()) this.send({ uri: this.project.uriOf(path), diagnostics: [] });
  }
}
