import { patchBetween } from '@/lib/heal/patch';
import type { Json } from '@/lib/json';
import type { Intent, Path } from '@/lib/routine/edit/intent';
import { planEdit } from '@/lib/routine/edit/plan';
import { valueInText } from '@/lib/routine/edit/read';
import type { Change } from './suggestion';

export type Applied = { text: string; refusal?: undefined } | { refusal: string };

/** The text with the changes, unless it has moved on in a place that they touch. */
export function applyChanges(text: string, step: string, changes: Change[]): Applied {
  const read = (path: Path): Json | undefined => valueInText(text, { step }, path);
  for (const { path, was } of changes) {
    const name = `"${path.join('.')}" of step "${step}"`;
    if (!isSame(read(path), was)) return { refusal: `${name} has changed since the heal was seen.` };
    const holders = path.slice(1).map((_, index) => read(path.slice(0, index + 1)));
    if (holders.some((holder) => holder !== undefined && typeof holder !== 'object')) {
      return { refusal: `${name} now comes from a template.` };
    }
  }
  const intents = changes.map(({ was: _, ...change }): Intent => ({ ...change, owner: { step } }));
  const plan = planEdit(text, { type: 'batch', intents });
  return plan.refusal === undefined ? { text: plan.text } : plan;
}

function isSame(a: Json | undefined, b: Json | undefined): boolean {
  return a === undefined || b === undefined ? a === b : patchBetween({ value: a }, { value: b }).length === 0;
}
