import { buffer } from 'node:stream/consumers';
import { fileNameOf, PREVIOUS, type StoredArtifact } from '@/lib/artifacts/artifact';
import { copyPath } from '@/lib/artifacts/copies';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { RUN_STATUSES } from '@/lib/run/status';
import type { RunContext } from '../run-context';

/** A run that is under way counts, so that those which it starts can read what it has stored. */
const SOUND_STATUSES = RUN_STATUSES.filter((status) => status !== 'failed' && status !== 'cancelled');

/** Takes what the run reads of earlier runs, once, so that every step and every worker sees the same. */
export async function pinEarlier(run: RunContext, pins: string[]): Promise<void> {
  if (pins.length === 0 || run.state.artifacts?.isPinned) return;
  const found: StoredArtifact[] = [];
  for (const pin of pins) {
    const artifact = await find(run, pin);
    if (artifact) found.push(await lent(run, pin, artifact));
  }
  for (const artifact of found) run.recorder.record({ type: 'artifact.stored', artifact });
  run.recorder.record({ type: 'artifacts.pinned' });
}

function find({ engine, snapshot, cause }: RunContext, pin: string): Promise<StoredArtifact | undefined> {
  const { environment = DEFAULT_ENVIRONMENT } = cause;
  const cut = pin.lastIndexOf('/');
  return cut < 0
    ? engine.artifacts.newest(snapshot.routine.name, pin.slice(0, -PREVIOUS.length), ['succeeded'], environment)
    : engine.artifacts.newest(pin.slice(0, cut), pin.slice(cut + 1), SOUND_STATUSES, environment);
}

/** The references in it are to another run's secrets, and stay references. */
async function lent({ engine }: RunContext, name: string, earlier: StoredArtifact): Promise<StoredArtifact> {
  const { step, isMasked, ...artifact } = earlier;
  if (earlier.type !== 'memory') return { ...artifact, name, path: copyPath(earlier.sha256, fileNameOf(earlier)) };
  const text = (await buffer(engine.artifacts.blobs.read(earlier.sha256))).toString();
  return { ...artifact, name, value: earlier.isJson ? JSON.parse(text) : text };
}
