// How a name that a table does not list passes through its open stars.
import { joinPath, pathBelow, sameName } from "./column-path";
import type { Column, Job, OpenStar, Output, Source } from "./model";
import { isLackedByShard } from "./wildcards";

export function starsThatMayHave(output: Output, name: string): OpenStar[] {
  return output.stars.filter((star) => !star.except.some((excepted) => sameName(excepted, name)));
}

/** The lineage of a column that exists in the table although `output` does not list it. */
export function columnBehindStars(job: Job, output: Output, name: string): Column {
  const sourcesOf = (star: OpenStar): Source[] =>
    star.from
      .map((source) => ({ ...source, column: joinPath(source.column, name) }))
      .filter((source) => !isLackedByShard(job, source));
  const stars = starsHolding(job, output, name);
  const [star] = stars;
  if (!star) {
    const unknown = output === job.own ? whyUnaccounted(job) : undefined;
    return { name, sources: [], ...(unknown && { unknown }) };
  }
  if (stars.length > 1) {
    const candidates = stars.flatMap(sourcesOf);
    return { name, sources: [], unknown: "More than one table of unknown schema may have it.", candidates };
  }
  const paired = star.pairedWith?.map(({ table }) => table).join(", ");
  const unknown = star.unknown ?? (paired && `It is paired by position with an unknown column of ${paired}.`);
  return { name, sources: sourcesOf(star), ...(unknown && { unknown }) };
}

/** A table has no name twice, so a star that the job's own SQL shows to have the name rules out the others. */
function starsHolding({ uses, shards }: Job, output: Output, name: string): OpenStar[] {
  const stars = starsThatMayHave(output, name);
  if (stars.length < 2) return stars;
  const isUsed = ({ table, column }: Source): boolean =>
    uses.some((use) => use.table === table && pathBelow(joinPath(column, name), use.column) !== undefined);
  const proved = stars.filter(
    ({ from }) => from.length > 0 && from.every((source) => shards?.has(source.table) || isUsed(source)),
  );
  return proved.length > 0 ? proved : stars;
}

/** A job that takes nothing from anywhere, such as a declaration, is where its columns begin. */
function whyUnaccounted({ gaps, reads }: Job): string | undefined {
  return gaps[0]?.message ?? (reads.length > 0 ? "The action does not show how this column is filled." : undefined);
}
