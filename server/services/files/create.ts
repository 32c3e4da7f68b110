import { nameForImport } from '@/lib/files/name';
import { withName } from '@/lib/files/with-name';
import { valueInText } from '@/lib/routine/edit/read';
import { nameOfFile } from '@/lib/routine/file-name';
import { UserError } from '@/server/platform/errors';
import { ROUTINES_FOLDER } from '@/server/project/layout';
import { EXAMPLES_DIR, readRoutineFile, routineFilesIn } from '@/server/project/routine-files';
import type { Actor, App } from '../app';
import { addRoutine } from './write';

const BLANK = 'name: untitled\n\nworkflow: []\n';

export function listExamples(): Promise<{ name: string; description: string }[]> {
  const names = routineFilesIn(EXAMPLES_DIR, ROUTINES_FOLDER).map(nameOfFile);
  return Promise.all(
    names.map(async (name) => ({
      name,
      description: String(valueInText(await readExample(name), 'routine', ['description']) ?? ''),
    })),
  );
}

export async function createRoutine(
  app: App,
  actor: Actor,
  { name, example }: { name: string; example?: string },
): Promise<void> {
  const text = withName(example === undefined ? BLANK : await readExample(example), name);
  await addRoutine(app, name, text, { origin: 'created', author: actor.name, via: actor.via, detail: example });
}

/** Keeps every byte, unless the routine is to be known by another name than its file's. */
export function importRoutine(
  app: App,
  actor: Actor,
  { name, fileName, text }: { name: string; fileName: string; text: string },
): Promise<void> {
  const named = name === nameForImport(fileName) ? text : withName(text, name);
  return addRoutine(app, name, named, { origin: 'imported', author: actor.name, via: actor.via, detail: fileName });
}

async function readExample(name: string): Promise<string> {
  const example = await readRoutineFile(EXAMPLES_DIR, name);
  if (example.state !== 'text') throw new UserError('not-found', `There is no example "${name}". Choose a listed one.`);
  return example.text;
}
