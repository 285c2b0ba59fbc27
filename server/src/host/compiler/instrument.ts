// Makes a script tell the guest of each string that it makes.
import { codeOf, parseScript, type CodeRegion, type TextFile } from "../../sqlx/javascript/code";
import { stringSitesOf, type StringSite } from "../../sqlx/javascript/string-sites";
import { textRunsOf } from "../../sqlx/javascript/text-runs";
import { getOrCreate } from "../../text/maps";
import { itemsBetween } from "../../text/order";
import type { Span } from "../../text/span";
import { INSERTION, SQL_TAG } from "./guest/api";
import { SiteTable, type SiteText } from "./site-table";
import type { Chunk } from "./sqlx-code";

interface ParsedSite {
  readonly site: StringSite;
  readonly texts: readonly SiteText[];
}

/** At one offset, what ends goes before an operator, and that before what begins, the outermost first. */
interface Insertion extends Span {
  readonly text: string;
  readonly order: number;
}

interface Instrumented {
  readonly text: string;
  /** Absent where the file runs the code of its skeleton. */
  readonly chunks: readonly Chunk[] | undefined;
  readonly ids: Span;
}

/** Gives the code for the id of a site's first text. */
type Numbering = (texts: readonly SiteText[], shift: number) => string;

const PLAIN_REF = /^\s*(ref|self|resolve)\([^()]*\)\s*$/;
/** Short code, such as a call of an include, tends to recur in many files. */
const MOST_REPEATED_CHARACTERS = 200;

export class Instrumenter {
  readonly sites = new SiteTable();
  private readonly latest = new Map<string, Instrumented>();
  private readonly sitesByCode = new Map<string, readonly ParsedSite[]>();

  /** The same chunks for the same text. The sites of a file's earlier version are forgotten. */
  instrument(file: TextFile, plainChunks: () => readonly Chunk[]): readonly Chunk[] {
    const known = this.latest.get(file.path);
    if (known?.text === file.text && known.chunks) return known.chunks;
    const start = this.sites.nextId;
    const idOf: Numbering = (texts, shift) => String(this.sites.add(texts, file.path, shift));
    const chunks = this.withInsertions(file, plainChunks(), idOf);
    this.replace(file, start, chunks);
    return chunks;
  }

  /** For a skeleton. Each file that runs it counts the sites from its own first one. */
  instrumentShared(skeleton: TextFile, plainChunks: readonly Chunk[]): readonly Chunk[] {
    let count = 0;
    const idOf: Numbering = (texts) => {
      const id = `${SQL_TAG}.firstSite+${count}`;
      count += texts.length;
      return id;
    };
    return this.withInsertions(skeleton, plainChunks, idOf);
  }

  /** For a file that runs the code of its skeleton, which has the same sites in the same order. */
  firstSiteOf(file: TextFile): number {
    const known = this.latest.get(file.path);
    if (known?.text === file.text) return known.ids.start;
    const start = this.sites.nextId;
    for (const region of regionsOf(file)) {
      const { sites, shift } = this.parsed(file, region);
      for (const { texts } of sites) this.sites.add(texts, file.path, shift);
    }
    this.replace(file, start, undefined);
    return start;
  }

  /** The file's sites are now those that were added from `start` on. */
  private replace({ path, text }: TextFile, start: number, chunks: Instrumented["chunks"]): void {
    const earlier = this.latest.get(path);
    if (earlier) this.sites.delete(earlier.ids);
    const end = this.sites.nextId;
    if (end > start) this.latest.set(path, { text, chunks, ids: { start, end } });
    else this.latest.delete(path);
  }

  private withInsertions(file: TextFile, plainChunks: readonly Chunk[], idOf: Numbering): readonly Chunk[] {
    const regions = regionsOf(file);
    if (regions.length === 0) return plainChunks;
    const chunks: Chunk[] = [];
    for (const chunk of plainChunks) {
      const { source, text } = chunk;
      const inChunk = source === undefined ? [] : within(regions, { start: source, end: source + text.length });
      const insertions: Insertion[] = [];
      for (const region of inChunk) {
        const { sites, shift } = this.parsed(file, region);
        for (const { site, texts } of sites)
          for (const { start, end, text, order } of insertionsFor(site, idOf(texts, shift)))
            insertions.push({ start: start + shift, end: end + shift, text, order });
      }
      if (source === undefined || insertions.length === 0) chunks.push(chunk);
      else addWithInsertions(chunks, text, source, insertions);
    }
    return chunks;
  }

  /** `shift` leads from their offsets to those of the file. Code that does not parse has none. */
  private parsed({ text }: TextFile, region: CodeRegion): { sites: readonly ParsedSite[]; shift: number } {
    const own = text.slice(region.start, region.end);
    const [code, shift] = region.kind === "expression" ? [`[${own}\n]`, region.start - 1] : [own, region.start];
    const isShort = code.length <= MOST_REPEATED_CHARACTERS;
    return { sites: isShort ? getOrCreate(this.sitesByCode, code, () => sitesIn(code)) : sitesIn(code), shift };
  }
}

/** Most SQLX files have only refs, and need not be parsed. */
function regionsOf(file: TextFile): CodeRegion[] {
  return codeOf(file).filter(
    ({ kind, start, end }) => kind !== "config" && !PLAIN_REF.test(file.text.slice(start, end)),
  );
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
function insertionsFor(site: StringSite, id: string): Insertion[] {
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
