import { expect, test } from "vitest";
import * as z from "zod";
import { GoogleApi } from "../../server/src/openlineage/invocation/google-api";
import { Api } from "../../server/src/sources/rest";
import { fastClock, NOW } from "../openlineage/support/host";

const busy = (after) => ({ status: 429, headers: { "retry-after": after }, text: "" });
const OK = { status: 200, headers: {}, text: "{}" };

test("reading an invocation waits as Retry-After says", async () => {
  const [replies, clock] = [[busy("7"), OK], fastClock()];
  const api = new GoogleApi(
    "http://127.0.0.1",
    { headersFor: async () => ({}) },
    { http: async () => replies.shift(), clock },
  );
  expect(await api.get("v1")).toEqual({});
  expect(clock.now() - NOW).toBe(7000);
});

test.each([
  ["0", 2],
  ["3600", 1],
])("an import that is told to wait %s seconds asks %i times", async (after, requests) => {
  const replies = [busy(after), OK];
  await new Api("CDAP", async () => replies.shift()).read(z.object({}), ["v3"]).catch(() => undefined);
  expect(2 - replies.length).toBe(requests);
});
