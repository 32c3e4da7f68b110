import { LIMITS, MEGABYTE } from '@/lib/limits';

/** An upload goes in pieces of this size, each a request of its own, so that no proxy's limit stops it. */
export const PIECE_BYTES = MEGABYTE;

export const overLimit = (subject: string): string =>
  `${subject} is over the limit of ${LIMITS.artifactBytes / MEGABYTE / 1024} GB.`;
