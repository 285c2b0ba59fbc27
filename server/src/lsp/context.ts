// What each part of the server is given.
import type { ClientCapabilities, Connection, ServerCapabilities } from "vscode-languageserver/node";
import type { Workspace } from "./workspace";

export interface ServerContext {
  readonly connection: Connection;
  readonly workspace: Workspace;
  readonly client: ClientCapabilities;
  /** The client is our own extension, which understands the messages of protocol/. */
  readonly extended: boolean;
  readonly allowedProjects: readonly string[];
  /** Resolves once the client has said `initialized`. Before that, the server may ask nothing of it. */
  readonly initialized: Promise<void>;
}

/** Sets up the handlers of one part of the server, and gives the capabilities that they add. */
export type Registration = (context: ServerContext) => ServerCapabilities;
