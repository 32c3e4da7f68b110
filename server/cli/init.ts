import { constants, copyFile, mkdir, readdir } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { removeLeftovers } from '@/server/project/leftovers';
import { EXAMPLES_DIR } from '@/server/project/routine-files';
import type { CommonOptions } from './connect';
import { EXIT } from './exit';
import { printJson } from './terminal';

export async function init(dir: string | undefined, options: CommonOptions): Promise<number> {
  const target = dir ?? options.project;
  const entries = await readdir(EXAMPLES_DIR, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(EXAMPLES_DIR, join(entry.parentPath, entry.name)))
    .filter((file) => !file.startsWith('.'))
    .sort();

  removeLeftovers(target);
  const created: string[] = [];
  const kept: string[] = [];
  for (const file of files) ((await copyIfAbsent(file, target)) ? created : kept).push(file);

  if (options.json) {
    printJson({ project: resolve(target), created, kept });
    return EXIT.succeeded;
  }
  for (const file of files) console.log(`${kept.includes(file) ? 'kept   ' : 'created'} ${join(target, file)}`);
  const where = resolve(target) === resolve('.') ? '' : `, in ${target}`;
  console.log(`\nNext${where}: "routinely run self-healing" in this terminal, or "routinely serve" for the browser.`);
  return EXIT.succeeded;
}

async function copyIfAbsent(file: string, target: string): Promise<boolean> {
  const path = join(target, file);
  try {
    await mkdir(dirname(path), { recursive: true });
    await copyFile(join(EXAMPLES_DIR, file), path, constants.COPYFILE_EXCL);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && (error as NodeJS.ErrnoException).syscall === 'copyfile') return false;
    throw new UserError('unavailable', `Cannot write ${path} (${messageOf(error)}). Choose another folder.`);
  }
}
