import { formatCount } from '@/lib/words';
import { describeLabels } from '@/lib/workers/labels';
import { takesRuns } from '@/lib/workers/worker';
import type { App } from '../app';
import { heldRuns } from '../runs/held';
import type { Check } from '../settings/checkup';
import { canTake, readMembers } from './list';

const MAX_HELD = 10;

/** Nothing for one process on the embedded database, unless a routine needs labels that it lacks or a run is held. */
export async function checkWorkers(app: App): Promise<Check[]> {
  const members = await readMembers(app);
  const takers = members.filter(takesRuns);
  const heard = members.filter(({ state }) => state !== 'lost');
  const unmet = [...(await app.project()).routines.values()].flatMap(({ name, routine }) =>
    routine?.runsOn && !canTake(members, routine.runsOn)
      ? `"${name}" needs a worker with ${describeLabels(routine.runsOn)}. Start one with --labels ${routine.runsOn.join()}`
      : [],
  );
  const held = (await heldRuns(app, MAX_HELD)).map(
    ({ id, routine }) => `A run of "${routine}" is held since a restore. See: routinely runs show ${id}`,
  );
  if (app.database.embedded && unmet.length === 0 && held.length === 0) return [];
  const versions = new Set(heard.map(({ version }) => version));
  const advice = [
    ...(heard.length > 0 && takers.length === 0 ? ['Start "routinely worker".'] : []),
    ...unmet,
    ...held,
    ...members.flatMap(({ name, state }) => (state === 'lost' ? `"${name}" no longer answers.` : [])),
    ...(versions.size > 1 ? [`They run different versions: ${[...versions].join(', ')}.`] : []),
  ];
  const places = takers.reduce((sum, { concurrency }) => sum + concurrency, 0);
  const message =
    takers.length === 0
      ? 'No server or worker takes runs.'
      : `${takers.length} live, for ${formatCount(places, 'run')} at once.`;
  return [
    { name: 'workers', status: advice.length > 0 ? 'warning' : 'ok', message, advice: advice.join('\n') || null },
  ];
}
