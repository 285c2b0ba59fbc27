// The disk, network and git that an emit uses.
import { homedir } from "node:os";
import { checkoutOf } from "../host/git";
import { googleCredentials } from "../host/google-credentials";
import { createHttp } from "../host/http";
import type { EmitHost } from "../openlineage/emit-host";
import { SYSTEM_CLOCK } from "../sources/retry";

const http = createHttp(process.env);

/** The real network, clock and environment, for the language server and the command line alike. */
export function createEmitHost(shell: Pick<EmitHost, "root" | "folders" | "print" | "note">): EmitHost {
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
