import { rungOf } from '@/lib/heal/applied';
import type { Heal } from '@/lib/heal/record';
import type { HealRequest } from '@/lib/heal/request';
import { headlineOf } from '@/lib/heal/story';
import type { AgentDefinition, Step } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import { type Attempt, currentAttempts, stepOf } from '@/lib/run/state';
import { Call } from '../call-context';
import { scopeOfStep } from '../elements';
import { maskText, type RunContext, scopeWith } from '../run-context';
import type { StepControl } from '../step';
import { diagnoseByModel, modelFor } from './diagnosis';

/** Decides what follows a failed attempt. It gives a promise only if a model is asked. */
export function heal(
  run: RunContext,
  step: Step,
  control: StepControl,
  { attempt, failure }: { attempt: Attempt; failure: Failure },
): Promise<void> | undefined {
  const record = (decided: Heal): undefined => {
    const heal = withMaskedWords(run, decided);
    run.recorder.record({ type: 'heal.decided', step: step.id, heal });
    const headline = headlineOf(heal, failure);
    if (headline) run.recorder.log(step.id, attempt.number, 'system', [`[self-heal] ${step.id}: ${headline}`]);
  };
  const request = requestOf(run, step, attempt, failure);
  const byRules = run.engine.heal(request, run.snapshot.healing);
  const model = modelFor(run, request, byRules);
  if (model === undefined) return record(byRules);
  return diagnoseByModel(run, step, control, { model, request, byRules }).then((heal) => heal && record(heal));
}

function requestOf(run: RunContext, step: Step, attempt: Attempt, failure: Failure): HealRequest {
  const { state, engine, vault } = run;
  const progress = stepOf(state, step.id);
  const attempts = currentAttempts(progress);
  const agent = state.routine.agents[step.agent] as AgentDefinition;
  // The wait for a person is not time spent healing.
  const decisions = [...progress.rulings, ...attempts.flatMap(({ answers = [] }) => answers)];
  const since = decisions.reduce((latest, { at }) => Math.max(latest, at), attempts[0]?.endedAt ?? 0);
  return {
    routine: state.routine.name,
    step,
    agent,
    constraints: state.routine.constraints,
    failure,
    inputs: attempt.inputs,
    output: attempt.output,
    authoredHost: attempt.authoredHost,
    repeatable: attempt.repeatable,
    nextModel: engine.findAgent(agent).nextModel?.(agent, new Call(run, step), rungOf(progress)),
    earlier: attempts.slice(0, -1),
    elapsedSeconds: (engine.clock.now() - since) / 1000,
    // The vault also holds what the run's models and MCP servers need, which is not for a rule.
    scope: scopeWith(scopeOfStep(run, step.id), { secrets: vault?.secretsNamed(state.routine.secrets) ?? {} }),
    hasProductionSecrets: vault?.contents.isProduction,
    holdsSecret: (value) => vault !== undefined && JSON.stringify(vault.mask(value)) !== JSON.stringify(value),
  };
}

/** A reason may quote an input. The patch keeps its values, which the recorder turns into references. */
function withMaskedWords(run: RunContext, heal: Heal): Heal {
  const rejected = heal.rejected.map(({ action, reason }) => ({ action, reason: maskText(run, reason) }));
  if (!('remedy' in heal)) return { ...heal, rejected };
  return { ...heal, rejected, remedy: { ...heal.remedy, detail: maskText(run, heal.remedy.detail) } };
}
