import { declaredTypes, type Json, type JsonObject, ownValue } from '@/lib/json';
import { parseInputText } from '@/lib/routine/input-text';
import type { JsonSchema, Routine } from '@/lib/routine/model';
import { evaluateCondition } from '@/lib/template/condition';
import { TemplateError } from '@/lib/template/error';
import { renderOptional } from '@/lib/template/render';
import type { Scope } from '@/lib/template/scope';
import type { Verdict } from './delivery';
import type { Trigger } from './trigger';

/** The inputs from the first trigger whose `if` holds, or why none starts a run. `names` are `trigger` and `config`. */
export function judge(routine: Routine, triggers: Trigger[], names: JsonObject): { inputs: JsonObject } | Verdict {
  const scope: Scope = { names: { ...names, constraints: routine.constraints.values } };
  let fault: string | undefined;
  for (const trigger of triggers) {
    try {
      if (trigger.if === undefined || evaluateCondition(trigger.if, scope)) {
        return { inputs: renderInputs(routine, trigger, scope) };
      }
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      fault ??= error.message;
    }
  }
  if (fault) return { outcome: 'failed', reason: fault };
  return { outcome: 'filtered', reason: triggers.map((trigger) => `${trigger.if?.trim()} is false.`).join('\n') };
}

function renderInputs(routine: Routine, trigger: Trigger, scope: Scope): JsonObject {
  const entries = Object.entries(trigger.inputs).flatMap(([name, template]) => {
    const value = fit(renderOptional(template, scope), ownValue(routine.inputs, name));
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}

/**
 * A form has only text, an id is a number or, beyond 2^53, text, and senders write null for what they lack.
 * What cannot be made to fit stays as it is, for the routine's contract to refuse.
 */
function fit(value: Json | undefined, schema: JsonSchema | undefined): Json | undefined {
  const types = declaredTypes(schema);
  if (value === null) return types?.includes('null') === false ? undefined : value;
  if (typeof value === 'number' && String(types) === 'string') return String(value);
  const parsed = typeof value === 'string' ? parseInputText(schema, value) : undefined;
  return parsed?.ok ? parsed.value : value;
}
