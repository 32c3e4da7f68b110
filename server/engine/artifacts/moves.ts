import type { ArtifactFolder } from './folder';
import { pinEarlier } from './pins';
import { expectArtifact, noteWritten, produceArtifact } from './produce';
import { bringInput, readSource } from './sources';

/** All by which artifacts reach a folder, a bucket or the database. A rehearsal has its own. */
export const REAL_MOVES = {
  pinEarlier,
  expectArtifact,
  noteWritten,
  produceArtifact,
  readSource,
  bringInput,
  restore: (folder: ArtifactFolder, ...what: Parameters<ArtifactFolder['restore']>) => folder.restore(...what),
};

export type ArtifactMoves = typeof REAL_MOVES;
