import { CONFIG_FILE } from "../../project/config";
import { spanOfKey, yamlOf } from "../../project/settings";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { replace } from "../../project/object-edits";
import { didYouMean, nearest } from "../../text/spelling";

const CODE = "config-invalid";

/** `otherCodes` are those of all the other rules. */
export function configInvalid(otherCodes: readonly string[]): Rule<Fix> {
  const codes = [...otherCodes, CODE];
  return {
    code: CODE,
    severity: "error",
    docs: {
      what: "`sqlx-lineage.yaml` or a file under `.sqlx-lineage/` has a fault or cannot be read, or a rule code is unknown.",
      why: "The faulty part is left out, so the analysis runs without a setting or schema that you meant it to have.",
      example: { [CONFIG_FILE]: "rules:\n  hardcoded-tables: error" },
      fix: "Mend the file. For a misspelt rule code the quick fix offers the nearest one.",
    },

    checkProject(snapshot) {
      const file = snapshot.files.get(CONFIG_FILE);
      if (!file) return snapshot.fileProblems;
      const configured = Object.keys(snapshot.config.values.rules ?? {});
      const unknown = configured
        .filter((code) => !codes.includes(code))
        .map((code) => {
          const span = spanOfKey(yamlOf(file), ["rules", code]);
          const match = nearest(code, codes);
          const canRename = match && !configured.includes(match);
          const subject = canRename
            ? { title: `Change to "${match}"`, safe: false, edits: [replace(file, span, match)] }
            : undefined;
          return { file: file.path, span, message: `There is no rule "${code}".${didYouMean(match)}`, subject };
        });
      return [...snapshot.fileProblems, ...unknown];
    },

    fixes: (fix) => [fix],
  };
}
