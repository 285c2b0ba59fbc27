// Makes a script tell the guest of each string that it makes, and turns what the guest then finds into a source map.
import { NODE_KINDS, type ScriptMap } from "../../project/script-map";
import { codeOf, parseScript, type CodeRegion, type TextFile } from "../../sqlx/javascript/code";
import { stringSitesOf, type StringPart, type StringSite } from "../../sqlx/javascript/string-sites";
import { textRunsOf, type TextRun } from "../../sqlx/javascript/text-runs";
import { getOrCreate } from "../../text/maps";
import { lastIndexAtOrBefore } from "../../text/order";
import type { Span } from "../../text/span";
import { INSERTION, SQL_TAG, WHOLE_SITE, type StringOrigin } from "./guest/api";
import type { Chunk } from "./sqlx-code";

interface Site extends Span {
  readonly path: string;
  readonly parts: readonly (StringPart & { readonly runs: readonly TextRun[] })[];
}

/** At one offset, what ends goes before an operator, and that before what begins, the outermost first. */
interface Insertion extends Span {
  readonly text: string;
  readonly order: number;
}

interface Instrumented {
  readonly text: string;
  readonly chunks: readonly Chunk[];
  readonly ids: Span;
}

const PLAIN_REF = /^\s*(ref|self|resolve)\([^()]*\)\s*$/;
/** Short code, such as a call of an include, tends to recur in many files. */
const MOST_REPEATED_CHARACTERS = 200;

export class Instrumenter {
  private readonly sites = new Map<number, Site>();
  private nextId = 0;
  private readonly latest = new Map<string, Instrumented>();
  private readonly sitesByCode = new Map<string, readonly StringSite[]>();

  /** The same chunks for the same text. The sites of a file's earlier version are forgotten. */
  instrument(file: TextFile, plainChunks: () => readonly Chunk[]): readonly Chunk[] {
    const known = this.latest.get(file.path);
    if (known?.text === file.text) return known.chunks;
    for (let id = known?.ids.start ?? 0; id < (known?.ids.end ?? 0); id++) this.sites.delete(id);
    // Most SQLX files have only refs, and need not be parsed.
    const regions = codeOf(file).filter(
      ({ kind, start, end }) => kind !== "config" && !PLAIN_REF.test(file.text.slice(start, end)),
    );
    const start = this.nextId;
    const chunks = plainChunks().flatMap((chunk) => {
      if (chunk.source === undefined || regions.length === 0) return chunk;
      const inChunk = within(regions, { start: chunk.source, end: chunk.source + chunk.text.length });
      return withInsertions(
        chunk,
        chunk.source,
        inChunk.flatMap((region) => this.insertionsIn(file, region)),
      );
    });
    if (this.nextId > start) this.latest.set(file.path, { text: file.text, chunks, ids: { start, end: this.nextId } });
    else this.latest.delete(file.path);
    return chunks;
  }

  mapOf(origins: readonly StringOrigin[]): ScriptMap | undefined {
    const files = new Map<string, number>();
    const nodes: number[] = [];
    for (const [id, index, offset, start, end] of origins) {
      const site = this.sites.get(id);
      if (!site) continue;
      const add = (kind: (typeof NODE_KINDS)[number], from: number, to: number, source: Span): void => {
        const file = getOrCreate(files, site.path, () => files.size);
        if (from < to) nodes.push(NODE_KINDS.indexOf(kind), from, to, file, source.start, source.end);
      };
      const part = index === WHOLE_SITE ? undefined : site.parts[index];
      if (part?.kind !== "text") add(part?.kind ?? "expression", start, end, part ?? site);
      let at = offset;
      for (const { span, length, isVerbatim } of part?.runs ?? []) {
        const [from, to] = [Math.max(at, start), Math.min(at + length, end)];
        if (isVerbatim) add("text", from, to, { start: span.start + from - at, end: span.start + to - at });
        else add("value", from, to, span);
        at += length;
      }
    }
    return nodes.length > 0 ? { files: [...files.keys()], nodes } : undefined;
  }

  /** In order, by their offsets in the file. Code that does not parse stays as it is. */
  private insertionsIn({ path, text }: TextFile, region: CodeRegion): Insertion[] {
    const written = text.slice(region.start, region.end);
    const [code, shift] = region.kind === "expression" ? [`[${written}\n]`, region.start - 1] : [written, region.start];
    const inFile = <T extends Span>(span: T): T => ({ ...span, start: span.start + shift, end: span.end + shift });
    const insertions = this.sitesIn(code).flatMap((site) => {
      const parts = site.parts.map(inFile).map((part) => ({
        ...part,
        runs: part.kind === "text" ? textRunsOf(text, part, site.kind !== "raw_template") : [],
      }));
      const id = this.nextId;
      // Each key is a string of its own.
      if (site.kind === "keys")
        for (const part of parts) this.sites.set(this.nextId++, { ...part, path, parts: [part] });
      else this.sites.set(this.nextId++, { path, start: site.start + shift, end: site.end + shift, parts });
      return insertionsFor(site, id).map(inFile);
    });
    return insertions.sort((a, b) => a.start - b.start || a.order - b.order);
  }

  private sitesIn(code: string): readonly StringSite[] {
    const find = (): StringSite[] => {
      const program = parseScript(code);
      return typeof program === "number" ? [] : stringSitesOf(program, code);
    };
    return code.length > MOST_REPEATED_CHARACTERS ? find() : getOrCreate(this.sitesByCode, code, find);
  }
}

/** Of sorted regions. */
function within(regions: readonly CodeRegion[], { start, end }: Span): CodeRegion[] {
  const after = (offset: number): number => lastIndexAtOrBefore(regions, offset, (region) => region.start) + 1;
  return regions.slice(after(start - 1), after(end)).filter((region) => region.end <= end);
}

/** The methods are those of `StringRecorder`. */
function insertionsFor(site: StringSite, id: number): Insertion[] {
  const call = (method: string, ...more: string[]): string => `${SQL_TAG}.strings.${method}(${[id, ...more].join(",")}`;
  const before = ({ start, end }: Span, text: string): Insertion => ({ start, end: start, text, order: 1 + 1 / end });
  const after = ({ end }: Span): Insertion => ({ start: end, end, text: ")", order: 0 });
  switch (site.kind) {
    case "literal":
      return [before(site, `${call("literal")},`), after(site)];
    case "template":
      return [before(site, `${call("template")})`)];
    case "raw_template":
      return [before(site.tag, `${call("template")},`), after(site.tag)];
    case "keys":
      return [before(site, `${call("keys", JSON.stringify(site.names))},`), after(site)];
    case "sum": {
      const operator = { ...site.operator, order: 1 };
      return site.target === undefined
        ? [before(site, `${call("sum")},`), { ...operator, text: "," }, after(site)]
        : [{ ...operator, text: `=${call("sum", site.target)},` }, after(site)];
    }
  }
}

function withInsertions({ text }: Chunk, source: number, insertions: readonly Insertion[]): Chunk[] {
  const result: Chunk[] = [];
  const slice = (start: number, end: number): string => text.slice(start - source, end - source);
  let copiedTo = source;
  const copy = (end: number): void => {
    if (end > copiedTo) result.push({ text: slice(copiedTo, end), source: copiedTo });
  };
  for (const each of insertions) {
    copy(each.start);
    result.push({ text: `${INSERTION.opener}${each.text}${INSERTION.closer}${slice(each.start, each.end)}*/` });
    copiedTo = each.end;
  }
  copy(source + text.length);
  return result;
}
