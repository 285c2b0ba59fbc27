import { runCli } from "../../support/cli";

export const emit = (root, args, env) => runCli(["emit", ...args], { cwd: root, env });
export const jsonLines = (text) => text.split("\n").filter(Boolean).map(JSON.parse);
