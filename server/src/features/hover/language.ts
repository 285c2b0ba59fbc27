// Hovers about the languages themselves: a function of SQL, and a key of a config.
import type { Cursor } from "../../semantics/cursor";
import { callableAt } from "../calls/call-site";
import { formLabel } from "../calls/callable";
import { configSlotAt, keyIn } from "../config/slot";
import { code, codeBlock, paragraphs, text } from "./markdown";

export function functionHover(cursor: Cursor): string | undefined {
  const callable = callableAt(cursor);
  if (!callable) return undefined;
  const { forms, help, creator } = callable;
  return paragraphs([
    codeBlock("sql", forms.map((form) => formLabel(callable, form)).join("\n")),
    help && text(help),
    creator && code(creator.file.path),
  ]);
}

export function configHover(cursor: Cursor): string | undefined {
  const slot = configSlotAt(cursor);
  const word = slot?.token?.value;
  if (!slot || word === undefined) return undefined;
  const { help, choices = {} } = keyIn(slot, slot.valueOf ?? word) ?? {};
  const meanings = Object.entries(choices);
  if (slot.valueOf !== undefined) return meanings.flatMap(([name, meaning]) => (name === word ? text(meaning) : []))[0];
  const values = meanings.map(([name, meaning]) => `- ${code(name)}: ${text(meaning)}`);
  return help && paragraphs([text(help), values.join("\n")]);
}
