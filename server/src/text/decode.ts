// Bytes are UTF-8, unless a byte order mark says UTF-16, as in a file that PowerShell wrote. The mark is left out.
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

export async function* decodeChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
    yield decoder.decode(bytes, { stream: true });
  }
}
