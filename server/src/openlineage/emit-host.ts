import type { GoogleCredentials, Http } from "../project/network";
import type { Clock } from "../sources/retry";
import type { ConfigLocations } from "./config/client-config";
import type { Repository } from "./events/source-location";

/** All that emitting needs from outside the project. The shells provide it. */
export interface EmitHost extends ConfigLocations {
  /** The project's folder, where undelivered events are kept. */
  readonly root: string;
  readonly clock: Clock;
  readonly http: Http;
  readonly googleCredentials: (keyFile?: string) => GoogleCredentials;
  readonly repository: () => Promise<Repository | undefined>;
  /** Where the console transport writes. */
  readonly print: (line: string) => Promise<void> | void;
  /** For what the user should know although the work goes on. */
  readonly note: (message: string) => void;
}
