import { planEdit } from '@/lib/routine/edit/plan';
import { valueInText } from '@/lib/routine/edit/read';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { readEditable, saveRoutine } from '../files/write';

interface NamedStep {
  routine: string;
  step: string;
}

/** Whether a step's file says that it is safe to repeat, or could be made to. */
export type Idempotence =
  | { state: 'marked'; file: string }
  | { state: 'unmarked'; file: string; hash: string }
  | { state: 'unavailable'; reason: string };

const PATH = ['idempotent'];

async function planMark(app: App, { routine, step }: NamedStep): Promise<[Idempotence, text?: string]> {
  const disk = await readEditable(app, routine);
  const { file } = disk;
  if (disk.state === 'missing') return [{ state: 'unavailable', reason: `The project has no file ${file}.` }];
  if (disk.state === 'unreadable') return [{ state: 'unavailable', reason: `${file}: ${disk.fault}` }];
  if (valueInText(disk.text, { step }, PATH) === true) return [{ state: 'marked', file }];
  const plan = planEdit(disk.text, { type: 'set', owner: { step }, path: PATH, value: true });
  if (plan.refusal !== undefined) return [{ state: 'unavailable', reason: `${file}: ${plan.refusal}` }];
  return [{ state: 'unmarked', file, hash: disk.hash }, plan.text];
}

export async function readIdempotence(app: App, target: NamedStep): Promise<Idempotence> {
  const [idempotence] = await planMark(app, target);
  return idempotence;
}

/** Adds the one key, as a version of the routine. */
export async function markIdempotent(app: App, actor: Actor, request: NamedStep & { baseHash: string }): Promise<void> {
  const [idempotence, text = ''] = await planMark(app, request);
  if (idempotence.state === 'marked') return;
  if (idempotence.state === 'unavailable') throw new UserError('conflict', idempotence.reason);
  const { routine: name, baseHash } = request;
  if (idempotence.hash === baseHash && (await saveRoutine(app, actor, { name, baseHash, text })).isSaved) return;
  throw new UserError(
    'conflict',
    `${idempotence.file} has just changed. Check that the step is still safe to repeat, and try again.`,
  );
}
