import type { Rule } from "../rule";

export const compileError: Rule = {
  code: "compile-error",
  severity: "error",
  docs: {
    what: "A file does not compile: a fault in its JavaScript or its config, a missing package, a duplicate name, or a time or memory limit.",
    why: "Dataform runs nothing while any file fails. Here the fault costs that file alone.",
    example: { "definitions/orders.sqlx": 'config { type: "table" }\nSELECT ${taxRate} AS tax' },
    fix: "The message names the cause. A config key that only the project's pinned core may accept is shown as information.",
  },

  checkProject: ({ compiled }) => [
    ...(compiled.warning ? [{ ...compiled.warning, atMost: "warning" as const }] : []),
    ...compiled.problems.map(({ kind, file, span, message }) => ({
      file,
      span,
      message,
      atMost: kind === "ignored_key" ? ("info" as const) : undefined,
    })),
  ],
};
