// What SQL can call, as the editor describes it: BigQuery's functions and the project's own routines.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { sameName } from "../../graph/column-path";
import { sqlTextAt } from "../../semantics/locate";
import { statementsIn } from "../../semantics/syntax";
import { findAll } from "../../sql/visit";
import { uniqueBy } from "../../text/maps";
import { memoize } from "../../text/memoize";
import { encloses, type Span } from "../../text/span";
import { functionNamed, type FunctionDefinition } from "../../types/functions";
import { parseSignatures, type Parameter, type Signature } from "../../types/signature";
import { readableTypeName } from "../../types/spelling";
import { UNKNOWN } from "../../types/type";

export interface Callable {
  /** Of a permanent routine, its id. */
  readonly name: string;
  readonly kind: FunctionDefinition["kind"] | "procedure";
  readonly help: string | undefined;
  readonly forms: readonly Form[];
  /** The action that creates a permanent routine. */
  readonly creator?: AnalyzedAction;
}

export interface Form {
  readonly parameters: readonly FormParameter[];
  readonly result: string | undefined;
}

export interface FormParameter {
  readonly name: string;
  readonly label: string;
  readonly repeats?: boolean;
  /** The keywords that can stand here, such as date parts. */
  readonly words?: readonly string[];
}

export function formLabel({ name }: Callable, { parameters, result }: Form): string {
  return `${name}(${parameters.map(({ label }) => label).join(", ")})${result ? ` → ${result}` : ""}`;
}

/** `path` has the unquoted parts of the name, as a call in the action's SQL spells it. */
export function callableNamed(
  snapshot: Snapshot,
  action: AnalyzedAction,
  path: readonly string[],
): Callable | undefined {
  const name = path.join(".").replace(/^SAFE\./i, "");
  const temporary = temporaryRoutinesOf(action).find((each) => sameName(each.name, name));
  const definition = functionNamed(name.toUpperCase());
  if (temporary) return temporary;
  if (definition) return definition.kind === "operator" ? undefined : builtIn(definition);
  const ids = [name, `${snapshot.compiled.defaults.database}.${name}`];
  return projectRoutinesOf(snapshot).find((routine) => ids.includes(routine.name));
}

export const builtIn = memoize(({ name, kind, help, forms }: FunctionDefinition): Callable => ({
  name,
  kind,
  help,
  forms: forms.map(formOf),
}));

/** A form of the catalog can stand for several signatures, whose types are shown as alternatives. */
function formOf(text: string): Form {
  const signatures = parseSignatures(text);
  const either = (typesOf: (signature: Signature) => readonly (string | undefined)[]): string =>
    [...new Set(signatures.flatMap(typesOf))].filter(Boolean).join("|");
  const parameters = (signatures[0]?.parameters ?? []).map((parameter, at): FormParameter => {
    const { name, accepts, optional, repeats, lambda } = parameter;
    const types = either(({ parameters }) => typeNamesOf(parameters[at] ?? parameter));
    const label = [name, lambda && "->", types, repeats && "…"].filter(Boolean).join(" ");
    return {
      name,
      label: optional ? `[${label}]` : label,
      repeats,
      ...(accepts.kind === "keyword" && { words: accepts.words }),
    };
  });
  const written = text.slice(text.indexOf(")") + 1).trim();
  const result = /\bT\b/.test(written) ? written : either(({ result }) => [readableTypeName(result(UNKNOWN))]);
  return {
    parameters: signatures[0]?.open ? [...parameters, { name: "", label: "…", repeats: true }] : parameters,
    result: written.startsWith("TABLE") ? "TABLE" : result,
  };
}

function typeNamesOf({ accepts }: Parameter): (string | undefined)[] {
  if (accepts.kind === "types") return accepts.types.map((type) => readableTypeName(type));
  if (accepts.kind === "template") return [accepts.inArray ? "ARRAY<T>" : "T"];
  return accepts.kind === "step" ? ["INTERVAL"] : [];
}

export const projectRoutinesOf = memoize((snapshot: Snapshot): Callable[] =>
  snapshot.actions.flatMap((action) => {
    const created = action.resolution.writes.filter(({ object, how }) => object === "routine" && how === "create");
    return created.flatMap(({ table, at }) => {
      const routine = routinesIn(action).find(({ piece, span }) => piece === at.piece && encloses(span, at));
      const help = table === action.id ? action.compiled.config.description : undefined;
      return routine ? { ...routine.callable, name: table, help, creator: action } : [];
    });
  }),
);

export function temporaryRoutinesOf(action: AnalyzedAction): Callable[] {
  if (!action.compiled.sql.some(({ text }) => /\bfunction\b/i.test(text))) return [];
  const temporary = routinesIn(action).flatMap(({ isTemporary, callable }) => (isTemporary ? callable : []));
  return uniqueBy(temporary, ({ name }) => name);
}

const KINDS = {
  function: "scalar",
  aggregate_function: "aggregate",
  table_function: "table",
  procedure: "procedure",
} as const;

const routinesIn = memoize((action: AnalyzedAction) =>
  statementsIn(action).flatMap((statements, piece) =>
    findAll(statements, "create_routine").map(({ name, object, parameters, returns, temporary }) => {
      const textOf = ({ start, end }: Span): string => sqlTextAt(action, { piece, start, end }).replace(/\s+/g, " ");
      const form: Form = {
        parameters: parameters.map((each) => ({ name: each.name?.name ?? "", label: textOf(each) })),
        result: returns && textOf(returns),
      };
      const written = name.parts.map((part) => part.name).join(".");
      const callable: Callable = { name: written, kind: KINDS[object], help: undefined, forms: [form] };
      return { piece, span: name, isTemporary: temporary, callable };
    }),
  ),
);
