import type { PastRun } from '@/lib/replay/past-run';
import { type Detail, type Family, familyOf, stepsOf } from '@/lib/replay/recording';
import { secretsNotSeen } from '@/lib/replay/secrets';
import { pathChanges } from '@/lib/replay/verdict';
import { type RehearsalOptions, rehearse } from '@/server/engine/rehearsal/rehearse';
import type { Engine } from '@/server/engine/run-context';
import { Recording } from './stand-in';

export const MAX_SECONDS_A_RUN = 30;

interface Reproduction {
  recording: Recording;
  baseline: Family;
  options: RehearsalOptions;
  detail: Detail;
  /** The optional secrets that the run did not have. */
  unset: string[];
}

/**
 * Rehearses a run's own definitions on its record, in each way that the record can be read, until they take the real
 * path. If they never do, it gives the step at which they leave it.
 */
export async function reproduce(
  engine: Engine,
  past: PastRun,
  signal: AbortSignal,
): Promise<Reproduction | { leavesAt: string | null }> {
  const { trigger, triggerData, environment, state, snapshot, inputs } = past;
  const real = familyOf(past);
  const unseen = secretsNotSeen(real);
  let leavesAt: string | null = null;
  for (const unset of unseen.length > 0 ? [unseen, []] : [[]]) {
    const secrets = Object.fromEntries(unset.map((name) => [name, null]));
    const options = { trigger, triggerData, environment, secrets, startAt: state.startedAt, signal };
    for (const detail of ['all', 'last'] as const) {
      if (signal.aborted) return { leavesAt };
      const recording = new Recording(real, detail);
      const { family: baseline, state: again } = await rehearse(engine, snapshot, inputs, recording.asItWas, options);
      const [change] = pathChanges(stepsOf(real), stepsOf(baseline));
      if (!change && again.status === state.status) return { recording, baseline, options, detail, unset };
      leavesAt = change?.step ?? null;
    }
  }
  return { leavesAt };
}
