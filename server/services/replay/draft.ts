import type { Routine } from '@/lib/routine/model';
import { UserError } from '@/server/platform/errors';
import type { Project, RoutineFile } from '@/server/project/project';
import type { App } from '../app';
import { readEditable } from '../files/write';
import { findRoutine } from '../launch/find-routine';
import { liveProject } from '../publishing/live';
import { definitionsFor } from '../publishing/start';
import { firstError } from '../triggers/fire';

/** A routine by its name. Without `source` or `version`, the text that an editor starts from. */
export interface WantedDraft {
  name: string;
  source?: string;
  version?: number;
}

interface Draft<File = RoutineFile> {
  project: Project;
  file: File;
}

/** It is never the published version, whatever its text, so it has a draft's rights. */
export async function readDraft(app: App, { name, source, version }: WantedDraft): Promise<Draft> {
  const live = await liveProject(app);
  const known = source === undefined ? findRoutine(live, { name }) : live.routines.get(name);
  const editable = known && source === undefined && !known.checklist ? await readEditable(app, name) : undefined;
  const text = source ?? (editable?.state === 'text' ? editable.text : (known?.source ?? ''));
  const wanted =
    version === undefined ? { file: known?.file ?? `routines/${name}.yaml`, source: text } : { name, version };
  return definitionsFor(app, wanted, live);
}

/** Refuses one with errors. */
export async function findDraft(app: App, wanted: WantedDraft): Promise<Draft<RoutineFile & { routine: Routine }>> {
  const { project, file } = await readDraft(app, wanted);
  const { routine } = file;
  if (routine) return { project, file: { ...file, routine } };
  throw new UserError('invalid', `The draft of ${firstError(file)}`);
}
