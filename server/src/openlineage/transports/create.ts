import type { Destination } from "../config/destination";
import { eventFor } from "../events/catalog-form";
import type { EmitHost } from "../emit-host";
import { GoogleTransport } from "./google";
import { httpTransport } from "./http";
import { consoleTransport, fileTransport } from "./local";
import type { Transport } from "./transport";

export function createTransport(destination: Destination, host: EmitHost): Transport {
  const transport = transportOf(destination, host);
  return {
    concurrency: transport.concurrency,
    send: (event, cancel) => transport.send(eventFor(event, destination.catalog), cancel),
  };
}

function transportOf(destination: Destination, host: EmitHost): Transport {
  switch (destination.type) {
    case "http":
      return httpTransport(destination, host.http);
    case "gcplineage":
      return new GoogleTransport(destination, host);
    case "file":
      return fileTransport(destination, host.clock.now);
    case "console":
      return consoleTransport(host.print);
  }
}
