import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '@/lib/json';
import type { PastRun } from '@/lib/replay/past-run';
import { type Detail, type Family, familyOf, stepsOf } from '@/lib/replay/recording';
import { DEFAULT_REPLAYED_RUNS, type Replay, type ReplayedRun, VERDICTS } from '@/lib/replay/replay';
import { holdsSecret, secretsNotSeen } from '@/lib/replay/secrets';
import { type Judgement, judge, pathChanges, SAME } from '@/lib/replay/verdict';
import type { Routine, Snapshot } from '@/lib/routine/model';
import { readRunInputs } from '@/lib/routine/run-inputs';
import type { RunEnding } from '@/lib/run/status';
import { type RehearsalOptions, rehearse } from '@/server/engine/rehearsal/rehearse';
import type { Engine } from '@/server/engine/run-context';
import type { App } from '../app';
import { snapshotOf } from '../launch-snapshot';
import { pinModels } from '../model-setup';
import { findDraft, type WantedDraft } from './draft';
import { lastRunsOf, readFamily } from './past-runs';
import { Recording } from './stand-in';

const MAX_SECONDS_A_RUN = 30;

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

export async function replayRun(engine: Engine, past: PastRun, draft: Snapshot): Promise<Judgement> {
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
  try {
    const real = familyOf(past);
    const found = await reproduce(engine, past, real, signal);
    if ('verdict' in found) return found;
    const { recording, baseline, options } = found;
    const { family } = await rehearse(engine, draft, read.inputs, recording.forDraft, options);
    signal.throwIfAborted();
    return judge({ real, baseline, draft: family, gaps: recording.gaps });
  } catch (error) {
    if (signal.aborted) return unknown(null, `Its replay took over ${MAX_SECONDS_A_RUN} s.`);
    throw error;
  }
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

/** The ways in which a record can be read, the most telling first. */
export function readingsOf(real: Family): { detail: Detail; unset: string[] }[] {
  const unseen = secretsNotSeen(real);
  return (unseen.length > 0 ? [unseen, []] : [[]]).flatMap((unset) =>
    (['all', 'last'] as const).map((detail) => ({ detail, unset })),
  );
}

/** A record is trusted only if the run's own definitions take the real path on it. */
async function reproduce(engine: Engine, past: PastRun, real: Family, signal: AbortSignal) {
  const { trigger, triggerData, environment, state } = past;
  let step: string | null = null;
  for (const { detail, unset } of readingsOf(real)) {
    const secrets = Object.fromEntries(unset.map((name) => [name, null]));
    const options: RehearsalOptions = { trigger, triggerData, environment, secrets, startAt: state.startedAt, signal };
    const recording = new Recording(real, detail);
    const { family: baseline, state: again } = await rehearse(
      engine,
      past.snapshot,
      past.inputs,
      recording.asItWas,
      options,
    );
    signal.throwIfAborted();
    const [change] = pathChanges(stepsOf(real), stepsOf(baseline));
    if (!change && again.status === state.status) return { recording, baseline, options };
    step = change?.step ?? null;
  }
  return unknown(
    step,
    'What happened here turned on something that the run did not record, such as a file or the time.',
  );
}
