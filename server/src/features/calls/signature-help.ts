// The parameters of the call that the cursor is in.
import type { Cursor } from "../../semantics/cursor";
import { openBrackets, sqlBefore, type OpenBracket } from "./call-site";
import { callableNamed, formLabel, type Form } from "./callable";

export interface SignatureHelp {
  readonly help: string | undefined;
  /** `active` is the parameter of the cursor's argument, or -1 if the form has none. */
  readonly forms: readonly { readonly label: string; readonly parameters: readonly Range[]; readonly active: number }[];
  /** The first form that has room for that argument. */
  readonly active: number;
}

/** In the label. */
type Range = readonly [start: number, end: number];

export function signatureHelpAt(cursor: Cursor): SignatureHelp | undefined {
  const sql = sqlBefore(cursor);
  if (!sql) return undefined;
  for (const bracket of openBrackets(sql)) {
    const callable = callableNamed(cursor.snapshot, sql.action, bracket.path);
    if (!callable) continue;
    const forms = callable.forms.map((form) => {
      let end = callable.name.length - 1;
      const parameters = form.parameters.map(({ label }): Range => [end + 2, (end += 2 + label.length)]);
      return { label: formLabel(callable, form), parameters, active: parameterAt(form, bracket) };
    });
    const active = Math.max(
      forms.findIndex((form) => form.active >= 0),
      0,
    );
    return { help: callable.help, forms, active };
  }
  return undefined;
}

export function parameterAt({ parameters }: Form, { position, named }: OpenBracket): number {
  if (named !== undefined) return parameters.findIndex(({ name }) => name.toLowerCase() === named.toLowerCase());
  if (position < parameters.length) return position;
  const first = parameters.findIndex(({ repeats }) => repeats);
  const count = parameters.filter(({ repeats }) => repeats).length;
  return first < 0 ? -1 : first + ((position - first) % count);
}
