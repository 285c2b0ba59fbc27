// Turns the guest's faults into problems at places in the project's files.
import type { CompileProblem } from "../../project/compiler";
import { scanSqlx } from "../../sqlx/blocks";
import { parseScript } from "../../sqlx/javascript/code";
import { scriptOf } from "../../sqlx/javascript/script";
import { JAVASCRIPT_RULES, scriptEnd } from "../../sqlx/script-end";
import { spanOf } from "../../sqlx/values";
import { START_OF_FILE, type Location, type Span } from "../../text/span";
import { parseYaml } from "../../text/yaml";
import type { Fault, Frame, Setup } from "./guest/api";
import { keyPlace, lackingComma, namePlace, sqlxPlace, throwPlace, wordAt, yamlKeyPlace } from "./places";
import type { Sandbox } from "./sandbox";
import { isInPackage, type Sources } from "./sources";
import { SourceError, sourceOffset, textOf, type Chunk } from "./sqlx-code";

const ABSENT_GLOBAL = /^(process|Buffer|fetch|setTimeout|setInterval) is not defined$/;
const DATA_FILE = /\.(json|ipynb|ya?ml)$/;

interface Place extends Location {
  /** A better one than the fault's own. */
  readonly message?: string;
}

export class Problems {
  private readonly calls = new Map<string, { text: string; byOffset: Map<number, Span> }>();

  constructor(
    private readonly sources: Sources,
    private readonly sandbox: Sandbox,
    private readonly pinned: Setup["pinned"],
  ) {}

  /** `owner` is the file, or the part of one, that was being compiled. */
  of(fault: Fault, owner: { file: string; span?: Span }): CompileProblem {
    const frame = fault.frames.find(({ path }) => !isInPackage(path));
    const place = (frame && this.framePlace(frame, fault.message)) ?? this.ownerPlace(owner, frame, fault.message);
    const { file, span, message = fault.message } = place;
    if (fault.ignoredKey !== undefined) {
      const advice =
        this.pinned === "newer"
          ? "a newer core: check the spelling, unless that core added the key"
          : "an older core, which may accept it";
      const note = `"${fault.ignoredKey}" is ignored here, as Dataform core ${this.sandbox.core.version} does not accept it. The project pins ${advice}.`;
      return { kind: "ignored_key", file, span, message: note };
    }
    const kind = fault.limit ? "limit" : fault.missingPackage ? "missing_package" : "error";
    const hint = ABSENT_GLOBAL.test(message) ? ": project code has no process, environment, network or timers." : "";
    return { kind, file, span, message: message + hint };
  }

  /** The call that a frame stands at. None where Dataform wrote the call, as for the action of a SQLX file. */
  callAt(frame: Frame): Span | undefined {
    const { path } = frame;
    const offset = /\.(c?js|sqlx)$/.test(path) ? this.sandbox.code.offsetInFile(frame) : undefined;
    if (offset === undefined) return undefined;
    const text = this.sources.read(path);
    if (this.calls.get(path)?.text !== text) this.calls.set(path, { text, byOffset: callsByOffset(path, text) });
    return this.calls.get(path)?.byOffset.get(offset) ?? wordAt(text, offset);
  }

  private framePlace(frame: Frame, message: string): Place | undefined {
    const file = frame.path;
    const text = this.sources.texts.get(file);
    if (text === undefined) return { file, span: START_OF_FILE };
    if (DATA_FILE.test(file)) return dataPlace(file, text, message);
    let offset: number | undefined;
    try {
      if (frame.unparsed) return syntaxPlace(file, text, this.sandbox.code.chunksOf(file));
      offset = this.sandbox.code.offsetInFile(frame);
    } catch (error) {
      return error instanceof SourceError ? { file, span: error.span } : undefined;
    }
    if (offset === undefined) return undefined;
    const call = file.endsWith(".js") ? this.callAt(frame) : undefined;
    return { file, span: (call && keyPlace(text, call, message)) ?? namePlace(file, text, offset, message) };
  }

  private ownerPlace(owner: { file: string; span?: Span }, frame: Frame | undefined, message: string): Place {
    const file = frame?.path ?? owner.file;
    const text = this.sources.texts.get(file) ?? "";
    const region = file === owner.file ? owner.span : undefined;
    const inRegion = region && (DATA_FILE.test(file) ? yamlKeyPlace : keyPlace)(text, region, message);
    if (file.endsWith(".sql") && message.startsWith("Semi-colons"))
      return { file, span: wordAt(text, Math.max(0, text.trimEnd().length - 1)) };
    const fallback = file.endsWith(".sqlx") ? sqlxPlace(text, message) : wordAt(text, region?.start ?? 0);
    return { file, span: throwPlace(text, message) ?? inRegion ?? fallback };
  }
}

function callsByOffset(path: string, text: string): Map<number, Span> {
  return new Map(scriptOf({ path, text }).calls.map((call) => [call.name.start, spanOf(call)]));
}

function syntaxPlace(file: string, text: string, chunks: readonly Chunk[]): Place | undefined {
  const placeholders = file.endsWith(".sqlx") ? scanSqlx(text).placeholders : [];
  const unclosed = placeholders.find(({ start, end }) => scriptEnd(text, start + 2, JAVASCRIPT_RULES) !== end);
  if (unclosed) {
    return { file, span: { start: unclosed.start, end: unclosed.start + 2 }, message: "This ${ is never closed." };
  }
  const code = textOf(chunks);
  const parsed = parseScript(code);
  if (typeof parsed !== "number") return undefined;
  const found = sourceOffset(chunks, parsed);
  if (!found) return undefined;
  const gap = found.exact ? lackingComma({ path: file, text }, found.offset, code, parsed) : undefined;
  if (gap) return { file, span: gap, message: 'Expected "," here, before the next line.' };
  const span = wordAt(text, found.offset);
  // The engine's message would be about a token of Dataform's own, which the user cannot see.
  return found.exact ? { file, span } : { file, span, message: "The JavaScript ends before it is complete." };
}

function dataPlace(file: string, text: string, message: string): Place {
  const position = /JSON at position (\d+)/.exec(message)?.[1];
  if (position !== undefined) return { file, span: wordAt(text, Number(position)) };
  const [error] = parseYaml(text).errors;
  return { file, span: wordAt(text, error?.pos[0] ?? 0), message: error?.message };
}
