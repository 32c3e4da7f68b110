import { mapValues } from '@/lib/collections';
import { fileSteps } from '@/lib/run/elements';
import { replay } from '@/lib/run/reducer';
import { mapPayloads } from '@/lib/run/references';
import { hasEnded } from '@/lib/run/status';
import { Vault } from '@/server/platform/secrets/vault';
import { RunArtifacts } from './artifacts/run-artifacts';
import { budgetOf } from './children/budget';
import { parentageOf } from './children/children';
import { newsForParent } from './children/news';
import type { Journal } from './journal/journal';
import { Recorder } from './journal/recorder';
import { type Engine, publishStep, type RunContext, type StoredRun, scopeOf } from './run-context';
import { Workspace } from './workspace/workspace';

/** Rebuilds a run from its events, and records that it is claimed. `onFailure` hears of a commit that cannot be written. */
export function takeUp(
  stored: StoredRun,
  journal: Journal,
  engine: Engine,
  onFailure: (error: unknown) => void,
): RunContext {
  const vault = stored.vault || stored.snapshot.models ? new Vault(stored.vault) : undefined;
  // A provider's error, or a file that an agent reads, may hold this process's own key.
  if (stored.snapshot.models) vault?.learnKeyOf(engine.provider);
  const events = vault ? stored.events.map((e) => mapPayloads(e, (value) => vault.reveal(value))) : stored.events;
  const inputs = vault ? mapValues(stored.inputs, (value) => vault.reveal(value)) : stored.inputs;
  const { id, snapshot } = stored;
  const state = replay(snapshot.routine, events);
  const recorder = new Recorder({
    state,
    journal,
    vault,
    clock: engine.clock,
    newsOf: newsForParent(stored, state.status),
    onFailure,
  });
  const parentage = parentageOf(stored);
  recorder.record({ type: 'run.claimed' });
  if (parentage && events.length === 0) recorder.record({ type: 'run.limited', seconds: parentage.timeout_seconds });
  if (events.length === 0) for (const happening of snapshot.prelude ?? []) recorder.record(happening);
  const scope = scopeOf(stored, inputs, state.startedAt ?? 0, engine, vault);
  for (const step of fileSteps(state)) if (hasEnded(step.status)) publishStep(scope, step);

  const { canPark } = journal;
  const workspaceOwner = snapshot.routine.workspace ? id : stored.workspaceOf;
  const run: RunContext = {
    id,
    engine,
    snapshot,
    state,
    recorder,
    vault,
    cause: stored,
    budget: budgetOf(stored, state, engine),
    canPark,
    scope,
    logged: new Map(),
    workspace: workspaceOwner === undefined || engine.rehearsal ? undefined : new Workspace(workspaceOwner),
  };
  engine.rehearsal?.enter(run);
  const { artifacts } = snapshot.routine;
  if (artifacts) run.artifacts = new RunArtifacts(run, artifacts);
  return run;
}
