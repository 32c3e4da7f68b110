import { commonEnds } from '@/lib/common-ends';
import type { Json, JsonObject } from '@/lib/json';
import { valueAt } from '@/lib/json';
import type { AgentDefinition } from '@/lib/routine/model';
import { inputSyntax } from '@/lib/routine/step-inputs';
import { blobReferenceIn } from '@/lib/run/references';
import { keysOf } from '../patch';
import type { Fix, PatchOperation } from '../record';
import { holdsSecret, isSecretName, withoutSecrets } from './secrets';
import { slugOf } from './slug';

export interface FixedStep {
  routine: string;
  step: string;
  agent: AgentDefinition;
  /** Of the attempt that failed. */
  inputs: JsonObject;
  /** What the person changed in them. Empty for a plain retry. */
  patch: PatchOperation[];
}

const WAITS = new Set(['/delay_seconds', '/jitter']);
const NAMED_SECRET = /^((?:Bearer |Basic |token )?)«secret:(\w+)»$/;

/** Undefined if the change cannot be written without a secret. */
export function draftFix(fixed: FixedStep): Fix | undefined {
  const { routine, step, inputs, patch } = fixed;
  // One fix proves nothing about other steps, which may meet the same error for another reason.
  const when = `routine == ${literal(routine)} and step == ${literal(step)}`;
  const numberAt = (pointer: string): number | undefined => {
    const change = patch.find(({ path }) => path === pointer);
    return change && 'value' in change && typeof change.value === 'number' ? change.value : undefined;
  };
  const changes = patch.filter(({ path }) => !WAITS.has(path));
  if (changes.length === 0) {
    // The wait before the failed attempt, if there was one, proved too short.
    const seconds = numberAt('/delay_seconds') || Number(inputs.delay_seconds ?? 0) * 2;
    return { action: 'add_delay', when, ...(seconds > 0 && { parameters: { delay_seconds: seconds } }) };
  }
  const drafted = [...changes, ...patch.filter(({ op, path }) => WAITS.has(path) && op !== 'remove')].map((change) =>
    generalised(change, fixed),
  );
  if (!drafted.every((each) => each !== undefined)) return undefined;
  const names = new Set(changes.map(({ path }) => keysOf(path).findLast((key) => !/^(\d+|-)$/.test(key))));
  return {
    action: `change_${slugOf([...names].slice(0, 2).join(' ')) || 'inputs'}`,
    when: [when, ...drafted.flatMap(({ guard }) => guard ?? [])].join(' and '),
    patch: drafted.map(({ operation }) => operation),
  };
}

function generalised(
  operation: PatchOperation,
  { agent, inputs }: FixedStep,
): { operation: PatchOperation; guard?: string } | undefined {
  if (holdsSecret(operation.path)) return undefined;
  if (!('value' in operation)) return { operation };
  const keys = keysOf(operation.path);
  const { value } = operation;
  const syntax = keys.length === 1 ? inputSyntax(agent, keys[0] ?? '') : 'template';
  // In a command a template's value is quoted, and this one is the command itself.
  const filter = syntax === 'command' ? ' | raw' : '';

  const old = valueAt(inputs, keys);
  if (typeof old === 'string' && typeof value === 'string' && syntax !== 'condition' && !keys.some(isSecretName)) {
    const swap = swapBetween(old, value);
    if (swap && !touchesSecret(old, value, swap)) {
      const reference = keys.map((key) => (/^[a-z_]\w*$/i.test(key) ? `.${key}` : `[${literal(key)}]`)).join('');
      const template = `{{ inputs${reference} | replace_first: ${swap.map(literal).join(', ')}${filter} }}`;
      // Words that are only added would be added again at each failure.
      const guard = swap[1].includes(swap[0])
        ? `(inputs${reference} contains ${literal(swap[1])}) == false`
        : undefined;
      return { operation: { ...operation, value: template }, guard };
    }
  }
  const written = asTemplate(value, keys.at(-1) ?? '', filter);
  return written === undefined ? undefined : { operation: { ...operation, value: written } };
}

/** A password is told by the words before it, so the swapped words are looked for in the whole text, once it is masked. */
function touchesSecret(before: string, after: string, [from, to]: [string, string]): boolean {
  return !withoutSecrets(before, '\0').includes(from) || !withoutSecrets(after, '\0').includes(to);
}

/**
 * The words that a person swapped within a longer text, such as a flag of a command. The rest of the text may hold
 * this run's ids and secrets, and so stays out of the rule.
 */
function swapBetween(before: string, after: string): [from: string, to: string] | undefined {
  const split = (text: string): string[] => text.match(/«[^»]*»|[\p{L}\p{N}_.-]+|./gsu) ?? [];
  const [old, next] = [split(before), split(after)];
  let { head, tail } = commonEnds(old, next);
  const middle = (words: string[]): string => words.slice(head, words.length - tail).join('');
  // Widened until it names one place, by a word and not just by a number.
  const isAnchored = (): boolean =>
    /\p{L}{2}/u.test(middle(old)) && before.indexOf(middle(old)) === before.lastIndexOf(middle(old));
  while (head + tail > 0 && !isAnchored()) {
    if (head > 0) head--;
    else tail--;
  }
  return head + tail > 0 ? [middle(old), middle(next)] : undefined;
}

/** A patch's values are templates, and what a person typed is not. Undefined if it may hold a secret's value. */
function asTemplate(value: Json, name: string, filter: string): Json | undefined {
  if (value === null || typeof value === 'boolean') return value;
  if (typeof value === 'object') {
    const entries = Object.entries(value).map(([key, member]) => {
      const written = holdsSecret(key) ? undefined : asTemplate(member, isSecretName(name) ? name : key, filter);
      return [key, written] as const;
    });
    if (!entries.every((entry): entry is [string, Json] => entry[1] !== undefined)) return undefined;
    return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
  }
  const text = String(value);
  const [, scheme, secret] = NAMED_SECRET.exec(text) ?? [];
  if (secret) return `${scheme}{{ secrets.${secret} }}`;
  if (isSecretName(name) || holdsSecret(text) || blobReferenceIn(text)) return undefined;
  return /\{[{%]/.test(text) ? `{{ ${literal(text)}${filter} }}` : value;
}

/** Text in Liquid, with no brace that could end the template around it. */
function literal(text: string): string {
  return JSON.stringify(text).replace(/[{}]/g, (brace) => `\\u00${brace.charCodeAt(0).toString(16)}`);
}
