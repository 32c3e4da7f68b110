import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { nameOfFile } from '@/lib/routine/file-name';
import { UserError } from '@/server/platform/errors';
import { addFiles, type PlannedFile, planEntries, routineFileOf } from '@/server/project/install';
import { ROUTINES_FOLDER } from '@/server/project/layout';
import { withUsed } from '@/server/project/library';
import { isDefinitionPath } from '@/server/project/texts';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { addVersion, noteEdit, refuseIfProtected } from '../files/ledger';
import { changeFolder } from '../files/write';
import { describeEntry } from './catalog';

type Listed = Pick<PlannedFile, 'file' | 'fate'>;

const listed = (planned: PlannedFile[]): Listed[] =>
  planned.map(({ file, fate }) => ({ file, fate })).sort((a, b) => a.file.localeCompare(b.file, 'en'));

/** An entry, and what installing it would do to this project. */
export function previewEntry(app: App, name: string) {
  const planned = planEntries(app.settings.projectDir, withUsed([name]));
  const own = planned.find(({ file }) => file === routineFileOf(name));
  const { about, routine } = describeEntry(name);
  return { ...about, routine, source: own?.text ?? '', fate: own?.fate, files: listed(planned) };
}

/** The caller gives only a name: every path and byte is the package's. All of the new files are added, or none. */
export function installEntry(app: App, actor: Actor, name: string): Promise<Listed[]> {
  const entries = withUsed([name]);
  const made: string[] = [];
  const undo = async (): Promise<void> => {
    for (const path of made) await rm(path, { force: true });
  };
  return changeFolder(
    app,
    async (sql, dir) => {
      const planned = planEntries(dir, entries);
      if (planned.some(({ file, fate }) => file === routineFileOf(name) && fate === 'other'))
        throw new UserError('conflict', `There is a routine "${name}" already. Rename or archive it first.`);
      const added = planned.filter(({ fate }) => fate === 'new');
      if (added.length === 0) return listed(planned);

      for (const { file, text } of added.filter(({ file }) => isDefinitionPath(file))) {
        if (dirname(file) !== ROUTINES_FOLDER) await noteEdit(sql, file, actor.name);
        else {
          await refuseIfProtected(sql, nameOfFile(file), 'its name is taken');
          await addVersion(sql, nameOfFile(file), text, {
            origin: 'created',
            author: actor.name,
            detail: 'the library',
          });
        }
      }
      const detail = { files: added.map(({ file }) => file) };
      await audit({ database: sql }, actor, { action: 'routine.installed', subject: name, detail });
      await addFiles(dir, planned, (path) => made.push(path));
      return listed(planned);
    },
    undo,
  );
}
