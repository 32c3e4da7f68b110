import { createPatch, FILE_HEADERS_ONLY } from 'diff';
import { diagnose } from '@/lib/heal/classify';
import type { Remedy } from '@/lib/heal/record';
import { valueInText } from '@/lib/routine/edit/read';
import { allBeneath } from '@/lib/run/elements';
import { type StepState, stepOf } from '@/lib/run/state';
import { changesFor, isOnlyDelay } from '@/lib/suggestion/changes';
import type { Advice, Suggestion } from '@/lib/suggestion/suggestion';
import { catalogWith } from '@/server/healing/catalog';
import type { App } from '../app';
import { foundRun } from '../runs/records';
import { fitEdit } from './fit';
import type { Recurring } from './recurring';

const EXAMPLES = 5;

/** Opens nothing if somebody else has, or if the routine has moved on from what its runs show. */
export async function openSuggestion(app: App, recurring: Recurring): Promise<void> {
  const { id, routine, heal, runs, healed } = recurring;
  const [step, errorType, action] = heal;
  const advice = await adviceOn(app, recurring);
  if (!advice) return;
  const report: Suggestion = { id, routine, step, error_type: errorType, action, runs, healed: healed.length, advice };
  const title = `"${step}" needed ${action} in ${healed.length} of ${runs} runs`;
  const { count } = await app.database.prisma.review.createMany({
    data: {
      id,
      kind: 'suggestion',
      routine,
      step,
      errorType,
      title,
      report: JSON.stringify(report),
      createdAt: new Date(),
    },
    skipDuplicates: true,
  });
  if (count > 0) app.bus.publish({ type: 'reviews' });
}

async function adviceOn(app: App, recurring: Recurring): Promise<Advice | undefined> {
  const { routine, heal, healed, failedAt, passedAt } = recurring;
  const [stepId] = heal;
  const project = await app.project();
  const current = project.routines.get(routine);
  if (!current?.routine?.steps.some(({ id }) => id === stepId)) return undefined;

  const examples = await Promise.all(healed.slice(0, EXAMPLES).map((id) => readExample(app, id, recurring)));
  const [newest] = examples;
  if (!newest?.failure) return undefined;
  // A repair or a stronger model changes no input, so there is no edit to make of it.
  if (newest.remedies.every(({ patch }) => patch.length === 0)) return undefined;
  if (newest.remedies.every(isOnlyDelay)) {
    const iso = (at: number): string => new Date(at).toISOString();
    return { type: 'hours', failed_at: failedAt.map(iso), passed_at: passedAt.map(iso) };
  }

  const { snapshotHash } = await app.database.prisma.run.findUniqueOrThrow({
    where: { id: newest.id },
    select: { snapshotHash: true },
  });
  const snapshot = await app.snapshots.load(snapshotHash);
  const fixes = diagnose(newest.failure, catalogWith(snapshot.healing)).fixes.filter(
    ({ action }) => action === heal[2],
  );
  const planned = changesFor({ ...newest, fixes, runs: examples.map(({ remedies }) => remedies) });
  if ('reason' in planned) return { type: 'none', reason: planned.reason };

  const changes = planned.changes.map((change) => ({
    ...change,
    was: valueInText(snapshot.source, { step: stepId }, change.path),
  }));
  const edit = { agent: newest.step.agent, changes };
  const fitted = fitEdit(project, current.file, current.source, stepId, edit);
  if (fitted.refusal !== undefined) {
    return current.source === snapshot.source ? { type: 'none', reason: fitted.refusal } : undefined;
  }
  if (fitted.text === current.source) return undefined;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return { type: 'edit', ...edit, diff: createPatch(current.file, current.source, fitted.text, '', '', options) };
}

/** How the heal went in one run. */
async function readExample(app: App, id: string, { heal: [stepId, errorType, action] }: Recurring) {
  const { state } = foundRun(id, await app.readRun(id));
  const step = stepOf(state, stepId);
  const neededIt = ({ attempts }: StepState): boolean =>
    attempts
      .slice(0, -1)
      .some(({ heal }) => heal?.errorType === errorType && 'remedy' in heal && heal.remedy.action === action);
  const { attempts } = allBeneath(state, step).find(neededIt) ?? step;
  const applied = attempts
    .slice(0, -1)
    .flatMap(({ heal, failure }) => (heal && 'remedy' in heal ? { ...heal, failure } : []));
  const own = applied.filter((heal) => heal.errorType === errorType && heal.remedy.action === action);
  return {
    id,
    step: step.definition,
    failure: own[0]?.failure,
    remedies: own.map(({ remedy }): Remedy => remedy),
    hasOtherRepairs: applied.some((heal) => !own.includes(heal) && !isOnlyDelay(heal.remedy)),
  };
}
