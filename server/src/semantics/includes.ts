// The project's JavaScript modules: the globals of includes/, and what `require` binds.
import { posix } from "node:path";
import type { ProjectFiles, SourceFile } from "../project/files";
import { bindingsOf, declarationOfName } from "../sqlx/javascript/bindings";
import { tokensOf } from "../sqlx/javascript/code";
import { type ScriptToken } from "../sqlx/javascript/tokens";
import { spanOf } from "../sqlx/values";
import { lastIndexAtOrBefore } from "../text/order";
import { touches, type Location } from "../text/span";
import type { Cursor, IncludeMention } from "./cursor";

export type ModuleMember = Pick<IncludeMention, "module" | "members">;

export function includeAt({ snapshot: { files }, file, offset }: Cursor): IncludeMention | undefined {
  const tokens = tokensOf(file);
  const index = wordAt(tokens, offset);
  const token = tokens[index ?? -1];
  if (!token || index === undefined) return undefined;
  const isRequired =
    token.kind === "string" && tokens[index - 1]?.kind === "(" && tokens[index - 2]?.value === "require";
  const module = isRequired ? requiredFile(files, file, token.value) : undefined;
  const found = module ? { module, members: [] } : memberAt(files, file, tokens, index);
  return found && { kind: "include", span: spanOf(token), ...found };
}

/** Where the file itself declares the JavaScript name under the cursor. */
export function localDeclarationAt({ file, offset }: Cursor): Location | undefined {
  const tokens = tokensOf(file);
  const index = wordAt(tokens, offset) ?? -1;
  const token = tokens[index];
  if (token?.kind !== "name" || isDot(tokens[index - 1]) || isKey(tokens, index)) return undefined;
  const span = declarationOfName(file, token.value, token);
  return span && { file: file.path, span };
}

function wordAt(tokens: readonly ScriptToken[], offset: number): number | undefined {
  const last = lastIndexAtOrBefore(tokens, offset, ({ start }) => start);
  return [last, last - 1].find((at) => {
    const token = tokens[at];
    return token && touches(token, offset) && (token.kind === "name" || token.kind === "string");
  });
}

/** As Dataform resolves it: from the file or, without a leading dot, from the project's root. */
export function requiredFile(files: ProjectFiles, from: SourceFile, specifier: string): SourceFile | undefined {
  const path = posix.join(specifier.startsWith(".") ? posix.dirname(from.path) : "", specifier);
  return ["", ".js", ".json", "/index.js"].map((ending) => files.get(path + ending)).find(Boolean);
}

/** What a dotted path of names means in a file, where that is in a module of the project. */
function memberNamed(
  files: ProjectFiles,
  file: SourceFile,
  [head = "", ...members]: readonly string[],
): ModuleMember | undefined {
  const binding = bindingsOf(file).get(head);
  if (binding === "local") return undefined;
  const module = binding ? requiredFile(files, file, binding.specifier) : files.get(`includes/${head}.js`);
  return module && { module, members: [...(binding?.members ?? []), ...members] };
}

function memberAt(
  files: ProjectFiles,
  file: SourceFile,
  tokens: readonly ScriptToken[],
  index: number,
): ModuleMember | undefined {
  const path: string[] = [];
  let at = index;
  for (; tokens[at]?.kind === "name"; at -= 2) {
    path.unshift(tokens[at]?.value ?? "");
    if (!isDot(tokens[at - 1])) return isKey(tokens, at) ? undefined : memberNamed(files, file, path);
  }
  const [callee, , specifier, closer] = tokens.slice(Math.max(at - 3, 0), at + 1);
  const isRequire =
    path.length > 0 && callee?.value === "require" && specifier?.kind === "string" && closer?.kind === ")";
  const module = isRequire ? requiredFile(files, file, specifier.value) : undefined;
  return module && { module, members: path };
}

function isDot(token: ScriptToken | undefined): boolean {
  return token?.kind === "." || token?.kind === "?.";
}

function isKey(tokens: readonly ScriptToken[], at: number): boolean {
  return tokens[at + 1]?.kind === ":" && ["{", ","].includes(tokens[at - 1]?.kind ?? "{");
}
