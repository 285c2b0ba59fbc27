// The places in the project's code that make strings, by id. With them, what the guest finds becomes a source map.
import { NODE_KINDS, type ScriptMap } from "../../project/script-map";
import type { StringPart } from "../../sqlx/javascript/string-sites";
import type { TextRun } from "../../sqlx/javascript/text-runs";
import { getOrCreate } from "../../text/maps";
import type { Span } from "../../text/span";
import { WHOLE_SITE, type StringOrigin } from "./guest/api";

/** What an id stands for. Its offsets are those of the code that was parsed, which may recur in many files. */
export interface SiteText extends Span {
  readonly parts: readonly (StringPart & { readonly runs: readonly TextRun[] })[];
}

interface PlacedSite {
  readonly written: SiteText;
  readonly path: string;
  /** From its offsets to those of the file. */
  readonly shift: number;
}

export class SiteTable {
  nextId = 0;
  private readonly sites = new Map<number, PlacedSite>();

  /** Gives the id of the first. The others follow it. */
  add(texts: readonly SiteText[], path: string, shift: number): number {
    for (const written of texts) this.sites.set(this.nextId++, { written, path, shift });
    return this.nextId - texts.length;
  }

  delete(ids: Span): void {
    for (let id = ids.start; id < ids.end; id++) this.sites.delete(id);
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
}
