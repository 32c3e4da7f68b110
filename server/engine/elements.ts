import { describeTypes, type Json, typeOf } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { ForEach, Repeat, Step } from '@/lib/routine/model';
import { elementId, itemOf, parseElementId } from '@/lib/run/elements';
import { type Ending, endingOfStopped, isStopped } from '@/lib/run/next';
import { outputOf, stepOf } from '@/lib/run/state';
import { evaluateCondition } from '@/lib/template/condition';
import { renderOptional } from '@/lib/template/render';
import type { Scope } from '@/lib/template/scope';
import { formatCount, formatNumber } from '@/lib/words';
import { oversize } from './output-limit';
import { maskText, type RunContext, scopeWith } from './run-context';

/** What a step's templates can read: the run's names, and for an element or a round its own. */
export function scopeOfStep(run: RunContext, id: string): Scope {
  const place = parseElementId(id);
  if (!place) return run.scope;
  const { state } = run;
  const { parent, index } = place;
  if (stepOf(state, parent).elements?.kind === 'for_each')
    return scopeWith(run.scope, { item: itemOf(state, id), index });
  const previous = index === 0 ? undefined : outputOf(stepOf(state, elementId(parent, index - 1)));
  const outer = scopeOfStep(run, parent);
  return scopeWith(outer, outer === run.scope ? { index, previous } : { previous });
}

/** Makes the elements of a `for_each`, or says why the step fails. Throws a `TemplateError`. */
export function expand(run: RunContext, step: Step, forEach: ForEach): Ending | undefined {
  const fail = (type: string, message: string): Ending => ({
    status: 'failed',
    error: { type, message: maskText(run, message) },
  });
  const sample = run.foresight?.sampleElements(step);
  if (sample)
    return void run.recorder.record({ type: 'step.expanded', step: step.id, count: sample.items.length, ...sample });
  const items = renderOptional(forEach.list, run.scope);
  if (!Array.isArray(items)) return fail('contract.input', notAList(forEach.list, items));
  if (items.length > LIMITS.elements) {
    const [count, limit] = [items.length, LIMITS.elements].map(formatNumber);
    const message = `"for_each" has ${count} elements, past the limit of ${limit}. Give each element a batch of the list.`;
    return fail('resource.exhausted', message);
  }
  const error = oversize(items, 'The list of "for_each"');
  if (error) return { status: 'failed', error };

  const allowed = forEach.agents?.map(({ name }) => name);
  const named =
    allowed && items.map((item, index) => renderOptional(step.agent, scopeWith(run.scope, { item, index })));
  const stranger = named?.findIndex((name) => !allowed?.includes(name as string)) ?? -1;
  if (stranger >= 0) {
    const name = JSON.stringify(named?.[stranger] ?? null);
    const message = `Element ${stranger} names the agent ${name}, which is not one of ${allowed?.join(', ')}. No element was started.`;
    return fail('contract.input', message);
  }
  run.recorder.record({ type: 'step.expanded', step: step.id, count: items.length, items, agents: named?.map(String) });
  return undefined;
}

function notAList(template: Json, value: Json | undefined): string {
  const isAbsent = value === undefined || value === null;
  const advice = isAbsent
    ? 'If it may be missing, give the step an "if".'
    : typeof value === 'string'
      ? 'Make a list of text with | from_json or | split.'
      : 'Name the field that holds the list.';
  const given = isAbsent ? 'nothing' : describeTypes([typeOf(value)]);
  return `"for_each" needs a list, but ${template} gave ${given}. ${advice}`;
}

/** After a round has succeeded: how the step ends, or nothing when another round begins. Throws a `TemplateError`. */
export function judgeRound(run: RunContext, id: string, { until, max }: Repeat): Ending | undefined {
  const { state } = run;
  const step = stepOf(state, id);
  const count = step.elements?.count ?? 0;
  const round = elementId(id, count - 1);
  const output = outputOf(stepOf(state, round));
  if (evaluateCondition(until, scopeWith(scopeOfStep(run, round), { output }))) return { status: 'succeeded' };
  if (isStopped(state, step)) return endingOfStopped(state, step);
  if (count < max) return void run.recorder.record({ type: 'step.repeated', step: id });
  const message = `"${until}" does not hold after ${formatCount(count, 'round')}, which is the "max" of "repeat".`;
  return { status: 'failed', error: { type: 'check.failed', message: maskText(run, message) } };
}
