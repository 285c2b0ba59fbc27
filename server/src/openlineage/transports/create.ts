import type { Destination } from "../config/destination";
import { eventFor } from "../events/catalog-form";
import type { Surroundings } from "../surroundings";
import { GoogleTransport } from "./google";
import { httpTransport } from "./http";
import { consoleTransport, fileTransport } from "./local";
import type { Transport } from "./transport";

export function createTransport(destination: Destination, world: Surroundings): Transport {
  const transport = transportOf(destination, world);
  return {
    lanes: transport.lanes,
    send: (event, cancel) => transport.send(eventFor(event, destination.catalog), cancel),
  };
}

function transportOf(destination: Destination, world: Surroundings): Transport {
  switch (destination.type) {
    case "http":
      return httpTransport(destination, world.http);
    case "gcplineage":
      return new GoogleTransport(destination, world);
    case "file":
      return fileTransport(destination, world.clock.now);
    case "console":
      return consoleTransport(world.print);
  }
}
