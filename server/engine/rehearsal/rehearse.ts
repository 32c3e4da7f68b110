import { mapValues } from '@/lib/collections';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Snapshot } from '@/lib/routine/model';
import { replay } from '@/lib/run/reducer';
import { type RunReport, reportRun } from '@/lib/run/report';
import type { RunState } from '@/lib/run/state';
import { Vault } from '@/server/platform/secrets/vault';
import { driveInMemory } from '../children/memory';
import { memoryStream } from '../events/stream';
import type { Engine, RunCause, RunContext } from '../run-context';
import { NO_STORE } from './artifacts';
import { Stage } from './stage';
import type { Question, StandIn } from './stand-in';
import { VirtualClock } from './virtual-clock';

const START = Date.parse('2030-01-01T00:00:00Z');
const RUN_ID = 'rehearsal';

export interface RehearsalOptions extends Partial<Pick<RunCause, 'trigger' | 'triggerData' | 'environment'>> {
  /** Every other secret that the routine names gets a made-up value. Null leaves one unset. */
  secrets?: Record<string, string | null>;
  /** When the virtual clock starts. */
  startAt?: number;
  /** Stops the run, which then ends as cancelled. */
  signal?: AbortSignal;
  /** Is given each run of the family before its first step, with what the paths of its steps start with. */
  onEnter?(run: RunContext, prefix: string): void;
}

/** As if stored: with a reference in the place of each secret. */
export interface Rehearsal {
  report: RunReport;
  state: RunState;
  /** The run and those below it, by what the paths of their steps start with: `''`, `release/`, `each[0]/`. */
  family: Map<string, RunState>;
  /** What needed an answer and got none, in order. Each has failed its step. */
  unanswered: Question[];
}

/**
 * Drives a run in memory and on a virtual clock, with `standIn` in the place of the world. `inputs` are checked, and
 * have their defaults. Nobody is asked, so what would open a review fails its step.
 */
export async function rehearse(
  engine: Engine,
  snapshot: Snapshot,
  inputs: JsonObject,
  standIn: StandIn,
  options: RehearsalOptions = {},
): Promise<Rehearsal> {
  const { trigger = 'command', triggerData, startAt = START, signal } = options;
  const environment = options.environment ?? snapshot.routine.environment ?? DEFAULT_ENVIRONMENT;
  const clock = new VirtualClock(startAt);
  const stage = new Stage(standIn, engine.findAgent, clock, options.onEnter);
  const lent: Engine = {
    ...engine,
    ...{ clock, rehearsal: stage, findAgent: stage.findAgent, events: memoryStream(), artifacts: NO_STORE },
    ...{ cache: undefined, provider: undefined, isCrowded: undefined },
  };
  const vault = madeUpVault(snapshot, options.secrets);
  const stored = vault ? mapValues(inputs, (value) => vault.conceal(vault.reveal(value))) : inputs;
  const origin = { id: RUN_ID, actor: RUN_ID, trigger, environment };
  const root = { ...origin, triggerData, snapshot, inputs: stored, vault: vault?.contents, events: [] };

  signal?.throwIfAborted();
  const driving = driveInMemory(root, lent, () => {});
  // The second cancel stops the `always` steps too.
  const stop = () => ['stop', 'force'].map(() => driving.send({ type: 'cancel', by: RUN_ID }));
  signal?.addEventListener('abort', stop);
  await driving.finished.finally(() => signal?.removeEventListener('abort', stop));

  const family = new Map<string, RunState>();
  for (const [id, { run, prefix }] of stage.runs) {
    const { events = [] } = (await run.engine.children?.read(id)) ?? {};
    family.set(prefix, replay(run.snapshot.routine, events));
  }
  const state = family.get('') as RunState;
  const shown = { ...origin, routine: snapshot.routine.name, created_at: new Date(startAt).toISOString() };
  return { report: reportRun(shown, stored, state, snapshot.config), state, family, unanswered: stage.unanswered };
}

function madeUpVault({ routine, children = {} }: Snapshot, given: RehearsalOptions['secrets']): Vault | undefined {
  const steps = [routine, ...Object.values(children).map((child) => child.routine)].flatMap((each) => each.steps);
  if (routine.secrets.length === 0 && steps.every((step) => step.secretFields.length === 0)) return undefined;
  const values = { ...Object.fromEntries(routine.secrets.map((name) => [name, `made-up-${name}-value`])), ...given };
  const secrets = Object.entries(values).flatMap(([name, value]) => (value === null ? [] : [[name, value]]));
  return new Vault().accept({ secrets: Object.fromEntries(secrets) });
}
