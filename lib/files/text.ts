import { LIMITS, MEGABYTE } from '@/lib/limits';

export const NOT_UTF8 = 'This file is not UTF-8 text. Save it again with the encoding UTF-8.';
export const FILE_TOO_LARGE = `This file is larger than the limit of ${LIMITS.routineBytes / MEGABYTE} MB. Split it, or move data into files that a step reads.`;

const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Keeps the byte order mark, so that the text encodes to the same bytes. Gives nothing unless it is UTF-8. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = decoder.decode(bytes);
    // UTF-16 with no byte order mark is valid UTF-8, full of NULs.
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

export function sizeProblem(bytes: number): string | undefined {
  return bytes > LIMITS.routineBytes ? FILE_TOO_LARGE : undefined;
}

/** Why a file with this text could not be read back, if it could not. */
export function textProblem(text: string): string | undefined {
  const index = text.search(/[\0\p{Surrogate}]/u);
  if (index === -1) return sizeProblem(new TextEncoder().encode(text).length);
  const line = text.slice(0, index).split('\n').length;
  const code = text.charCodeAt(index).toString(16).toUpperCase().padStart(4, '0');
  return `Line ${line} holds the character U+${code}, which a routine's file cannot. Remove it.`;
}
