import { copyPath, filesTakenBy } from '@/lib/artifacts/copies';
import { mapValues } from '@/lib/collections';
import type { Json, JsonObject } from '@/lib/json';
import { BARE_OUTPUT, type Routine, type RoutineAgent, type Snapshot } from '@/lib/routine/model';
import { readRunInputs } from '@/lib/routine/run-inputs';
import type { ChildRun } from '@/lib/run/children';
import { replay } from '@/lib/run/reducer';
import { planResume } from '@/lib/run/resume';
import { stepOf, timeLimitOf, workedMs } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { isFolderLabel, namedLabels } from '@/lib/workers/labels';
import { UserError } from '@/server/platform/errors';
import { type Credentials, Vault } from '@/server/platform/secrets/vault';
import type { CallContext, CallResult } from '../agent';
import type { RunContext } from '../run-context';
import { newRunId } from '../run-id';
import { type Children, type NewChild, type Parentage, parentageOf } from './children';
import { snapshotOfChild } from './snapshots';

interface ChildCall {
  run: RunContext;
  context: CallContext;
  children: Children;
  snapshot: Snapshot;
  /** The time that the child may work. */
  seconds: number;
}

/** Starts the step's child, or resumes that of an earlier attempt, and gives its result. Throws `Parked` until then. */
export async function callChild(
  run: RunContext,
  context: CallContext,
  { agent, inputs, timeoutSeconds }: { agent: RoutineAgent; inputs: Json; timeoutSeconds: number },
): Promise<CallResult> {
  const { state, engine } = run;
  const { children } = engine;
  if (!children) throw new Error('This process cannot start child runs.');
  const snapshot = snapshotOfChild(run.snapshot, agent.name);
  const leftMs = (timeLimitOf(state) ?? Number.POSITIVE_INFINITY) * 1000 - workedMs(state, engine.clock.now());
  const call = { run, context, children, snapshot, seconds: Math.min(timeoutSeconds, Math.ceil(leftMs) / 1000) };

  const known = currentChild(call);
  const isNew = !known || known.status === 'queued' || (known.needsResume && !(await children.read(known.id)));
  const refusal = isNew ? await start(call, inputs as JsonObject) : known.needsResume && (await resume(call, known));
  if (refusal) return refusal;
  const child = currentChild(call) as ChildRun;
  // Its news, and no signal, ends this wait.
  if (!hasEnded(child.status)) await context.wait(child.id);
  return resultOf(call, child);
}

function currentChild({ run, context }: ChildCall): ChildRun | undefined {
  return stepOf(run.state, context.stepId).attempts.at(-1)?.child;
}

function note({ run, context }: ChildCall, child: Omit<ChildRun, 'parentWorkedMs' | 'workedMs'>): void {
  const times = { workedMs: 0, parentWorkedMs: workedMs(run.state, run.engine.clock.now()) };
  run.recorder.record({ type: 'child.changed', step: context.stepId, child: { ...child, ...times } });
}

/** The id is committed before the run is made, so a start that is cut off and repeated makes the same run. */
async function start(call: ChildCall, given: JsonObject): Promise<CallResult | undefined> {
  const { run, context, snapshot } = call;
  const read = readRunInputs(snapshot.routine, given);
  if (!read.ok) {
    const message = read.problems.map((problem) => problem.message).join(' ');
    return { failure: { type: 'contract.input', message, effect: 'none' } };
  }
  const id = currentChild(call)?.id ?? newRunId();
  const routine = snapshot.routine.name;
  const child = { id, routine, costUsd: 0, hasUnknownCost: false, unpricedTokens: 0 };
  if (currentChild(call)?.status !== 'queued') {
    note(call, { ...child, status: 'queued' });
    context.log('system', `Started run ${id} of "${routine}".\n`);
  }
  await Promise.all([run.recorder.commit(), snapshot.models && run.budget.share()]);
  try {
    await call.children.start(newChild(call, id, withFilesLent(call, read.inputs)));
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Its `concurrency` has refused it, so it was never made.
    note(call, { ...child, status: 'cancelled' });
    const type = error.kind === 'conflict' ? 'resource.exhausted' : 'contract.template';
    return { failure: { type, message: error.message, effect: 'none' } };
  }
}

