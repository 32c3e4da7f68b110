import { mapValues } from '@/lib/collections';
import type { Json, JsonObject } from '@/lib/json';
import { questionOf } from '@/lib/review/approval';
import type { Decision } from '@/lib/review/decision';
import { editBeyondTiming, misusedSecret, secretReferencesIn } from '@/lib/review/edited-secrets';
import { formOf } from '@/lib/review/pauses';
import { checkValue } from '@/lib/routine/contract';
import type { AgentDefinition, JsonSchema, Step } from '@/lib/routine/model';
import { prepareCall } from '@/lib/routine/step-inputs';
import { elementId, isParent } from '@/lib/run/elements';
import { fieldAt } from '@/lib/run/secret-fields';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';
import { oversize } from '@/server/engine/output-limit';
import { type Problem, UserError } from '@/server/platform/errors';
import type { Vault } from '@/server/platform/secrets/vault';

const NO_FORM: JsonSchema = { type: 'object', additionalProperties: false };

/** Checks what a decision brings against the contracts, and returns it as the engine takes it: with real secrets. */
export function checkedDecision(state: RunState, id: string, decision: Decision, vault: Vault | undefined): Decision {
  const step = stepOf(state, id);
  const agent = state.routine.agents[step.definition.agent] as AgentDefinition;
  const inputs = step.attempts.at(-1)?.inputs ?? {};
  switch (decision.action) {
    case 'edit':
      return { ...decision, inputs: checkedInputs(agent, inputs, decision.inputs, vault) };
    case 'supply': {
      if (isParent(step.definition))
        return { ...decision, output: checkedList(step.definition, agent, decision.output, vault) };
      const lead = `The output does not fit agent "${agent.name}".`;
      const output = checkedAnswer(agent.outputSchema ?? {}, decision.output, lead, vault);
      assertHasSecretFields(step, output);
      return { ...decision, output };
    }
    case 'approve': {
      const pause = step.review?.pause;
      const form = (pause ? formOf(pause) : questionOf(inputs).form) ?? NO_FORM;
      const values = checkedAnswer(form, decision.values ?? {}, 'The values do not fit the form.', vault) as JsonObject;
      if (!pause) assertHasSecretFields(step, { approved_by: '', approvers: [], comment: '', values });
      return { ...decision, values };
    }
    default:
      return decision;
  }
}

/** The output of a whole `for_each` or `repeat`. A step whose `agent` is a template has no one contract. */
function checkedList(step: Step, agent: AgentDefinition | undefined, list: Json, vault: Vault | undefined): Json {
  assertStorable(list, 'The value');
  if (!Array.isArray(list)) {
    throw new UserError('invalid', `The output of "${step.id}" is a list, with an entry for each of its calls.`);
  }
  return list.map((entry, index) => {
    if (entry === null) return entry;
    const id = elementId(step.id, index);
    if (step.forEach && step.repeat) return checkedList({ ...step, id, forEach: undefined }, agent, entry, vault);
    return checkedAnswer(agent?.outputSchema ?? {}, entry, `The output for ${id} does not fit its agent.`, vault);
  });
}

function checkedInputs(
  agent: AgentDefinition,
  before: JsonObject,
  edited: JsonObject,
  vault: Vault | undefined,
): JsonObject {
  assertStorable(edited, 'The inputs');
  const reveal = (value: Json): Json => (vault ? vault.reveal(value) : value);
  const misuse =
    (vault?.contents.isProduction && editBeyondTiming(before, edited)) ||
    (vault && misusedSecret(agent, before, edited, (text) => String(reveal(text))));
  if (misuse) throw new UserError('invalid', misuse.message, [misuse]);
  const inputs = mapValues(edited, reveal);
  const prepared = prepareCall(agent, inputs);
  if (prepared.ok) return inputs;
  throw refusal(prepared.message, prepared.problems ?? [], vault);
}

function checkedAnswer(schema: JsonSchema, value: Json, lead: string, vault: Vault | undefined): Json {
  assertStorable(value, 'The value');
  const [reference] = vault ? secretReferencesIn(value) : [];
  if (reference)
    throw new UserError('invalid', `${reference} stands for a secret only in inputs. Give the value itself.`);
  const checked = checkValue(schema, value);
  if (checked.ok) return checked.value;
  throw refusal([lead, ...checked.problems.map(({ message }) => message)].join(' '), checked.problems, vault);
}

function assertStorable(value: Json, what: string): void {
  const excess = oversize(value, what);
  if (excess) throw new UserError('invalid', excess.message);
}

/** Where a secret field is missing, the secret may be elsewhere in the output, and would be stored in the open. */
function assertHasSecretFields({ definition }: StepState, output: Json): void {
  const path = definition.secretFields.find((field) => fieldAt(output, field) === undefined);
  if (path === undefined) return;
  const message = `"${path}" is required, since the step names it under "secret".`;
  throw new UserError('invalid', message, [{ path, message }]);
}

/** A problem names keys, and a key can be a secret. */
function refusal(message: string, problems: Problem[], vault: Vault | undefined): UserError {
  const mask = (text: string): string => vault?.maskText(text) ?? text;
  const masked = problems.map((problem) => ({ path: mask(problem.path), message: mask(problem.message) }));
  return new UserError('invalid', mask(message), masked);
}
