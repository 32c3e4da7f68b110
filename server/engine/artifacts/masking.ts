import type { Bytes } from '@/server/platform/blobs';
import type { Vault } from '@/server/platform/secrets/vault';

type Swap = [from: Buffer, to: Buffer];

/** Shorter texts turn up by chance in any large file. */
const MIN_SECRET_BYTES = 6;

function swapsOf(vault: Vault | undefined): Swap[] {
  const swaps = (vault?.references ?? []).map(([reference, text]): Swap => [Buffer.from(text), Buffer.from(reference)]);
  return swaps.filter(([text]) => text.length >= MIN_SECRET_BYTES);
}

/** Puts references in the place of secrets, in bytes of any kind. */
export function concealed(source: Bytes, vault: Vault | undefined): Bytes {
  const swaps = swapsOf(vault);
  // A vault always has the swap that escapes its marker, which alone is no reason to change a file.
  return swaps.length > 1 ? swapped(source, swaps) : source;
}

export function revealed(source: Bytes, vault: Vault | undefined): Bytes {
  return swapped(
    source,
    swapsOf(vault).map(([text, reference]) => [reference, text]),
  );
}

/** From the left, and the longest first. What may be the start of a match waits for the next piece. */
async function* swapped(source: Bytes, swaps: Swap[]): AsyncGenerator<Uint8Array> {
  const longestFirst = swaps.toSorted(([a], [b]) => b.length - a.length);
  const reach = (longestFirst[0]?.[0].length ?? 1) - 1;
  let held: Buffer = Buffer.alloc(0);

  function take(bytes: Buffer, end: number): Buffer {
    const matches = longestFirst.map(([from, to]) => ({ from, to, at: bytes.indexOf(from) }));
    const pieces: Buffer[] = [];
    for (let done = 0; ; ) {
      let first: (typeof matches)[number] | undefined;
      for (const match of matches) {
        if (match.at >= 0 && match.at < done) match.at = bytes.indexOf(match.from, done);
        if (match.at >= 0 && match.at < (first?.at ?? end)) first = match;
      }
      if (!first) {
        held = bytes.subarray(Math.max(done, end));
        const rest = bytes.subarray(done, Math.max(done, end));
        return pieces.length > 0 ? Buffer.concat([...pieces, rest]) : rest;
      }
      pieces.push(bytes.subarray(done, first.at), first.to);
      done = first.at + first.from.length;
    }
  }

  for await (const piece of source) {
    const bytes = Buffer.concat([held, piece]);
    yield take(bytes, bytes.length - reach);
  }
  yield take(held, held.length);
}
