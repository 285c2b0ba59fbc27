// Makes a script tell the guest of each string that it makes, and turns what the guest then finds into a source map.
import { NODE_KINDS, type ScriptMap } from "../../project/script-map";
import { parseScript } from "../../sqlx/javascript/code";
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

export class Instrumenter {
  private readonly sites: Site[] = [];

  /** Only the strings that lie in `regions` of the file are noted. A script that does not parse stays as it is. */
  instrument(path: string, text: string, chunks: readonly Chunk[], regions: readonly Span[]): readonly Chunk[] {
    const code = chunks.map((chunk) => chunk.text).join("");
    const program = parseScript(code);
    if (typeof program === "number") return chunks;
    let length = 0;
    const placed = chunks.map((chunk) => ({ ...chunk, start: length, end: (length += chunk.text.length) }));
    const insertions = stringSitesOf(program, code).flatMap((site) => {
      const chunk = placed[lastIndexAtOrBefore(placed, site.start, ({ start }) => start)];
      if (chunk?.source === undefined || site.end > chunk.end) return [];
      const shift = chunk.source - chunk.start;
      const inFile = <T extends Span>(span: T): T => ({ ...span, start: span.start + shift, end: span.end + shift });
      const { start, end } = inFile(site);
      const region = regions[lastIndexAtOrBefore(regions, start, (each) => each.start)];
      if (!region || end > region.end) return [];
      const parts = site.parts.map(inFile).map((part) => ({
        ...part,
        runs: part.kind === "text" ? textRunsOf(text, part, site.kind !== "raw_template") : [],
      }));
      const id = this.sites.length;
      // Each key is a string of its own.
      if (site.kind === "keys") for (const part of parts) this.sites.push({ ...part, path, parts: [part] });
      else this.sites.push({ path, start, end, parts });
      return insertionsFor(site, id);
    });
    insertions.sort((a, b) => a.start - b.start || a.order - b.order);
    return withInsertions(placed, insertions, code);
  }

  mapOf(origins: readonly StringOrigin[]): ScriptMap | undefined {
    const files = new Map<string, number>();
    const nodes: number[] = [];
    for (const [id, index, offset, start, end] of origins) {
      const site = this.sites[id];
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

function withInsertions(chunks: readonly (Chunk & Span)[], insertions: readonly Insertion[], code: string): Chunk[] {
  const result: Chunk[] = [];
  let next = 0;
  for (const chunk of chunks) {
    let copiedTo = chunk.start;
    const copy = (end: number): void => {
      const source = chunk.source === undefined ? undefined : chunk.source + copiedTo - chunk.start;
      if (end > copiedTo) result.push({ text: code.slice(copiedTo, end), source });
    };
    for (let each = insertions[next]; each && each.end <= chunk.end; each = insertions[++next]) {
      copy(each.start);
      result.push({ text: `${INSERTION.opener}${each.text}${INSERTION.closer}${code.slice(each.start, each.end)}*/` });
      copiedTo = each.end;
    }
    copy(chunk.end);
  }
  return result;
}
