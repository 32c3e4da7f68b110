import { join } from 'node:path';
import type { StoredArtifact } from '@/lib/artifacts/artifact';
import { hashOfCopy } from '@/lib/artifacts/copies';
import { digestOf } from '@/server/platform/blobs';
import { realPathOf } from '@/server/platform/real-path';
import { confinementOf } from '../confinement/confinement';
import { type RunContext, workDirOf } from '../run-context';
import { bytesOf, factsOf, keepCopy, replaceFile, trimCopies } from './files';
import { concealed, revealed } from './masking';
import { placeOf } from './paths';

/** The files of a run's artifacts, in the folder where this worker runs its steps. */
export class ArtifactFolder {
  /** By path, a file that is known to hold a SHA-256, so that it is not hashed for every step. */
  readonly #known = new Map<string, string>();
  #isTrimmed = false;

  constructor(private readonly run: RunContext) {}

  async workDir(): Promise<string> {
    await this.run.workspace?.open(this.run);
    return workDirOf(this.run);
  }

  async place(path: string, use: { isFromData: boolean; writes: boolean }): Promise<string> {
    const workDir = await this.workDir();
    return placeOf(
      path,
      { workDir, dataDir: this.run.engine.dataDir, confinement: await confinementOf(this.run) },
      use,
    );
  }

  remember(real: string, stamp: string, sha256: string): void {
    this.#known.set(real, `${stamp} ${sha256}`);
  }

  /** Makes the file hold what was stored. With `ifMissing`, one that is there is left as it is. True if it wrote. */
  async restore(artifact: StoredArtifact, use: { isFromData: boolean; ifMissing?: boolean }, signal: AbortSignal) {
    const { path, sha256, isMasked, isExecutable } = artifact;
    if (path === undefined) return false;
    const { vault, engine } = this.run;
    const isCopy = hashOfCopy(path) !== undefined;
    const real = await this.place(path, { isFromData: use.isFromData || isCopy, writes: false });
    const facts = await factsOf(real);
    const holdsIt = async () => {
      const bytes = bytesOf(real, signal);
      return (await digestOf(isMasked ? concealed(bytes, vault) : bytes)).sha256 === sha256;
    };
    const isKnown = facts && this.#known.get(real) === `${facts.stamp} ${sha256}`;
    if (facts && use.ifMissing && !isCopy) return false;

    const isRight = facts && (isKnown || (await holdsIt()));
    if (isRight) this.remember(real, facts.stamp, sha256);
    else {
      // Under the name of its own content a copy replaces nothing, so a run that may not write there gets it too.
      const isLent = hashOfCopy(path) === sha256 && real === join(realPathOf(await this.workDir()) ?? '', path);
      if (!isLent) await this.place(path, { isFromData: use.isFromData || isCopy, writes: true });
      const stored = engine.artifacts.blobs.read(sha256);
      // Runs share a copy, so none may change it.
      const mode = (isCopy ? 0o444 : 0o666) | (isExecutable ? 0o111 : 0);
      this.remember(real, await replaceFile(real, isMasked ? revealed(stored, vault) : stored, signal, mode), sha256);
    }
    if (isCopy) await this.#keep(real);
    return !isRight && !isCopy;
  }

  async #keep(real: string): Promise<void> {
    await keepCopy(real);
    if (this.#isTrimmed) return;
    this.#isTrimmed = true;
    await trimCopies(await this.workDir());
  }
}
