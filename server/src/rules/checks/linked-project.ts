import { CONFIG_FILE } from "../../project/config";
import type { Rule } from "../rule";

export const linkedProject: Rule = {
  code: "linked-project",
  severity: "warning",
  docs: {
    what: "A project that `projects` names in `sqlx-lineage.yaml` is missing, or does not compile.",
    why: "Its tables count as unknown, so a wrong column or a lost policy tag goes unreported.",
    example: { [CONFIG_FILE]: "projects:\n  - ../platform" },
    fix: "Check it out at that path, mend it, or take it off the list.",
  },

  checkProject: ({ compiled }) => [...compiled.linkProblems],
};
