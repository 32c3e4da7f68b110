import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { type DiskFile, readDiskFile } from '@/server/project/routine-files';
import { createFile, moveFile, replaceFile } from '@/server/project/write-file';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { refuseSaveThroughLink } from '../settings/sandbox';
import { noteEdit } from './ledger';
import { changeFolder, readEditable, requireWritable, type SaveResult } from './write';

const EXTENSIONS = ['.test.yaml', '.test.yml'];

const stemOf = (file: string): string => file.slice(0, file.lastIndexOf('.'));

/** The tests beside a routine's file, as they are at this moment. */
export async function readBeside(dir: string, routineFile: string): Promise<DiskFile> {
  for (const extension of EXTENSIONS) {
    const disk = await readDiskFile(dir, stemOf(routineFile) + extension);
    if (disk) return disk;
  }
  return { state: 'missing', file: stemOf(routineFile) + EXTENSIONS[0] };
}

/** Only a name that is a routine's leads to a file, so none leads out of the folder. */
async function fileOfRoutine(app: App, name: string): Promise<string> {
  const { state, file } = await readEditable(app, name);
  if (state === 'missing') throw new UserError('not-found', `There is no routine "${name}". Save it first.`);
  return file;
}

export async function readTestFile(app: App, name: string): Promise<DiskFile> {
  return readBeside(app.settings.projectDir, await fileOfRoutine(app, name));
}

/** `baseHash` is of the text that the change started from, and null where there was no file. */
export async function saveTestFile(
  app: App,
  actor: Actor,
  { name, text, baseHash }: { name: string; text: string; baseHash: string | null },
): Promise<SaveResult> {
  requireWritable(text);
  const routineFile = await fileOfRoutine(app, name);
  return changeFolder(app, async (sql, dir) => {
    const disk = await readBeside(dir, routineFile);
    const { file } = disk;
    if (disk.state === 'unreadable') throw new UserError('conflict', `${file} is left as it is. ${disk.fault}`);
    // A save that is sent twice, its first answer lost, finds its own text and is no conflict.
    if (disk.state === 'text' && disk.text === text) return { isSaved: true, disk };
    if (baseHash !== (disk.state === 'text' ? disk.hash : null)) return { isSaved: false, disk };

    await refuseSaveThroughLink(sql, dir, file);
    await sql.script('SAVEPOINT tests');
    await audit({ database: sql }, actor, { action: 'routine.tests_saved', subject: name });
    await noteEdit(sql, file, actor.name);
    if (disk.state === 'missing') await createFile(dir, file, text);
    else if (!(await replaceFile(dir, file, text, disk.text))) {
      await sql.script('ROLLBACK TO tests');
      return { isSaved: false, disk: await readBeside(dir, routineFile) };
    }
    return { isSaved: true, disk: { state: 'text', file, text, hash: sha256(text) } };
  });
}

/** Moves a routine's file and its tests, both or neither. */
export async function moveWithTests(dir: string, from: string, to: string): Promise<void> {
  const tests = await readBeside(dir, from);
  await moveFile(dir, from, to);
  if (tests.state === 'missing') return;
  await moveFile(dir, tests.file, stemOf(to) + tests.file.slice(stemOf(from).length)).catch(async (error) => {
    await moveFile(dir, to, from);
    throw error;
  });
}
