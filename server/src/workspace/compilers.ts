import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { createCompiler } from "../host/compiler/process";
import type { CompileCall, CompiledProject, CompileOptions, Compiler } from "../project/compiler";
import type { ProjectFiles } from "../project/files";
import { getOrCreate } from "../text/maps";

/** One compiler process for each project, however many others are linked to it. */
export class Compilers {
  private readonly byRoot = new Map<string, Compiler>();

  of(root: string): Compiler {
    return getOrCreate(this.byRoot, root, () => new SharedCompiler(createCompiler(root)));
  }

  /** The next to ask for it gets a new process. */
  end(root: string): void {
    this.byRoot.get(root)?.dispose();
    this.byRoot.delete(root);
  }

  dispose(): void {
    for (const compiler of this.byRoot.values()) compiler.dispose();
  }
}

/** Its callers take turns, and one that asks what the last did gets the same answer. */
class SharedCompiler implements Compiler {
  private readonly inTurn = pLimit(1);
  private last: { files: ProjectFiles; options: CompileOptions; result: CompiledProject } | undefined;

  constructor(private readonly compiler: Compiler) {}

  compile(files: ProjectFiles, options: CompileOptions, call?: CompileCall): Promise<CompiledProject> {
    return this.inTurn(async () => {
      const { last } = this;
      const isRepeated =
        last &&
        !call?.full &&
        files.changedSince(last.files).length === 0 &&
        isDeepStrictEqual([files.unreadable, options], [last.files.unreadable, last.options]);
      if (isRepeated) return last.result;
      this.last = undefined;
      this.last = { files, options, result: await this.compiler.compile(files, options, call) };
      return this.last.result;
    });
  }

  compileOnly(path: string, files: ProjectFiles, options: CompileOptions): Promise<CompiledProject | undefined> {
    return this.inTurn(() => {
      this.last = undefined;
      return this.compiler.compileOnly(path, files, options);
    });
  }

  dispose(): void {
    this.compiler.dispose();
  }
}
