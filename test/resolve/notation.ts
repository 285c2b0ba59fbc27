// Writes what the resolver finds in the notation of fixtures/README.md.
import { shortTypeName } from "../../server/src/types/spelling";
import { elementOf, fieldsIn } from "../../server/src/types/type";

const SHORT = { IDENTITY: "", TRANSFORMATION: ":T", AGGREGATION: ":A" };

const line = (...words) => words.flat().filter(Boolean).join(" ");
export const nameOf = ({ table, column }) => (column ? `${table}.${column}` : table);
const source = (each) => `${nameOf(each)}${SHORT[each.subtype] ?? `:${each.subtype}`}${each.masking ? "#" : ""}`;
const candidate = (each) => `?${source(each)}`;

export const textAt = (sql, { piece, start, end }) => sql.pieces[piece].text.slice(start, end).replace(/\s+/g, " ");

export function lineageLines(resolution) {
  const outputs = resolution.outputs.flatMap((output) => tableLines(output).map((text) => `${output.table}: ${text}`));
  return [...tableLines(resolution), ...outputs];
}

function tableLines({ columns, stars, influences, candidates = [] }) {
  const starsAt = (at) => stars.filter(({ position }) => position === at).map(starLine);
  const rows = [...influences.map(source), ...candidates.map(candidate)];
  return [
    ...columns.flatMap((column, at) => [...starsAt(at), ...columnLines(column, "")]),
    ...starsAt(columns.length),
    ...(rows.length > 0 ? [line("rows =", rows)] : []),
  ];
}

function columnLines({ name, sources, fields = [], unknown, candidates = [] }, prefix) {
  return [
    line(`${prefix}${name} =`, sources.map(source), unknown && "?", candidates.map(candidate)),
    ...fields.flatMap((field) => columnLines(field, `${prefix}${name}.`)),
  ];
}

function starLine({ from, except, pairedWith = [], unknown }) {
  const paired = pairedWith.map((each) => `+${nameOf(each)}`);
  return line(
    "* =",
    from.map(source),
    except.map((name) => `-${name}`),
    paired,
    unknown && "?",
  );
}

export function faultLines(sql, { problems, gaps }) {
  return [
    ...problems.map(({ kind, at }) => line("problem", kind, kind !== "syntax" && textAt(sql, at))),
    ...gaps.map(({ reason }) => line("gap", reason)),
  ];
}

export function schemaText({ columns, open, absent = [] }) {
  const described = columns.map(({ name, type }) => {
    const fields = fieldsIn(type);
    const element = fields ? `<${schemaText(fields)}>` : (shortTypeName(elementOf(type)) ?? "");
    return type.kind === "array" ? `${name}:[${element}]` : element ? `${name}:${element}` : name;
  });
  return line(
    described,
    open && "...",
    absent.map((name) => `-${name}`),
  );
}

/** The steps behind some last ones, nearest first. */
export function chainText(sql, last) {
  const steps = new Set(last);
  for (const step of steps) for (const input of step.inputs) steps.add(input);
  return [...steps].map(({ at }) => textAt(sql, at)).join(" < ");
}
