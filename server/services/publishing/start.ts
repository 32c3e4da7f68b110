import { UserError } from '@/server/platform/errors';
import { checkRoutineText, type Project, type RoutineFile } from '@/server/project/project';
import { SHARED_LANE } from '@/server/queue/queue';
import type { App } from '../app';
import { readVersion } from '../files/history';
import { asOnlyWriter, recordDisk } from '../files/ledger';
import { findRoutine, type RoutineSource } from '../launch/find-routine';
import { liveProject } from './live';

/** With `version`, a saved text of the routine in the place of the live one. */
export type Wanted = RoutineSource | { name: string; version: number };

/**
 * Every start gets its definitions here. `file.standing` says what they are, and `project` is the one to launch it in:
 * for a protected routine, that of its publication.
 */
export async function definitionsFor(
  app: App,
  wanted: Wanted,
  given?: Project,
  { onlyReads = false } = {},
): Promise<{ project: Project; file: RoutineFile }> {
  let live = given ?? (await liveProject(app));
  if ('name' in wanted && !('version' in wanted)) {
    let file = findRoutine(live, wanted);
    // Changed on disk a moment ago. A command may be in another checkout, whose files are no versions.
    if (file.standing?.version === null && file.routine && !file.checklist && app.lane === SHARED_LANE && !onlyReads) {
      await asOnlyWriter(app.database, (sql) => recordDisk(sql, live.dir, wanted.name));
      live = await liveProject(app);
      file = findRoutine(live, wanted);
    }
    return { project: file.home ?? live, file };
  }

  const file = 'version' in wanted ? await savedText(app, live, wanted) : findRoutine(live, wanted);
  const version = 'version' in wanted ? wanted.version : null;
  const isDraft = live.routines.get(file.name)?.home !== undefined;
  return { project: live, file: { ...file, standing: { version, commit: null, isPublished: false, isDraft } } };
}

async function savedText(app: App, live: Project, wanted: { name: string; version: number }): Promise<RoutineFile> {
  const { file, checklist } = findRoutine(live, wanted);
  if (checklist) throw new UserError('invalid', `${file} is a checklist, which has no versions.`);
  return checkRoutineText(live, file, await readVersion(app, { name: wanted.name, number: wanted.version }));
}
