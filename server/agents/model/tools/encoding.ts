const SNIFFED_BYTES = 8_192;

/** The encoding of a file that starts with `bytes`, or nothing if it is binary. */
export function encodingOf(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return bytes.subarray(0, SNIFFED_BYTES).includes(0) ? undefined : 'utf-8';
}
