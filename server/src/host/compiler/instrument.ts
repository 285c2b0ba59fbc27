// Makes a script tell the guest of each string that it makes, and turns what the guest then finds into a source map.
import { NODE_KINDS, type ScriptMap } from "../../project/script-map";
import { codeOf, parseScript, type CodeRegion, type TextFile } from "../../sqlx/javascript/code";
import { stringSitesOf, type StringPart, type StringSite } from "../../sqlx/javascript/string-sites";
import { textRunsOf, type TextRun } from "../../sqlx/javascript/text-runs";
import { getOrCreate } from "../../text/maps";
import { itemsBetween } from "../../text/order";
import type { Span } from "../../text/span";
import { INSERTION, SQL_TAG, WHOLE_SITE, type StringOrigin } from "./guest/api";
import type { Chunk } from "./sqlx-code";

/** What an id stands for. Its offsets are those of the code that was parsed, which may recur in many files. */
interface SiteText extends Span {
  readonly parts: readonly (StringPart & { readonly runs: readonly TextRun[] })[];
}

interface ParsedSite {
  readonly site: StringSite;
  readonly texts: readonly SiteText[];
}

interface PlacedSite {
  readonly written: SiteText;
  readonly path: string;
  /** From its offsets to those of the file. */
  readonly shift: number;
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
  private readonly sites = new Map<number, PlacedSite>();
  private nextId = 0;
  private readonly latest = new Map<string, Instrumented>();
  private readonly sitesByCode = new Map<string, readonly ParsedSite[]>();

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
    const chunks: Chunk[] = [];
    for (const chunk of plainChunks()) {
      const { source, text } = chunk;
      const inChunk = source === undefined ? [] : within(regions, { start: source, end: source + text.length });
      const insertions: Insertion[] = [];
      for (const region of inChunk) this.addInsertions(insertions, file, region);
      if (source === undefined || insertions.length === 0) chunks.push(chunk);
      else addWithInsertions(chunks, text, source, insertions);
    }
    if (this.nextId > start) this.latest.set(file.path, { text: file.text, chunks, ids: { start, end: this.nextId } });
    else this.latest.delete(file.path);
    return chunks;
  }

  mapOf(origins: readonly StringOrigin[]): ScriptMap | undefined {
    const files = new Map<string, number>();
    const nodes: number[] = [];
    for (const [id, index, offset, start, end] of origins) {
      const placed = this.sites.get(id);
      if (!placed) continue;
      const { written, path, shift } = placed;
      const add = (kind: (typeof NODE_KINDS)[number], from: number, to: number, source: Span): void => {
        const file = getOrCreate(files, path, () => files.size);
        if (from < to) nodes.push(NODE_KINDS.indexOf(kind), from, to, file, source.start + shift, source.end + shift);
      };
      const part = index === WHOLE_SITE ? undefined : written.parts[index];
      if (part?.kind !== "text") add(part?.kind ?? "expression", start, end, part ?? written);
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

  /** By their offsets in the file. Code that does not parse stays as it is. */
  private addInsertions(insertions: Insertion[], { path, text }: TextFile, region: CodeRegion): void {
    const own = text.slice(region.start, region.end);
    const [code, shift] = region.kind === "expression" ? [`[${own}\n]`, region.start - 1] : [own, region.start];
    const isShort = code.length <= MOST_REPEATED_CHARACTERS;
    for (const { site, texts } of isShort ? getOrCreate(this.sitesByCode, code, () => sitesIn(code)) : sitesIn(code)) {
      for (const { start, end, text, order } of insertionsFor(site, this.nextId))
        insertions.push({ start: start + shift, end: end + shift, text, order });
      for (const written of texts) this.sites.set(this.nextId++, { written, path, shift });
    }
  }
}

function sitesIn(code: string): ParsedSite[] {
  const program = parseScript(code);
  return (typeof program === "number" ? [] : stringSitesOf(program, code)).map((site) => {
    const parts = site.parts.map((part) => ({
      ...part,
      runs: part.kind === "text" ? textRunsOf(code, part, site.kind !== "raw_template") : [],
    }));
    const textOf = ({ start, end }: Span, parts: SiteText["parts"]): SiteText => ({ start, end, parts });
    // Each key is a string of its own.
    return { site, texts: site.kind === "keys" ? parts.map((part) => textOf(part, [part])) : [textOf(site, parts)] };
  });
}

/** Of sorted regions. */
function within(regions: readonly CodeRegion[], { start, end }: Span): CodeRegion[] {
  return itemsBetween(regions, start, end, (region) => region.start).filter((region) => region.end <= end);
}

/** The methods are those of `StringRecorder`. */
function insertionsFor(site: StringSite, id: number): Insertion[] {
  const call = (method: string, more?: string): string => `${SQL_TAG}.strings.${method}(${id}${more ? `,${more}` : ""}`;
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

function addWithInsertions(result: Chunk[], text: string, source: number, insertions: Insertion[]): void {
  const slice = (start: number, end: number): string => text.slice(start - source, end - source);
  let copiedTo = source;
  const copy = (end: number): void => {
    if (end > copiedTo) result.push({ text: slice(copiedTo, end), source: copiedTo });
  };
  for (const each of insertions.sort((a, b) => a.start - b.start || a.order - b.order)) {
    copy(each.start);
    result.push({ text: `${INSERTION.opener}${each.text}${INSERTION.closer}${slice(each.start, each.end)}*/` });
    copiedTo = each.end;
  }
  copy(source + text.length);
}
