import { homedir } from "node:os";
import { checkoutOf } from "../host/git";
import { googleCredentials } from "../host/google-credentials";
import { createHttp } from "../host/http";
import type { Surroundings } from "../openlineage/surroundings";
import { SYSTEM_CLOCK } from "../sources/retry";

const http = createHttp(process.env);

/** The real world, for the language server and the command line alike. */
export function emitSurroundings(shell: Pick<Surroundings, "root" | "folders" | "print" | "note">): Surroundings {
  return {
    ...shell,
    environment: process.env,
    home: homedir(),
    clock: SYSTEM_CLOCK,
    http,
    googleCredentials: (keyFile) => googleCredentials(process.env, keyFile),
    repository: () => checkoutOf(shell.root),
  };
}
