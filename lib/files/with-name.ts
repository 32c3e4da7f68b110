import { planEdit } from '@/lib/routine/edit/plan';
import { valueInText } from '@/lib/routine/edit/read';

/** Changes the value of `name:` and no other byte. Text that has no such key, or does not parse, stays as it is. */
export function withName(text: string, name: string): string {
  if (valueInText(text, 'routine', ['name']) === undefined) return text;
  const plan = planEdit(text, { type: 'set', owner: 'routine', path: ['name'], value: name });
  return plan.refusal === undefined ? plan.text : text;
}
