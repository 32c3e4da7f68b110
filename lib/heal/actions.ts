import { formatDuration } from '@/lib/duration';
import { isJsonObject, type Json, type JsonObject, valueAt } from '@/lib/json';
import { hasTemplate } from '@/lib/template/syntax';
import { placeOf, pointerTo } from './patch';
import type { PatchOperation, Remedy } from './record';
import { type HealRequest, Unfit } from './request';

interface Action {
  /** The JSON Schema of its rendered parameters. */
  parameters: JsonObject;
  /** `written` holds the parameters as the rule has them. Throws an `Unfit`. */
  plan(request: HealRequest, parameters: JsonObject, written: JsonObject): Pick<Remedy, 'detail' | 'patch'>;
}

const FIRST_DELAY_SECONDS = 2.5;
/** A server that names its own delay is believed, and backed off from more gently. */
const FIRST_DELAY_WHEN_TOLD_SECONDS = 0.5;
const LONGEST_BACK_OFF_SECONDS = 300;

const SECONDS = { type: 'number', exclusiveMinimum: 0 };
const NAME = { type: 'string', minLength: 1 };
const SCALAR = { type: ['string', 'number', 'boolean'] };

const optional = (properties: JsonObject): JsonObject => ({ type: 'object', properties, additionalProperties: false });
const required = (properties: JsonObject): JsonObject => ({
  ...optional(properties),
  required: Object.keys(properties),
});

const addDelay: Action = {
  parameters: optional({ delay_seconds: SECONDS }),
  plan({ failure: { retryAfterSeconds }, earlier }, { delay_seconds: given }) {
    const usual = retryAfterSeconds === undefined ? FIRST_DELAY_SECONDS : FIRST_DELAY_WHEN_TOLD_SECONDS;
    const first = Number(given ?? usual);
    const delays = earlier.filter(({ heal }) => heal && 'remedy' in heal && heal.remedy.action === 'add_delay').length;
    const backOff = Math.min(first * 2 ** delays, Math.max(first, LONGEST_BACK_OFF_SECONDS));
    const seconds = Math.max(backOff, Math.ceil((retryAfterSeconds ?? 0) * 10) / 10);
    return { detail: `${seconds}s`, patch: [{ op: 'add', path: '/delay_seconds', value: seconds }] };
  },
};

const increaseTimeout: Action = {
  parameters: optional({ timeout_seconds: SECONDS }),
  plan({ failure, inputs, step }, { timeout_seconds: given }) {
    if (failure.type !== 'process.timeout') throw new Unfit("It was not the step's own time-out that ran out.");
    const current = Number(inputs.timeout_seconds ?? step.timeoutSeconds);
    const seconds = Number(given ?? current * 2);
    if (seconds <= current) throw new Unfit(`The time-out is ${formatDuration(current * 1000)} already.`);
    return { detail: `${seconds}s`, patch: [{ op: 'add', path: '/timeout_seconds', value: seconds }] };
  },
};

/** Sets an entry of a map among a built-in's inputs. `fold` gives the spelling by which two names are the same. */
function entrySetter(agent: string, input: string, fold: (name: string) => string): Action {
  return {
    parameters: required({ name: NAME, value: SCALAR }),
    plan(request, { name, value = null }, written) {
      if (!calls(request, agent)) throw new Unfit(`Only a step of the agent "${agent}" has "${input}".`);
      // Otherwise an error's text could choose BASH_ENV or Host.
      if (isTemplate(written.name)) throw new Unfit('"name" must be written out: it cannot be a template.');
      const entries = request.inputs[input];
      const wanted = String(name);
      if (!isJsonObject(entries)) return { detail: wanted, patch: [add([input], { [wanted]: value })] };
      const key = Object.keys(entries).findLast((each) => fold(each) === fold(wanted)) ?? wanted;
      return { detail: wanted, patch: [add([input, key], value)] };
    },
  };
}

const renameInput: Action = {
  parameters: required({ from: NAME, to: NAME }),
  plan(request, parameters, written) {
    const [from, to] = [placeOf(parameters.from), placeOf(parameters.to)];
    if (isTemplate(written.from) || isTemplate(written.to)) {
      if (calls(request, 'shell')) throw new Unfit('For a command, "from" and "to" cannot be templates.');
      if (pointerTo(from.slice(0, -1)) !== pointerTo(to.slice(0, -1))) {
        throw new Unfit('A name from a template cannot move an input to another place.');
      }
    }
    if (valueAt(request.inputs, from) === undefined) throw new Unfit(`There is no input "${parameters.from}".`);
    if (valueAt(request.inputs, to) !== undefined) throw new Unfit(`There is an input "${parameters.to}" already.`);
    return {
      detail: `${parameters.from} to ${parameters.to}`,
      patch: [{ op: 'move', from: pointerTo(from), path: pointerTo(to) }],
    };
  },
};

export const ACTIONS = {
  add_delay: addDelay,
  increase_timeout: increaseTimeout,
  set_header: entrySetter('http', 'headers', (name) => name.toLowerCase()),
  set_env: entrySetter('shell', 'env', (name) => name),
  rename_input: renameInput,
} satisfies Record<string, Action>;

function calls({ agent }: HealRequest, builtIn: string): boolean {
  return agent.kind === 'built-in' && agent.name === builtIn;
}

function isTemplate(value: Json | undefined): boolean {
  return typeof value === 'string' && hasTemplate(value);
}

function add(keys: string[], value: Json): PatchOperation {
  return { op: 'add', path: pointerTo(keys), value };
}