/** A child with a worktree of its own cannot see its parent's files, so it gets a copy of those that are stored. */
function withFilesLent({ run, snapshot: { routine } }: ChildCall, inputs: JsonObject): JsonObject {
  if (!routine.workspace) return inputs;
  const stored = [...(run.state.artifacts?.stored.values() ?? [])];
  const lend = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(lend);
    const artifact = stored.findLast(({ path }) => path === value);
    return artifact?.path ? copyPath(artifact.sha256, artifact.path) : value;
  };
  return Object.fromEntries(
    Object.entries(inputs).map(([name, value]) => [name, filesTakenBy(routine.inputs[name]) ? lend(value) : value]),
  );
}

function newChild({ run, context, snapshot, seconds }: ChildCall, id: string, inputs: JsonObject): NewChild {
  const { name } = run.snapshot.routine;
  const triggerData: Parentage = {
    parent: { run: run.id, routine: name, step: context.stepId },
    ancestors: [...(parentageOf(run.cause)?.ancestors ?? []), run.id],
    timeout_seconds: seconds,
  };
  const { routine } = snapshot;
  // It masks all that its parent does, and its templates read only the secrets that it names.
  const known = [...(run.vault?.contents.known ?? [])];
  const isProduction = run.vault?.contents.isProduction;
  const vault = run.vault && new Vault({ secrets: {}, known, isProduction }).accept(credentialsOf(run, routine));
  return {
    id,
    snapshot,
    inputs: vault ? mapValues(inputs, (value) => vault.conceal(value)) : inputs,
    vault: vault?.contents,
    actor: name,
    trigger: 'parent',
    triggerData,
    environment: run.cause.environment,
    chain: run.cause.chain,
    workspaceOf: run.workspace?.owner,
    runsOn: labelsOfChild(run.cause.runsOn ?? [], routine),
    parentId: run.id,
    parentStep: context.stepId,
    depth: triggerData.ancestors.length,
  };
}

/** Without labels of its own a child has its parent's, and without a worktree of its own it needs its parent's machine. */
function labelsOfChild(ofParent: string[], { runsOn, workspace }: Routine): string[] {
  return [...(runsOn ?? namedLabels(ofParent)), ...(workspace ? [] : ofParent.filter(isFolderLabel))];
}

function credentialsOf({ vault }: RunContext, { secrets, modelSecrets }: Routine): Credentials {
  const names = [...secrets, ...(modelSecrets ?? [])];
  return { secrets: vault?.secretsNamed(names) ?? {}, provider: modelSecrets && vault?.contents.provider };
}

async function resume(call: ChildCall, child: ChildRun): Promise<CallResult | undefined> {
  const { run, context, snapshot, seconds } = call;
  const { state } = await readChild(call, child);
  const { refusal } = planResume(state, []);
  if (refusal !== undefined) {
    const message = `Run ${child.id} of "${child.routine}" cannot go on by itself. ${refusal} Resuming that run carries this one on.`;
    return { failure: { type: child.error?.type ?? 'human.cancelled', message, effect: 'none' } };
  }
  const credentials = run.vault && credentialsOf(run, snapshot.routine);
  run.recorder.post(child.id, { type: 'resume', from: [], by: run.snapshot.routine.name, credentials, seconds });
  note(call, { ...child, status: 'running', error: undefined, needsResume: undefined, stop: undefined });
  context.log('system', `Resumed run ${child.id} of "${child.routine}".\n`);
  return undefined;
}

async function readChild({ children, snapshot }: ChildCall, { id }: ChildRun) {
  const stored = await children.read(id);
  if (!stored) throw new Error(`The child run ${id} is gone.`);
  return { state: replay(snapshot.routine, stored.events), vault: stored.vault && new Vault(stored.vault) };
}

async function resultOf(call: ChildCall, child: ChildRun): Promise<CallResult> {
  const subject = `Run ${child.id} of "${child.routine}"`;
  if (child.status !== 'succeeded') {
    const { type, message } = child.error ?? { type: 'human.cancelled', message: undefined };
    const failure = { type, message: message ? `${subject} failed. ${message}` : `${subject} was cancelled.` };
    return { failure };
  }
  const { state, vault } = await readChild(call, child);
  const outputs = vault ? mapValues(state.outputs, (value) => vault.reveal(value)) : state.outputs;
  if (vault) call.run.vault?.learnAll(vault.knownIn(outputs));
  return { output: call.snapshot.routine.hasBareOutput ? (outputs[BARE_OUTPUT] ?? null) : outputs };
}
