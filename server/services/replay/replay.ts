import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '@/lib/json';
import { artifactChange } from '@/lib/replay/artifact-change';
import type { PastRun } from '@/lib/replay/past-run';
import { familyOf } from '@/lib/replay/recording';
import { DEFAULT_REPLAYED_RUNS, type Replay, type ReplayedRun, VERDICTS } from '@/lib/replay/replay';
import { holdsSecret } from '@/lib/replay/secrets';
import { type Judgement, judge, SAME } from '@/lib/replay/verdict';
import type { Routine, Snapshot } from '@/lib/routine/model';
import { readRunInputs } from '@/lib/routine/run-inputs';
import type { RunState } from '@/lib/run/state';
import type { RunEnding } from '@/lib/run/status';
import { rehearse } from '@/server/engine/rehearsal/rehearse';
import type { Engine } from '@/server/engine/run-context';
import type { App } from '../app';
import { pinModels } from '../launch/models';
import { snapshotOf } from '../launch/snapshot';
import { findDraft, type WantedDraft } from './draft';
import { lastRunsOf, readFamily } from './past-runs';
import { MAX_SECONDS_A_RUN, reproduce } from './reproduce';

/** One run after another, so that the server goes on answering in between. */
export async function replayDraft(
  app: App,
  wanted: WantedDraft & { last?: number },
  signal?: AbortSignal,
): Promise<Replay> {
  const { project, file } = await findDraft(app, wanted);
  const pinned = pinModels(project, file.routine);
  const runs: ReplayedRun[] = [];
  for (const id of await lastRunsOf(app, file.name, wanted.last ?? DEFAULT_REPLAYED_RUNS)) {
    await nextTurn();
    if (signal?.aborted) break;
    const past = await readFamily(app, id);
    const judgement = await replayRun(app.engine, past, snapshotOf(project, file, pinned, past.environment));
    runs.push({
      id,
      created_at: past.createdAt,
      version: past.version,
      status: past.state.status as RunEnding,
      ...judgement,
    });
  }
  const counts = VERDICTS.map((verdict) => [verdict, runs.filter((run) => run.verdict === verdict).length]);
  return { routine: file.name, runs, counts: Object.fromEntries(counts) };
}

async function replayRun(engine: Engine, past: PastRun, draft: Snapshot): Promise<Judgement> {
  const read = readRunInputs(draft.routine, inputsFor(draft.routine, past));
  if (!read.ok) {
    const error = { type: 'contract.input', message: read.problems.map(({ message }) => message).join(' ') };
    // A reference says nothing of whether its value fits.
    const isHidden = read.problems.every(
      ({ path }) => Object.hasOwn(draft.routine.inputs, path) && holdsSecret(past.inputs[path]),
    );
    return isHidden
      ? unknown(null, 'An input held a secret, which cannot be held against the contract.')
      : { ...SAME, verdict: 'breaks', reason: `It would not start. ${error.message}`, error };
  }
  const signal = AbortSignal.timeout(MAX_SECONDS_A_RUN * 1000);
  const late = unknown(null, `Its replay took over ${MAX_SECONDS_A_RUN} s.`);
  const found = await reproduce(engine, past, signal);
  if (signal.aborted) return late;
  if ('leavesAt' in found)
    return unknown(
      found.leavesAt,
      'What happened here turned on something that the run did not record, such as a file or the time.',
    );
  const { recording, baseline, options } = found;
  const { family, state } = await rehearse(engine, draft, read.inputs, recording.forDraft, options);
  if (signal.aborted) return late;
  const { outputs } = baseline.get('') as RunState;
  const isAlike = isDeepStrictEqual(outputs, state.outputs) && !artifactChange(baseline, baseline, family);
  const repeated = isAlike
    ? baseline
    : (await rehearse(engine, past.snapshot, past.inputs, recording.asItWas, options)).family;
  return signal.aborted
    ? late
    : judge({ real: familyOf(past), baseline, repeated, draft: family, gaps: recording.gaps });
}

const unknown = (step: string | null, reason: string): Judgement => ({ ...SAME, verdict: 'unknown', step, reason });

/** A run stores its inputs with their defaults. One that nobody had to give does not break when it is deleted. */
function inputsFor(draft: Routine, { inputs, state }: PastRun): JsonObject {
  return Object.fromEntries(
    Object.entries(inputs).filter(
      ([name, value]) =>
        Object.hasOwn(draft.inputs, name) || !isDeepStrictEqual(value, state.routine.inputs[name]?.default),
    ),
  );
}
