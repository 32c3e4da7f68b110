import type { Choice } from '@/lib/review/decision';
import { type Applied, applyChanges } from '@/lib/suggestion/apply';
import type { Advice, Suggestion } from '@/lib/suggestion/suggestion';
import { UserError } from '@/server/platform/errors';
import { checkRoutineText, type Project } from '@/server/project/project';
import type { App } from '../app';
import { readEditable } from '../files/write';

type Edit = Pick<Extract<Advice, { type: 'edit' }>, 'agent' | 'changes'>;

/** A routine's text with the edit, or why the edit does not fit it. */
export function fitEdit(project: Project, file: string, text: string, step: string, edit: Edit): Applied {
  const { routine } = checkRoutineText(project, file, text);
  if (!routine) return { refusal: `${file} has errors. Mend them first.` };
  const agent = routine.steps.find(({ id }) => id === step)?.agent;
  if (agent === undefined) return { refusal: `The routine has no step "${step}" any more.` };
  if (agent !== edit.agent) return { refusal: `Step "${step}" now calls "${agent}", and no longer "${edit.agent}".` };

  const applied = applyChanges(text, step, edit.changes);
  if (applied.refusal !== undefined) return applied;
  const error = checkRoutineText(project, file, applied.text).findings.find(({ severity }) => severity === 'error');
  return error ? { refusal: `The change would break the routine. ${error.message}` } : applied;
}

const NO_EDIT = 'This suggestion has no change to apply. Reject it to dismiss it.';

export function editOf({ advice }: Suggestion): Edit {
  if (advice.type === 'edit') return advice;
  throw new UserError('conflict', NO_EDIT);
}

export function choicesOn({ advice }: Suggestion): Choice[] {
  return [
    { action: 'accept', refusal: advice.type === 'edit' ? null : NO_EDIT },
    { action: 'reject', refusal: null },
  ];
}

/** What accepting a suggestion would do to its routine as it is now. Null once it is closed. */
export async function previewSuggestion(app: App, id: string): Promise<({ before: string } & Applied) | null> {
  const row = await app.database.prisma.review.findUnique({ where: { id, kind: 'suggestion' } });
  if (!row?.report) throw new UserError('not-found', `There is no suggestion "${id}".`);
  if (row.closedAt) return null;
  const project = await app.project();
  const current = await readEditable(app, row.routine);
  if (current.state !== 'text') return { before: '', refusal: `There is no routine "${row.routine}" any more.` };
  const edit = editOf(JSON.parse(row.report));
  return { before: current.text, ...fitEdit(project, current.file, current.text, row.step, edit) };
}
