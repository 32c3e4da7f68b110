import type { Routine } from '@/lib/routine/model';
import { UserError } from '@/server/platform/errors';
import type { Project, RoutineFile } from '@/server/project/project';
import type { App } from '../app';
import { readEditable } from '../files/write';
import { findRoutine } from '../launch';
import { liveProject } from '../publishing/live';
import { definitionsFor } from '../publishing/start';
import { firstError } from '../triggers/fire';

/** A routine by its name. Without `source` or `version`, the text that an editor starts from. */
export interface WantedDraft {
  name: string;
  source?: string;
  version?: number;
}

export interface Draft {
  project: Project;
  file: RoutineFile & { routine: Routine };
}

/** It is never the published version, whatever its text, so it has a draft's rights. */
export async function findDraft(app: App, { name, source, version }: WantedDraft): Promise<Draft> {
  const live = await liveProject(app);
  const known = source === undefined ? findRoutine(live, { name }) : live.routines.get(name);
  const editable = known && source === undefined && !known.checklist ? await readEditable(app, name) : undefined;
  const text = source ?? (editable?.state === 'text' ? editable.text : (known?.source ?? ''));
  const wanted =
    version === undefined ? { file: known?.file ?? `routines/${name}.yaml`, source: text } : { name, version };
  const { project, file } = await definitionsFor(app, wanted, live);
  const { routine } = file;
  if (routine) return { project, file: { ...file, routine } };
  throw new UserError('invalid', `The draft of ${firstError(file)}`);
}
